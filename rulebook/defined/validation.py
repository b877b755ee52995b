"""What makes a definition unplayable, though each of its values is in range."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from rulebook.defined.definition import MOST_DICE, Definition
from rulebook.defined.handfuls import PERCENTILE
from rulebook.knowledge import Band
from rulebook.resolution import Tone
from rulebook.skills import key_for

# These keep the exact odds of any accepted game within a fraction of a second.
MOST_PIPS = 400  # the number of dice times the span of their faces
WIDEST_POOL_DIE = 20
MOST_DICE_WITH_DROPS = 10


def problems_in(game: Definition) -> list[str]:
    """Each names its cause, in words that suit both the file and the form."""
    of_checks = (_dice, _hits, _degrees, _naturals, _difficulty, _edge)
    of_sheets = (_levels, _numbers_on_a_sheet, _skills, _advancement)
    return [problem for find in (*of_checks, *of_sheets) for problem in find(game)]


def _dice(game: Definition) -> Iterator[str]:
    dice = game.dice
    span = max(max(dice.values) - min(dice.values) + 1, len(dice.values))
    if len(set(dice.values)) < 2:
        yield "Dice: a die needs two different faces."
    if dice.count == "level":
        if dice.comparison != "alone":
            yield "Dice: the level already sets how many are rolled, so they must be read alone."
        if span > WIDEST_POOL_DIE:
            yield f"Dice: a pool's dice can be d{WIDEST_POOL_DIE} at most."
    elif dice.count > (most := min(MOST_DICE, MOST_PIPS // span)):
        yield f"Dice: {dice.count} is too many dice. Of these, a check can roll {most} at most."


def _hits(game: Definition) -> Iterator[str]:
    dice = game.dice
    if dice.reading != "count":
        if dice.hit is not None:
            yield "Dice: a face that counts as a hit is only for dice that are counted."
    elif dice.hit is None or not min(dice.values) < dice.hit <= max(dice.values):
        yield "Dice: say from which face a die is a hit. Some faces must hit, and some miss."
    elif dice.comparison == "under":
        yield "Dice: hits are better high, so they cannot be rolled under the level."
    drops = dice.empty_pool == "worse_of_two" or (game.edge and game.edge.kind == "drop")
    if game.push == "misses" and (dice.reading != "count" or drops):
        yield "Push: misses can be rolled again only where dice are counted, and none is dropped."


def _degrees(game: Definition) -> Iterator[str]:
    degrees = game.degrees
    yield from _repeats("Degrees", (degree.name for degree in degrees))
    for degree in degrees:
        if (degree.at_least is not None) + (degree.share is not None) + degree.otherwise > 1:
            yield f"Degrees: {degree.name} has more than one boundary."
        named = any(natural.shifts or natural.sets == degree.name for natural in game.naturals)
        if not (degree.has_boundary or named):
            yield f"Degrees: nothing gives {degree.name}. Give it a boundary or a natural."
    order = list(Tone)
    for better, worse in pairwise(degrees):
        if order.index(better.tone) > order.index(worse.tone):
            yield f"Degrees: list the best first, so {worse.name} comes before {better.name}."
    if degrees[0].tone == Tone.FAILURE or degrees[-1].tone != Tone.FAILURE:
        yield "Degrees: the first must succeed, and the last must fail."
    if all(degree.tells != Band.ANSWER for degree in degrees):
        yield "Degrees: none tells a fact's answer."
    yield from _boundaries(game)


def _boundaries(game: Definition) -> Iterator[str]:
    bounded = [degree for degree in game.degrees if degree.has_boundary]
    if any(degree.share for degree in bounded):
        if game.dice.comparison != "under":
            yield "Degrees: a share of the level is a boundary only when rolling under it."
        if any(degree.at_least is not None for degree in bounded):
            yield "Degrees: use shares of the level or margins, since a mixture would overlap."
            return
    for better, worse in pairwise(bounded):
        high, low = (degree.share or degree.at_least or 0 for degree in (better, worse))
        if better.otherwise or (not worse.otherwise and low >= high):
            yield f"Degrees: {better.name} overlaps {worse.name}, and leaves no roll for it."
    if not any(degree.otherwise for degree in bounded):
        last = (bounded or game.degrees)[-1].name
        yield f"Degrees: there is a gap below {last}. One degree must take every other roll."


def _naturals(game: Definition) -> Iterator[str]:
    names = [degree.name for degree in game.degrees]
    has_target = game.difficulty.kind == "target" or game.dice.comparison == "under"
    for place, natural in enumerate(game.naturals):
        low, high = natural.lowest, natural.highest
        which = f"Naturals: {low}" if low == high else f"Naturals: {low} to {high}"
        if low > high:
            yield f"{which} runs backwards."
        elif not _can_read(game, low, high):
            yield f"{which} is not something that these dice can show."
        if bool(natural.sets) == bool(natural.shifts):
            yield f"{which} must either set a degree or shift it."
        elif natural.sets and natural.sets not in names:
            yield f"{which} sets “{natural.sets}”, which is not one of the degrees."
        if natural.dice > 1 and game.dice.reading != "highest":
            yield f"{which} can ask for several dice only when the highest is read."
        if natural.needed_under is not None and not has_target:
            yield f"{which} depends on the number needed, and this game has none."
        for earlier in game.naturals[:place]:
            alike = (earlier.dice, earlier.needed_under) == (natural.dice, natural.needed_under)
            if alike and earlier.lowest <= high and low <= earlier.highest:
                yield f"{which} overlaps an earlier natural."


def _can_read(game: Definition, low: int, high: int) -> bool:
    dice = game.dice
    counts = (1, MOST_DICE) if dice.count == "level" else (dice.count,)
    ends = [min(dice.values), max(dice.values)]
    if dice.reading != "highest":
        each_die = (0, 1) if dice.reading == "count" else ends
        ends = [value * count for value in each_die for count in counts]
    return low <= max(ends) and high >= min(ends)


def _difficulty(game: Definition) -> Iterator[str]:
    difficulty, dice = game.difficulty, game.dice
    yield from _repeats("Difficulty", difficulty.steps)
    if bool(difficulty.steps) != (difficulty.kind in ("target", "level")):
        yield "Difficulty: targets and additions to the level need named values, and no other kind."
    if difficulty.kind == "target":
        if dice.comparison == "under":
            yield "Difficulty: the level is the target when rolling under it. Add to the level."
        if difficulty.usual is None:
            yield "Difficulty: say which target is the usual one."
    elif difficulty.usual is not None or difficulty.assumed:
        yield "Difficulty: only targets have a usual value."
    if difficulty.kind == "level":
        if 0 not in difficulty.steps.values():
            yield "Difficulty: name the ordinary one too, which adds 0."
        if dice.comparison == "alone" and not dice.has_dice_pool:
            yield "Difficulty: these checks ignore the level, so adding to it does nothing."


def _edge(game: Definition) -> Iterator[str]:
    edge, dice = game.edge, game.dice
    if edge is None:
        return
    if edge.kind in ("drop", "tens") and edge.step != 1:
        yield "Edge: each step adds one die to drop."
    if edge.kind == "tens" and (dice.values, dice.count, dice.reading) != (PERCENTILE, 1, "sum"):
        yield "Edge: a tens die is only for one d100."
    if edge.kind == "drop" and (dice.count == "level" or dice.count > MOST_DICE_WITH_DROPS):
        yield f"Edge: a die can be dropped only from a fixed {MOST_DICE_WITH_DROPS} or fewer."
    if edge.kind == "pool":
        if dice.comparison == "under":
            yield "Edge: more dice would be worse when rolling under. Drop a die instead."
        if edge.step * edge.cap > MOST_DICE_WITH_DROPS or max(dice.values) > WIDEST_POOL_DIE:
            yield f"Edge: that is too many dice. Add up to {MOST_DICE_WITH_DROPS}, of d20 at most."
    if edge.kind == "number" and dice.comparison == "alone":
        yield "Edge: nothing is added to dice that are read alone. Add a die instead."


def _levels(game: Definition) -> Iterator[str]:
    levels, names = game.levels, [attribute.name for attribute in game.attributes]
    yield from _repeats("Ranks", (rank.name for rank in levels.ranks))
    if levels.attribute != "none" and not set(names) - {levels.rank_attribute}:
        yield "Levels: skills add an attribute, but there are no attributes."
    if bool(levels.table) != (levels.attribute == "table"):
        yield "Levels: attributes that go through a table need that table, and no others do."
    for attribute in game.attributes if levels.table else ():
        if attribute.lowest < min(levels.table) and attribute.name != levels.rank_attribute:
            yield f"Levels: the table has a gap, since {attribute.name} can be {attribute.lowest}."
    if levels.rank_attribute not in ("", *names):
        yield f"Ranks: “{levels.rank_attribute}” is not one of the attributes."
    elif any(rank.times for rank in levels.ranks) != bool(levels.rank_attribute):
        yield "Ranks: name the attribute that they multiply, or multiply none."
    if game.dice.has_dice_pool and levels.highest > MOST_DICE:
        yield f"Levels: {levels.highest} is too many dice. A pool is {MOST_DICE} at most."


def _numbers_on_a_sheet(game: Definition) -> Iterator[str]:
    yield from _repeats("Attributes", (attribute.name for attribute in game.attributes))
    yield from _repeats("Counters", (counter.name for counter in game.counters))
    for attribute in game.attributes:
        if not attribute.lowest <= attribute.usual <= attribute.highest:
            yield f"Attributes: the usual {attribute.name} is outside its range."
        if not attribute.name[0].isalpha() or set(attribute.name) & set("_:,;|[]()"):
            yield f"Attributes: start “{attribute.name}” with a letter, and use no punctuation."
    for counter in game.counters:
        if counter.maximum is not None and counter.start > counter.maximum:
            yield f"Counters: {counter.name} starts above its maximum."


def _skills(game: Definition) -> Iterator[str]:
    levels = game.levels
    attributes = [
        attribute.name for attribute in game.attributes if attribute.name != levels.rank_attribute
    ]
    yield from _repeats("Skills", (skill.name for skill in game.skills))
    for skill in game.skills:
        if levels.attribute == "none" and skill.attribute:
            yield f"Skills: {skill.name} names an attribute, but skills add none in this game."
        elif levels.attribute != "none" and skill.attribute not in attributes:
            yield f"Skills: {skill.name} needs one of the attributes ({', '.join(attributes)})."
        if skill.base > levels.highest and not levels.ranks:
            yield f"Skills: the base of {skill.name} is above the highest {levels.name}."
    names = {skill.name for skill in game.skills}
    for name in (game.lies.liar, game.lies.listener) if game.lies else ():
        if name not in names:
            yield f"Lies: “{name}” is not one of the skills."


def _advancement(game: Definition) -> Iterator[str]:
    growth = game.advancement
    if bool(growth.costs) != (growth.kind == "costs") or (growth.points and not growth.costs):
        yield "Advancement: buying skills needs a table of costs, and no other way has points."
    if growth.kind != "ticks":
        if growth.gain_die is not None or growth.always_over is not None:
            yield "Advancement: only ticks have an improvement roll."
    elif growth.gain_die is None:
        yield "Advancement: say which die an improvement adds."
    elif game.dice.comparison != "under" or game.levels.ranks:
        yield "Advancement: ticks are for a game that rolls under a typed level."


def _repeats(section: str, names: Iterable[str]) -> Iterator[str]:
    seen = set()
    for name in names:
        if name != " ".join(name.split()) or not name.isprintable():
            yield f"{section}: {name!r} has stray spaces or characters that cannot be shown."
        elif key_for(name) in seen:
            yield f"{section}: “{name}” is there twice."
        seen.add(key_for(name))
