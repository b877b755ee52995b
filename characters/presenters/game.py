"""The chart of a game's odds: a bar for each of a spread of levels, divided among the degrees."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from rulebook.defined.game import DefinedGame
from rulebook.defined.reference import how_it_rolls, sample_levels
from rulebook.numbers import percent, signed
from rulebook.resolution import Tone

SHADES = 4


class DegreeShare(NamedTuple):
    style: str
    words: str
    chance: str
    start: str  # as a percentage of the bar
    width: str


class LevelOdds(NamedTuple):
    level: str
    success: str
    segments: list[DegreeShare]


class OddsChart(NamedTuple):
    rule: str
    level_name: str
    bars: list[LevelOdds]
    # Each value with its label, and whether it is the one drawn.
    against: list[tuple[int, str, bool]]
    edges: list[tuple[int, str, bool]]


def odds_chart(game: DefinedGame, against: int | None = None, edge: int | None = None) -> OddsChart:
    """`against` is a DC or, where difficulties add to the level, what one adds."""
    usual = game.usual_dc or 0
    dcs = sorted({*game.usual_dcs, usual}) if game.usual_dcs else []
    choices = {dc: game.dc_words(dc) for dc in dcs}
    choices |= {step: f"{name} {signed(step)}" for name, step in game.difficulties}
    against = against if against is not None and against in choices else usual
    added, dc = (0, against) if game.usual_dcs else (against, None)
    edge = game.capped_edge(edge or 0)
    edges = [(0, "No edge"), *game.edges] if game.edges else []
    return OddsChart(
        how_it_rolls(game),
        game.level_name,
        [_bar(game, level, level + added, dc, edge) for level in sample_levels(game)],
        [(value, label, value == against) for value, label in choices.items()],
        [(steps, label, steps == edge) for steps, label in edges],
    )


def _bar(game: DefinedGame, level: int, rolled_at: int, dc: int | None, edge: int) -> LevelOdds:
    odds, start, segments = game.outcome_odds(rolled_at, dc, edge), Fraction(), []
    of_its_tone: Counter[Tone] = Counter()
    for degree in game.degrees:
        chance = odds[degree.name]
        style = f"degree-{degree.tone} shade-{of_its_tone[degree.tone] % SHADES}"
        place = (f"{float(part):.2%}" for part in (start, chance))
        segments.append(DegreeShare(style, degree.name, percent(chance), *place))
        start += chance
        of_its_tone[degree.tone] += 1
    return LevelOdds(game.show(level), percent(game.chance(rolled_at, dc, edge) or 0), segments)
