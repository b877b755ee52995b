"""What the Host's page says of the disk, and the backup that the host can download from it."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import gettempdir
from typing import Any, NamedTuple
from uuid import uuid4

from django import forms
from django.conf import settings
from django.core.management import CommandError
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse

from campaign import limits
from campaign.models import Picture, User
from campaign.services.sign_in import check_password
from campaign.web.access import host_view, responds_once_itself
from campaign.web.pages import bind, form_page, refusals_on
from rollkeeper.hosting import backups
from rollkeeper.hosting.files import bytes_in
from rulebook.refusal import Refusal


class DiskUse(NamedTuple):
    """Sizes are in bytes."""

    pictures: int
    picture_count: int
    other_data: int
    backups: int
    backup_count: int
    latest_backup_at: datetime | None
    free: int


def disk_use() -> DiskUse:
    pictures, kept = Picture.objects.stored_bytes(), backups.own_backups()
    return DiskUse(
        pictures=pictures,
        picture_count=Picture.objects.count(),
        other_data=max(0, backups.engine().size() - pictures),
        backups=bytes_in(*kept),
        backup_count=len(kept),
        latest_backup_at=datetime.fromtimestamp(kept[0].stat().st_mtime, UTC) if kept else None,
        free=shutil.disk_usage(settings.DATA_FOLDER).free,
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        max_length=limits.PASSWORD,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )


@host_view
@responds_once_itself
def download_backup(request: HttpRequest, user: User) -> HttpResponseBase:
    """It asks for the password, since the file holds every secret and every password's hash."""
    form = bind(request, PasswordForm)
    if form.is_valid():
        with refusals_on(form):
            if not check_password(request, user.username, form.cleaned_data["password"]):
                raise Refusal("That is not your password.")
            name = f"rollkeeper-{datetime.now(UTC):%Y-%m-%d}{backups.engine().SUFFIX}"
            return FileResponse(
                _new_backup(),
                content_type="application/octet-stream",
                as_attachment=True,
                filename=name,
            )
    context = {"title": "Download a backup", "submit": "Download", "back": reverse("campaign:host")}
    return form_page(request, form, "hosting/download_backup.html", **context)


def _new_backup() -> Any:
    """An open file that has no name, and so is gone once it is closed."""
    try:
        path = backups.back_up(Path(gettempdir(), uuid4().hex))
    except CommandError as error:
        raise Refusal(str(error)) from error
    file = path.open("rb")
    with suppress(PermissionError):  # Windows keeps it until the server next starts
        path.unlink()
    return file
