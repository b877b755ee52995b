import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from campaign.models import GMS, Event
from campaign.services import presence
from campaign.web import sockets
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
