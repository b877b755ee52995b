"""How much one account may keep, so that nobody can fill the server. The host can raise each.

Only adding is ever refused, so whatever is past a limit already still opens.
"""

from django.conf import settings
from django.db.models import F, Sum

from campaign.models import Campaign, ImportedSize, Member, Picture, User
from rulebook.refusal import Refusal

MEGABYTE = 1024 * 1024


def check_room_for_campaign(user: User) -> None:
    held = user.seats.filter(role=Member.Role.GM).count()
    _check("CAMPAIGNS", held + 1, "One account can run {:,} campaigns. Delete one first.")


def check_room_for_characters(member: Member, total: int) -> None:
    """`total` is how many there would be: a player's own or, for a GM, the whole campaign's."""
    if member.is_gm:
        _check("CHARACTERS", total, "A campaign can hold {:,} characters. Delete some first.")
    else:
        _check("PLAYER_CHARACTERS", total, "A player can have {:,} characters. Delete one first.")


def check_room_for_pages(total: int) -> None:
    _check("PAGES", total, "A campaign can hold {:,} pages. Delete some first.")


def check_room_for_pictures(total: int) -> None:
    _check("PICTURES", total, "A campaign can hold {:,} pictures. Remove some first.")


def check_room_for_picture(campaign: Campaign, size: int) -> None:
    """A picture's bytes count against each GM of its campaign, whoever uploads it."""
    check_room_for_pictures(Picture.objects.filter(campaign=campaign).count() + 1)
    for gm in User.objects.filter(seats__campaign=campaign, seats__role=Member.Role.GM):
        check_room_for_bytes(gm, size)


def check_room_for_bytes(user: User, size: int) -> None:
    """Counts what can be large: pictures, and the text that came in from files."""
    campaigns = user.seats.filter(role=Member.Role.GM).values("campaign")
    pictures = Picture.objects.filter(campaign__in=campaigns)
    imports = ImportedSize.objects.filter(campaign__in=campaigns)
    stored = pictures.stored_bytes() + imports.aggregate(size=Sum("size", default=0))["size"]
    words = "One GM's campaigns can hold {:,} MB of pictures and imports. Delete some first."
    _check("MEGABYTES", (stored + size) / MEGABYTE, words)


def count_import(user: User, campaign: Campaign, size: int) -> None:
    """Charges a campaign for `size` bytes of imported text, or refuses if they do not fit."""
    check_room_for_bytes(user, size)
    ImportedSize.objects.get_or_create(campaign=campaign)
    ImportedSize.objects.filter(campaign=campaign).update(size=F("size") + size)


def _check(name: str, wanted: float, words: str) -> None:
    most = settings.QUOTAS[name]
    if wanted > most:
        raise Refusal(f"{words.format(most)} The host can raise ROLLKEEPER_MAX_{name}.")
