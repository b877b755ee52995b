"""The pinned scene, as the GM's Table shows it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.web.pages import url_in
from characters.models import Character
from characters.services.sheets import Sheet
from story.models import Scene
from story.presenters.scenes import Contents
from table.presenters.items import Things, things_of

# Of each kind of thing. Anything further is in reach of the box.
MOST_OF_A_KIND = 15
SCENES_BEFORE, SCENES_AFTER = 2, 8


class ScenePane(NamedTuple):
    id: UUID
    title: str
    notes: str
    picture_url: str
    played: bool
    url: str
    things: Things
    left_out: int

    @property
    def is_empty(self) -> bool:
        return not any(self.things)


class NearbyScene(NamedTuple):
    id: UUID
    title: str
    played: bool
    pin_url: str


def cut_short(contents: Contents) -> Contents:
    """Keeps the start, which was prepared, and the end, where what is improvised arrives."""

    def ends_of(rows: list[Any]) -> list[Any]:
        latest = MOST_OF_A_KIND // 3
        if len(rows) <= MOST_OF_A_KIND:
            return rows
        return rows[: MOST_OF_A_KIND - latest] + rows[-latest:]

    return Contents(*map(ends_of, _lists_in(contents)))


def scene_pane(
    viewer: Member,
    scene: Scene,
    contents: Contents,
    sheets: Mapping[UUID, Sheet],
    seated: Sequence[Character],
) -> ScenePane:
    shown = cut_short(contents)
    return ScenePane(
        id=scene.id,
        title=scene.title,
        notes=scene.notes,
        picture_url=url_in(viewer, "story:picture", scene.picture_id) if scene.picture_id else "",
        played=scene.played,
        url=url_in(viewer, "story:scene", scene.id),
        things=things_of(viewer, shown, sheets, seated),
        left_out=sum(map(len, _lists_in(contents))) - sum(map(len, _lists_in(shown))),
    )


def _lists_in(contents: Contents) -> list[list[Any]]:
    return list(contents._asdict().values())


@prepared
def _scenes(viewer: Member) -> QuerySet[Scene, tuple[UUID, str, bool]]:
    return Scene.objects.filter(campaign=viewer.campaign_id).values_list("id", "title", "played")


def nearby_scenes(viewer: Member, pinned: Scene | None) -> list[NearbyScene]:
    """Those around the pinned scene, or else around the first that is not yet played."""
    rows = _scenes(viewer)
    here = next(
        (
            place
            for place, (scene_id, _, played) in enumerate(rows)
            if (scene_id == pinned.id if pinned else not played)
        ),
        len(rows),
    )
    return [
        NearbyScene(scene_id, title, played, url_in(viewer, "story:pin", scene_id))
        for scene_id, title, played in rows[max(0, here - SCENES_BEFORE) : here + SCENES_AFTER + 1]
        if not (pinned and scene_id == pinned.id)
    ]
