"""Memory and disk on a small host, whose campaign is full of pictures.

Every process runs under a limit on its data, past which an allocation fails. A figure is the most
that the command and its children held in memory together.
"""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from time import perf_counter, sleep

import psutil

from benchmarks.bench import Bench, Campaign, Job, running
from benchmarks.pictures import hardest_pictures
from benchmarks.results import Column, Results
from benchmarks.stalls import MOST_BASELINES, rolls_during
from rollkeeper.hosting.files import bytes_in
from tests.helpers import words
from tests.hosting.conftest import POSTGRESQL, installed
from tests.hosting.installation import MANAGE, Installation
from tests.hosting.visitor import Visitor
from tests.programs import wait_until

BUILDERS = "benchmarks.campaigns"
CAPPED = ("prlimit", "--data=512000000", *MANAGE)
MOST_MEGABYTES = 400
UPLOADERS = 4
PASSWORD = "only for measuring"


def measure(folder: Path, megabytes: int, results: Results) -> None:
    """On SQLite and then, if DATABASE_URL is set, on PostgreSQL after moving there."""
    folder.mkdir()
    installation = Installation(folder / "data", CAPPED, ROLLKEEPER_ROLLS_PER_MINUTE="1000000")
    installation.run("migrate")
    tables = [Campaign(**t) for t in installation.ask("small_tables", UPLOADERS, module=BUILDERS)]
    tables[0].sessions[0] = installation.ask(
        "fill_with_pictures", tables[0].id, megabytes, PASSWORD, module=BUILDERS
    )
    host = Host(installation, tables, results, "SQLite", megabytes)
    with running(installation, 0) as bench:
        host.upload_pictures(bench)
    host.transfer_and_back_up()
    if POSTGRESQL:
        with installed(installation.folder) as moved:
            moved.command, moved.env = CAPPED, installation.env | moved.env
            host = Host(moved, tables, results, "PostgreSQL", megabytes)
            host.command("`move_to_postgresql`", "move_to_postgresql")
            host.transfer_and_back_up()


class Host:
    def __init__(
        self,
        installation: Installation,
        tables: list[Campaign],
        results: Results,
        engine: str,
        megabytes: int,
    ) -> None:
        self.installation, self.tables = installation, tables
        self.scratch = installation.folder.parent / "scratch"
        self.backups = installation.folder / "backups"
        titles = ("Memory", "Time", "A roll at another table, p95 in baselines", "Disk")
        self.memory, self.time, self.stalls, self.disk = (
            Column(results, f"{title}, with {megabytes:,} MB of pictures", engine)
            for title in titles
        )

    def upload_pictures(self, bench: Bench) -> None:
        def upload(table: Campaign, picture: bytes) -> None:
            with self._gm(bench, table) as gm:
                url, form = table.urls["story:new_handout"], {"title": "A map", "version": "new"}
                reply = gm.post(url, data=form, files={"picture": picture})
                assert reply.is_redirect, words(reply)

        def all_at_once(pictures: dict[str, bytes]) -> None:
            with ThreadPoolExecutor(UPLOADERS) as pool:
                list(pool.map(upload, self.tables, pictures.values()))

        self.memory.figures("At rest", bench.megabytes(), unit=" MB")
        pictures = hardest_pictures()
        self._job(bench, f"At once: a {', a '.join(pictures)}", partial(all_at_once, pictures))
        self.memory.figures("At rest after those", bench.megabytes(), unit=" MB")

    def transfer_and_back_up(self) -> None:
        shutil.rmtree(self.backups, ignore_errors=True)
        with running(self.installation, 0) as bench:
            self._transfer(bench)
        self._back_up_by_itself()
        self.scratch.unlink()
        self.command("`backup FILE`", "backup", self.scratch)
        self.disk.figures("That file", bytes_in(self.scratch) / 1e6, unit=" MB")
        self.command("Restore that file", "restore", self.scratch)
        self.scratch.unlink()
        self.command("Restore a daily backup", "restore", next(self.backups.glob("daily-*")))
        count = len(list(self.backups.iterdir()))
        self.disk.figures(f"All {count} backups", bytes_in(self.backups) / 1e6, unit=" MB")

    def command(self, row: str, *arguments: object) -> None:
        others = psutil.Process().children(recursive=True)

        def its_processes() -> list[psutil.Process]:
            return [p for p in psutil.Process().children(recursive=True) if p not in others]

        with self._watching(row, its_processes):
            self.installation.run(*arguments)

    def _transfer(self, bench: Bench) -> None:
        full, other = self.tables[:2]

        def download(method: str, url: str, **form: str) -> None:
            with self._gm(bench, full) as gm, gm.stream(method, url, data=form) as reply:
                assert reply.is_success, reply.read()
                with self.scratch.open("wb") as file:
                    file.writelines(reply.iter_raw())

        def import_and_delete() -> None:
            with self._gm(bench, other) as gm, self.scratch.open("rb") as archive:
                imported = gm.post(
                    other.urls["transfer:import_archive"], files={"archive": archive}
                )
                url = full.urls["campaign:delete"].replace(
                    full.id, imported.headers["Location"][3:39]
                )
                assert gm.post(url, data={"name": full.name}).is_redirect

        export = partial(download, "GET", full.urls["transfer:export_archive"])
        self._job(bench, "Export the archive", export)
        self._job(bench, "Import it, and delete the copy", import_and_delete)
        backup = partial(download, "POST", full.urls["download_backup"], password=PASSWORD)
        self._job(bench, "Download a backup", backup)
        self.memory.figures("At rest after all of that", bench.megabytes(), unit=" MB")

    def _back_up_by_itself(self) -> None:
        with running(self.installation, 0, backups=True) as bench:
            first = partial(wait_until, lambda: list(self.backups.glob("daily-*")), 600)
            self._job(bench, "The first daily backup", first)
            self.disk.figures("The first backup", bytes_in(self.backups) / 1e6, unit=" MB")

    def _job(self, bench: Bench, row: str, job: Job) -> None:
        elsewhere, baseline = self.tables[-1], bench.baseline_seconds()
        roll = partial(elsewhere.roll, bench.browsers(elsewhere)[1])
        with self._watching(row, lambda: [bench.process, *bench.process.children(recursive=True)]):
            p95, _ = rolls_during(job, roll, pause=0.1)
        self.stalls.figures(row, p95 / baseline, most=MOST_BASELINES)

    @contextmanager
    def _watching(self, row: str, processes: Callable[[], list[psutil.Process]]) -> Iterator[None]:
        def watch() -> float:
            most = 0
            while not done:
                watched = processes()
                for _ in range(10):  # listing processes costs far more than reading their sizes
                    with suppress(psutil.NoSuchProcess):
                        most = max(most, sum(worker.memory_info().rss for worker in watched))
                    sleep(0.01)
            return most / 1e6

        done, began = False, perf_counter()
        with ThreadPoolExecutor() as pool:
            peak = pool.submit(watch)
            try:
                yield
            finally:
                done = True
        self.memory.figures(row, peak.result(), most=MOST_MEGABYTES, unit=" MB")
        self.time.figures(row, perf_counter() - began, unit=" s")

    def _gm(self, bench: Bench, table: Campaign) -> Visitor:
        gm = Visitor(f"http://127.0.0.1:{bench.port}", table.sessions[0])
        gm.headers["X-CSRFToken"], gm.timeout = gm.cookies["csrftoken"], 600
        return gm
