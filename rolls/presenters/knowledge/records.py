"""The GM's page for one fact or deception: its terms, and all that each character was told."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.text import Truncator

from campaign.markdown import plain_text
from campaign.text import sort_key
from characters.models import Character
from rolls.models import Attempt, Deception, Fact, JournalEntry, MakerCheck, Offer
from rolls.presenters.knowledge.holdings import Holding, holdings, result_of
from rolls.services.knowledge.secret_resolution import allowed_by, names_of
from rulebook.game import Game
from rulebook.knowledge import Band
from rulebook.numbers import signed

EXCERPT = 400
MOST_LINES = 6  # for one character: a code can be tried any number of times


class Term(NamedTuple):
    label: str
    text: str
    mark: str = ""


class RecordLine(NamedTuple):
    """One roll, or one thing told without a roll."""

    id: UUID
    at: datetime
    session: str
    source: str
    text: str = ""
    roll_id: UUID | None = None
    remarks: tuple[str, ...] = ()
    entry_id: UUID | None = None


class CharacterRecord(NamedTuple):
    id: UUID
    holding: Holding
    lines: list[RecordLine]
    earlier: int  # how many lines are left out
    lock_id: UUID | None
    open_offer_id: UUID | None
    has_passed: bool


def terms(secret: Fact | Deception) -> list[Term]:
    own = _fact_terms(secret) if isinstance(secret, Fact) else _deception_terms(secret)
    return [term for term in own if term.text]


def involved(secret: Fact | Deception) -> list[Character]:
    """Everyone who has been asked, has rolled or has been told."""
    rows = (_attempts(secret), _entries(secret), secret.offer_set.all())
    ids = {key for row in rows for key in row.values_list("character", flat=True)}
    return sorted(Character.objects.filter(id__in=ids).only("name"), key=sort_key)


def records(secret: Fact | Deception, characters: list[Character]) -> list[CharacterRecord]:
    lines, locks = defaultdict(list), {}
    attempts = _attempts(secret).filter(character__in=characters)
    for attempt in attempts.select_related("session", "roll__void", "entry", "lifted_by"):
        # Its own row may be a linked wording, whose bands have the same names.
        setattr(attempt, "fact" if isinstance(secret, Fact) else "deception", secret)
        lines[attempt.character_id].append(_roll_line(attempt, secret.question))
        if attempt.locks:
            locks[attempt.character_id] = attempt.id
    for entry in (
        _entries(secret).filter(character__in=characters).select_related("session", "original")
    ):
        lines[entry.character_id].append(_told_line(entry))
    offers = secret.offer_set.filter(character__in=characters)
    open_ids = dict(offers.filter(state=Offer.State.OPEN).values_list("character", "id"))
    passed = set(offers.filter(state=Offer.State.DECLINED).values_list("character", flat=True))
    return [
        CharacterRecord(
            id=character.id,
            holding=holding,
            lines=sorted(lines[character.id], key=lambda line: line.at)[-MOST_LINES:],
            earlier=max(0, len(lines[character.id]) - MOST_LINES),
            lock_id=locks.get(character.id),
            open_offer_id=open_ids.get(character.id),
            has_passed=character.id in passed and character.id not in locks,
        )
        for character, holding in zip(
            characters, holdings([secret], characters)[secret.id], strict=True
        )
    ]


def _attempts(secret: Fact | Deception) -> QuerySet[Attempt]:
    return Attempt.objects.filter(detail=secret.detail)


def _entries(secret: Fact | Deception) -> QuerySet[JournalEntry]:
    about = Q(fact__detail=secret.detail) if isinstance(secret, Fact) else Q(deception=secret)
    return JournalEntry.objects.filter(about, attempt=None)


def _roll_line(attempt: Attempt, question: str) -> RecordLine:
    roll, entry = attempt.roll, getattr(attempt, "entry", None)
    how = f"{roll.who}'s {roll.what} roll of {roll.total}" if roll else "a roll away from the app"
    retries = attempt.refused_retries
    remarks = (
        "Needs wording." if attempt.awaits_wording else "",
        "The roll is void." if hasattr(roll, "void") else "",
        f"Asked as “{roll.about}”." if roll and roll.about != question else "",
        f"Refused {retries} {'retry' if retries == 1 else 'retries'}." if retries else "",
        f"Lifted by {attempt.lifted_by}: {attempt.lift_reason}" if attempt.lifted_at else "",
    )
    return RecordLine(
        id=attempt.id,
        at=attempt.created_at,
        session=str(attempt.session or ""),
        source=f"{result_of(attempt).label}, by {how}",
        text=_excerpt(entry) if entry else "",
        roll_id=attempt.roll_id,
        remarks=tuple(filter(None, remarks)),
        entry_id=entry.id if entry else None,
    )


def _told_line(entry: JournalEntry) -> RecordLine:
    if entry.has_lost_its_source:
        source = f"Heard from {entry.heard_from}, of words that you have taken back"
    elif entry.original and entry.original.said_aloud:
        source = f"Heard from {entry.heard_from}, of what you said aloud"
    elif entry.heard_from:
        words = "in changed words" if entry.altered else "word for word"
        source = f"Heard from {entry.heard_from}, {words}"
    elif entry.how:
        source = f"Found by research: “{entry.how}”"
    else:
        source = "Shown the handout" if entry.is_handout else "Told with no roll"
    session = str(entry.session or "")
    return RecordLine(
        entry.id, entry.created_at, session, source, _excerpt(entry), entry_id=entry.id
    )


def _excerpt(entry: JournalEntry) -> str:
    return Truncator(plain_text(entry.text) if entry.is_handout else entry.text).chars(EXCERPT)


def _fact_terms(fact: Fact) -> list[Term]:
    dc, reads = fact.rules.dc(fact.dc), fact.rules.fields
    hardships = (
        "" if dc is None else fact.campaign.game.dc_words(dc),
        signed(fact.modifier) if fact.modifier else "",
        "must be deduced" if fact.deduced and "deduced" in reads else "",
    )
    foreigners = fact.foreign_for.all() if "foreign_for" in reads and not fact.legendary else ()
    return [
        Term("Skills", names_of(allowed_by(fact)) or "Any"),
        Term("Difficulty", ", ".join(filter(None, hardships))),
        Term(
            "Topics that count", ", ".join(map(str, (*fact.subfields.all(), *fact.subjects.all())))
        ),
        Term("Foreign for", ", ".join(map(str, foreigners))),
        *(Term(Band(band).label, getattr(fact, band), band) for band in fact.rules.bands),
    ]


def _what_it_takes(game: Game, check: MakerCheck) -> str:
    if check.dc is None or check.total is None:
        return "There is nothing to find."
    if game.has_targets:
        return f"The kept check is {check.total}, so it takes {check.dc} or more."
    kept = game.dc_words(check.total) if check.total else "a failure"
    return f"The kept check is {kept}. The degree needed: {game.dc_words(check.dc)}."


def _deception_terms(deception: Deception) -> list[Term]:
    return [
        Term("Made by", str(deception.maker or "Someone with no sheet")),
        Term("Meant for", ", ".join(map(str, deception.addressed_to.all()))),
        *(
            Term(f"Examined with {check.skill}", _what_it_takes(deception.campaign.game, check))
            for check in deception.checks.all()
        ),
        Term("One reading", f"{deception.minutes} min" if deception.rules.repeatable else ""),
        Term("Behind it", deception.truth),
    ]
