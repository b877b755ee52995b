"""What characters were told, by the GM or by one another."""

from typing import Self

from django.db import models
from django.db.models import Q

from campaign import limits
from campaign.models import CampaignRow, GameSession, Member, Picture, act_field
from campaign.models.searchable import Searchable, SearchableQuerySet, SearchTextField
from characters.models import Character, Page
from rolls.models.attempts import BANDS, Attempt
from rolls.models.secrets import Deception, Fact


class JournalEntryQuerySet(SearchableQuerySet["JournalEntry"]):
    def readable_by(self, viewer: Member) -> Self:
        entries = self.filter(campaign=viewer.campaign_id)
        return entries if viewer.is_gm else entries.filter(character__player=viewer)


class JournalEntry(Searchable, CampaignRow):
    """What a character was told or shown, as it was then. Names in it are snapshots too."""

    class Stance(models.TextChoices):
        BELIEVED = "believed"
        DOUBTED = "doubted"

    LONGEST = 50_000

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    act = act_field()
    session = models.ForeignKey(GameSession, models.RESTRICT, null=True, related_name="+")
    question = models.CharField(max_length=limits.LINE, blank=True)  # or a handout's title
    text = models.TextField(max_length=LONGEST, blank=True)
    picture = models.ForeignKey(Picture, models.RESTRICT, null=True, related_name="+")
    is_handout = models.BooleanField(default=False)  # if so, the text is Markdown
    speaker = models.CharField(max_length=limits.NAME, blank=True)  # of a statement
    heard_from = models.CharField(max_length=limits.NAME, blank=True)  # of a retelling
    how = models.CharField(max_length=limits.LINE, blank=True, default="")  # how they researched it
    # The text is a stand-in until the GM writes down what they said.
    said_aloud = models.BooleanField(default=False)
    # The page that they were shown, if that is all that this entry says.
    page = models.ForeignKey(Page, models.SET_NULL, null=True, related_name="+")

    # What the player makes of it. The GM can read these, and they change nothing else.
    stance = models.CharField(max_length=10, blank=True, choices=Stance)
    starred = models.BooleanField(default=False)
    remark = models.CharField(max_length=limits.LINE, blank=True)

    # No player may know the fields below, which would say whether the words are true.
    fact = models.ForeignKey(Fact, models.RESTRICT, null=True, related_name="journalentry_set")
    deception = models.ForeignKey(
        Deception, models.RESTRICT, null=True, related_name="journalentry_set"
    )
    attempt = models.OneToOneField(Attempt, models.RESTRICT, null=True, related_name="entry")
    # If the GM has since rewritten the handout, the truth that this copy was shown with.
    old_truth = models.TextField(max_length=limits.TEXT, null=True, default=None)  # noqa: DJ001
    # What words with no attempt behind them amount to, if that is known.
    band = models.CharField(max_length=10, blank=True, choices=BANDS)
    # Shared by the entries that one telling gave to several characters.
    telling = models.UUIDField(null=True)
    retells = models.ForeignKey("self", models.SET_NULL, null=True, related_name="retellings")
    # The first-hand entry at the start of a chain of retellings, and whether this differs from it.
    original = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    altered = models.BooleanField(default=False)

    search_text = SearchTextField("question", "text", "speaker", "heard_from", "remark")

    objects = JournalEntryQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "-id"]
        indexes = [models.Index(fields=["campaign", "created_at"], name="latest_entries")]
        constraints = [
            models.CheckConstraint(
                name="entry_has_at_most_one_secret", condition=Q(fact=None) | Q(deception=None)
            )
        ]

    def __str__(self) -> str:
        return f"{self.character}: {self.question or self.text}"

    @property
    def secret(self) -> Fact | Deception | None:
        return self.fact or self.deception

    @property
    def has_lost_its_source(self) -> bool:
        """Whether it was retold from an entry that the GM has taken back. No player may know."""
        return bool(self.heard_from) and not (self.retells_id and self.original_id)


class Research(CampaignRow):
    """A player asks to look further. The row is deleted once it is answered or dropped."""

    entry = models.OneToOneField(JournalEntry, models.CASCADE, related_name="research")
    how = models.CharField(max_length=limits.LINE, blank=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Research into {self.entry}"
