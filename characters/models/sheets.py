from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from campaign import limits
from campaign.models import (
    EVERYONE,
    Audience,
    CampaignRow,
    Member,
    Picture,
    PlayersSearchTextField,
    Searchable,
    SearchableQuerySet,
    SearchTextField,
)
from characters.models.catalogue import CharacterClass, Skill, Spelt, Subfield, Subject
from characters.models.pages import FROM_CHARACTER, Page, PageShowing, audience_of, shown_to
from rulebook.game import Feature


class CharacterQuerySet(SearchableQuerySet["Character"]):
    def bulk_create(self, objs: Iterable["Character"], *args: Any, **kwargs: Any) -> list[Any]:
        """With their pages."""
        characters = super().bulk_create(objs, *args, **kwargs)
        Page.objects.using(self.db).bulk_create(map(Page.of, characters))
        return characters

    def known_to(self, viewer: Member) -> Self:
        """Those whose name the viewer may know."""
        characters = self.filter(campaign=viewer.campaign_id)
        return characters if viewer.is_gm else characters.filter(shown_to(viewer))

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

    def with_players(self) -> Self:
        return self.active().filter(player__isnull=False, player__removed=False)

    def party(self) -> Self:
        """A player's first draft is one of them. A later one joins when the GM accepts it."""
        debut = Debut.objects.filter(player=OuterRef("player"))
        is_later = Exists(debut.exclude(character=OuterRef("id")))
        return self.with_players().exclude(is_later, status=Character.Status.DRAFT)

    def present(self) -> Self:
        """Those of the party who are playing tonight."""
        return self.party().filter(playing=True)

    def found_by(self, viewer: Member, query: str) -> Self:
        """Searches only the characters, and only the words about them, that the viewer may know."""
        field = "gm_search_text" if viewer.is_gm else "search_text"
        return self.known_to(viewer).matching(query, field)


class Character(Searchable, CampaignRow):
    class Status(models.TextChoices):
        DRAFT = "draft"
        IN_PLAY = "in_play", "In play"
        RETIRED = "retired"

    name = models.CharField(max_length=limits.NAME)
    # An NPC has no player.
    player = models.ForeignKey(
        Member, models.RESTRICT, null=True, blank=True, related_name="characters"
    )
    # A hidden NPC is known only to the characters who were shown its page.
    hidden = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    # It left the draft by a roll that other players do not know of, and has made no open one since.
    entered_play_unseen = models.BooleanField(default=False)
    character_class = models.ForeignKey(
        CharacterClass, models.RESTRICT, null=True, blank=True, verbose_name="class"
    )
    # Scores by the names that the game gives them, such as {"DX": 12}. Read them from `scores`.
    attributes = models.JSONField(default=dict, blank=True)
    regiment_size = models.PositiveSmallIntegerField(default=1)
    notes = models.TextField(max_length=limits.TEXT, blank=True)
    gm_notes = models.TextField("GM notes", max_length=limits.PAGE_TEXT, blank=True)

    # Whoever may know the character's name may see these.
    role = models.CharField(max_length=limits.NAME, blank=True)
    description = models.TextField(max_length=limits.PAGE_TEXT, blank=True)
    portrait = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    # Such as "3 HP, poisoned". Like the numbers, it is for those who may read the sheet.
    status_line = models.CharField(max_length=limits.NAME, blank=True)
    # Cleared for someone who is away, so that acts for the whole party leave them out.
    playing = models.BooleanField(default=True)

    search_text = PlayersSearchTextField("name", "role", "description")
    gm_search_text = SearchTextField("name", "role", "description", "notes", "gm_notes")
    notes_search_text = SearchTextField("notes")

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

    def save(self, **kwargs: Any) -> None:
        """Keeps the character's page in step."""
        is_new, saved = self._state.adding, kwargs.get("update_fields")
        super().save(**kwargs)
        if is_new:
            Page.of(self).save(force_insert=True)
            return
        sources = set(FROM_CHARACTER)
        if saved is not None:
            sources &= {self._meta.get_field(name).attname for name in saved}
        if words := {FROM_CHARACTER[source]: getattr(self, source) for source in sources}:
            Page.objects.get(id=self.id).change(**words)

    def get_absolute_url(self) -> str:
        return reverse("characters:sheet", args=[self.campaign_id, self.id])

    @property
    def is_npc(self) -> bool:
        return self.player_id is None

    @property
    def buys_skills(self) -> bool:
        """Otherwise its levels are typed in, and it has no points."""
        return not self.is_npc and self.campaign.game.has(Feature.POINTS)

    @property
    def acquaintances(self) -> Audience:
        """Who may know the name."""
        return audience_of(self)

    @property
    def readers(self) -> Audience:
        """Who may read the sheet."""
        return EVERYONE if self.player_id and self.campaign.open_sheets else self.controllers

    @property
    def controllers(self) -> Audience:
        """Who may edit the sheet and roll from it."""
        return Audience.gms_and(self.player_id)

    @property
    def scores(self) -> dict[str, int]:
        """Every attribute of the campaign's game, in its order."""
        attributes = self.campaign.game.attributes.items()
        return {name: self.attributes.get(name, attribute.usual) for name, attribute in attributes}

    def is_known_to(self, other: "Character") -> bool:
        """Whether the other's player may be told this one's name."""
        showings = PageShowing.objects.filter(page=self.id, character=other)
        return not self.hidden or showings.exists()

    def assign(self, **fields: Any) -> Self:
        """Sets fields without saving. An attribute is given by its key, as in `dx=12`."""
        self.attributes = self.scores
        attributes = self.campaign.game.attributes_by_key
        for name, value in fields.items():
            if name in attributes:
                self.attributes[attributes[name]] = value
            else:
                setattr(self, self._meta.get_field(name).name, value)
        return self


class SheetSkill(Spelt, CampaignRow):
    """The points in one skill. The level follows from them, so it tracks the attribute."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="skills")
    skill = models.ForeignKey(Skill, models.RESTRICT, related_name="+")
    # Set where the skill requires a subject, each of which is bought separately.
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, blank=True, related_name="+")
    points = models.PositiveIntegerField(default=0)
    # A level that was typed in, such as an NPC's, which no points pay for.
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


class TopicRow(Spelt, CampaignRow):
    """A specialization (a subject alone), or a subfield with its subjects."""

    subfield = models.ForeignKey(Subfield, models.RESTRICT, null=True, blank=True, related_name="+")
    subject = models.ForeignKey(Subject, models.RESTRICT, null=True, blank=True, related_name="+")
    second_subject = models.ForeignKey(
        Subject, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    second_spelling = models.CharField(max_length=limits.NAME, blank=True)

    class Meta:
        abstract = True
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.choice.name_in(cybergems=self.campaign.cybergems)

    @property
    def choice(self) -> TopicChoice:
        second = self.second_spelling or str(self.second_subject or "")
        return TopicChoice(self.subfield, tuple(filter(None, (self.subject_name, second))))


class Topic(TopicRow):
    sheet_skill = models.ForeignKey(SheetSkill, models.CASCADE, related_name="topics")


class Practice(CampaignRow):
    """Why a skill may rise, in a game with practice or ticks. It is deleted once it is used."""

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
