from dataclasses import dataclass
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaign import limits
from campaign.models import CampaignRow, Member
from characters.models.catalogue import CharacterClass, Skill, Subfield, Subject


class CharacterQuerySet(models.QuerySet["Character"]):
    def known_to(self, viewer: Member) -> Self:
        """Those whose name the viewer may know."""
        characters = self.filter(campaign=viewer.campaign_id)
        return characters if viewer.is_gm else characters.filter(hidden=False)

    def readable_by(self, viewer: Member) -> Self:
        """Those whose numbers and ledger the viewer may read."""
        if viewer.campaign.open_sheets and not viewer.is_gm:
            return self.filter(campaign=viewer.campaign_id, player__isnull=False)
        return self.controlled_by(viewer)

    def controlled_by(self, viewer: Member) -> Self:
        """Those that the viewer may edit and roll for, and whose journal they may read."""
        characters = self.filter(campaign=viewer.campaign_id)
        return characters if viewer.is_gm else characters.filter(player=viewer)

    def active(self) -> Self:
        return self.exclude(status=Character.Status.RETIRED)

    def party(self) -> Self:
        return self.active().filter(player__isnull=False, player__removed=False)


class Character(CampaignRow):
    class Status(models.TextChoices):
        DRAFT = "draft"
        IN_PLAY = "in_play", "In play"
        RETIRED = "retired"

    name = models.CharField(max_length=limits.NAME)
    # An NPC has no player.
    player = models.ForeignKey(
        Member, models.RESTRICT, null=True, blank=True, related_name="characters"
    )
    hidden = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    character_class = models.ForeignKey(
        CharacterClass, models.RESTRICT, null=True, blank=True, verbose_name="class"
    )
    st = models.PositiveSmallIntegerField("ST", default=10)
    dx = models.PositiveSmallIntegerField("DX", default=10)
    iq = models.PositiveSmallIntegerField("IQ", default=10)
    ht = models.PositiveSmallIntegerField("HT", default=10)
    regiment_size = models.PositiveSmallIntegerField(default=1)
    notes = models.TextField(max_length=limits.TEXT, blank=True)
    gm_notes = models.TextField("GM notes", max_length=limits.TEXT, blank=True)
    version = models.PositiveIntegerField(default=0)

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ["name", "created_at"]
        constraints = [
            models.CheckConstraint(
                name="only_npcs_hide", condition=Q(hidden=False) | Q(player=None)
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("characters:sheet", args=[self.campaign_id, self.id])

    @property
    def is_npc(self) -> bool:
        return self.player_id is None


class SheetSkill(CampaignRow):
    """The points in one skill. The level follows from them, so it tracks the attribute."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="skills")
    skill = models.ForeignKey(Skill, models.RESTRICT, related_name="+")
    # Set where the skill requires a subject, each of which is bought separately.
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, blank=True, related_name="+")
    points = models.PositiveIntegerField(default=0)
    # An NPC's level, which no points pay for.
    typed_level = models.SmallIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("character", "skill", "subject", name="subject_bought_once"),
            models.UniqueConstraint(
                "character", "skill", condition=Q(subject=None), name="skill_bought_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.character}: {self.skill}"


@dataclass(frozen=True)
class TopicChoice:
    """A topic as someone picked or typed it, before its subjects are rows."""

    subfield: Subfield | None = None
    subjects: tuple[str, ...] = ()

    def name_in(self, *, cybergems: bool) -> str:
        subjects = " and ".join(self.subjects)
        if self.subfield is None:
            return subjects
        name = self.subfield.name_in(cybergems=cybergems)
        return f"{name}: {subjects}" if subjects else name


class TopicRow(CampaignRow):
    """A Xina specialization (a subject alone), or a Gempunks subfield with its subjects."""

    subfield = models.ForeignKey(Subfield, models.RESTRICT, null=True, blank=True, related_name="+")
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, blank=True, related_name="+")
    second_subject = models.ForeignKey(
        Subject, models.RESTRICT, null=True, blank=True, related_name="+"
    )

    class Meta:
        abstract = True
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.choice.name_in(cybergems=self.campaign.cybergems)

    @property
    def choice(self) -> TopicChoice:
        subjects = (self.subject, self.second_subject)
        return TopicChoice(self.subfield, tuple(subject.name for subject in subjects if subject))


class Topic(TopicRow):
    sheet_skill = models.ForeignKey(SheetSkill, models.CASCADE, related_name="topics")


class Practice(CampaignRow):
    """Why a Xina skill may rise. The row is deleted when it does."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="practice")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, blank=True, related_name="+")
    rolls = models.PositiveIntegerField(default=0)
    marked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.character} practised {self.skill}"


class Debut(CampaignRow):
    """Which character was a player's first. It outlives that character, so there is no second."""

    player = models.OneToOneField(Member, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.player}'s first character"
