"""What characters are asked, and what they were told, with every secret already gone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from campaign.models import Event, Member
from campaign.models.statements import prepared
from campaign.services.unread import unread_ids
from campaign.text import has_words, in_quotes, names_in_words, search_words
from characters.models import Character
from characters.services.sheets import Ability, Sheet, sheets_by_id
from rolls.models import Attempt, JournalEntry, Offer
from rolls.models.journal import JournalEntryQuerySet
from rolls.services.knowledge.scopes import skills_of
from rolls.services.knowledge.secret_resolution import Allowed, allowed_by, names_of, usable

EXCERPT = 800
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
    said_aloud: bool = False  # so its player is invited to write down what they heard
    is_handout: bool = False
    picture_id: UUID | None = None
    speaker: str = ""
    heard_from: str = ""
    retold_to: str = ""
    research_id: UUID | None = None
    how: str = ""  # the way that they researched it, if they did
    # What its player makes of it, and whether the viewer is that player.
    stance: str = ""
    starred: bool = False
    remark: str = ""
    is_own: bool = False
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


def entries(viewer: Member, query: str = "") -> JournalEntryQuerySet:
    return _for_cards(JournalEntry.objects.readable_by(viewer).matching(query))


@prepared
def unread(player: Member, *, limit: int) -> QuerySet[JournalEntry]:
    """The newest first. Given the campaign too, SQLite would walk through all of its entries."""
    own = JournalEntry.objects.filter(character__player=player)
    return _for_cards(own.filter(id__in=unread_ids(player, Event.Kind.TOLD)))[:limit]


def _for_cards(rows: JournalEntryQuerySet) -> JournalEntryQuerySet:
    return rows.select_related("character", "session", "research").defer("search_text")


def told_all(viewer: Member, rows: Iterable[JournalEntry], *, whole: bool = False) -> list[Told]:
    """Turns rows of `entries` into cards with their buttons, in two more queries at most."""
    rows = list(rows)
    hearers, examined = _hearers(viewer, rows), _examined(rows)
    return [
        told(
            entry,
            whole=whole,
            retold_to=names_in_words(hearers.get(entry.id, [])),
            can_examine=entry.is_handout
            and entry.deception_id is not None
            and (entry.deception_id, entry.character_id) not in examined,
            physical_dice=_takes_typed_dice(viewer),
            is_own=entry.character.player_id == viewer.id,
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
    is_own: bool = False,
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
        how=entry.how,
        stance=entry.stance,
        starred=entry.starred,
        remark=entry.remark,
        said_aloud=entry.said_aloud,
        is_own=is_own,
        can_examine=can_examine,
        physical_dice=physical_dice,
    )


def told_for(attempt: Attempt) -> Told:
    if entry := getattr(attempt, "entry", None):
        return told(entry)
    words = "The GM has taken back what this told."
    if attempt.roll and attempt.roll.character_id != attempt.character_id:
        words = "This was rolled by the character they were copied from."
    return Told(
        id=attempt.id,
        who=attempt.character.name,
        question=attempt.asked,
        text=None if attempt.awaits_wording else words,
        at=attempt.created_at,
        session=str(attempt.session or ""),
    )


def awaiting_words(viewer: Member) -> list[Told]:
    return [told_for(attempt) for attempt in _held(viewer)]


@prepared
def _held(viewer: Member) -> QuerySet[Attempt]:
    held = Attempt.objects.filter(
        campaign=viewer.campaign_id, awaits_wording=True, character__player=viewer
    )
    held = held.select_related("character", "session", "roll", "entry")
    return held.order_by("-created_at", "character__name")[:MOST_ASKS]


def asks(viewer: Member, sheets: Iterable[Sheet] = ()) -> list[Ask]:
    """The oldest offers open to the viewer's own characters. Pass any sheets already loaded."""
    offers = _open_offers(viewer)
    loaded = sheets_by_id(viewer.campaign, (offer.character for offer in offers), sheets)
    skills = skills_of([offer.secret for offer in offers])
    return [
        _ask(viewer, offer, loaded[offer.character_id], skills[offer.secret.id]) for offer in offers
    ]


@prepared
def _open_offers(viewer: Member) -> QuerySet[Offer]:
    offers = Offer.objects.filter(
        campaign=viewer.campaign_id, state=Offer.State.OPEN, character__player=viewer
    )
    return offers.select_related("character", "fact", "deception__maker")[:MOST_ASKS]


def ask(viewer: Member, offer: Offer, sheet: Sheet, skill_query: str) -> Ask:
    return _ask(viewer, offer, sheet, allowed_by(offer.secret), skill_query)


def _ask(
    viewer: Member, offer: Offer, sheet: Sheet, allowed: Allowed, skill_query: str = ""
) -> Ask:
    """The question and the skills allowed. A level shown here holds nothing hidden."""
    deception = offer.deception
    has_more_skills = not allowed and len(sheet.catalogue) > MOST_SKILLS
    abilities = _skills_matching(sheet, skill_query) if has_more_skills else usable(sheet, allowed)
    question = offer.secret.question
    speaker = deception.speaker_to(sheet.character) if deception else ""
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


def _takes_typed_dice(viewer: Member) -> bool:
    """Someone who throws real dice sees them, so hidden dice are always rolled here."""
    return viewer.campaign.physical_dice and viewer.campaign.open_dice


def _skills_matching(sheet: Sheet, query: str) -> list[Ability]:
    words = search_words(query)
    if not words:
        return [ability for ability in (*sheet.trained, *sheet.attributes) if ability.level]
    return [ability for ability in sheet.rollable if has_words(ability.name, words)][
        :MOST_SKILLS_FOUND
    ]


def _hearers(viewer: Member, rows: Sequence[JournalEntry]) -> dict[UUID, list[str]]:
    hearers = defaultdict(list)
    for entry_id, name in dict.fromkeys(_retellings(viewer, [entry.id for entry in rows])):
        hearers[entry_id].append(name)
    return hearers


@prepared
def _retellings(viewer: Member, entry_ids: list[UUID]) -> QuerySet[JournalEntry, tuple]:
    # With `character__in`, SQLite would walk through every known character's journal.
    known = Character.objects.known_to(viewer).filter(id=OuterRef("character"))
    retellings = JournalEntry.objects.filter(Exists(known), retells__in=entry_ids)
    return retellings.order_by("created_at").values_list("retells", "character__name")


def _examined(rows: Sequence[JournalEntry]) -> set[tuple[UUID | None, UUID]]:
    handouts = [entry for entry in rows if entry.is_handout]
    deceptions = {entry.deception_id for entry in handouts if entry.deception_id}
    return set(_locks(deceptions, {entry.character_id for entry in handouts}))


@prepared
def _locks(deception_ids: set[UUID], character_ids: set[UUID]) -> QuerySet[Attempt, tuple]:
    locks = Attempt.objects.filter(
        locks=True, deception__in=deception_ids, character__in=character_ids
    )
    return locks.values_list("deception", "character")
