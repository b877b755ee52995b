"""Lets the pages and services of `rolls`, which cannot import this app, work with scenes."""

from collections.abc import Iterable
from uuid import UUID

from campaign.models import Campaign, Member
from rolls.models import Deception, Fact
from story.models import Handout, Scene, SceneItem
from story.services.improvising import record_improvised
from story.services.mysteries import warning_before_deleting
from story.services.scenes import add_to_pinned_scene, add_to_scene


class StoryScenes:
    """Implements `rolls.services.knowledge.scenes.Scenes`."""

    def titles(self, campaign: Campaign) -> Iterable[tuple[UUID, str]]:
        return Scene.objects.filter(campaign=campaign).values_list("id", "title")

    def secret_ids(self, campaign: Campaign, scene_id: UUID) -> Iterable[UUID]:
        items = SceneItem.objects.filter(campaign=campaign, scene=scene_id)
        rows = items.values_list("fact", "deception", "handout__deception")
        return [secret_id for row in rows for secret_id in row if secret_id]

    def links_to(self, secret: Fact | Deception) -> Iterable[tuple[str, str]]:
        return [(scene.title, scene.get_absolute_url()) for scene in Scene.objects.holding(secret)]

    def add(self, gm: Member, secret: Fact | Deception, scene_id: UUID | None) -> None:
        if scene_id is None:
            add_to_pinned_scene(gm, secret)
        # If the scene was deleted meanwhile, what the GM wrote is still worth keeping.
        elif scene := Scene.objects.filter(campaign=gm.campaign, id=scene_id).first():
            add_to_scene(gm, scene, secret)

    def record_improvised(self, gm: Member, secret: Fact | Deception) -> None:
        record_improvised(gm, secret)

    def handout_url(self, deception: Deception) -> str:
        handout = Handout.objects.filter(deception=deception).only("campaign").first()
        return handout.get_absolute_url() if handout else ""

    def warning_before_deleting(self, secret: Fact | Deception) -> str:
        return warning_before_deleting(secret)
