"""Who holds what: each character's result at each secret, at first or second hand. For GMs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.models.statements import prepared
from characters.models import Character
from rolls.models import Attempt, Deception, Fact, JournalEntry
from rolls.services.knowledge.offers import made_by
from rolls.services.knowledge.secret_resolution import Allowed, allowed_by, names_of
from rulebook.knowledge import DECEPTION_KINDS, Band
from rulebook.numbers import signed

# Marks beyond the bands: words of unknown worth, and a roll with no result to show.
TOLD, LOCKED = "told", "locked"
EMPTY_HANDED = ("", LOCKED, Band.NO_IDEA)
CONCLUSIVE = (Band.ANSWER, Band.FALSEHOOD)


class Mark(NamedTuple):
    mark: str = ""
    label: str = ""


@dataclass(frozen=True)
class Holding:
    who: str
    mark: str = ""  # a band, TOLD or LOCKED; empty if they have nothing
    label: str = ""
    can_roll: bool = True
    heard_from: str = ""  # whoever last retold it to them
    altered: bool = False  # in words other than those that were first told
    is_hearsay: bool = False  # the mark stands for that retelling, as they have nothing better

    @property
    def is_false(self) -> bool:
        return self.mark == Band.FALSEHOOD

    @property
    def description(self) -> str:
        """`Tam: Clue, heard from Petra in changed words`"""
        words = f"{self.who}: {self.label or 'Nothing yet'}"
        if self.heard_from:
            words += f", {'heard' if self.is_hearsay else 'and heard'} from {self.heard_from}"
        return f"{words} in changed words" if self.altered else words


class Learned(NamedTuple):
    """One roll, telling or retelling."""

    at: datetime
    mark: Mark
    is_roll: bool = False
    heard_from: str = ""
    altered: bool = False


def mark_of(secret: Fact | Deception, band: str) -> Mark:
    deception = (secret.kind, secret.honest) if isinstance(secret, Deception) else ()
    return Mark(band_believed(band, *deception), secret.label_of(band))


def band_believed(band: str, deception_kind: str | None = None, honest: bool | None = None) -> str:
    """To find nothing wrong with a lie is to believe a falsehood. An unread code fools nobody."""
    misleads = deception_kind and not (honest or DECEPTION_KINDS[deception_kind].repeatable)
    return Band.FALSEHOOD if misleads and band == Band.NO_IDEA else band


def result_of(attempt: Attempt) -> Mark:
    return mark_of(attempt.secret, attempt.band) if attempt.band else Mark(LOCKED, "Locked")


def terms_of(secret: Fact | Deception, allowed: Allowed | None = None) -> str:
    """`Items, DC 7` or `A lie`. Pass a fact's skills if they are at hand."""
    if isinstance(secret, Deception):
        return secret.rules.if_honest if secret.honest else secret.rules.if_false
    dc = secret.rules.dc(secret.dc)
    terms = [
        names_of(allowed_by(secret) if allowed is None else allowed) or "Any skill",
        "" if dc is None else secret.campaign.game.dc_words(dc),
        f"at {signed(secret.modifier)}" if secret.modifier else "",
    ]
    return ", ".join(filter(None, terms))


def holdings(
    secrets: Sequence[Fact | Deception], characters: Sequence[Character]
) -> dict[UUID, list[Holding]]:
    """By secret's id, in the order of `characters`. It takes two queries."""
    learned, locked = what_was_learned(secrets, characters)
    return {
        secret.id: [
            holding(
                character.name,
                learned.get((secret.detail, character.id), []),
                can_roll=(secret.detail, character.id) not in locked
                and not made_by(secret, character),
            )
            for character in characters
        ]
        for secret in secrets
    }


