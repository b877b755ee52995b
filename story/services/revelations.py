"""Tick boxes: telling one, who has it, and knowing it again after its note is edited."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from hashlib import blake2b
from typing import Any
from uuid import UUID

from django.db.models import Model, QuerySet

from campaign import limits
from campaign.markdown import parse, plain_text, split
from campaign.markdown.marks import INLINE_FOOTNOTE
from campaign.markdown.secrecy import FOOTNOTE, QUALIFIER
from campaign.models import Campaign, GameSession, Member
from campaign.models.statements import prepared
from campaign.text import searchable, sorted_names
from characters.models import Character, Page
from rolls.models import Deception, Fact, JournalEntry
from rolls.services.knowledge import journal
from rulebook.refusal import Refusal
from story.models import Adventure, Disclosure, Handout, Revelation, RevelationWording, Scene
from story.services.permissions import preparing

# The texts that are drawn with tick boxes to tap. A person's notes are their page's too.
TEXTS: dict[type[Model], str] = {
    Scene: "notes",
    Adventure: "notes",
    Page: "gm_notes",
    Handout: "notes",
    Fact: "notes",
    Deception: "notes",
    GameSession: "gm_notes",
}
LABEL = re.compile(
    rf"[*_]*(?:secret|clue){QUALIFIER}[*_]*(?::| [-–—](?=[*_]* ))[*_]*\s*", re.IGNORECASE
)
# A journal's line is plain text, in which these words would read as true.
STRUCK_OUT = re.compile(r"~~(?=\S).+?(?<=\S)~~ ?|<(s|del|strike)>.*?</\1> ?", re.DOTALL)
OPEN_BOX = "[ ]"
HAS_A_BOX = re.compile(r"\[[ xX]\]")
# Below this likeness, an edited line is another secret, which nobody has been told.
LEAST_LIKENESS = 0.65
MOST_REWORDED = 30


def words_told(source: str) -> str:
    """What players get of a tick box's Markdown. It is empty if the whole line is the GM's."""
    if label := LABEL.match(source):
        source = source[label.end() :]
    source = INLINE_FOOTNOTE.sub("", FOOTNOTE.sub("", source))
    source = split(source, to_draw=True).for_players
    return plain_text(STRUCK_OUT.sub("", source), for_players=True)[: limits.TEXT]


def revelations_in(text: str) -> list[str]:
    """The words that each of its tick boxes tells."""
    boxes = parse(text).tick_boxes if HAS_A_BOX.search(text) else ()
    return [words for box in boxes if (words := words_told(box.source))]


def open_boxes(text: str) -> dict[str, str]:
    """The Markdown of each box that the GM has not ticked by hand, by the words that it tells."""
    boxes = parse(text).tick_boxes if OPEN_BOX in text else ()
    return {
        words: box.source
        for box in boxes
        if not box.is_ticked and (words := words_told(box.source))
    }


def open_digests(texts: Iterable[str]) -> set[str]:
    """What the open boxes of these texts are known by, however each is spelt or marked up."""
    return {digest_of(words) for text in texts for words in open_boxes(text)}


def digest_of(words: str) -> str:
    return blake2b(searchable(words).encode(), digest_size=16).hexdigest()


def revelation_of(gm: Member, words: str) -> Revelation:
    """The revelation that has these words, which is stored if it is new."""
    if not words:
        raise Refusal("All of that line is marked as the GM's own, so there is nothing to tell.")
    with preparing(gm):
        stored = Revelation.objects.filter(
            wordings__campaign=gm.campaign, wordings__digest=digest_of(words)
        )
        if not (revelation := stored.first()):
            revelation = Revelation.objects.create(campaign=gm.campaign, text=words)
            revelation.wordings.create(campaign=gm.campaign, digest=digest_of(words))
        return revelation


def tell_revelation(gm: Member, words: str, characters: Iterable[Character]) -> list[JournalEntry]:
    """Passes over those who were told these very words."""
    with preparing(gm):
        revelation, chosen = revelation_of(gm, words), list(characters)
        told = revelation.disclosures.filter(entry__text=words)
        holders = set(told.values_list("entry__character", flat=True))
        hearers = [character for character in chosen if character.id not in holders]
        if chosen and not hearers:
            raise Refusal("Everyone chosen has been told this already.")
        entries = journal.tell(gm, chosen and hearers, words)
        Disclosure.objects.bulk_create(
            Disclosure(campaign=gm.campaign, revelation=revelation, entry=entry)
            for entry in entries
        )
    return entries


def holders_of(campaign: Campaign, secrets: Collection[str]) -> dict[str, str]:
    """By each secret's words, the names of those who were told it, or heard it retold unchanged."""
    revelations, holders = revelations_among(campaign, secrets), defaultdict(set)
    told = set()
    for revelation_id, character_id, name, text in _holders(list(revelations.values())):
        holders[revelation_id].add((character_id, name))
        told.add(searchable(text))
    return {
        words: sorted_names([name for _, name in holders[revelation_id]], most=4)
        + ("" if searchable(words) in told else ", in earlier words")
        for words, revelation_id in revelations.items()
        if revelation_id in holders
    }


def revelations_among(campaign: Campaign, secrets: Collection[str]) -> dict[str, UUID]:
    """By their words, the ids of those that have been told, or made a way."""
    digests = {words: digest_of(words) for words in secrets}
    stored = dict(_wordings(campaign, digests=tuple(digests.values())))
    return {words: stored[digest] for words, digest in digests.items() if digest in stored}


@prepared
def _wordings(
    campaign: Campaign, *, digests: tuple[str, ...]
) -> QuerySet[RevelationWording, tuple[str, UUID]]:
    wordings = RevelationWording.objects.filter(campaign=campaign, digest__in=digests)
    return wordings.values_list("digest", "revelation")


@prepared
def _holders(revelation_ids: list[UUID]) -> QuerySet[JournalEntry, tuple]:
    entries = JournalEntry.objects.filter(altered=False).order_by()
    first_hand, retold = (
        entries.filter(**{f"{path}__in": revelation_ids}).values_list(
            path, "character", "character__name", "text"
        )
        for path in ("disclosure__revelation", "original__disclosure__revelation")
    )
    return first_hand.union(retold).order_by()


def follow_edits(
    sender: type[Model], instance: Any, update_fields: Collection[str] | None, **kwargs: Any
) -> None:
    """Receives `pre_save`. A reworded box keeps its holders and its mysteries."""
    field = TEXTS[sender]
    if instance._state.adding or (update_fields and field not in update_fields):
        return
    if not (after := revelations_in(getattr(instance, field))):
        return
    stored = sender._default_manager.filter(id=instance.id).values_list(field, flat=True)
    before = revelations_in(stored.first() or "")
    old, new = ({digest_of(words): words for words in boxes} for boxes in (before, after))
    wordings = RevelationWording.objects.filter(
        campaign=instance.campaign_id, digest__in=old.keys() ^ new.keys()
    )
    known = {
        wording.digest: wording.revelation for wording in wordings.select_related("revelation")
    }
    added = [words for digest, words in new.items() if digest not in old and digest not in known]
    by_start = {searchable(words)[: limits.LINE]: words for words in added}
    for digest in [digest for digest in old if digest in known][:MOST_REWORDED]:
        start = searchable(old[digest])[: limits.LINE]
        for closest in get_close_matches(start, by_start, n=1, cutoff=LEAST_LIKENESS):
            revelation = known[digest]
            revelation.text = by_start.pop(closest)
            revelation.save(update_fields=["text"])
            revelation.wordings.create(
                campaign_id=instance.campaign_id, digest=digest_of(revelation.text)
            )
