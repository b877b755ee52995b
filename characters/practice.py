"""In Xina a skill rises only if it was practised or studied."""

from datetime import datetime
from uuid import UUID

from django.db.models import F

from characters.models import Character, Practice


def record_practice(
    character: Character, skill_id: UUID, subject_id: UUID | None, rolled_at: datetime
) -> None:
    line = {"character": character, "skill_id": skill_id, "subject_id": subject_id}
    if not Practice.objects.filter(**line).update(rolls=F("rolls") + 1):
        Practice.objects.create(campaign=character.campaign, created_at=rolled_at, rolls=1, **line)


def take_back_practice(
    character: Character, skill_id: UUID, subject_id: UUID | None, rolled_at: datetime
) -> None:
    """A row that began after the roll means that the roll's practice is already spent."""
    unspent = Practice.objects.filter(
        character=character, skill=skill_id, subject=subject_id, created_at__lte=rolled_at
    )
    unspent.filter(rolls__gt=0).update(rolls=F("rolls") - 1)
    unspent.filter(rolls=0, marked=False).delete()
