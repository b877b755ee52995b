import signal
from contextlib import ExitStack, suppress
from functools import partial
from uuid import uuid4

import psutil
import pytest
from websockets.exceptions import InvalidStatus

from tests.cast import PASSWORD
from tests.hosting.conftest import on_postgresql
from tests.hosting.installation import Installation
from tests.hosting.visitor import Visitor
from tests.programs import free_port, listening, program, wait_until

pytestmark = on_postgresql


@pytest.fixture
def redis(used):
    """Call it to run the Redis that the installation is set up for."""
    port = free_port()
    used.env["REDIS_URL"] = f"redis://127.0.0.1:{port}"
    options = ["--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    return partial(listening, port, program("redis-server"), *options)


def worker_holding(socket, server):
    address = socket.local_address
    for worker in psutil.Process(server.process.pid).children():
        if any(link.raddr == address for link in worker.net_connections()):
            return worker.pid
    return None


def test_a_roll_on_one_worker_reaches_sockets_on_both(used, table, redis):
    with redis(), used.serving("--workers=2") as server, ExitStack() as open_sockets:
        other, sockets = table.visit(server, "other"), {}

        def on_both_workers():
            socket = open_sockets.enter_context(other.listen(table.campaign, open_timeout=60))
            sockets[worker_holding(socket, server)] = socket
            return len(sockets) == 2

        wait_until(on_both_workers)
        assert None not in sockets
        table.roll(table.visit(server))
        assert all(socket.recv(30).startswith("log ") for socket in sockets.values())


def test_rolls_outlive_redis_and_signals_return_with_it(used, table, redis):
    def hears_a_roll():
        with suppress(Exception), other.listen(table.campaign) as socket:
            table.roll(player)
            return socket.recv(1).startswith("log ")

    with used.serving() as server:
        player, other = table.visit(server), table.visit(server, "other")
        with redis():
            wait_until(hears_a_roll)
        assert table.roll(player).status_code == 200
        assert "Writer 0" in other.get(f"{table.campaign}log/").text
        with pytest.raises(InvalidStatus, match="403"):
            other.listen(f"/c/{uuid4()}/")
        with redis():
            wait_until(hears_a_roll)


def test_only_one_page_waits_for_a_frozen_redis(used, table, redis):
    with redis() as process, used.serving() as server:
        gm = table.visit(server, "gm")
        process.send_signal(signal.SIGSTOP)
        try:
            assert all(gm.get(table.campaign).is_success for _ in range(3))
            with pytest.raises(InvalidStatus, match="403"):
                gm.listen(table.campaign)
        finally:
            process.send_signal(signal.SIGCONT)
        assert server.printed.count("Presence is out of reach") == 1


def test_workers_stop_when_their_parent_is_killed(used, redis):
    port = free_port()
    with redis():
        with used.serving("--workers=2", port=port) as server:
            assert Visitor(server.url).get("/healthz").is_success
            workers = psutil.Process(server.process.pid).children()
            server.process.kill()
            wait_until(lambda: not any(map(is_running, workers)))
        with used.serving(port=port) as server:
            assert Visitor(server.url).get("/healthz").is_success


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_moving_from_sqlite_keeps_every_value(new):
    old = Installation(new.folder)
    old.run("demo", "--password", PASSWORD, "--rolls=60")
    before = old.ask("digests")
    assert "Copied" in new.run("move_to_postgresql")
    assert new.ask("digests") == before
    for command in (["serve", "--port=0"], ["backup", new.folder / "backup"]):
        assert "move_to_postgresql has moved the data" in old.run(*command, fails=True)
    (old.folder / "moved_to_postgresql").unlink()
    assert old.ask("digests") == before
    assert "has accounts already" in new.run("move_to_postgresql", fails=True)
    with new.serving() as server:
        gm = Visitor(server.url)
        gm.submit("/accounts/login/", username="gm", password=PASSWORD)
        assert gm.submit("/campaigns/new/", name="After the move", game_key="xina").is_redirect
