"""Whatever one member does, another's roll succeeds. Slow work is held open, never timed."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.http import StreamingHttpResponse
from django.urls import resolve
from websockets.exceptions import InvalidStatus

from rollkeeper.hosting import lanes
from tests.cast import PASSWORD
from tests.hosting.visitor import Visitor
from tests.programs import wait_until
from tests.site.routes import routes

CROWD = lanes.PLAY_THREADS + 2
MEGABYTE = 1024 * 1024


@pytest.fixture
def visit(site, xina):
    return lambda member: Visitor(site.url, xina.client(member).cookies["sessionid"].value)


@pytest.fixture
def rolls(visit, xina):
    """Says whether another member can roll just now."""
    wren, player = xina.character("Wren", xina.other, {"Climbing": 12}), visit(xina.other)
    url = xina.url("rolls:check", wren)
    return lambda: player.tap(url, ability=xina.key("Climbing")).is_success


@pytest.fixture
def begin(site, xina):
    """Sends the GM's request, or the start of one, and reads nothing."""
    cookies = f"sessionid={xina.client(xina.gm).cookies['sessionid'].value}"

    def send(line, *headers, body=b""):
        client = connections.enter_context(socket.create_connection(("127.0.0.1", site.port), 30))
        head = [f"{line} HTTP/1.1", "Host: 127.0.0.1", f"Cookie: {cookies}", *headers, "", ""]
        client.sendall("\r\n".join(head).encode() + body)
        return client

    with ExitStack() as connections:
        yield send


class Gate:
    """Stands in for slow work, which goes on until the test opens the gate."""

    def __init__(self):
        self.opened, self.entered = threading.Event(), []

    def before(self, work):
        def held(*arguments, **options):
            self.entered.append(work)
            assert self.opened.wait(60)
            return work(*arguments, **options)

        return held


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.opened.set()


@pytest.fixture
def replace_view(monkeypatch):
    def replace(url, make):
        pattern = resolve(url).tried[-1][-1]
        monkeypatch.setattr(pattern, "callback", make(pattern.callback))

    return replace


def upload_of(length):
    return ("POST /archives/import/", f"Content-Length: {length}")


def test_stalled_uploads_hold_nobody_up(begin, rolls):
    for _ in range(lanes.TRANSFERS_PER_ACCOUNT):
        begin(*upload_of(50 * MEGABYTE), body=bytes(3 * MEGABYTE))
    for _ in range(CROWD):
        begin(*upload_of(50 * MEGABYTE), body=bytes(1000))
        begin("POST /campaigns/new/", "Content-Length: 100", body=b"name=Half")
    assert rolls()


def test_a_stalled_upload_is_cut_off(begin, settings):
    settings.STALLED_AFTER_SECONDS = 0.2
    client = begin(*upload_of(MEGABYTE), body=bytes(1000))
    assert client.makefile("rb").read().startswith(b"HTTP/1.1 408")


def test_too_large_an_upload_is_refused_before_it_is_sent(begin, site):
    assert begin(*upload_of(2000 * MEGABYTE)).recv(100).startswith(b"HTTP/1.1 413")
    stranger = Visitor(site.url).post("/archives/import/", files={"archive": bytes(3 * MEGABYTE)})
    assert (stranger.status_code, "too large" in stranger.text) == (413, True)


def test_stalled_downloads_hold_nobody_up_and_are_cut_off(
    xina, visit, begin, rolls, replace_view, settings
):
    downloads = []

    def history(request, **ids):
        downloads.append(request)
        return StreamingHttpResponse(bytes(MEGABYTE) for _ in range(20))

    settings.STALLED_AFTER_SECONDS = 1
    url = xina.url("rolls:export_history")
    replace_view(url, lambda view: history)
    clients = [begin(f"GET {url}") for _ in range(CROWD)]
    assert rolls()
    assert len(visit(xina.other).get(url).content) == 20 * MEGABYTE
    wait_until(lambda: len(downloads) == CROWD + 1)
    assert len(clients[0].makefile("rb").read()) < 20 * MEGABYTE


def test_exports_take_turns_and_leave_room_for_play_and_other_accounts(
    xina, visit, rolls, gate, replace_view
):
    url, gm = xina.url("transfer:export_archive"), visit(xina.gm)
    replace_view(url, gate.before)
    with ThreadPoolExecutor(CROWD) as pool:
        exports = [pool.submit(gm.get, url) for _ in range(CROWD)]
        wait_until(lambda: gate.entered)
        assert rolls()
        assert visit(xina.other).get(xina.url("transfer:export_skills")).is_success
        assert len(gate.entered) == 1
        gate.opened.set()
    assert all(export.result().content.startswith(b"PK") for export in exports)


def test_wrong_sign_ins_hold_nobody_up(site, rolls, gate, monkeypatch):
    def guess(number):
        return Visitor(site.url).submit("/accounts/login/", username=number, password=PASSWORD)

    monkeypatch.setattr(MD5PasswordHasher, "encode", gate.before(MD5PasswordHasher.encode))
    with ThreadPoolExecutor(CROWD) as pool:
        guesses = pool.map(guess, range(CROWD))
        wait_until(lambda: gate.entered)
        assert rolls()
        assert len(gate.entered) == 1
        gate.opened.set()
    assert not any(reply.is_redirect or reply.is_server_error for reply in guesses)


def test_the_lanes_name_routes_that_exist():
    names = {route.name for route in routes()}
    others = {*lanes.REFRESH_THREADS, "campaign:delete", "transfer:import_archive"}
    assert lanes.PASSWORD_ROUTES | others <= names


def test_one_account_can_open_only_so_many_sockets(xina, visit, rolls, settings):
    def listens(member):
        try:
            return sockets.enter_context(visit(member).listen(xina.campaign.get_absolute_url()))
        except InvalidStatus as refusal:
            refusals.append(refusal.response.body.decode())

    settings.QUOTAS = settings.QUOTAS | {"SOCKETS": 3}
    refusals = []
    with ExitStack() as sockets:
        *opened, refused = (listens(xina.player) for _ in range(4))
        assert all(opened)
        assert not refused
        assert "3 live pages" in refusals[0]
        gm = listens(xina.gm)
        assert rolls()
        assert gm.recv(30)
        opened[0].close()
        wait_until(lambda: listens(xina.player))
