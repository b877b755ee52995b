"""What play leaves for the GM to come back to. No player is ever handed one of these rows."""

from typing import Any

from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse

from campaign import limits
from campaign.models import (
    CampaignRow,
    GameSession,
    Searchable,
    SearchableQuerySet,
    SearchTextField,
)
from characters.models import Character
from rolls.models import Deception, Fact
from story.models.constraints import exactly_one_of
from story.models.scenes import Scene


class FromPlay(CampaignRow):
    """Filed under the session that was running and the scene that was pinned, if there were any."""

    session = models.ForeignKey(GameSession, models.RESTRICT, null=True, related_name="+")
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, related_name="+")

    class Meta:
        abstract = True
        ordering = ["-created_at"]


class NoteToSelf(Searchable, FromPlay):
    """A thought that a GM jotted down. It is open until it is ticked."""

    text = models.TextField(max_length=limits.TEXT)
    done = models.BooleanField(default=False)
    search_text = SearchTextField("text")

    objects = SearchableQuerySet.as_manager()

    class Meta(FromPlay.Meta):
        indexes = [models.Index(fields=["campaign", "created_at"], name="latest_notes_to_self")]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        query = {"kind": "note", "dismissed": ""} if self.done else {"kind": "note"}
        return reverse(
            "story:loose_ends", args=[self.campaign_id], query=query, fragment=f"note-{self.id}"
        )


class ImprovisationQuerySet(models.QuerySet["Improvisation"]):
    def with_about(self) -> models.QuerySet[Any]:
        """Adds `about`: the id of whatever was made up."""
        return self.annotate(about=Coalesce("fact", "deception", "npc"))


class Improvisation(FromPlay):
    """Records that a fact, a statement or an NPC was made up on the spot."""

    fact = models.OneToOneField(Fact, models.CASCADE, null=True, related_name="+")
    deception = models.OneToOneField(Deception, models.CASCADE, null=True, related_name="+")
    npc = models.OneToOneField(Character, models.CASCADE, null=True, related_name="+")

    objects = ImprovisationQuerySet.as_manager()

    class Meta(FromPlay.Meta):
        constraints = [
            models.CheckConstraint(
                name="improvisation_is_one_thing",
                condition=exactly_one_of("fact", "deception", "npc"),
            )
        ]

    def __str__(self) -> str:
        return str(self.content)

    @property
    def content(self) -> Fact | Deception | Character:
        content = self.fact or self.deception or self.npc
        assert content is not None
        return content


class Dismissal(CampaignRow):
    """The GM has set a loose end aside. Nothing else about it changes."""

    class Kind(models.TextChoices):
        SAID_ALOUD = "said_aloud"
        FALSE_BELIEF = "false_belief"
        UNUSED = "unused"
        IMPROVISED = "improvised"
        CLOCK = "clock"
        MYSTERY = "mystery"

    kind = models.CharField(max_length=20, choices=Kind)
    # The id of the row that the loose end is about, whose model follows from the kind.
    about = models.UUIDField()

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "kind", "about", name="dismissed_once")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.about}"
