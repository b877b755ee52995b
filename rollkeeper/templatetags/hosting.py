from typing import Any

from django import template

from campaign.models import User
from campaign.services.disk import has_room
from rollkeeper.hosting.backups import last_failure
from rollkeeper.hosting.host_page import disk_use

register = template.Library()


@register.inclusion_tag("hosting/warnings.html")
def host_warnings(user: User) -> dict[str, Any]:
    """What is wrong with the server, for the one person who can put it right."""
    if not user.is_host:
        return {}
    return {"backup_failure": last_failure(), "disk_is_full": not has_room()}


@register.inclusion_tag("hosting/disk.html")
def host_disk() -> dict[str, Any]:
    return {"disk": disk_use()}
