from uuid import UUID

from django.core.validators import MinValueValidator
from django.db import models
from django.urls import reverse

from campaign import limits
from campaign.models import CampaignRow, Searchable, SearchableQuerySet, SearchTextField
from rolls.models import Deception, Fact
from story.models.constraints import exactly_one_of
from story.models.handouts import Handout
from story.models.revelations import Revelation

Evidence = Fact | Deception | Handout | Revelation
EVIDENCE_FIELDS: dict[type[Evidence], str] = {
    Fact: "fact",
    Deception: "deception",
    Handout: "handout",
    Revelation: "revelation",
}


class Mystery(Searchable, CampaignRow):
    """A conclusion that the GM hopes the party will reach. No player knows that it exists."""

    conclusion = models.CharField(max_length=limits.LINE)
    needed = models.PositiveSmallIntegerField(default=1, validators=[MinValueValidator(1)])  # ways
    # The GM has put it away, solved or not, so it no longer appears on the Table.
    closed = models.BooleanField(default=False)
    solved_at = models.DateTimeField(null=True)
    search_text = SearchTextField("conclusion")

    objects = SearchableQuerySet.as_manager()

    class Meta:
        ordering = ["created_at"]
        verbose_name_plural = "mysteries"

    def __str__(self) -> str:
        return self.conclusion

    def get_absolute_url(self) -> str:
        return reverse("story:mystery", args=[self.campaign_id, self.id])


class Way(CampaignRow):
    """One fact, deception, handout or tick box that leads to a mystery's conclusion."""

    mystery = models.ForeignKey(Mystery, models.CASCADE, related_name="ways")
    fact = models.ForeignKey(Fact, models.CASCADE, null=True, related_name="ways")
    deception = models.ForeignKey(Deception, models.CASCADE, null=True, related_name="ways")
    handout = models.ForeignKey(Handout, models.CASCADE, null=True, related_name="ways")
    revelation = models.ForeignKey(Revelation, models.CASCADE, null=True, related_name="ways")

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.CheckConstraint(
                name="way_is_one_thing", condition=exactly_one_of(*EVIDENCE_FIELDS.values())
            ),
            *(
                models.UniqueConstraint("mystery", field, name=f"{field}_is_a_way_once")
                for field in EVIDENCE_FIELDS.values()
            ),
        ]

    def __str__(self) -> str:
        return str(self.evidence)

    @staticmethod
    def pointing_to(evidence: Evidence) -> dict[str, Evidence]:
        """The foreign key that names this evidence, as a keyword argument."""
        return {EVIDENCE_FIELDS[type(evidence)]: evidence}

    @property
    def evidence(self) -> Evidence:
        evidence = self.fact or self.deception or self.handout or self.revelation
        assert evidence is not None
        return evidence

    @property
    def secret(self) -> Fact | Deception | None:
        """What has to be rolled at. None for something true or genuine, which hides nothing."""
        if self.deception:
            return None if self.deception.honest else self.deception
        return self.handout.secret if self.handout else self.fact

    @property
    def key(self) -> UUID:
        """The same for ways that share one attempt, as linked facts do."""
        return self.secret.detail if self.secret else self.evidence.id
