from django.db import models
from django.db.models.functions import Length

from campaign.models.campaigns import Campaign, CampaignRow


class PictureQuerySet(models.QuerySet["Picture"]):
    def stored_bytes(self) -> int:
        """With their previews. It reads no picture."""
        size = models.Sum(Length("content") + Length("preview"), default=0)
        return self.aggregate(size=size)["size"]


class Picture(CampaignRow):
    """A portrait or a handout's picture. It never changes, so a journal can keep what was shown.

    The bytes are in the database, so that a backup or an archive is whole in one file.
    """

    content = models.BinaryField()
    # A smaller copy for lists and journals. It is empty if the picture is small already.
    preview = models.BinaryField(default=b"")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    objects = PictureQuerySet.as_manager()

    def __str__(self) -> str:
        return f"A picture of {self.width} × {self.height}"


class Cover(CampaignRow):
    """The picture that stands for a campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="covers", editable=False)
    picture = models.ForeignKey(Picture, models.RESTRICT)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", name="one_cover")]

    def __str__(self) -> str:
        return f"The cover of {self.campaign}"
