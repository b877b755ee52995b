from contextlib import ExitStack, suppress
from functools import partial

import psutil
import pytest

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
        with redis():
            wait_until(hears_a_roll)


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
