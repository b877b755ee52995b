import shutil
from pathlib import Path

import pytest

from campaign.models import Campaign, Picture
from campaign.services import disk
from tests.helpers import words
from tests.hosting.conftest import on_sqlite
from tests.programs import wait_until

ARCHIVE = Path(__file__).parents[1] / "released" / "5ca1c88" / "xina.zip"


def size_of(installation):
    return sum(part.stat().st_size for part in installation.folder.glob("rollkeeper.sqlite3*"))


@on_sqlite
def test_deleting_a_campaign_gives_its_disk_back(used, table):
    used.ask("store_megabytes", 60)
    assert size_of(used) > 60_000_000
    with used.serving("--no-backups") as server:
        gm = table.visit(server, "gm")
        assert gm.submit(f"{table.campaign}settings/delete/", name="The Test Road").is_redirect
        wait_until(lambda: size_of(used) < 5_000_000)


@on_sqlite
def test_an_import_that_died_with_the_server_is_cleared_away_at_the_next_start(used):
    used.ask("abandon_an_import")
    with used.serving("--no-backups"):
        wait_until(lambda: used.ask("campaigns") == ["The Test Road"])


@pytest.mark.parametrize("checks_passed", [0, 5], ids=["from the start", "midway"])
def test_an_archive_is_refused_by_a_nearly_full_disk_and_leaves_nothing(
    xina, monkeypatch, checks_passed
):
    usage = shutil.disk_usage(".")._replace(free=disk.RESERVE - 1)
    readings = [usage._replace(free=100 * disk.RESERVE)] * checks_passed
    monkeypatch.setattr(shutil, "disk_usage", lambda _: readings.pop() if readings else usage)
    client = xina.client(xina.gm)
    with ARCHIVE.open("rb") as archive:
        reply = client.post("/archives/import/", {"archive": archive}, follow=True)
    assert "disk is too full" in words(reply)
    assert Campaign.objects.count() == 1
    assert client.get("/healthz").status_code == 503


def test_an_archive_that_would_fill_the_disk_is_not_written(xina, monkeypatch):
    Picture.objects.create(campaign=xina.campaign, content=bytes(2000), width=1, height=1)
    usage = shutil.disk_usage(".")._replace(free=disk.RESERVE + 1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "disk is too full" in words(xina.get(xina.gm, "transfer:export_archive"))
