"""What characters are asked, and what they were told, with every secret already gone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max, QuerySet
from django.db.models.functions import Left
from django.utils.text import Truncator

from campaign.models import Member
from campaign.text import has_words, in_quotes, names_in_words, search_words, sorted_names
from characters.services.sheets import Ability, Sheet, sheets_by_id
from rolls.models import Attempt, JournalEntry, Offer
from rolls.models.journal import JournalEntryQuerySet
from rolls.services.knowledge.secret_resolution import allowed_by, names_of, usable

EXCERPT = 800
FEED_EXCERPT = 200
MOST_ASKS = 10
MOST_SKILLS = 100  # a larger catalogue is searched, not listed
MOST_SKILLS_FOUND = 12


@dataclass(frozen=True)
class Told:
    id: UUID
    who: str
    question: str
    text: str | None  # None while the GM words it
    at: datetime
    session: str
    is_entry: bool = False  # as opposed to a roll with no words yet
    is_cut_short: bool = False
    is_handout: bool = False
    picture_id: UUID | None = None
    speaker: str = ""
    heard_from: str = ""
    retold_to: str = ""
    research_id: UUID | None = None
    can_examine: bool = False
    physical_dice: bool = False


@dataclass(frozen=True)
class Ask:
    id: UUID
    who: str
    question: str
    speaker: str
    prompt: str
    repeatable: bool
    minutes: int
    skills: str
    choices: list[tuple[str, str]]  # ability key, then its name and level
    has_more_skills: bool
    physical_dice: bool


class Telling(NamedTuple):
    id: UUID
    at: datetime
    who: str  # empty for the GM
    to_whom: str
    question: str
    text: str
    altered: bool


def entries(viewer: Member, query: str = "") -> JournalEntryQuerySet:
    found = JournalEntry.objects.readable_by(viewer).matching(query)
    return found.select_related("character", "session", "research").defer("search_text")


def told_all(viewer: Member, rows: Iterable[JournalEntry], *, whole: bool = False) -> list[Told]:
    """With what can be done about each, in two more queries at most. Takes rows of `entries`."""
    rows = list(rows)
    hearers, examined = _hearers(rows), _examined(rows)
    return [
        told(
            entry,
            whole=whole,
            retold_to=names_in_words(hearers.get(entry.id, [])),
            can_examine=entry.is_handout
            and entry.deception_id is not None
            and (entry.deception_id, entry.character_id) not in examined,
            physical_dice=_takes_typed_dice(viewer),
        )
        for entry in rows
    ]


def told(
    entry: JournalEntry,
    *,
    whole: bool = False,
    retold_to: str = "",
    can_examine: bool = False,
    physical_dice: bool = False,
) -> Told:
    is_cut_short = not whole and len(entry.text) > EXCERPT
    return Told(
        id=entry.id,
        who=entry.character.name,
        question=in_quotes(entry.question) if entry.speaker else entry.question,
        text=f"{entry.text[:EXCERPT].rstrip()}…" if is_cut_short else entry.text,
        at=entry.created_at,
        session=str(entry.session or ""),
        is_entry=True,
        is_cut_short=is_cut_short,
        is_handout=entry.is_handout,
        picture_id=entry.picture_id,
        speaker=entry.speaker,
        heard_from=entry.heard_from,
        retold_to=retold_to,
        research_id=entry.research.id if hasattr(entry, "research") else None,
        can_examine=can_examine,
        physical_dice=physical_dice,
    )


def told_for(attempt: Attempt) -> Told:
    if entry := getattr(attempt, "entry", None):
        return told(entry)
    inherited = "This was rolled by the character they were copied from."
    return Told(
        id=attempt.id,
        who=attempt.character.name,
        question=attempt.asked,
        text=None if attempt.awaits_wording else inherited,
        at=attempt.created_at,
        session=str(attempt.session or ""),
    )


def awaiting_words(viewer: Member) -> list[Told]:
    held = Attempt.objects.filter(
        campaign=viewer.campaign, awaits_wording=True, character__player=viewer
    ).order_by("-created_at", "character__name")
    shown = held.prefetch_related("character", "session", "roll", "entry")[:MOST_ASKS]
    return [told_for(each) for each in shown]


def asks(viewer: Member, sheets: Iterable[Sheet] = ()) -> list[Ask]:
    """The oldest offers open to the viewer's own characters. Pass any sheets already loaded."""
    own = Offer.objects.filter(
        campaign=viewer.campaign_id, state=Offer.State.OPEN, character__player=viewer
    )
    offers = list(with_secrets(own)[:MOST_ASKS])
    loaded = sheets_by_id(viewer.campaign, (offer.character for offer in offers), sheets)
    return [ask(viewer, offer, loaded[offer.character_id]) for offer in offers]


