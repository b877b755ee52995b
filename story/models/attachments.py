from django.db import models

from campaign import limits
from campaign.models import CampaignRow, Picture


class Attachment(CampaignRow):
    """A picture that the GM's texts show by its file name, as in `![[map.png]]`.

    A name, unlike an id, is the same after an export and an import.
    """

    name = models.CharField(max_length=limits.LINE)  # folded, and without its folders
    picture = models.ForeignKey(Picture, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "name", name="attachment_names_differ")]

    def __str__(self) -> str:
        return self.name
