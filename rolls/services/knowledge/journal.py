"""Everything that puts words in a character's journal."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from campaign.models import Act, Audience, CampaignRow, Event, Member, Picture, Unread
from campaign.services.acts import recording
from campaign.services.permissions import acting, acting_as_gm, require_own_campaign
from campaign.services.unread import pass_on_unread
from campaign.services.writing import publish
from campaign.text import search_words, sorted_names
from characters.models import Character, Page
from characters.services.permissions import require_control
from rolls.models import Attempt, Deception, Fact, JournalEntry, Research
from rolls.services.knowledge.offers import pointing_to
from rolls.services.recording import refuse_if_too_fast
from rulebook.knowledge import Band
from rulebook.refusal import Refusal

# Each hearer keeps a copy, and writing them holds up every other act. This is their total length.
MOST_RETOLD = 500_000
DECLINED = "You cannot look into this further for now."


def entry_for(attempt: Attempt, text: str) -> JournalEntry:
    """The entry, not yet stored, that gives a roll's result."""
    return JournalEntry(
        character=attempt.character,
        attempt=attempt,
        act_id=attempt.act_id,
        question=attempt.asked,
        text=text,
        speaker=attempt.deception.speaker_to(attempt.character) if attempt.deception else "",
        **pointing_to(attempt.secret),
    )


def write_entries(member: Member, entries: list[JournalEntry]) -> list[JournalEntry]:
    session = member.campaign.open_session() if entries else None
    for entry in entries:
        entry.campaign, entry.session = member.campaign, session
        publish(member, Audience.gms_and(entry.character.player_id), Event.Kind.TOLD, entry)
    return JournalEntry.objects.bulk_create(entries)


def rewrite_entry(gm: Member, entry: JournalEntry, text: str) -> None:
    """The GM's own rewording of what was heard never counts as a change that the teller made."""
    was_said_aloud = entry.said_aloud
    entry.text, entry.said_aloud = text, False
    entry.save(update_fields=["text", "said_aloud"])
    if entry.original and entry.altered:
        JournalEntry.objects.filter(id=entry.id).update(**_compared(text, entry.original))
    elif not entry.heard_from:
        compare_retellings(entry, for_the_first_time=was_said_aloud)
    publish(gm, Audience.gms_and(entry.character.player_id), Event.Kind.TOLD, entry)


def compare_retellings(original: JournalEntry, *, for_the_first_time: bool = False) -> None:
    """After its words or its band have changed.

    One that was faithful to the earlier words stays so, and amounts to what they did.
    """
    for retelling in JournalEntry.objects.filter(original=original):
        compared = _compared(retelling.text, original)
        if for_the_first_time or retelling.altered or not compared["altered"]:
            JournalEntry.objects.filter(id=retelling.id).update(**compared)


def delete_entries(entries: QuerySet[JournalEntry]) -> None:
    """With their unread marks. The caller publishes the change."""
    Unread.objects.filter(subject_id__in=entries.values("id")).delete()
    entries.delete()


def tell(
    gm: Member,
    characters: Iterable[Character],
    text: str,
    question: str = "",
    secret: Fact | Deception | None = None,
    band: str = "",
) -> list[JournalEntry]:
    """Tells them with no roll or lock. If it is about a secret, `band` says how true it is."""
    require_own_campaign(gm, *filter(None, [secret]))
    if not text:
        raise Refusal("Write what they are told.")
    characters = list(characters)
    words = f"You told {sorted_names(set(characters))}"
    with acting_as_gm(gm), recording(gm, Act.Kind.TELLING, words, text=text, subject=secret) as act:
        if isinstance(secret, Fact):
            undelivered = Fact.objects.filter(id=secret.id, delivered=False)
            act.data["delivered"] = bool(undelivered.update(delivered=True))
        return _tell_each(
            gm,
            characters,
            text=text,
            question=question or (secret.question if secret else ""),
            spoken=secret if isinstance(secret, Deception) else None,
            band=band or band_with_words(secret, text),
            **pointing_to(secret),
        )


def show_handout(
    gm: Member,
    characters: Iterable[Character],
    title: str,
    text: str,
    picture: Picture | None = None,
    deception: Deception | None = None,
) -> list[JournalEntry]:
    """Copies a handout into journals. With a deception, its holders can examine it."""
    require_own_campaign(gm, *filter(None, [picture, deception]))
    characters = list(characters)
    with showing(gm, title, characters):
        return _tell_each(
            gm,
            characters,
            is_handout=True,
            question=title,
            text=text,
            picture=picture,
            deception=deception,
        )


def introduce(gm: Member, characters: Iterable[Character], page: Page, words: str) -> None:
    """The line by which players notice that they have been shown a page."""
    with acting_as_gm(gm):
        _tell_each(gm, characters, text=words, page=page, picture_id=page.picture_id)


@contextmanager
def showing(
    gm: Member, title: str, characters: Iterable[Character], subject: CampaignRow | None = None
) -> Iterator[None]:
    words = f"You showed {title or 'a text'} to {sorted_names(set(characters))}"
    with acting_as_gm(gm), recording(gm, Act.Kind.SHOWING, words, subject=subject):
        yield


