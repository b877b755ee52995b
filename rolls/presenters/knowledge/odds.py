"""The party's odds at a secret, as one bar for each level that someone rolls at."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import NamedTuple
from uuid import UUID

from campaign.models import Campaign
from campaign.text import names_in_words, sort_key
from characters.models import Character
from characters.services.play import obstacles_to_play
from rolls.models import Deception, Fact
from rolls.presenters.knowledge.holdings import mark_of
from rolls.services.knowledge.offers import made_by
from rolls.services.knowledge.secret_resolution import Odds, SecretResolution, sheets_for
from rulebook.knowledge import Band
from rulebook.numbers import percent

MOST_BARS = 8


class Segment(NamedTuple):
    mark: str
    words: str
    start: str  # as a percentage of the bar
    width: str


class Bar(NamedTuple):
    who: str
    level: str
    segments: list[Segment]


class PartyOdds(NamedTuple):
    bars: list[Bar]  # best first
    not_shown: str  # who has worse odds than those
    cannot_roll: str
    locked: str
    out_of_reach: bool
    is_held: bool


def party_odds(
    campaign: Campaign,
    resolution: SecretResolution,
    party: Iterable[Character],
    locked_ids: Collection[UUID] = (),
) -> PartyOdds:
    """Each character with their best skill, and everything hidden counted in."""
    secret, unable = resolution.secret, []
    names, odds_at = defaultdict(list), {}
    party = sorted(party, key=sort_key)
    locked = [character.name for character in party if character.id in locked_ids]
    party = [character for character in party if character.id not in locked_ids]
    barred = obstacles_to_play(campaign, party)
    for sheet in sheets_for(campaign, party, resolution.allowed):
        if made_by(secret, sheet.character):
            continue
        if sheet.character.id not in barred and (odds := resolution.best_odds(sheet)):
            names[odds.level].append(sheet.character.name)
            odds_at[odds.level] = odds
        else:
            unable.append(sheet.character.name)
    best = sorted(odds_at.values(), key=lambda o: (o.of_answer, o.level.value), reverse=True)
    has_answer = not (isinstance(secret, Deception) and secret.honest)
    # Once somebody has rolled, the odds of the rest no longer say what the party could reach.
    is_untried = bool(best or unable) and not locked
    return PartyOdds(
        bars=[
            Bar(
                names_in_words(names[odds.level]),
                campaign.game.explain(odds.level),
                _segments(secret, odds),
            )
            for odds in best[:MOST_BARS]
        ],
        not_shown=names_in_words([name for odds in best[MOST_BARS:] for name in names[odds.level]]),
        cannot_roll=names_in_words(unable),
        locked=names_in_words(locked),
        out_of_reach=has_answer and is_untried and not any(o.of_answer for o in best),
        is_held=resolution.is_held,
    )


def _segments(secret: Fact | Deception, odds: Odds) -> list[Segment]:
    segments, start = [], Fraction()
    for band in Band:
        if chance := odds.bands.get(band):
            mark, label = mark_of(secret, band)
            place = (f"{float(part):.2%}" for part in (start, chance))
            segments.append(Segment(mark, f"{label} {percent(chance)}", *place))
            start += chance
    return segments
