"""Writing handouts, and showing them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from campaign.markdown import split
from campaign.models import EVERYONE, Audience, Event, Member, Picture
from campaign.services.pictures import discard_if_unused, store_picture
from campaign.services.writing import publish
from characters.models import Character
from rolls.models import Deception, JournalEntry
from rolls.services.knowledge import deceptions, journal
from rolls.services.knowledge.facts import is_in_use
from rulebook.game import Feature
from rulebook.refusal import Refusal
from story.models import Handout, Showing
from story.services.permissions import preparing


@dataclass(frozen=True)
class Authenticity:
    """What examining a handout could find. The fields are those of its deception."""

    kind: str = "document"  # or "code"
    honest: bool = True
    maker: Character | None = None
    truth: str = ""  # what else is learned on seeing through it; for a code, the message
    minutes: int = 0  # how long one try at a code takes
    total: int | None = None  # stands in for the maker's roll


GENUINE = Authenticity()


def authenticity_of(handout: Handout) -> Authenticity:
    """As it stands, for an edit that is not to change it."""
    if not (deception := handout.deception):
        return GENUINE
    return Authenticity(
        deception.kind, deception.honest, deception.maker, deception.truth, deception.minutes
    )


def create_handout(
    gm: Member,
    title: str,
    text: str = "",
    picture: Picture | None = None,
    authenticity: Authenticity = GENUINE,
    notes: str = "",
) -> Handout:
    """`picture` is an unsaved one, from `read_picture`."""
    with preparing(gm):
        handout = Handout(campaign=gm.campaign, notes=notes)
        _save(gm, handout, title, text, picture, authenticity)
    return handout


def edit_handout(
    gm: Member,
    handout: Handout,
    title: str,
    text: str,
    picture: Picture | None,
    authenticity: Authenticity,
    notes: str | None = None,
) -> None:
    """Journals keep what was shown. `picture` is a new one, the one that it has, or None."""
    with preparing(gm, handout):
        handout.refresh_from_db()
        earlier_picture, earlier_text = handout.picture_id, handout.text
        earlier_truth = handout.deception.truth if handout.deception else ""
        handout.notes = handout.notes if notes is None else notes
        if authenticity.honest and earlier_truth not in (authenticity.truth + handout.notes):
            handout.notes += f"\n\nBefore it was made genuine, it hid this: {earlier_truth}"
        _save(gm, handout, title, text, picture, authenticity)
        is_rewritten = (handout.picture_id, handout.text) != (earlier_picture, earlier_text)
        if handout.deception and is_rewritten:
            # Whoever holds the old words must not learn the secret of the new ones.
            copies = JournalEntry.objects.filter(deception=handout.deception, is_handout=True)
            copies.filter(old_truth=None).update(old_truth=earlier_truth)
            copies.filter(text=handout.text, picture=handout.picture_id).update(old_truth=None)
        discard_if_unused(earlier_picture)


def delete_handout(gm: Member, handout: Handout) -> None:
    """Whoever was shown it keeps their copy, and can still examine that."""
    with preparing(gm, handout):
        handout.refresh_from_db()
        deception = handout.deception
        handout.delete()
        discard_if_unused(handout.picture_id)
        if deception and not is_in_use(deception):
            deceptions.delete_deception(gm, deception)


def show_handout(
    gm: Member, handout: Handout, characters: Iterable[Character]
) -> list[JournalEntry]:
    """Copies it into their journals, passing over those who have it as it now stands."""
    with preparing(gm, handout):
        handout.refresh_from_db()
        holders = JournalEntry.objects.filter(
            showing__handout=handout,
            question=handout.title,
            text=handout.text,
            picture=handout.picture_id,
        )
        chosen, held_by = list(characters), set(holders.values_list("character", flat=True))
        if not (readers := [character for character in chosen if character.id not in held_by]):
            raise Refusal(
                "Everyone chosen has been shown this already." if chosen else "Choose who sees it."
            )
        if handout.deception is None:
            _keep_deception(gm, handout, GENUINE)
            handout.save(update_fields=["deception"])
        with journal.showing(gm, handout.title, readers, handout):
            entries = journal.show_handout(
                gm, readers, handout.title, handout.text, handout.picture, handout.deception
            )
            Showing.objects.bulk_create(
                Showing(campaign=gm.campaign, handout=handout, entry=entry) for entry in entries
            )
            publish(gm, _audience_of(gm, readers), Event.Kind.SHOWN, handout)
    return entries


def _save(
    gm: Member,
    handout: Handout,
    title: str,
    text: str,
    picture: Picture | None,
    authenticity: Authenticity,
) -> None:
    if picture and picture._state.adding:
        store_picture(gm.campaign, picture)
    handout.title, handout.text, handout.picture = title, text, picture
    # The deception's own notes are on no page, so the handout takes what is marked in its words.
    truth, marked = split(authenticity.truth)
    handout.notes = f"{handout.notes}\n\n{marked}".strip()
    handout.save()
    _keep_deception(gm, handout, replace(authenticity, truth=truth))
    handout.save(update_fields=["deception"])


def _keep_deception(gm: Member, handout: Handout, authenticity: Authenticity) -> None:
    if not gm.campaign.game.has(Feature.FORGERIES):
        if not authenticity.honest:
            raise Refusal(f"{gm.campaign.game.name} has no rules for forgeries or codes.")
        return
    deception = handout.deception or Deception(campaign=gm.campaign)
    deception.question, deception.kind = handout.title, authenticity.kind
    deception.honest, deception.maker = authenticity.honest, authenticity.maker
    deception.truth, deception.minutes = authenticity.truth, authenticity.minutes
    if handout.deception:
        deceptions.edit_deception(gm, deception, total=authenticity.total)
    else:
        deceptions.make_deception(gm, deception, total=authenticity.total)
        handout.deception = deception


def _audience_of(gm: Member, readers: list[Character]) -> Audience:
    """The players who were shown it, and everyone if that is every player with a character."""
    players = {reader.player_id for reader in readers}
    others = Character.objects.known_to(gm).party().exclude(player__in=players - {None})
    if players - {None} and not others.exists():
        return EVERYONE
    return Audience.gms_and(*players)
