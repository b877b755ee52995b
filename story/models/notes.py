from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from campaign import limits
from campaign.models import (
    EVERYONE,
    Audience,
    CampaignRow,
    Member,
    Searchable,
    SearchableQuerySet,
    SearchTextField,
)
from characters.models import Character, Page


class NoteQuerySet(SearchableQuerySet["Note"]):
    def readable_by(self, viewer: Member) -> Self:
        notes = self.filter(campaign=viewer.campaign_id)
        return (
            notes if viewer.is_gm else notes.filter(Q(character=None) | Q(character__player=viewer))
        )


class Note(Searchable, CampaignRow):
    """A character's own notes or, with no character, the page that the whole party shares."""

    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    # The page that a character's notes are written on. If that is hidden again or deleted, they
    # stay with the character's other notes, under the name that the page had.
    page = models.ForeignKey(Page, models.SET_NULL, null=True, related_name="+")
    about = models.CharField(max_length=limits.NAME, blank=True)
    text = models.TextField(max_length=limits.LONG_TEXT, blank=True)
    search_text = SearchTextField("text")

    objects = NoteQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint("campaign", condition=Q(character=None), name="one_party_page"),
            models.UniqueConstraint("character", condition=Q(about=""), name="one_notebook_each"),
            models.UniqueConstraint("character", "page", name="one_note_on_a_page"),
        ]

    def __str__(self) -> str:
        if self.about:
            return f"{self.character}’s notes on {self.about}"
        return f"{self.character}’s notes" if self.character else "The party’s page"

    def get_absolute_url(self) -> str:
        if self.character_id is None:
            return reverse("story:notes", args=[self.campaign_id])
        return reverse("story:character_notes", args=[self.campaign_id, self.character_id])

    @property
    def audience(self) -> Audience:
        return self.character.controllers if self.character else EVERYONE
