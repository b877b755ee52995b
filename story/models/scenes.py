"""What the GM prepares. No player is ever handed one of these rows."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaign import limits
from campaign.models import CampaignRow, Picture, Searchable, SearchableQuerySet, SearchTextField
from characters.models import Character
from rolls.models import Deception, Fact
from story.models.checks import PreparedCheck
from story.models.constraints import exactly_one_of
from story.models.handouts import Handout
from story.models.titles import Titled

SceneContent = Fact | Deception | Character | Handout | PreparedCheck
CONTENT_FIELDS: dict[type[SceneContent], str] = {
    Fact: "fact",
    Deception: "deception",
    Character: "npc",
    Handout: "handout",
    PreparedCheck: "prepared_check",
}


class Adventure(Searchable, Titled):
    """A group of scenes."""

    title = models.CharField(max_length=limits.LINE)
    notes = models.TextField(max_length=limits.PAGE_TEXT, blank=True)
    search_text = SearchTextField("title", "notes")

    objects = SearchableQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("story:adventure", args=[self.campaign_id, self.id])


class SceneQuerySet(SearchableQuerySet["Scene"]):
    def holding(self, content: SceneContent) -> Self:
        return self.filter(items__in=content.scene_items.all()).only("campaign", "title", "played")


class Scene(Searchable, Titled):
    adventure = models.ForeignKey(
        Adventure, models.SET_NULL, null=True, blank=True, related_name="scenes"
    )
    title = models.CharField(max_length=limits.LINE)
    notes = models.TextField(max_length=limits.PAGE_TEXT, blank=True)
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    # Orders the scenes of one adventure. The numbers need not be consecutive.
    position = models.PositiveIntegerField(default=0)
    played = models.BooleanField(default=False)
    played_at = models.DateTimeField(null=True, blank=True, default=None)
    pinned = models.BooleanField(default=False)
    pinned_at = models.DateTimeField(null=True, blank=True, default=None)
    # It was begun at the table, with nothing prepared.
    off_script = models.BooleanField(default=False)
    search_text = SearchTextField("title", "notes")

    objects = SceneQuerySet.as_manager()

    class Meta:
        # Adventure by adventure, and then the scenes that are in none.
        ordering = [
            models.F("adventure__created_at").asc(nulls_last=True),
            "position",
            "created_at",
        ]
        constraints = [
            models.UniqueConstraint("campaign", condition=Q(pinned=True), name="one_pinned_scene")
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("story:scene", args=[self.campaign_id, self.id])


class SceneItem(CampaignRow):
    """Places one thing in a scene. The same thing can be in several scenes."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField(default=0)
    # It went unused in an earlier scene, and the GM moved it here.
    brought_along = models.BooleanField(default=False)
    fact = models.ForeignKey(Fact, models.CASCADE, null=True, related_name="scene_items")
    deception = models.ForeignKey(Deception, models.CASCADE, null=True, related_name="scene_items")
    npc = models.ForeignKey(Character, models.CASCADE, null=True, related_name="scene_items")
    handout = models.ForeignKey(Handout, models.CASCADE, null=True, related_name="scene_items")
    prepared_check = models.ForeignKey(
        PreparedCheck, models.CASCADE, null=True, related_name="scene_items"
    )

    class Meta:
        ordering = ["position"]
        constraints = [
            models.CheckConstraint(
                name="scene_item_is_one_thing", condition=exactly_one_of(*CONTENT_FIELDS.values())
            ),
            *(
                models.UniqueConstraint("scene", field, name=f"{field}_in_a_scene_once")
                for field in CONTENT_FIELDS.values()
            ),
        ]

    def __str__(self) -> str:
        return str(self.content)

    @staticmethod
    def pointing_to(content: SceneContent) -> dict[str, SceneContent]:
        """The foreign key that names this content, as a keyword argument."""
        return {CONTENT_FIELDS[type(content)]: content}

    @property
    def content(self) -> SceneContent:
        content = self.fact or self.deception or self.npc or self.handout or self.prepared_check
        assert content is not None
        return content