def with_secrets(offers: QuerySet[Offer]) -> QuerySet[Offer]:
    return offers.prefetch_related(
        "character",
        "fact__skills__skill",
        "fact__skills__subject",
        "deception__checks__skill",
        "deception__maker",
    )


def ask(viewer: Member, offer: Offer, sheet: Sheet, skill_query: str = "") -> Ask:
    """The question and the skills allowed. A level shown here holds nothing hidden."""
    allowed, deception = allowed_by(offer.secret), offer.deception
    has_more_skills = not allowed and len(sheet.catalogue) > MOST_SKILLS
    abilities = _found(sheet, skill_query) if has_more_skills else usable(sheet, allowed)
    question, speaker = offer.secret.question, deception.speaker if deception else ""
    return Ask(
        id=offer.id,
        who=sheet.character.name,
        question=in_quotes(question) if speaker else question,
        speaker=speaker,
        prompt=deception.rules.prompt if deception else "",
        repeatable=bool(deception and deception.rules.repeatable),
        minutes=deception.minutes if deception and deception.rules.repeatable else 0,
        skills=names_of(allowed),
        choices=[
            (ability.key, f"{ability.name} {sheet.game.show(ability.rolled_at().value)}")
            for ability in abilities
        ],
        has_more_skills=has_more_skills,
        physical_dice=_takes_typed_dice(viewer),
    )


def recent_tellings(viewer: Member, limit: int) -> list[Telling]:
    """What the GM told with no roll, and what characters retold, once for all their hearers."""
    readable = JournalEntry.objects.readable_by(viewer).filter(telling__isnull=False)
    spoken = readable.exclude(is_handout=True, heard_from="")
    latest = spoken.values("telling").annotate(at=Max("created_at")).order_by("-at")[:limit]
    rows = readable.filter(telling__in=latest.values("telling")).values(
        *("telling", "created_at", "character__name", "heard_from", "question", "altered"),
        start=Left("text", FEED_EXCERPT + 1),
    )
    tellings = defaultdict(list)
    for row in rows:
        tellings[row["telling"]].append(row)
    return [
        Telling(
            id=key,
            at=first["created_at"],
            who=first["heard_from"],
            to_whom=sorted_names(row["character__name"] for row in (first, *rest)),
            question=first["question"],
            text=Truncator(first["start"]).chars(FEED_EXCERPT),
            altered=viewer.is_gm and first["altered"],
        )
        for key, (first, *rest) in tellings.items()
        if key
    ]


def _takes_typed_dice(viewer: Member) -> bool:
    """Someone who throws real dice sees them, so hidden dice are always rolled here."""
    return viewer.campaign.physical_dice and viewer.campaign.open_dice


def _found(sheet: Sheet, query: str) -> list[Ability]:
    words = search_words(query)
    if not words:
        return [ability for ability in (*sheet.trained, *sheet.attributes) if ability.level]
    return [each for each in sheet.rollable if has_words(each.name, words)][:MOST_SKILLS_FOUND]


def _hearers(rows: Sequence[JournalEntry]) -> dict[UUID, list[str]]:
    retellings = JournalEntry.objects.filter(retells__in=rows, character__hidden=False)
    hearers = defaultdict(list)
    for entry_id, name in dict.fromkeys(
        retellings.order_by("created_at").values_list("retells", "character__name")
    ):
        hearers[entry_id].append(name)
    return hearers


def _examined(rows: Sequence[JournalEntry]) -> set[tuple[UUID | None, UUID]]:
    handouts = [entry for entry in rows if entry.is_handout and entry.deception_id]
    locks = Attempt.objects.filter(
        locks=True,
        deception__in=[entry.deception_id for entry in handouts],
        character__in=[entry.character_id for entry in handouts],
    )
    return set(locks.values_list("deception", "character"))
