from django.db import models
from django.urls import reverse

from campaign import limits
from campaign.models import CampaignRow, Picture, Searchable, SearchableQuerySet, SearchTextField
from rolls.models import Deception, JournalEntry
from story.models.titles import Titled


class Handout(Searchable, Titled):
    """The GM's copy of a letter or a map. Players only ever get the copy in their journal."""

    title = models.CharField(max_length=limits.LINE)
    text = models.TextField(max_length=limits.LONG_TEXT, blank=True)
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, related_name="+")
    # What examining it is rolled against, in a game that has forgeries. A genuine handout has
    # one too. Otherwise being able to examine a handout would reveal that it is forged.
    deception = models.OneToOneField(
        Deception, models.SET_NULL, null=True, blank=True, related_name="handout"
    )
    notes = models.TextField("GM notes", max_length=limits.LONG_TEXT, blank=True, default="")
    search_text = SearchTextField("title", "text", "notes")

    objects = SearchableQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("story:handout", args=[self.campaign_id, self.id])

    @property
    def secret(self) -> Deception | None:
        """The forgery or code, if there is one to see through."""
        return self.deception if self.deception and not self.deception.honest else None


class Showing(CampaignRow):
    """Ties a handout to the journal entry that one character got when the GM showed it."""

    handout = models.ForeignKey(Handout, models.CASCADE, related_name="showings")
    entry = models.OneToOneField(JournalEntry, models.CASCADE, related_name="showing")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.handout}, shown to {self.entry.character}"