def what_was_learned(
    secrets: Sequence[Fact | Deception], characters: Sequence[Character]
) -> tuple[dict[tuple[UUID, UUID], list[Learned]], set[tuple[UUID, UUID]]]:
    """What was learned, and the locks, by detail and character: linked facts are one detail."""
    by_detail = {secret.detail: secret for secret in secrets}
    learned, locked = defaultdict(list), set()
    details, ids = list(by_detail), {character.id for character in characters}
    for detail, who, at, band, locks, lifted_at, entry in _attempts(details, ids):
        if locks:
            locked.add((detail, who))
        if entry or not lifted_at:  # a result that was lifted before it was told came to nothing
            mark = mark_of(by_detail[detail], band) if band else Mark(LOCKED, "Locked")
            learned[detail, who].append(Learned(at, mark, is_roll=True))
    for fact, deception, who, at, band, heard_from, altered, is_handout in _tellings(details):
        if who not in ids:
            continue
        detail = fact or deception
        if is_handout:
            mark = Mark("", "Has it, unexamined")
        elif band and not altered:
            mark = mark_of(by_detail[detail], band)
        else:
            mark = Mark(TOLD, "Told")
        learned[detail, who].append(Learned(at, mark, heard_from=heard_from, altered=altered))
    return learned, locked


@prepared
def _attempts(details: list[UUID], character_ids: set[UUID]) -> QuerySet[Attempt, tuple]:
    attempts = Attempt.objects.filter(detail__in=details, character__in=character_ids)
    columns = ("detail", "character", "created_at", "band", "locks", "lifted_at", "entry")
    return attempts.values_list(*columns)


@prepared
def _tellings(details: list[UUID]) -> QuerySet[JournalEntry, tuple]:
    """Only the secrets can be looked up by an index here, or SQLite would read whole journals.

    That is why it has subqueries for joins, no condition on characters, and no `attempt=None`.
    """
    entries = JournalEntry.objects.filter(
        Q(fact__in=Fact.objects.filter(detail__in=details))
        | Q(deception__in=Deception.objects.filter(detail__in=details)),
        ~Q(attempt__isnull=False),
    )
    return entries.values_list(
        *("fact__detail", "deception__detail", "character", "created_at"),
        *("band", "heard_from", "altered", "is_handout"),
    )


def holding(who: str, learned: list[Learned], *, can_roll: bool = True) -> Holding:
    """The latest word at first hand is what a character goes by. Hearsay only fills a gap.

    A clue, a lead or words of unknown worth neither take an answer away nor put a falsehood right.
    """
    own, heard = Mark(), None
    for lesson in sorted(learned):
        mark = lesson.mark.mark
        if lesson.heard_from:
            heard = heard if _is_false(heard) and mark not in CONCLUSIVE else lesson
        elif not own.mark:
            own = lesson.mark
        elif not mark or (mark in EMPTY_HANDED and own.mark not in EMPTY_HANDED):
            continue  # neither a second copy nor drawing a blank takes anything away
        elif mark == TOLD or (own.mark in CONCLUSIVE and mark not in CONCLUSIVE):
            more = "told more" if mark == TOLD else f"a {lesson.mark.label.lower()}"
            kept = TOLD if own.mark in EMPTY_HANDED else own.mark
            own = Mark(kept, f"{own.label.partition(',')[0]}, then {more}")
        else:
            own = lesson.mark if lesson.is_roll else Mark(mark, f"{lesson.mark.label}, told later")
    if heard is None:
        return Holding(who, *own, can_roll)
    is_hearsay = (
        not own.mark
        or (own.mark in EMPTY_HANDED and heard.mark.mark != "")
        or (own.mark == TOLD and heard.mark.mark not in (TOLD, *EMPTY_HANDED))
        or (own.mark not in CONCLUSIVE and _is_false(heard))
    )
    mark, label = heard.mark if is_hearsay else own
    return Holding(who, mark, label, can_roll, heard.heard_from, heard.altered, is_hearsay)


def _is_false(heard: Learned | None) -> bool:
    return heard is not None and heard.mark.mark == Band.FALSEHOOD
