"""Imports, exports and commands, each at two sizes."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from benchmarks.bench import Bench, Campaign, heading, report, seconds
from tests.hosting.installation import Installation

IMPORTED_ROWS = (100, 1000)


def time_transfers(bench: Bench, installation: Installation, campaigns: list[Campaign]) -> None:
    heading("Imports, exports and commands", "", "")
    for campaign in campaigns:
        _time_history_export(bench, campaign)
        gm, size = bench.browsers(campaign)[0], f"{campaign.rolls:,} rolls"
        download = partial(gm.get, f"{campaign.path}settings/archive.zip")
        report(f"Export an archive, {size}", f"{seconds(download):.2f} s")
        upload = partial(gm.upload, "/archives/import/", "archive", gzip.decompress(download()))
        report(f"Import an archive, {size}", f"{seconds(upload):.2f} s")
    for rows in IMPORTED_ROWS:
        _time_imports(bench, installation, campaigns[rows > 100], rows)
    backup = installation.folder.parent / "backup"
    took = seconds(lambda: installation.run("backup", backup))
    report(f"Back up {backup.stat().st_size / 1e6:.0f} MB", f"{took:.2f} s")
    elsewhere = Installation(installation.folder.parent / "restored")
    report("Restore it", f"{seconds(lambda: elsewhere.run('restore', backup)):.2f} s")


def _time_history_export(bench: Bench, campaign: Campaign) -> None:
    gm, player, *_ = bench.browsers(campaign)
    export = partial(gm.get, f"{campaign.path}history/rolls.csv")
    alone, before, peak, rolls = seconds(export), bench.megabytes(), 0.0, []
    with ThreadPoolExecutor() as pool:
        exporting = pool.submit(export)
        while not (rolls and exporting.done()):
            rolls.append(seconds(lambda: campaign.roll(player)))
            peak = max(peak, bench.megabytes() - before)
    meanwhile = f"a roll meanwhile takes {median(rolls) * 1000:.0f} ms"
    report(
        f"Export history, {campaign.rolls:,} rolls", f"{alone:.2f} s, +{peak:.0f} MB; {meanwhile}"
    )


def _time_imports(bench: Bench, installation: Installation, campaign: Campaign, rows: int) -> None:
    gm = bench.browsers(campaign)[0]
    is_xina = "Xina" in gm.read(f"{campaign.path}rules/").text
    skills = "Name,Type\n" + "".join(f"Craft {n},{'MA' * is_xina}\n" for n in range(rows))
    facts = "Question,Skills,Answer\n" + "".join(f"Who is {n}?,History,He.\n" for n in range(rows))
    for noun, page, text in (("skills", "rules", skills), ("facts", "facts", facts)):
        send = partial(gm.tap, f"{campaign.path}{page}/import/", text=text)
        took = f"preview {seconds(send):.2f} s, import {seconds(partial(send, confirm='')):.2f} s"
        report(f"{rows:,} {noun} by the page", took)
    file = installation.folder.parent / "facts.csv"
    file.write_text(facts.replace("Who", "Where"))
    command = partial(installation.run, "import_rows", "facts", file, "--campaign")
    took = seconds(partial(command, campaign.path.split("/")[2]))
    report(f"{rows:,} facts by the command", f"{took:.2f} s")
