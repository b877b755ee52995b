"""What a game session came to, as far as the viewer may know."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Sum
from django.db.models.functions import Coalesce
from django.template.defaultfilters import pluralize

from campaign.models import GameSession, Member
from campaign.text import sorted_names
from characters.models import LedgerLine
from rolls.models.journal import JournalEntryQuerySet
from rolls.models.tallies import Tally
from rolls.services.knowledge.secret_resolution import NO_IDEA
from rulebook.knowledge import DECEPTION_KINDS, Band


class Counts(NamedTuple):
    rolls: int = 0
    criticals: int = 0


class Award(NamedTuple):
    who: str
    points: int
    reason: str


def public_text(session: GameSession) -> str:
    """The part of a recap that every member may know, as plain text for a chat or a letter."""
    onlooker = Member(campaign=session.campaign)  # a player with no characters and no secrets
    rolls, criticals = counts_in(onlooker, [session])[session.id]
    dice = f"{rolls} open roll{pluralize(rolls)}"
    if criticals:
        dice += f", {criticals} critical{pluralize(criticals)}"
    parts = [session.heading, session.summary, f"{dice}." if rolls else ""]
    return "\n\n".join(filter(None, parts))


def without_blanks(viewer: Member, journal: JournalEntryQuerySet) -> JournalEntryQuerySet:
    """Leaves out what taught nothing, such as “no idea”.

    For a player this goes by the stock words alone. If a failure that the GM has worded were left
    out too, its absence would reveal that it was one.
    """
    contests = DECEPTION_KINDS.values()
    journal = journal.exclude(text__in=[NO_IDEA, *(contest.nothing_found for contest in contests)])
    return journal.exclude(attempt__band=Band.NO_IDEA) if viewer.is_gm else journal


def counts_in(viewer: Member, sessions: Iterable[GameSession]) -> dict[UUID, Counts]:
    """The rolls that stand, and the criticals among them."""
    ids = [session.id for session in sessions]
    tallies = Tally.objects.filter(session__in=ids, thrown=None)
    rolls = dict(tallies.known_to(viewer).values_list("session").annotate(Sum("rolls")))
    outcomes = tallies.outcome_known_to(viewer)
    criticals = dict(outcomes.values_list("session").annotate(Sum("criticals")))
    return {id_: Counts(rolls.get(id_, 0), criticals.get(id_, 0)) for id_ in ids}


def awards_in(viewer: Member, session: GameSession) -> list[Award]:
    """One line for all who were given the same for the same reason."""
    lines = LedgerLine.objects.visible_to(viewer).awards().filter(session=session)
    given = defaultdict(list)
    times: Counter[tuple[UUID, int, str]] = Counter()
    for owner, who, points, reason in lines.order_by("created_at").values_list(
        Coalesce("character", "player"),
        Coalesce("character__name", "player__name"),
        "points",
        "words",
    ):
        times[owner, points, reason] += 1  # whoever is given the same again is on another line
        given[points, reason, times[owner, points, reason]].append(who)
    return [Award(sorted_names(who), points, reason) for (points, reason, _), who in given.items()]
