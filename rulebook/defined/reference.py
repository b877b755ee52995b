"""A defined game's rules in sentences and charts, for the Rules page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rulebook.defined.definition import MOST_DICE, Degree, Natural
from rulebook.numbers import percent, signed
from rulebook.reference import Chapter, Chart

if TYPE_CHECKING:
    from rulebook.defined.game import DefinedGame

EDGES = {
    "drop": "throws one more die, and drops the worst or the best",
    "tens": "throws one more tens die, and keeps the better or the worse result",
    "pool": "adds or takes away {step} of the dice",
    "number": "adds or takes away {step}",
}
MOST_SAMPLES = 12
# What each part of a definition is called when it changes.
PARTS = {
    "dice": "the dice",
    "degrees": "the degrees",
    "naturals": "the naturals",
    "difficulty": "the difficulties",
    "edge": "edge",
    "push": "pushing",
    "levels": "how levels are worked out",
    "attributes": "the attributes",
    "lies": "lies",
    "advancement": "advancement",
    "counters": "new characters' counters",
}
PUSHES = {
    "all": "rolled once more",
    "misses": "pushed once, which rolls again the dice that missed",
}


def chapters(game: "DefinedGame") -> tuple[Chapter, ...]:
    sections = {"Checks": _checks(game), "Characters": _characters(game), "Lies": _lies(game)}
    written = {title: tuple(rules) for title, rules in sections.items()}
    return tuple(Chapter(title, rules, ()) for title, rules in written.items() if rules)


def charts(game: "DefinedGame") -> list[Chart]:
    levels, costs = game.levels, game.growth.costs
    steps = game.definition.difficulty.steps
    prices = game.rank_names or map(game.show, range(1, len(costs) + 1))
    candidates = [
        Chart(
            f"Odds{_against(game)}",
            [levels.name.capitalize(), *game.outcomes],
            [
                (game.show(level), *map(percent, game.outcome_odds(level, game.usual_dc).values()))
                for level in sample_levels(game)
            ],
        ),
        Chart(
            "Degrees",
            ["Degree", "When", "Tells of a fact"],
            [(d.name, _boundary(game, d), d.tells.label) for d in game.degrees],
        ),
        Chart(
            "Difficulties",
            ["Name", game.dc_name],
            [(name, value if game.has_targets else signed(value)) for name, value in steps.items()],
        ),
        Chart(
            "Attributes",
            ["From a score of", "Adds"],
            [(score, signed(adds)) for score, adds in sorted(levels.table.items())],
        ),
        Chart(
            "Prices",
            [levels.name.capitalize(), "Points for that step"],
            list(zip(prices, costs, strict=False)),
        ),
    ]
    return [chart for chart in candidates if chart.rows]


def sample_levels(game: "DefinedGame") -> range:
    """An even spread from the worst that a player's character can roll at to about the best."""
    levels, rules = game.levels, game.attributes
    scores = [
        game.attribute_level(name, score).value - levels.base
        for name in game.skill_types
        for score in (rules[name].lowest, rules[name].highest)
    ]
    multiplied = rules[levels.rank_attribute].usual if levels.rank_attribute else 0
    best = max((r.adds + r.times * multiplied for r in levels.ranks), default=levels.highest)
    lowest = levels.base + min(scores, default=0)
    highest = max(lowest, levels.base + max(scores, default=0) + best)
    if game.has_dice_pool:
        lowest, highest = max(lowest, 0), max(0, min(highest, MOST_DICE))
    return range(lowest, highest + 1, (highest - lowest) // MOST_SAMPLES + 1)


def changes_between(before: "DefinedGame", after: "DefinedGame") -> list[str]:
    """Which rules differ, and what that does to the odds of a middling check."""
    old, new = before.definition, after.definition
    changed = [words for part, words in PARTS.items() if getattr(old, part) != getattr(new, part)]
    notes = [f"This changes {', '.join(changed)}. Past rolls stay as they are."] if changed else []
    levels = sample_levels(after)
    level = levels[len(levels) // 2]
    was, now = (_odds_in_words(game, level) for game in (before, after))
    return notes if was == now else [*notes, f"Before, {was}.", f"Now, {now}."]


def _against(game: "DefinedGame") -> str:
    return f" against {game.dc_words(game.usual_dc or 0)}" if game.has_targets else ""


def _odds_in_words(game: "DefinedGame", level: int) -> str:
    odds = game.outcome_odds(level, game.usual_dc).items()
    return (
        f"at {game.show(level)}{_against(game)}: {', '.join(f'{n} {percent(c)}' for n, c in odds)}"
    )


def how_it_rolls(game: "DefinedGame") -> str:
    rule, level = game.rule, f"your {game.level_name}"
    die = str(game.dice).removeprefix("1")
    dice = f"as many {die} as {level}" if game.has_dice_pool else die
    reading = {
        "sum": "",
        "highest": ", read the highest",
        "count": f", count each that shows {rule.hit} or more",
    }[rule.reading]
    comparison = {"reach": f", and add {level}", "under": f", at or under {level}", "alone": ""}
    return f"Roll {dice}{reading}{comparison[rule.comparison]}."


def _checks(game: "DefinedGame") -> Iterator[str]:
    definition = game.definition
    yield how_it_rolls(game)
    if game.has_dice_pool:
        least = {"one_die": "one die", "worse_of_two": "two dice and keep the worse"}
        yield f"With no dice, roll {least[game.rule.empty_pool]}. A pool is {MOST_DICE} at most."
    if definition.difficulty.kind == "degree":
        yield "A harder check names the degree that it needs. Anything less fails."
    if game.has_targets and game.assumed_dc is not None:
        yield f"A check has {game.dc_words(game.assumed_dc)} unless the GM says otherwise."
    yield from map(_natural, definition.naturals)
    if edge := definition.edge:
        yield (
            f"{edge.helps} or {edge.hinders.lower()} {EDGES[edge.kind].format(step=edge.step)}. "
            f"They cancel each other, and count up to {edge.cap}."
        )
    if game.can_push:
        yield f"An open check that fails, but not critically, may be {PUSHES[definition.push]}."


def _natural(natural: Natural) -> str:
    low, high = natural.lowest, natural.highest
    throw = f"A natural {low}" if low == high else f"A natural {low} to {high}"
    if natural.dice > 1:
        throw += f" on {natural.dice} or more dice"
    if natural.needed_under is not None:
        throw += f", when the number needed is under {natural.needed_under},"
    if natural.sets:
        return f"{throw} is always: {natural.sets}."
    steps = "one degree" if abs(natural.shifts) == 1 else f"{abs(natural.shifts)} degrees"
    return f"{throw} is {steps} {'better' if natural.shifts > 0 else 'worse'}."


def _boundary(game: "DefinedGame", degree: Degree) -> str:
    if degree.share is not None:
        part = "" if degree.share == 1 else f"1/{degree.share} of "
        return f"At or under {part}the {game.level_name}"
    if degree.at_least is None:
        return "Otherwise" if degree.otherwise else "Only by a natural"
    if game.has_targets or game.rule.comparison == "under":
        return f"A margin of {signed(degree.at_least)} or better"
    return f"{degree.at_least} or more"


def _characters(game: "DefinedGame") -> Iterator[str]:
    levels, name = game.levels, game.level_name
    for rank in levels.ranks:
        times = {0: "", 1: levels.rank_attribute}.get(
            rank.times, f"{rank.times} × {levels.rank_attribute}"
        )
        added = " + ".join(str(term) for term in (times, rank.adds) if term)
        yield f"{rank.name} adds {added or 0}."
    if levels.attribute != "none":
        through = ", through the table" if levels.attribute == "table" else ""
        yield f"Each skill adds its attribute{through}."
    yield f"An NPC's {name} is typed in whole, with nothing added."
    if game.growth.kind == "costs":
        yield "Skills are bought with points. In play, taking points back needs the GM's approval."
    else:
        yield "Players fill in their own sheets. In play, the GM approves each change."
    if improvement := game.improvement:
        always = "" if improvement.always_over is None else f", or over {improvement.always_over},"
        yield (
            "An open success in a session ticks the skill. Between sessions, a roll over "
            f"its {name}{always} adds 1d{improvement.gain_die}, and either way clears the tick."
        )


def _lies(game: "DefinedGame") -> Iterator[str]:
    if lies := game.definition.lies:
        compared = "total" if game.has_targets else "degree"
        yield (
            f"The liar rolls {lies.liar} once, unseen. Each listener may roll {lies.listener} "
            f"against that {compared}, and the {lies.ties} wins a tie."
        ) + ("" if game.has_targets else " A listener who fails sees through nothing.")
