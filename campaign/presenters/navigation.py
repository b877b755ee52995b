"""What the masthead of every campaign page needs."""

from functools import cache, partial
from typing import Any, NamedTuple

from django.http import HttpRequest

from campaign.models import Member
from campaign.services import live
from campaign.web.pages import url_in
from campaign.web.sockets import socket_path


class TabSpec(NamedTuple):
    key: str
    label: str
    url_name: str
    also_under: tuple[str, ...] = ()  # other pages at and below which the tab is lit


class Tab(NamedTuple):
    key: str
    label: str
    url: str
    current: bool
    under_more: bool  # on a phone, whose bar has room for four tabs and "More"


TABS_IN_A_PHONE_BAR = 4

TABLE = TabSpec("table", "Table", "table:table")
STORY = TabSpec("story", "Story", "story:story", ("rolls:facts", "rolls:journal"))
SHEET = TabSpec("sheet", "Sheet", "characters:own_sheet", ("characters:list",))
JOURNAL = TabSpec("journal", "Journal", "rolls:journal", ("story:story",))
CHARACTERS = TabSpec("characters", "Characters", "characters:list")
HISTORY = TabSpec("history", "History", "rolls:history")
RULES = TabSpec("rules", "Rules", "characters:rules")
SETTINGS = TabSpec("settings", "Settings", "campaign:settings")

GM_SECTIONS = [TABLE, STORY, CHARACTERS, HISTORY, RULES, SETTINGS]
PLAYER_SECTIONS = [TABLE, SHEET, JOURNAL, HISTORY, CHARACTERS, RULES, SETTINGS]


def context(request: HttpRequest) -> dict[str, Any]:
    viewer: Member | None = getattr(request, "viewer", None)
    if viewer is None:
        return {}
    return {
        "viewer": viewer,
        "campaign": viewer.campaign,
        "tabs": cache(partial(tabs, request, viewer)),
        "socket_url": socket_path(viewer.campaign_id),
        # Under “View as”, the socket is still the GM's.
        "live_version": partial(live.version_of, getattr(request, "seat", viewer)),
    }


def tabs(request: HttpRequest, viewer: Member) -> list[Tab]:
    current = _current_section(request, viewer)
    return [
        Tab(key, label, url_in(viewer, url_name), key == current, place >= TABS_IN_A_PHONE_BAR)
        for place, (key, label, url_name, _) in enumerate(_sections(viewer))
    ]


def _current_section(request: HttpRequest, viewer: Member) -> str:
    """The key of the tab that the page belongs under. Search belongs under none."""
    if request.path == url_in(viewer, "story:search"):
        return ""
    own = {url_in(viewer, section.url_name): section.key for section in _sections(viewer)}
    above = own | {
        url_in(viewer, name): section.key
        for section in _sections(viewer)
        for name in section.also_under
    }
    nearest = max((url for url in above if request.path.startswith(url)), key=len)
    return own.get(request.path) or above[nearest]


def _sections(viewer: Member) -> list[TabSpec]:
    return GM_SECTIONS if viewer.is_gm else PLAYER_SECTIONS
