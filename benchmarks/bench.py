"""The two servers, and timing one beside the other."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import psutil

from benchmarks.wire import Browser
from tests.hosting.installation import Installation
from tests.programs import free_port, listening

Job = Callable[[], object]
BASELINE_SESSION = "b" * 32


def seconds(job: Job) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


@dataclass
class Campaign:
    id: str
    name: str
    character: str  # the one with 30 skills
    skill: str
    skill_type: str
    party: list[str]
    rolls: int
    sessions: list[str]  # the GM's, that character's player's, then the others'
    urls: dict[str, str]  # by route, filled in with that character and skill
    bytes_per_roll: float = 0

    @property
    def table(self) -> str:
        return self.urls["table:table"]

    def roll(self, browser: Browser) -> None:
        browser.tap(self.urls["rolls:check"], ability=self.skill)

    def call_and_roll(self, gm: Browser, party: list[str]) -> None:
        gm.tap(self.urls["table:call"], rows=self.skill, characters=party, roll_now="on")


class Campaigns(NamedTuple):
    small: Campaign
    long: Campaign  # the same, with a long history
    club: Campaign


@dataclass
class Bench:
    installation: Installation
    port: int
    process: psutil.Process
    baseline: Browser
    tries: int

    def browsers(self, campaign: Campaign) -> list[Browser]:
        return [Browser(self.port, session) for session in campaign.sessions]

    def in_baselines(self, job: Job, before: Job = lambda: None, tries: int = 0) -> float:
        """They take turns, so that a slow spell of the machine falls on both."""
        ours, theirs = [], []
        for _ in range(tries or self.tries):
            before()
            theirs.append(seconds(lambda: self.baseline.get("/")))
            ours.append(seconds(job))
        return median(ours) / median(theirs)

    def baseline_seconds(self) -> float:
        return median(seconds(lambda: self.baseline.get("/")) for _ in range(100))

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


@contextmanager
def running(installation: Installation, tries: int, *, backups: bool = False) -> Iterator[Bench]:
    port, baseline_port = free_port(), free_port()
    database = installation.folder.parent / f"baseline-{baseline_port}.sqlite3"
    baseline = [Path(__file__).with_name("baseline.py"), database, baseline_port, BASELINE_SESSION]
    with (
        listening(baseline_port, sys.executable, *map(str, baseline)),
        installation.serving(*([] if backups else ["--no-backups"]), port=port) as server,
    ):
        process = psutil.Process(server.process.pid)
        yield Bench(installation, port, process, Browser(baseline_port, BASELINE_SESSION), tries)
