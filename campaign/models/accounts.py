from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.db import models
from django.db.models import Q
from django.utils import timezone

from campaign.text import fold


class UserManager(auth.UserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        return self.filter(folded_name=fold(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(auth.AbstractUser):
    folded_name = models.TextField(unique=True, editable=False)
    # The host looks after accounts, and has no rights in any campaign.
    is_host = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [
            models.UniqueConstraint("is_host", condition=Q(is_host=True), name="one_host")
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = fold(self.username)
        super().save(*args, **kwargs)


class PasswordReset(models.Model):
    """A use of a reset link. Its account always sees it, so a host cannot look in unnoticed."""

    user = models.ForeignKey(User, models.CASCADE, related_name="resets")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Reset of {self.user}"


class SignInTry(models.Model):
    """A try that has not succeeded. The key stands for a name and a place, or an address."""

    key = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key
