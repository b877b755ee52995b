from importlib import import_module

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from websockets.exceptions import ConnectionClosed, InvalidStatus

from campaign.models import EVERYONE, GMS, Audience, Event
from campaign.services import presence
from campaign.services.writing import publish, writing
from campaign.web import sockets
from rolls.services.knowledge.journal import tell
from tests.helpers import soup
from tests.hosting.visitor import Visitor


@pytest.fixture
def listen(xina, site):
    def open_socket(who, **options):
        session = who and xina.client(who).cookies["sessionid"].value
        return Visitor(site.url, session).listen(xina.url("table:table"), **options)

    return open_socket


@pytest.mark.parametrize(
    ("who", "origin"),
    [(None, None), ("outsider", None), ("gm", "http://example.org"), ("gm", "http://127.0.0.1:1")],
)
def test_only_a_member_s_own_page_may_listen(listen, who, origin):
    with pytest.raises(InvalidStatus, match="403"):
        listen(who, origin=origin)


def test_a_removed_member_is_cut_off(xina, listen):
    with listen("player") as socket:
        socket.send("ping")
        assert socket.recv(30) == "pong"
        xina.post(xina.gm, "campaign:remove_member", xina.player)
        with pytest.raises(ConnectionClosed):
            [socket.recv(30) for _ in range(5)]
    with pytest.raises(InvalidStatus):
        listen("player")


def say(socket, text):
    """Messages are heard in order, so the pong shows that this one has been."""
    socket.send(text)
    socket.send("ping")
    assert socket.recv(30) == "pong"


def test_only_the_gm_hears_that_someone_came_online(xina, listen):
    ids = [xina.player.id, xina.other.id]
    with listen("other") as other:
        say(other, "visible")
        with listen("gm") as gm, listen("player") as player:
            assert gm.recv(30) == "page"
            say(player, "hidden")
            assert (presence.online(ids), presence.looking(ids)) == (set(ids), {xina.other.id})
            say(other, "visible")


def test_a_change_that_sent_no_signal_is_caught_up_with(xina, listen, monkeypatch):
    monkeypatch.setattr(sockets, "CATCH_UP_SECONDS", 0.05)
    with listen("player") as player:
        say(player, "visible")
        with listen("gm") as gm:
            Event.objects.create(campaign=xina.campaign, kind="changed", audience=GMS)
            assert gm.recv(30) == "page"
            for socket in (gm, player):  # once, and only for those who may know
                with pytest.raises(TimeoutError):
                    socket.recv(0.3)


def test_the_gm_hears_that_someone_has_gone(xina, listen, monkeypatch):
    monkeypatch.setattr(presence, "MARK_SECONDS", 0.1)
    with listen("gm") as gm:
        with listen("player"):
            assert gm.recv(30) == "page"
        assert gm.recv(30) == "page"
    assert presence.online([xina.player.id]) == set()


def version_shown(table, member):
    return soup(table.get(member, "characters:rules")).select_one("#live")["data-version"]


def change(table, audience):
    with writing(table.campaign):
        publish(table.campaign, audience)


def test_a_page_s_version_moves_only_with_what_its_viewer_may_know(xina):
    members = (xina.gm, xina.player, xina.other)
    for audience, moved in (
        (GMS, [True, False, False]),
        (Audience(False, frozenset([xina.player.id])), [True, True, False]),
        (EVERYONE, [True, True, True]),
    ):
        before = [version_shown(xina, member) for member in members]
        change(xina, audience)
        after = [version_shown(xina, member) for member in members]
        assert [old != new for old, new in zip(before, after, strict=True)] == moved
        assert len(set(after)) == 3


def test_a_socket_opens_with_a_signal_only_if_its_page_has_missed_something(xina, listen):
    query = f"?version={version_shown(xina, xina.player)}"
    change(xina, GMS)
    with listen("player", query=query) as socket:
        say(socket, "visible")
        change(xina, EVERYONE)
        assert socket.recv(30) == f"page {version_shown(xina, xina.player)}"
    with listen("player", query=query) as socket:
        assert socket.recv(30) == "page"


def test_a_socket_opens_with_a_signal_if_its_page_s_news_was_read_elsewhere(xina, listen):
    tell(xina.gm, [xina.character("Wren", xina.player)], "The well is dry.")
    drawn = soup(xina.get(xina.player, "rolls:history")).select_one("#live")
    query = f"?version={drawn['data-version']}&unread={drawn['data-unread']}"
    with listen("player", query=query) as socket:
        say(socket, "visible")
    xina.post(xina.player, "campaign:mark_read")
    with listen("player", query=query) as socket:
        assert socket.recv(30) == "page"


def test_signing_out_closes_the_socket(xina, listen):
    with listen("player") as socket:
        say(socket, "visible")
        xina.client(xina.player).post("/accounts/logout/")
        with pytest.raises(ConnectionClosed):
            [socket.recv(30) for _ in range(5)]


def test_a_sign_in_that_ends_by_itself_closes_the_socket(listen, monkeypatch):
    monkeypatch.setattr(sockets, "CATCH_UP_SECONDS", 0.05)
    with listen("player") as socket:
        say(socket, "visible")
        for session in Session.objects.all():
            import_module(settings.SESSION_ENGINE).SessionStore(session.pk).delete()
        with pytest.raises(ConnectionClosed):
            socket.recv(30)
