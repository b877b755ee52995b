import resource
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import load, pages, transfers
from benchmarks.bench import Bench, Campaign, heading, report, running
from benchmarks.wire import Browser
from tests.hosting.installation import Installation
from tests.programs import free_port

BUILDERS = "benchmarks.campaigns"
PARTS = ("pages", "load", "transfers", "crowd")


def main(options: Namespace, folder: Path) -> None:
    installation = Installation(folder / "data", ROLLKEEPER_ROLLS_PER_MINUTE="1000000")
    heading("Start-up", "", "")
    for start in ("First start", "Later start"):
        report(start, f"{seconds_to_first_page(installation):.2f} s")
    campaigns = [
        Campaign(**installation.ask("lived_in", options.game, rolls, module=BUILDERS))
        for rolls in options.rolls
    ]
    with running(installation, options.tries) as bench:
        report("Baseline", f"{bench.baseline_seconds() * 1000:.2f} ms")
        report("First load, compressed", f"{first_load(bench, campaigns[0]) / 1000:.0f} kB")
        report("Memory at rest", f"{bench.megabytes():.0f} MB")
        if "pages" in options.only:
            pages.time_pages(bench, campaigns)
        if "load" in options.only:
            heading("Load", "", "")
            load.time_delivery(bench, campaigns[-1])
            load.time_throughput(bench, campaigns[-1])
            report("Memory after all that", f"{bench.megabytes():.0f} MB")
        if "transfers" in options.only:
            transfers.time_transfers(bench, installation, campaigns)
    if "crowd" in options.only:
        tables = installation.ask("small_tables", options.tables, module=BUILDERS)
        with running(installation, options.tries) as bench:
            heading("A crowd", "", "")
            load.time_crowd(bench, [Campaign(**table) for table in tables])


def seconds_to_first_page(installation: Installation) -> float:
    port, start = free_port(), perf_counter()
    with installation.serving("--no-backups", port=port):
        Browser(port, "").get("/accounts/login/")
        return perf_counter() - start


def first_load(bench: Bench, campaign: Campaign) -> int:
    """The GM's Table and all that it needs, with nothing cached."""
    gm = bench.browsers(campaign)[0]
    tags = gm.read(campaign.path).select("script[src], link[href], img[src]")
    paths = {campaign.path, *(str(tag.get("src") or tag["href"]) for tag in tags)}
    return sum(len(gm.get(path)) for path in paths)


parser = ArgumentParser(prog="make bench ARGS=")
parser.add_argument("--game", choices=["xina", "gempunks"], default="xina")
parser.add_argument("--rolls", type=int, nargs=2, default=[1000, 100_000])
parser.add_argument("--tables", type=int, default=200)
parser.add_argument("--tries", type=int, default=21, help="for each median")
parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)

# The crowd needs more sockets than the usual limit allows.
_, most = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
with TemporaryDirectory() as scratch:
    main(parser.parse_args(), Path(scratch))
