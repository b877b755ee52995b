"""The two servers, and timing one beside the other."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from time import perf_counter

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


def report(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    report(*columns)
    report(*["---"] * len(columns))


@dataclass
class Campaign:
    path: str
    sheet: str
    skill: str
    rolls: int
    sessions: list[str]  # the GM's, the sheet's player's, then the others'
    pages: dict[str, list[str]] = field(default_factory=dict)

    def roll(self, browser: Browser) -> None:
        browser.tap(f"{self.sheet}roll/", ability=self.skill)


@dataclass
class Bench:
    port: int
    process: psutil.Process
    baseline: Browser
    tries: int

    def browsers(self, campaign: Campaign) -> list[Browser]:
        return [Browser(self.port, session) for session in campaign.sessions]

    def in_baselines(self, job: Job, before: Job = lambda: None) -> float:
        """They take turns, so that a slow spell of the machine falls on both."""
        ours, theirs = [], []
        for _ in range(self.tries):
            before()
            theirs.append(seconds(lambda: self.baseline.get("/")))
            ours.append(seconds(job))
        return median(ours) / median(theirs)

    def baseline_seconds(self) -> float:
        return median(seconds(lambda: self.baseline.get("/")) for _ in range(200))

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


@contextmanager
def running(installation: Installation, tries: int) -> Iterator[Bench]:
    port, baseline_port = free_port(), free_port()
    database = installation.folder.parent / f"baseline-{baseline_port}.sqlite3"
    baseline = [Path(__file__).with_name("baseline.py"), database, baseline_port, BASELINE_SESSION]
    with (
        listening(baseline_port, sys.executable, *map(str, baseline)),
        installation.serving("--no-backups", port=port) as server,
    ):
        process = psutil.Process(server.process.pid)
        yield Bench(port, process, Browser(baseline_port, BASELINE_SESSION), tries)
