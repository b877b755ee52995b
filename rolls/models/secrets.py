"""What characters roll to find out. No player is ever handed one of these rows."""

from typing import Self
from uuid import uuid4

from django.db import models
from django.urls import reverse

from campaign import limits
from campaign.models import CampaignRow
from campaign.models.searchable import Searchable, SearchableQuerySet, SearchTextField
from characters.models import Character, Skill, Spelt, Subfield, Subject
from rolls.models.rolls import Roll
from rulebook import knowledge
from rulebook.games import GAMES

PASS_OR_FAIL = (knowledge.Band.ANSWER, knowledge.Band.NO_IDEA)


def fact_kind_choices() -> list[tuple[str, str]]:
    """A defined game's one kind has the same key and name as Xina's."""
    return [(key, kind.name) for game in GAMES.values() for key, kind in game.fact_kinds.items()]


def deception_kind_choices() -> list[tuple[str, str]]:
    return [(key, kind.name) for key, kind in knowledge.DECEPTION_KINDS.items()]


class Secret(Searchable, CampaignRow):
    question = models.CharField(max_length=limits.LINE)
    # What a lock is on. Facts linked as the same detail share it.
    detail = models.UUIDField(default=uuid4, editable=False, db_index=True)
    # A sheet's specialization or subfield counts if it is, or names, one of these.
    subfields = models.ManyToManyField(Subfield, blank=True, related_name="+")
    subjects = models.ManyToManyField(Subject, blank=True, related_name="+")
    notes = models.TextField("GM notes", max_length=limits.TEXT, blank=True)

    class Meta:
        abstract = True
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.question


class FactQuerySet(SearchableQuerySet["Fact"]):
    def with_rules(self) -> Self:
        """Ready for naming each one's skills, with no query for each."""
        return self.select_related("campaign").prefetch_related("skills__skill", "skills__subject")


class Fact(Secret):
    kind = models.CharField(max_length=20, choices=fact_kind_choices)
    dc = models.SmallIntegerField("DC", null=True, blank=True)
    modifier = models.SmallIntegerField(default=0)  # a hidden difficulty
    foreign_for = models.ManyToManyField(Character, blank=True, related_name="+")
    legendary = models.BooleanField(default=False)
    deduced = models.BooleanField(default=False)

    # Named as the bands of rulebook.knowledge are.
    answer = models.TextField(max_length=limits.TEXT, blank=True)
    clue = models.TextField(max_length=limits.TEXT, blank=True)
    lead = models.TextField(max_length=limits.TEXT, blank=True)
    falsehood = models.TextField(max_length=limits.TEXT, blank=True)
    no_idea = models.TextField(max_length=limits.TEXT, blank=True)

    always_held = models.BooleanField(default=False)
    # A plot hook that nobody made, and that the GM has delivered some other way.
    delivered = models.BooleanField(default=False)

    # The same words are the same fact, whatever their case, accents and punctuation.
    question_words = SearchTextField("question")
    search_text = SearchTextField(
        "question", "answer", "clue", "lead", "falsehood", "no_idea", "notes"
    )

    objects = FactQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("rolls:fact", args=[self.campaign_id, self.id])

    @property
    def rules(self) -> knowledge.FactKind:
        return self.campaign.game.fact_kinds[self.kind]

    def label_of(self, band: str) -> str:
        return knowledge.Band(band).label

    @property
    def band_choices(self) -> list[tuple[str, str]]:
        return [(band.value, band.label) for band in self.rules.bands]

    @property
    def written(self) -> frozenset[knowledge.Band]:
        return frozenset(band for band in knowledge.Band if getattr(self, band))

    @property
    def held(self) -> bool:
        """Known before the die: if only some results waited for the GM, the wait would tell."""
        return self.always_held or not self.written.issuperset(self.rules.needed_texts)


def _plain_fields(kind: type[models.Field]) -> tuple[str, ...]:
    return tuple(field.name for field in Fact._meta.fields if type(field) is kind)


# The form, imports and exports go by these, so they take up a new text or flag by themselves.
FACT_TEXTS, FACT_FLAGS = _plain_fields(models.TextField), _plain_fields(models.BooleanField)


class FactSkill(Spelt, CampaignRow):
    """A skill that may be rolled at a fact. A fact with none allows any skill."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="skills")
    skill = models.ForeignKey(Skill, models.RESTRICT, related_name="+")
    # For a skill that requires a subject; without one, any subject will do.
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.skill} [{self.subject_name}]" if self.subject else str(self.skill)


class DeceptionQuerySet(SearchableQuerySet["Deception"]):
    def with_rules(self) -> Self:
        """Ready for naming each one's maker and skills, with no query for each."""
        return self.prefetch_related("maker", "checks__skill")


class Deception(Secret):
    """A statement, disguise, document or code.

    Honest ones are stored too. Otherwise being asked about one would reveal that it is false.
    """

    kind = models.CharField(max_length=20, choices=deception_kind_choices)
    maker = models.ForeignKey(Character, models.RESTRICT, null=True, blank=True, related_name="+")
    honest = models.BooleanField(default=False)
    truth = models.TextField(max_length=limits.TEXT, blank=True)
    minutes = models.PositiveIntegerField(default=0)  # a code's reading time
    # Whom a player's character meant it for, so that the GM can settle it in one tap.
    addressed_to = models.ManyToManyField(Character, blank=True, related_name="+")
    # A player's deception that the GM has chosen to let nobody examine for now.
    set_aside = models.BooleanField(default=False)

    search_text = SearchTextField("question", "truth", "notes")

    objects = DeceptionQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("rolls:deception", args=[self.campaign_id, self.id])

    @property
    def rules(self) -> knowledge.DeceptionKind:
        return knowledge.DECEPTION_KINDS[self.kind]

    @property
    def contest(self) -> knowledge.Contest:
        return self.campaign.game.contests[self.kind]

    def speaker_to(self, hearer: Character) -> str:
        """The name under which they hear it, if it is spoken."""
        if not self.rules.is_spoken:
            return ""
        return self.maker.name if self.maker and self.maker.is_known_to(hearer) else "Someone"

    def label_of(self, band: str) -> str:
        if band == knowledge.Band.ANSWER:
            return "Decoded" if self.rules.repeatable else "Saw through it"
        if self.honest:
            return "Nothing to find"
        return "Found nothing" if self.rules.repeatable else "Fooled"

    @property
    def band_choices(self) -> list[tuple[str, str]]:
        bands = [knowledge.Band.NO_IDEA] if self.honest else list(PASS_OR_FAIL)
        return [(band.value, self.label_of(band)) for band in bands]


class MakerCheck(CampaignRow):
    """The maker's check, rolled once and kept, against which `skill` is rolled."""

    deception = models.ForeignKey(Deception, models.CASCADE, related_name="checks")
    skill = models.ForeignKey(Skill, models.RESTRICT, related_name="+")
    total = models.SmallIntegerField(null=True)  # none for something honest
    roll = models.OneToOneField(Roll, models.RESTRICT, null=True, related_name="+")

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("deception", "skill", name="kept_per_skill")]

    def __str__(self) -> str:
        return f"{self.skill} against {self.total}"

    @property
    def dc(self) -> int | None:
        """What an examiner needs, or None if there is nothing to find."""
        if self.deception.honest or self.total is None:
            return None
        return self.deception.contest.dc(self.total)
