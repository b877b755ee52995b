"""The people, places, groups and things of a campaign, and who has heard of each."""

from typing import TYPE_CHECKING, Any, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaign import limits
from campaign.models import (
    EVERYONE,
    GMS,
    Audience,
    CampaignRow,
    GameSession,
    Member,
    Picture,
    PlayersSearchTextField,
    Searchable,
    SearchableQuerySet,
    SearchTextField,
    act_field,
)
from campaign.text import searchable

if TYPE_CHECKING:
    from characters.models.sheets import Character

# A person's page takes these from their character, by the character's name for each.
FROM_CHARACTER = {
    "name": "name",
    "role": "role",
    "description": "description",
    "gm_notes": "gm_notes",
    "portrait_id": "picture_id",
    "hidden": "hidden",
}


def shown_to(viewer: Member) -> Q:
    """Selects the pages, or the characters, that a player may know of. The two share their ids."""
    showings = PageShowing.objects.filter(character__player=viewer)
    return Q(hidden=False) | Q(id__in=showings.values("page"))


class PageQuerySet(SearchableQuerySet["Page"]):
    def known_to(self, viewer: Member) -> Self:
        pages = self.filter(campaign=viewer.campaign_id)
        return pages if viewer.is_gm else pages.filter(shown_to(viewer))

    def found_by(self, viewer: Member, query: str) -> Self:
        """Searches only the pages, and only the words on them, that the viewer may read."""
        aliases = Alias.objects.known_to(viewer).matching(query, "name_words")
        pages, field = self.known_to(viewer), "gm_search_text" if viewer.is_gm else "search_text"
        return pages.matching(query, field) | pages.filter(id__in=aliases.values("page"))


class Page(Searchable, CampaignRow):
    """Something with a name, a text for players and a text for the GM.

    A person also has a sheet. Their page has their character's id, and saving the character
    updates it, so a person's words are always changed through the character.
    """

    class Kind(models.TextChoices):
        PERSON = "person"
        PLACE = "place"
        GROUP = "group"
        THING = "thing"
        NOTE = "note"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.NOTE)
    character = models.OneToOneField(
        "characters.Character", models.CASCADE, null=True, blank=True, related_name="page"
    )
    name = models.CharField(max_length=limits.NAME)
    role = models.CharField(max_length=limits.NAME, blank=True)  # such as "Apothecary" or "Inn"
    description = models.TextField(max_length=limits.PAGE_TEXT, blank=True)
    gm_notes = models.TextField("GM notes", max_length=limits.PAGE_TEXT, blank=True)
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    # A hidden page is known only to the characters who were shown it.
    hidden = models.BooleanField(default=True)

    name_words = SearchTextField("name")
    search_text = PlayersSearchTextField("name", "role", "description")
    gm_search_text = SearchTextField("name", "role", "description", "gm_notes")

    objects = PageQuerySet.as_manager()

    class Meta:
        ordering = ["name_words", "created_at"]
        indexes = [
            models.Index(fields=["campaign", "kind", "name_words", "hidden"], name="pages_by_name")
        ]
        constraints = [
            models.CheckConstraint(
                name="only_people_have_sheets",
                condition=Q(kind="person", character=models.F("id"), character__isnull=False)
                | (~Q(kind="person") & Q(character=None)),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("story:page", args=[self.campaign_id, self.id])

    @classmethod
    def of(cls, character: "Character") -> Self:
        """A character's page, not yet stored."""
        return cls(
            id=character.id,
            campaign_id=character.campaign_id,
            created_at=character.created_at,
            kind=cls.Kind.PERSON,
            character_id=character.id,
            **{field: getattr(character, source) for source, field in FROM_CHARACTER.items()},
        )

    @property
    def audience(self) -> Audience:
        """Who may know of it."""
        return audience_of(self)

    def change(self, **fields: Any) -> None:
        """Saves these fields. A name that is replaced stays as an alias, so that no link breaks."""
        if searchable(fields.get("name", self.name)) != self.name_words:
            self.aliases.filter(name_words=searchable(fields["name"])).delete()
            alias = self.aliases.create(
                campaign_id=self.campaign_id, name=self.name, public=not self.hidden
            )
            alias.known_by.set([showing.character for showing in self.showings.all()])
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=list(fields))


def audience_of(named: "Page | Character") -> Audience:
    if not named.hidden:
        return EVERYONE
    if named._state.adding:
        return GMS
    showings = PageShowing.objects.filter(page=named.id)
    return Audience.gms_and(*showings.values_list("character__player", flat=True))


class PageShowing(CampaignRow):
    """One character has been shown a page."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="showings")
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="+")
    session = models.ForeignKey(GameSession, models.SET_NULL, null=True, related_name="+")
    act = act_field()

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("page", "character", name="page_shown_once")]

    def __str__(self) -> str:
        return f"{self.page}, shown to {self.character}"


class AliasQuerySet(SearchableQuerySet["Alias"]):
    def known_to(self, viewer: Member) -> Self:
        aliases = self.filter(campaign=viewer.campaign_id)
        if viewer.is_gm:
            return aliases
        return aliases.filter(
            Q(public=True) | Q(known_by__player=viewer), page__in=Page.objects.known_to(viewer)
        )


class Alias(Searchable, CampaignRow):
    """Another name for a page. It is the GM's secret, unless players once knew the page by it."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=limits.NAME)
    public = models.BooleanField(default=False)
    known_by = models.ManyToManyField("characters.Character", blank=True, related_name="+")
    name_words = SearchTextField("name")

    objects = AliasQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        verbose_name_plural = "aliases"

    def __str__(self) -> str:
        return self.name
