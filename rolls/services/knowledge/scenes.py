"""What knowledge needs from the story, which is a higher app and so cannot be imported here."""

from collections.abc import Iterable
from typing import Protocol
from uuid import UUID

from campaign.models import Campaign, Member
from rolls.models import Deception, Fact


class Scenes(Protocol):
    def titles(self, campaign: Campaign) -> Iterable[tuple[UUID, str]]:
        """Each scene's id and title, in order."""

    def secret_ids(self, campaign: Campaign, scene_id: UUID) -> Iterable[UUID]:
        """The ids of the facts and deceptions in a scene."""

    def links_to(self, secret: Fact | Deception) -> Iterable[tuple[str, str]]:
        """The title and URL of each scene that holds the secret."""

    def add(self, gm: Member, secret: Fact | Deception, scene_id: UUID | None) -> None:
        """Puts the secret in that scene or, given None, in the pinned one if there is one."""

    def record_improvised(self, gm: Member, secret: Fact | Deception) -> None:
        """Records that a new secret was made up on the spot, and puts it in the pinned scene."""

    def handout_url(self, deception: Deception) -> str:
        """The page of the handout that this deception belongs to, if it belongs to one."""

    def warning_before_deleting(self, secret: Fact | Deception) -> str:
        """What the story would lose with the secret, if anything."""


_registered: list[Scenes] = []


def register(scenes: Scenes) -> None:
    """The story app calls this as it starts."""
    _registered.append(scenes)


def titles(campaign: Campaign) -> list[tuple[UUID, str]]:
    return [title for scenes in _registered for title in scenes.titles(campaign)]


def secret_ids(campaign: Campaign, scene_id: UUID) -> list[UUID]:
    return [
        secret_id for scenes in _registered for secret_id in scenes.secret_ids(campaign, scene_id)
    ]


def links_to(secret: Fact | Deception) -> list[tuple[str, str]]:
    return [link for scenes in _registered for link in scenes.links_to(secret)]


def add(gm: Member, secret: Fact | Deception, scene_id: UUID | None = None) -> None:
    for scenes in _registered:
        scenes.add(gm, secret, scene_id)


def record_improvised(gm: Member, secret: Fact | Deception) -> None:
    for scenes in _registered:
        scenes.record_improvised(gm, secret)


def handout_url(deception: Deception) -> str:
    return next((scenes.handout_url(deception) for scenes in _registered), "")


def warning_before_deleting(secret: Fact | Deception) -> str:
    return next((scenes.warning_before_deleting(secret) for scenes in _registered), "")
