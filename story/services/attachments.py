"""The pictures that the GM's texts show by name."""

import re
import secrets
from functools import cached_property
from pathlib import PurePosixPath
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from campaign import limits
from campaign.markdown import parse
from campaign.models import GMS, Member, Picture
from campaign.services.pictures import UNUSED_FOR, discard_if_unused, store_picture
from campaign.services.writing import publish, writing
from campaign.text import fold
from characters.models import Page
from story.models import Adventure, Attachment, Scene
from story.services.permissions import preparing

PASTED = "pasted-"
# The texts into which a picture can be pasted.
TEXTS = ((Page, "description"), (Page, "gm_notes"), (Scene, "notes"), (Adventure, "notes"))


def attach(gm: Member, picture: Picture, name: str = "") -> Attachment:
    """`picture` is an unsaved one from `read_picture`. It replaces any other of this name.

    With no name it gets a random one, since the file's own could be taken or could tell a secret.
    """
    name = _stored_as(name) or f"{PASTED}{secrets.token_hex(4)}.webp"
    with preparing(gm):
        named = Attachment.objects.filter(campaign=gm.campaign, name=name)
        earlier = named.values_list("picture", flat=True).first()
        attachment, _ = named.update_or_create(
            campaign=gm.campaign,
            name=name,
            defaults={"picture": store_picture(gm.campaign, picture)},
        )
        discard_if_unused(earlier)
    return attachment


class Attachments:
    """A campaign's pictures by name. It takes one query, when first used."""

    def __init__(self, campaign_id: UUID) -> None:
        self.campaign_id = campaign_id

    def picture_id(self, source: str) -> UUID | None:
        """By its whole path or, failing that, by the name of its file."""
        path = _stored_as(source)
        return self._by_name.get(path) or self._by_name.get(PurePosixPath(path).name)

    @cached_property
    def _by_name(self) -> dict[str, UUID]:
        attachments = Attachment.objects.filter(campaign=self.campaign_id)
        return dict(attachments.values_list("name", "picture"))


def is_in_a_page_shown_to(player: Member, picture_id: UUID) -> bool:
    """Whether it is in the players' text of a page that they know, and that a GM wrote."""
    attachments, pages = Attachments(player.campaign_id), Page.objects.known_to(player)
    named = Attachment.objects.filter(campaign=player.campaign_id, picture=picture_id)
    for name in named.values_list("name", flat=True):
        # Only these letters are sure to be written as they are stored, whatever their case.
        parts = re.findall("[a-z0-9]+", PurePosixPath(name).name)
        holding = (Q(description__icontains=part) for part in parts)
        texts = pages.filter(*holding, character__player=None).values_list("description", flat=True)
        for text in texts.iterator():
            pictures = parse(text, for_players=True).pictures
            if picture_id in (attachments.picture_id(picture.source) for picture in pictures):
                return True
    return False


def discard_unused_attachments() -> None:
    """A chore, for pictures that were pasted long ago and that no text shows now."""
    uses = (
        model.objects.filter(
            campaign=OuterRef("campaign"), **{f"{text}__contains": OuterRef("name")}
        )
        for model, text in TEXTS
    )
    old = Attachment.objects.filter(
        name__startswith=PASTED, created_at__lt=timezone.now() - UNUSED_FOR
    )
    for attachment in old.filter(*(~Exists(rows) for rows in uses)).select_related("campaign"):
        with writing(attachment.campaign):
            attachment.delete()
            publish(attachment.campaign, GMS)


def _stored_as(name: str) -> str:
    return fold(name)[-limits.LINE :]
