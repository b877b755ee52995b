import json
import resource
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks import load, memory, pages, phone, stalls, targets, transfers, wiki
from benchmarks.bench import Bench, Campaign, Campaigns, running
from benchmarks.results import Column, Results
from benchmarks.wire import Browser
from tests.hosting.conftest import POSTGRESQL, installed
from tests.hosting.installation import Installation
from tests.programs import free_port

BUILDERS = "benchmarks.campaigns"
GAMES = ("xina", "gempunks")
PRESETS = ("percentile", "sixes")  # one die under a level, and a pool
# Each has a server of its own. Those that add most to the data come last.
SECTIONS: dict[str, tuple[str, Callable[[Bench, Campaigns, Column], None]]] = {
    "table": ("One table, in baselines", targets.time_one_table),
    "phone": ("On a slow phone", phone.time_phone),
    "club": ("The club, in baselines", targets.time_club),
    "transfers": ("Imports, exports and commands", transfers.time_transfers),
    "stalls": (
        "A roll at another table, in baselines: p95 (and the longest), during",
        stalls.time_stalls,
    ),
}
WITH_CAMPAIGNS = ("pages", *SECTIONS)
PARTS = (*WITH_CAMPAIGNS, "wiki", "crowd", "memory")
# What is not about the rules is timed for the first game only.
FOR_ONE_GAME = ("stalls", "transfers")


def main(options: Namespace, folder: Path, results: Results) -> None:
    if set(options.only) & set(WITH_CAMPAIGNS):
        _time_campaigns(options, folder, results)
    if "wiki" in options.only:
        with ExitStack() as stack:
            _time_wiki(options, _install(stack, folder / "wiki"), results)
    if "crowd" in options.only:
        with ExitStack() as stack:
            _time_crowd(options, _install(stack, folder / "crowd"), results)
    if "memory" in options.only:
        memory.measure(folder / "memory", options.megabytes, results)


def _time_campaigns(options: Namespace, folder: Path, results: Results) -> None:
    with ExitStack() as stack:
        installations = {game: _install(stack, folder / game) for game in options.games}
        # Nothing is timed by the clock yet, so the games can be prepared side by side.
        with ThreadPoolExecutor() as pool:
            prepared = list(
                pool.map(partial(_prepare, options), *zip(*installations.items(), strict=True))
            )
        for (game, installation), (campaigns, surveys) in zip(
            installations.items(), prepared, strict=True
        ):
            if surveys:
                with running(installation, options.tries) as bench:
                    pages.report(results, game, surveys, bench.baseline_seconds())
            for part, (title, measure) in SECTIONS.items():
                if part in options.only and (game == options.games[0] or part not in FOR_ONE_GAME):
                    allowance = 2 if POSTGRESQL and part in ("table", "club") else 1
                    with running(installation, options.tries) as bench:
                        measure(bench, campaigns, Column(results, title, game, allowance))


def _install(stack: ExitStack, folder: Path) -> Installation:
    """On PostgreSQL if DATABASE_URL is set, and otherwise on SQLite."""
    folder.mkdir()
    installation: Installation = stack.enter_context(installed(folder / "data"))
    installation.env["ROLLKEEPER_ROLLS_PER_MINUTE"] = "1000000"
    return installation


def _prepare(options: Namespace, game: str, installation: Installation) -> tuple[Campaigns, Any]:
    kept = options.keep and options.keep / game
    if kept and kept.exists():
        shutil.copytree(kept, installation.folder)
    installation.run("migrate")
    described = installation.folder / "campaigns.json"
    if not described.exists():
        build = partial(installation.ask, "lived_in", game, module=BUILDERS)
        few, many = options.rolls
        described.write_text(json.dumps([build(few), build(many), build(many, True)]))
        if kept:
            shutil.copytree(installation.folder, kept)
    campaigns = Campaigns(*(Campaign(**fields) for fields in json.loads(described.read_text())))
    if "pages" not in options.only:
        return campaigns, None
    survey = partial(installation.ask, "survey", module="benchmarks.survey")
    sizes = {"small": campaigns.small, "club": campaigns.club}
    return campaigns, {size: survey(asdict(campaign), 3) for size, campaign in sizes.items()}


def _time_wiki(options: Namespace, installation: Installation, results: Results) -> None:
    game, title = options.games[0], "2,000 pages and 5,000 journal entries, in baselines"
    installation.run("migrate")
    ask, vault = (
        partial(installation.ask, module="benchmarks.wiki_campaign"),
        installation.folder / "vault.zip",
    )
    built, empty = ask("build", game), Campaign(**ask("write_vault", game, str(vault)))
    column = Column(results, title, game, 2 if POSTGRESQL else 1)
    with running(installation, options.tries) as bench:
        wiki.time_wiki(bench, built, column)
        wiki.time_folder(bench, built, empty, vault.read_bytes(), column)


def _time_crowd(options: Namespace, installation: Installation, results: Results) -> None:
    column = Column(results, "A server", "xina")
    for start in ("The first start, to a page", "A later start"):
        port, began = free_port(), perf_counter()
        with installation.serving("--no-backups", port=port):
            Browser(port, "").get("/accounts/login/")
            column.figures(start, perf_counter() - began, unit=" s")
    tables = installation.ask("small_tables", options.tables, module=BUILDERS)
    with running(installation, options.tries) as bench:
        column.figures("The baseline", bench.baseline_seconds() * 1000, unit=" ms")
        load.time_crowd(bench, [Campaign(**table) for table in tables], column)


parser = ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--games", "--game", choices=GAMES + PRESETS, nargs="+", default=GAMES)
parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
parser.add_argument("--rolls", type=int, nargs=2, default=[1000, 100_000])
parser.add_argument("--tables", type=int, default=200)
parser.add_argument("--megabytes", type=int, default=1000, help="of pictures, for `memory`")
parser.add_argument("--tries", type=int, default=15, help="for each median")
parser.add_argument("--keep", type=Path, help="a folder that keeps SQLite campaigns between runs")

# The crowd needs more sockets than the usual limit allows.
_, most = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
with TemporaryDirectory() as scratch:
    arguments, results = parser.parse_args(), Results()
    try:
        main(arguments, Path(scratch), results)
    finally:
        results.print()
