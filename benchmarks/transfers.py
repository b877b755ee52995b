"""Imports, exports and commands, each at two sizes."""

import re
from functools import partial

from benchmarks.bench import Bench, Campaign, Campaigns, seconds
from benchmarks.results import Column
from benchmarks.wire import Browser
from tests.hosting.installation import Installation

IMPORTED_ROWS = (100, 1000)
MOST_SECONDS_FOR_AN_ARCHIVE = 16


def time_transfers(bench: Bench, campaigns: Campaigns, column: Column) -> None:
    small, long, club = campaigns
    for campaign in (small, long):
        gm, size = bench.browsers(campaign)[0], f"{campaign.rolls:,} rolls"
        took = seconds(partial(gm.get, campaign.urls["rolls:export_history"]))
        column.figures(f"Export history, {size}", took, unit=" s")
        archives: list[bytes] = []
        url = campaign.urls["transfer:export_archive"]
        took = seconds(lambda: archives.append(gm.download(url)))  # noqa: B023 (it runs at once)
        column.figures(f"Export an archive, {size}", took, unit=" s")
        took = seconds(partial(import_archive, gm, campaign, archives[0]))
        most = MOST_SECONDS_FOR_AN_ARCHIVE if campaign is long else 0
        column.figures(f"Import an archive, {size}", took, most=most, unit=" s")
    gm = bench.browsers(club)[0]
    for route, url in club.urls.items():
        if route.startswith("transfer:export_") and route != "transfer:export_archive":
            took = seconds(partial(gm.get, url))
            column.figures(f"`{route}` in the club", took, unit=" s")
    for campaign, rows in zip((small, long), IMPORTED_ROWS, strict=True):
        _time_imports(bench, campaign, rows, column)
    if "DATABASE_URL" not in bench.installation.env:
        _time_backup(bench.installation, column)


def import_archive(gm: Browser, like: Campaign, archive: bytes) -> str:
    """Returns the new campaign's id."""
    reply = gm.upload(like.urls["transfer:import_archive"], "archive", archive)
    new_campaign = re.search(r"/c/([-0-9a-f]{36})/", reply.headers.get("Location", ""))
    assert new_campaign, f"The import gave {reply.status}"
    return new_campaign[1]


def _time_imports(bench: Bench, campaign: Campaign, rows: int, column: Column) -> None:
    gm, numbers = bench.browsers(campaign)[0], range(rows)
    texts = {
        "skills": "Name,Type\n" + "".join(f"Trade {n},{campaign.skill_type}\n" for n in numbers),
        "facts": "Question,Skills,Answer\n"
        + "".join(f"Who is {n}?,History,He.\n" for n in numbers),
    }
    for noun, text in texts.items():
        url = campaign.urls[f"transfer:import_{noun}"]
        took = seconds(partial(gm.tap, url, text=text))
        column.figures(f"Preview {rows:,} {noun}", took, unit=" s")
        took = seconds(partial(gm.submit, url, {"text": text, "confirm": ""}))
        column.figures(f"Import {rows:,} {noun}", took, unit=" s")
    file = bench.installation.folder.parent / "facts.csv"
    file.write_text(texts["facts"].replace("Who", "Where"))
    command = partial(
        bench.installation.run, "import_rows", "facts", file, "--campaign", campaign.id
    )
    column.figures(f"Import {rows:,} facts by `import_rows`", seconds(command), unit=" s")


def _time_backup(installation: Installation, column: Column) -> None:
    backup = installation.folder.parent / "backup"
    took = seconds(partial(installation.run, "backup", backup))
    column.note("Back up all of this", f"{took:.1f} s for {backup.stat().st_size / 1e6:.0f} MB")
    elsewhere = Installation(installation.folder.parent / "restored")
    column.figures("Restore it", seconds(partial(elsewhere.run, "restore", backup)), unit=" s")
