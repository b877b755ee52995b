"""What each character holds to be true about one page, side by side. For GMs only."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.text import Truncator

from campaign.markdown import plain_text
from campaign.models import Member
from campaign.models.statements import prepared
from campaign.text import in_quotes, searchable, sort_key
from campaign.web.pages import url_in
from campaign.web.preview import previewing
from characters.models import Character, Page
from characters.presenters.avatars import Avatar, Colours, avatar_of
from rolls.models import Deception, Fact, JournalEntry
from rolls.models.journal import JournalEntryQuerySet
from rolls.presenters.knowledge.holdings import TOLD, Mark, mark_of
from rulebook.knowledge import Band
from story.presenters.mentions import entries_about
from story.services.names import PageNames

MOST_ENTRIES = 60
MOST_QUESTIONS = 12
MOST_OWN_BELIEFS = 12
MOST_HEADS = 16
LONGEST_WORDS = 240
ENTRY_FIELDS = (
    *("question", "text", "speaker", "heard_from", "is_handout", "band", "altered", "telling"),
    *("stance", "starred", "remark", "created_at"),
)
RELATED_FIELDS = (
    *("character__campaign", "character__name", "character__portrait", "session__number"),
    *("attempt__band", "original__telling", "fact__campaign", "fact__detail", "fact__question"),
    *("deception__campaign", "deception__detail", "deception__question", "deception__kind"),
    *("deception__honest", "deception__maker__name"),
)


class Believer(NamedTuple):
    name: str
    avatar: Avatar
    how: str  # "from Isk, session 2"
    stance: str
    starred: bool
    remark: str
    url: str


@dataclass
class Account:
    """One version of the answer, with everyone who was given it."""

    words: str
    mark: Mark
    believers: list[Believer] = field(default_factory=list)

    @property
    def is_false(self) -> bool:
        return self.mark.mark == Band.FALSEHOOD


class AnsweredQuestion(NamedTuple):
    id: UUID  # of its first entry
    words: str
    url: str  # of the fact or the lie, if there is one
    accounts: list[Account]


class PartyMember(NamedTuple):
    id: UUID
    name: str
    avatar: Avatar
    knows_of_it: bool
    false_beliefs: int
    own_page_url: str  # the page as their player sees it


class Beliefs(NamedTuple):
    heads: list[PartyMember]
    more_heads: int
    questions: list[AnsweredQuestion]
    more: bool


def beliefs_about(page: Page, names: PageNames, shown: set[UUID], colours: Colours) -> Beliefs:
    """`shown` holds the characters who were shown the page."""
    gm = names.viewer
    characters = sorted(
        _party_but(gm, page.id), key=lambda character: (not character.playing, sort_key(character))
    )
    held = _with_secrets(JournalEntry.objects.readable_by(gm).filter(character__in=characters))
    entries = list(islice(entries_about(page, names, held), MOST_ENTRIES + 1))
    questions = _questions(_with_later_words(entries[:MOST_ENTRIES]), names, colours)
    misled = Counter(
        name
        for question in questions
        for name in {b.name for a in question.accounts if a.is_false for b in a.believers}
    )
    heads, gms = [], set(gm.campaign.members.filter(role=gm.role).values_list("id", flat=True))
    for character in characters[:MOST_HEADS]:
        knows = not page.hidden or character.id in shown
        with previewing(character.player_id):
            url = page.get_absolute_url() if knows and character.player_id not in gms else ""
        avatar, false_beliefs = avatar_of(character, colours), misled[character.name]
        heads.append(PartyMember(character.id, character.name, avatar, knows, false_beliefs, url))
    # What has misled someone matters most, and then what is newest.
    questions.sort(key=lambda question: not any(account.is_false for account in question.accounts))
    more = len(entries) > MOST_ENTRIES or len(questions) > MOST_QUESTIONS
    return Beliefs(heads, len(characters[MOST_HEADS:]), questions[:MOST_QUESTIONS], more)


@prepared
def _party_but(gm: Member, character_id: UUID) -> QuerySet[Character]:
    party = Character.objects.known_to(gm).party().exclude(id=character_id)
    return party.only("campaign", "name", "player", "portrait", "playing")


def _with_later_words(entries: list[JournalEntry]) -> list[JournalEntry]:
    """Adds what these characters have since learned at first hand, which need not name the page.

    It takes and returns the newest first.
    """
    since = {(e.secret.detail, e.character_id): e.created_at for e in entries if e.secret}
    later = [
        entry
        for entry in _first_hand({detail for detail, _ in since})
        if entry.secret
        and entry.created_at
        > since.get((entry.secret.detail, entry.character_id), entry.created_at)
    ]
    return sorted({*entries, *later}, key=lambda entry: (entry.created_at, entry.id), reverse=True)


@prepared
def _first_hand(details: set[UUID]) -> QuerySet[JournalEntry]:
    """It has no condition on characters, because SQLite would then read their whole journals."""
    entries = JournalEntry.objects.filter(
        Q(fact__in=Fact.objects.filter(detail__in=details))
        | Q(deception__in=Deception.objects.filter(detail__in=details)),
        heard_from="",
    )
    return _with_secrets(entries.order_by())


def beliefs_of(npc: Character, names: PageNames) -> list[AnsweredQuestion]:
    """What an NPC has been told, by the party or by anyone else."""
    return _questions(_latest_entries_of(npc), names, {})


@prepared
def _latest_entries_of(npc: Character) -> QuerySet[JournalEntry]:
    """It does not filter by campaign, because SQLite would then read all of its entries."""
    return _with_secrets(JournalEntry.objects.filter(character=npc))[:MOST_OWN_BELIEFS]


def _with_secrets(entries: JournalEntryQuerySet) -> JournalEntryQuerySet:
    related = ("character", "session", "attempt", "original", "fact", "deception__maker")
    return entries.select_related(*related).only(*ENTRY_FIELDS, *RELATED_FIELDS)


def _questions(
    entries: Iterable[JournalEntry], names: PageNames, colours: Colours
) -> list[AnsweredQuestion]:
    """Takes the newest first."""
    by_question: dict[Hashable, list[JournalEntry]] = defaultdict(list)
    for entry in entries:
        first = entry.original or entry
        key = entry.secret.detail if entry.secret else first.telling or first.id
        by_question[key].append(entry)
    return [_question(together, names, colours) for together in by_question.values()]


def _question(entries: list[JournalEntry], names: PageNames, colours: Colours) -> AnsweredQuestion:
    accounts: dict[Hashable, Account] = {}
    for entry in _still_held(entries):
        words, mark = _words_of(entry), _mark_of(entry)
        account = accounts.setdefault((searchable(words), mark.mark), Account(words, mark))
        account.believers.insert(0, _believer(entry, names, colours))
    secret, words = entries[0].secret, next(filter(None, (e.question for e in entries)), "")
    if (deception := entries[0].deception) and deception.rules.is_spoken:
        words = f"{deception.maker or 'Someone'} said {in_quotes(deception.question)}"
    elif secret:
        words = secret.question
    url = secret.get_absolute_url() if secret else ""
    true_first = sorted(accounts.values(), key=lambda account: account.is_false)
    return AnsweredQuestion(entries[-1].id, words, url, true_first)


def _still_held(entries: list[JournalEntry]) -> Iterable[JournalEntry]:
    """Each character's latest word at first hand, and their latest from each other teller.

    The answer at first hand also replaces a falsehood that they had heard from somebody else.
    """
    latest: dict[Hashable, JournalEntry] = {}
    put_right = set()
    for entry in entries:
        mark = _mark_of(entry).mark
        source: Hashable = entry.character_id, entry.heard_from
        if entry.heard_from:
            if mark == Band.FALSEHOOD and entry.character_id in put_right:
                continue
        elif mark == Band.ANSWER:
            put_right.add(entry.character_id)
        elif mark == TOLD and not entry.is_handout:
            source = entry.id  # words of unknown worth replace nothing
        # Drawing a blank takes away nothing that they were told before.
        if source not in latest or (
            _mark_of(latest[source]).mark == Band.NO_IDEA and not entry.is_handout
        ):
            latest[source] = entry
    return latest.values()


def _words_of(entry: JournalEntry) -> str:
    words = plain_text(entry.text[: 4 * LONGEST_WORDS]) if entry.is_handout else entry.text
    return Truncator(words or entry.question).chars(LONGEST_WORDS)


def _mark_of(entry: JournalEntry) -> Mark:
    band = entry.attempt.band if entry.attempt else entry.band
    if entry.altered:
        return Mark(TOLD, "In changed words")
    if entry.secret and band:
        return mark_of(entry.secret, band)
    return Mark(TOLD, "Shown" if entry.is_handout else "Told")


def _believer(entry: JournalEntry, names: PageNames, colours: Colours) -> Believer:
    source = f"from {entry.heard_from}" if entry.heard_from else ""
    return Believer(
        entry.character.name,
        avatar_of(entry.character, colours),
        ", ".join(filter(None, (source, str(entry.session or "").lower()))),
        entry.stance,
        entry.starred,
        entry.remark,
        url_in(names.viewer, "rolls:entry", entry.id),
    )
