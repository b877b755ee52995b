from django.conf import settings
from django.db import models

from campaign.models import Campaign


class ArchiveImport(models.Model):
    """One upload of an archive: how far it has come, and which campaign it makes.

    It goes with that campaign, so an import that failed can be tried again.
    """

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # The form's one-use token and the archive's contents, by which a second click is known.
    token = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    rows = models.PositiveIntegerField()
    rows_stored = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Import of {self.campaign}"


class ImportedFile(models.Model):
    """What one file of a folder became, by which importing it again knows who changed what.

    Archives leave these out. Without them a note is matched by its name.
    """

    LONGEST_PATH = 600

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    path = models.CharField(max_length=LONGEST_PATH)
    kind = models.CharField(max_length=10, blank=True)  # none for a picture
    # Of a page, a scene, a handout, an adventure or an attachment, which may have been deleted.
    row_id = models.UUIDField()
    # Digests of the file, of the row as it was then stored, and of the file of its own picture.
    file_digest = models.CharField(max_length=16)
    stored_digest = models.CharField(max_length=16, blank=True)
    picture_digest = models.CharField(max_length=16, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("campaign", "path", name="file_imported_once")]

    def __str__(self) -> str:
        return self.path