def retell(
    member: Member,
    entry: JournalEntry,
    hearers: Iterable[Character],
    text: str,
    *,
    with_question: bool = False,
    with_picture: bool = True,
) -> list[JournalEntry]:
    """Passes an entry on in the teller's own words, which the game allows to be a lie."""
    teller, hearers = entry.character, list(hearers)
    require_control(member, teller)
    picture_id = entry.picture_id if with_picture else None
    if not (text or picture_id or (entry.is_handout and with_question)):
        raise Refusal(f"Write what {teller} tells them.")
    if teller in hearers or not all(hearer.acquaintances.includes(member) for hearer in hearers):
        raise Refusal("Choose among the other characters.")
    if not all(hearer.is_npc or teller.is_known_to(hearer) for hearer in hearers):
        raise Refusal(f"The hearers would learn who told them. Show {teller} to the players first.")
    if len(text) * len(hearers) > MOST_RETOLD:
        most = MOST_RETOLD // len(text)
        raise Refusal(f"A text this long can be passed to {most} characters at a time.")
    words = f"{teller} told {sorted_names(set(hearers))}"
    with recording(member, Act.Kind.RETELLING, words, text=text or entry.question):
        refuse_if_too_fast(member)
        original = entry.original or entry
        compared = _compared(text, original)
        if entry.original and search_words(text) == search_words(entry.text):
            # The original may have been corrected since the teller heard it.
            compared = {"altered": entry.altered, "band": entry.band}
        publish(member, Audience.gms_and(teller.player_id))
        return _tell_each(
            member,
            hearers,
            text=text,
            question=entry.question if with_question else "",
            speaker=entry.speaker if with_question else "",
            picture_id=picture_id,
            is_handout=entry.is_handout,
            heard_from=teller.name,
            retells=entry,
            original=original,
            **compared,
            fact_id=entry.fact_id,
            deception_id=entry.deception_id,
        )


def annotate_entry(member: Member, entry: JournalEntry, **marks: Any) -> None:
    """Takes any of `stance`, `starred` and `remark`. They are the player's, so no GM sets them."""
    if entry.character.player_id != member.id:
        raise PermissionDenied(f"Only {entry.character}’s player can mark this.")
    with acting(member):
        if not (stored := JournalEntry.objects.filter(id=entry.id).first()):
            raise Refusal("That entry has been taken back.")
        for name, value in marks.items():
            setattr(stored, name, value)
        stored.save(update_fields=list(marks))
        publish(member, entry.character.controllers)


def ask_to_research(member: Member, entry: JournalEntry, how: str) -> None:
    require_control(member, entry.character)
    with acting(member):
        research, _ = Research.objects.update_or_create(
            campaign=member.campaign, entry=entry, defaults={"how": how}
        )
        audience = Audience.gms_and(entry.character.player_id)
        publish(member, audience, Event.Kind.REQUESTED, research)


def answer_research(gm: Member, research: Research, text: str, band: str = "") -> None:
    """Adds an entry. The lock stays, and nothing told before is marked as false."""
    entry = research.entry
    if not text:
        raise Refusal("Write what they find.")
    with acting_as_gm(gm), _answering(gm, research, text):
        # The heading is the one that they have: a retelling may have come without its question.
        _tell_each(
            gm,
            [entry.character],
            text=text,
            question=entry.question,
            speaker=entry.speaker,
            how=research.how,
            band=band or band_with_words(entry.secret, text),
            **pointing_to(entry.secret),
        )


def decline_research(gm: Member, research: Research) -> None:
    """The player is told so, in an entry that bears on no secret and so changes no belief."""
    entry = research.entry
    with acting_as_gm(gm), _answering(gm, research, DECLINED):
        _tell_each(gm, [entry.character], text=DECLINED, question=entry.question, how=research.how)


def withdraw_research(member: Member, research: Research) -> None:
    character = research.entry.character
    require_control(member, character)
    with acting(member):
        deleted, _ = Research.objects.filter(id=research.id).delete()
        if not deleted:
            raise Refusal("That request has been answered or withdrawn already.")
        publish(member, Audience.gms_and(character.player_id))


@contextmanager
def _answering(gm: Member, research: Research, text: str) -> Iterator[None]:
    words = f"You answered {research.entry.character}’s research"
    with recording(gm, Act.Kind.RESEARCH, words, text=text, subject=research.entry):
        withdraw_research(gm, research)
        yield


def _tell_each(
    member: Member,
    characters: Iterable[Character],
    spoken: Deception | None = None,
    **fields: Any,
) -> list[JournalEntry]:
    characters, telling = list(dict.fromkeys(characters)), uuid4()
    require_own_campaign(member, *characters)
    if not characters:
        raise Refusal("Choose who is told.")
    entries = [
        JournalEntry(character=character, telling=telling, **fields) for character in characters
    ]
    if spoken:
        for entry in entries:
            entry.speaker = spoken.speaker_to(entry.character)
    return write_entries(member, entries)


def _compared(text: str, original: JournalEntry) -> dict[str, Any]:
    """What a retelling amounts to. Of words that were only said aloud, that is not yet known."""
    if original.said_aloud or original.altered:  # altered: its own source was taken back
        return {"altered": False, "band": ""}
    return {
        "altered": search_words(text) != search_words(original.text),
        "band": original.attempt.band if original.attempt else original.band,
    }


def band_with_words(secret: Fact | Deception | None, text: str) -> str:
    """The band of a fact whose prepared text this is, if there is one."""
    if not isinstance(secret, Fact):
        return ""
    return next((band.value for band in Band if getattr(secret, band) == text), "")


def pass_on_journal(character: Character, old_player: Member, **kwargs: Any) -> None:
    """Receives `character_handed_over`."""
    assert character.player, "only a player's character is handed over"
    pass_on_unread(old_player, character.player, JournalEntry.objects.filter(character=character))
