"""The one-line secrets that a GM writes as tick boxes."""

from django.db import models
from django.urls import reverse

from campaign import limits
from campaign.models import CampaignRow, Searchable, SearchableQuerySet, SearchTextField
from rolls.models import JournalEntry


class Revelation(Searchable, CampaignRow):
    """A tick box that has been told, or made a way to a mystery. Until then it is only text."""

    text = models.TextField(max_length=limits.TEXT)  # what players are told, as last worded
    search_text = SearchTextField("text")

    objects = SearchableQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        """It has no page of its own, so this finds the texts that it is in."""
        return reverse(
            "story:search", args=[self.campaign_id], query={"q": self.text[: limits.NAME]}
        )


class RevelationWording(CampaignRow):
    """Ties a tick box to its revelation by its words, since nothing is written into a GM's text.

    A box that is copied to another scene is the same secret, and one that is edited gets one
    more wording.
    """

    revelation = models.ForeignKey(Revelation, models.CASCADE, related_name="wordings")
    digest = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "digest", name="one_secret_a_wording")]

    def __str__(self) -> str:
        return f"A wording of {self.revelation}"


class Disclosure(CampaignRow):
    """Ties a revelation to the journal entry that one character got when the GM told it."""

    revelation = models.ForeignKey(Revelation, models.CASCADE, related_name="disclosures")
    entry = models.OneToOneField(JournalEntry, models.CASCADE, related_name="disclosure")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.revelation}, told to {self.entry.character}"
