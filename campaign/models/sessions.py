from django.db import models
from django.db.models import Q

from campaign import limits
from campaign.models.campaigns import Campaign, CampaignRow
from campaign.models.searchable import Searchable, SearchableQuerySet, SearchTextField


class GameSession(Searchable, CampaignRow):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sessions", editable=False)
    number = models.PositiveIntegerField()
    ended_at = models.DateTimeField(null=True, blank=True)
    # Both are the GM's words for every member to read.
    title = models.CharField(max_length=limits.NAME, blank=True, default="")
    summary = models.TextField(blank=True, default="")
    search_text = SearchTextField("title", "summary")

    objects = SearchableQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint("campaign", "number", name="session_numbers_differ"),
            models.UniqueConstraint(
                "campaign", condition=Q(ended_at=None), name="one_open_session"
            ),
        ]

    def __str__(self) -> str:
        return f"Session {self.number}"

    @property
    def heading(self) -> str:
        return f"{self}: {self.title}" if self.title else str(self)
