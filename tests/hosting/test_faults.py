"""Whatever the server has acknowledged stays, whatever happens to it next."""

import random
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from uuid import uuid4

import httpx
import psutil
import pytest

from tests.helpers import soup
from tests.hosting.conftest import on_sqlite
from tests.hosting.visitor import Visitor
from tests.programs import free_port, wait_until

KILLS = 5


class Writer:
    """Rolls and buys by turns. Like a person, it sends again whatever got no answer."""

    def __init__(self, url, table, sheet):
        self.visitor = Visitor(url, table.sessions["player"])
        self.sheet, self.skill = sheet, table.skill
        self.rolls, self.points = [], 1

    def play(self, stop):
        send = self.visitor.send_form
        while not stop.is_set():
            rolled = answered(send, f"{self.sheet}roll/", uuid4(), ability=self.skill)
            self.rolls.append(re.search(r"history/([\w-]{36})/", rolled.headers["Location"])[1])
            page = soup(answered(self.visitor.get, f"{self.sheet}plan/"))
            plan = {
                "version": page.select_one("[name=version]")["value"],
                "row": self.skill,
                f"{self.skill}-amount": self.points + 1,
            }
            assert answered(send, f"{self.sheet}plan/", uuid4(), **plan).is_redirect
            self.points += 1


def answered(send, *arguments, **fields):
    def attempt():
        try:
            return send(*arguments, **fields)
        except httpx.TransportError:
            return None

    return wait_until(attempt)


def test_killing_the_server_under_eight_writers_loses_and_doubles_nothing(used, table):
    port, stop, chance = free_port(), Event(), random.Random(1)
    writers = [Writer(f"http://127.0.0.1:{port}", table, sheet) for sheet in table.sheets]

    def progress():
        assert not [job.result() for job in jobs if job.done()]
        return sum(writer.points for writer in writers)

    with ThreadPoolExecutor(len(writers)) as pool:
        jobs = [pool.submit(writer.play, stop) for writer in writers]
        try:
            for _ in range(KILLS):
                with used.serving(port=port) as server:
                    wait_until(lambda before=progress(): progress() > before)  # noqa: B008
                    time.sleep(chance.random() / 2)
                    server.process.kill()
        finally:
            stop.set()
        with used.serving(port=port):
            for job in jobs:
                job.result()

    audit = used.ask("audit")
    assert sorted(audit["rolls"]) == sorted(roll for writer in writers for roll in writer.rolls)
    assert audit["unbalanced"] == 0
    assert audit["sheets"] == {
        writer.sheet: {"points": writer.points, "purchases": writer.points} for writer in writers
    }


@on_sqlite
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT], ids=repr)
def test_after_an_orderly_stop_the_one_file_is_whole(used, new, table, stop):
    with used.serving("--no-backups") as server:
        table.roll(table.visit(server))
        server.process.send_signal(stop)
        assert server.process.wait() == 0
    new.folder.mkdir()
    shutil.copy(used.folder / "rollkeeper.sqlite3", new.folder)
    assert len(new.ask("rolls")) == 1


@on_sqlite
@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux can limit a running process's files")
def test_a_full_disk_is_named_and_play_goes_on_once_there_is_room(used, table):
    with used.serving("--no-backups") as server:
        player, process = table.visit(server), psutil.Process(server.process.pid)
        assert table.roll(player).status_code == 200
        room = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, room[1]))
        refused = table.roll(player, "the same tap")
        health = player.get("/healthz")
        process.rlimit(psutil.RLIMIT_FSIZE, room)
        assert (health.status_code, player.get("/healthz").status_code) == (503, 200)
        assert refused.status_code == 503
        assert "disk may be full" in refused.text
        assert len(used.ask("rolls")) == 1
        assert table.roll(player, "the same tap").status_code == 200
    assert len(used.ask("rolls")) == 2
