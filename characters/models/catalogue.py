from string import capwords
from typing import Any, Self

from django.db import models
from django.db.models import Q

from campaign import limits
from campaign.models import CampaignRow, Searchable, SearchableQuerySet, SearchTextField
from rulebook.skills import OPTIONAL, REQUIRED


class SkillQuerySet(SearchableQuerySet["Skill"]):
    def offered(self) -> Self:
        return self.filter(retired=False)


class Skill(Searchable, CampaignRow):
    name = models.CharField(max_length=limits.NAME)
    # Special mechanics hang on the key, so they survive a rename. The GM's own skills have none.
    key = models.CharField(max_length=limits.NAME, blank=True, editable=False)
    # One of the game's `skill_types`, if it has any.
    type = models.CharField(max_length=20, blank=True)
    specialization = models.CharField(
        max_length=10, blank=True, choices=[(REQUIRED, "Required"), (OPTIONAL, "Optional")]
    )
    description = models.TextField(max_length=limits.TEXT, blank=True)
    base = models.SmallIntegerField(default=0)  # in a game with base levels
    type_is_ruling = models.BooleanField(default=False)
    combat = models.BooleanField(default=False)
    useless = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    search_text = SearchTextField("name", "description")

    objects = SkillQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("campaign", "name", name="skill_names_differ")]

    def __str__(self) -> str:
        return self.name


class SkillLink(CampaignRow):
    """A skill's default or cap, which comes from an attribute or another skill."""

    class Kind(models.TextChoices):
        DEFAULT = "default"
        CAP = "cap"

    skill = models.ForeignKey(Skill, models.CASCADE, related_name="links")
    kind = models.CharField(max_length=10, choices=Kind)
    attribute = models.CharField(max_length=20, blank=True)
    source = models.ForeignKey(Skill, models.RESTRICT, null=True, blank=True, related_name="+")
    modifier = models.SmallIntegerField(default=0)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.CheckConstraint(
                name="a_link_has_one_source",
                condition=Q(attribute="", source__isnull=False)
                | (~Q(attribute="") & Q(source__isnull=True, kind="default")),
            )
        ]

    def __str__(self) -> str:
        return f"{self.skill}: {self.kind} {self.attribute or self.source}"


class Subject(CampaignRow):
    """Something to know about, such as Elves. Sheets and facts match on the row, not its name."""

    name = models.CharField(max_length=limits.NAME)
    folded = models.CharField(max_length=limits.LINE, editable=False)
    # Known only to a fact or an NPC so far. Even its spelling would tell a player that.
    secret = models.BooleanField(default=False)

    class Meta:
        ordering = ["folded"]
        constraints = [models.UniqueConstraint("campaign", "folded", name="subjects_differ")]

    def __str__(self) -> str:
        return self.name

    @property
    def standard_spelling(self) -> str:
        """For a subject that was picked and not typed. It shows nothing of who named it first."""
        return capwords(self.folded)[: limits.NAME]


class Spelt(models.Model):
    """For a row that names a subject, which keeps the spelling that its own author typed.

    A subject's row has the spelling of whoever named it first. Showing that to a second player
    would tell them that it is on somebody's sheet.
    """

    subject: Any
    spelling = models.CharField(max_length=limits.NAME, blank=True)

    class Meta:
        abstract = True

    @property
    def subject_name(self) -> str:
        return self.spelling or str(self.subject or "")


class Specialization(Spelt, CampaignRow):
    """A subject that the catalogue suggests for a skill."""

    skill = models.ForeignKey(Skill, models.CASCADE, related_name="specializations")
    subject = models.ForeignKey(Subject, models.RESTRICT, related_name="+")

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("skill", "subject", name="suggested_once")]

    def __str__(self) -> str:
        return self.subject_name


class Subfield(CampaignRow):
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="subfields")
    name = models.CharField(max_length=limits.NAME)
    # The game's own name for it, which mechanics use. The GM's own subfields have none.
    key = models.CharField(max_length=limits.NAME, blank=True, editable=False)
    # How many subjects are named on taking it: 0, 1 for a specific subfield, or 2.
    subjects = models.PositiveSmallIntegerField(default=0)
    needs_cybergems = models.BooleanField(default=False)
    cybergems_name = models.CharField(max_length=limits.NAME, blank=True)
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("skill", "name", name="subfield_names_differ")]

    def __str__(self) -> str:
        return self.name

    def is_offered(self, *, cybergems: bool) -> bool:
        return not self.retired and (cybergems or not self.needs_cybergems)

    def name_in(self, *, cybergems: bool) -> str:
        return (cybergems and self.cybergems_name) or self.name


class CharacterClass(CampaignRow):
    name = models.CharField(max_length=limits.NAME)
    trademarks = models.ManyToManyField(Skill, blank=True, related_name="trademark_of")
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("campaign", "name", name="class_names_differ")]

    def __str__(self) -> str:
        return self.name
