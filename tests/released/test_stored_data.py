"""What people stored with each release opens whole. Its make.py says how it was made."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from uuid import UUID

import pytest

from tests.cast import PASSWORD
from tests.helpers import words
from tests.hosting.conftest import POSTGRESQL, installed, on_postgresql
from tests.hosting.installation import Installation
from tests.hosting.visitor import Visitor

RELEASES = ("5ca1c88", "4854f9f")
TEXTS = ("text", "search_text")
INSIDE = "tests.released.inside"

# Tables and columns that a migration changes on purpose. Say beside each where its data went.
REWRITTEN = {
    # These are now the keys of Character.attributes.
    *(f"characters.Character.{name}" for name in ("st", "dx", "iq", "ht")),
    # These only counted saves, for a check that now compares the rows themselves.
    *("characters.Character.version", "characters.LedgerLine.version"),
    *("rolls.Fact.version", "rolls.Deception.version"),
    # What a GM had marked as their own in these is now in the GM notes beside them.
    *(f"characters.Character.{name}" for name in ("description", "gm_", "search_text")),
    *(f"{table}.{name}" for table in ("story.Handout", "rolls.JournalEntry") for name in TEXTS),
}
# The server tidies the first two away once they are old, and signing in renews the others.
SHORT_LIVED = ("campaign.Receipt", "campaign.SignInTry", "sessions.", "campaign.User.last_login")


@pytest.fixture(scope="module", params=RELEASES)
def files(request):
    return Path(__file__).parent / request.param


@pytest.fixture(scope="module")
def shown(files):
    return json.loads((files / "shown.json").read_text(encoding="utf-8"))


def unpacked(files, name, folder):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(gzip.decompress((files / f"{name}.gz").read_bytes()))
    return folder / name


def lay_out(files, installation):
    """Puts the released data folder in place."""
    unpacked(files, "rollkeeper.sqlite3", installation.folder)
    shutil.copy(files / "secret_key", installation.folder)


@pytest.fixture(scope="module")
def released(files, tmp_path_factory):
    """The released database, less the half-imported campaign that a server clears away."""
    file = unpacked(files, "rollkeeper.sqlite3", tmp_path_factory.mktemp("released"))
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            "DELETE FROM campaign_deletion; DELETE FROM campaign_campaign WHERE name LIKE 'Half%'"
        )
    return file


@pytest.fixture(scope="module")
def stored(released):
    with closing(sqlite3.connect(released)) as database:
        yield lambda query: database.execute(query).fetchall()


@pytest.fixture(scope="module")
def upgraded(files, tmp_path_factory):
    """An installation of the release, after its host has started this version on it."""
    with installed(tmp_path_factory.mktemp("upgraded") / "data") as installation:
        lay_out(files, installation)
        if POSTGRESQL:
            installation.run("restore", unpacked(files, "backup.dump", installation.folder.parent))
        with installation.serving() as server:
            installation.server = server
            yield installation


@pytest.fixture
def gm(upgraded, shown):
    return Visitor(upgraded.server.url, shown["sessions"]["gm"], follow_redirects=True)


def lost_from(installation, released):
    changed = installation.ask("rewritten", str(released), module=INSIDE)
    return [name for name in changed if not name.startswith((*SHORT_LIVED, *REWRITTEN))]


def test_every_stored_value_is_kept(upgraded, released):
    assert lost_from(upgraded, released) == []


def test_sheets_show_the_same_levels_and_points(upgraded, shown):
    assert upgraded.ask("sheets", module=INSIDE) == shown["sheets"]


def test_every_link_to_a_roll_opens_it(gm, stored):
    for campaign, roll, who in stored("SELECT campaign_id, id, who FROM rolls_roll"):
        page = gm.get(f"/c/{UUID(campaign)}/history/{UUID(roll)}/")
        assert page.status_code == 200
        assert who in words(page)


def test_every_link_to_a_picture_gives_its_bytes(gm, shown):
    pictures = shown.get("pictures", {})
    assert {url: sha256(gm.get(url).content).hexdigest() for url in pictures} == pictures


def test_ledgers_open(gm, stored):
    awards = (
        "SELECT campaign_id, character_id FROM characters_ledgerline WHERE words LIKE '%rescue%'"
    )
    lines = [line for line in stored(awards) if line[1]]
    assert lines
    for campaign, character in lines:
        page = gm.get(f"/c/{UUID(campaign)}/characters/{UUID(character)}/ledger/")
        assert "For Élodie’s rescue" in words(page)


def test_a_player_is_still_signed_in_and_reads_only_their_own_journal(upgraded, stored, shown):
    player = Visitor(upgraded.server.url, shown["sessions"]["player1"], follow_redirects=True)
    for (campaign,) in stored("SELECT DISTINCT campaign_id FROM campaign_member"):
        assert player.get(f"/c/{UUID(campaign)}/").status_code == 200
        journal = words(player.get(f"/c/{UUID(campaign)}/journal/"))
        assert "Somewhere damp." in journal
        assert "Where did Élodie hide the key?" not in journal


def test_a_gm_s_comments_have_moved_to_their_notes(upgraded, gm, stored, shown):
    player = Visitor(upgraded.server.url, shown["sessions"]["player1"], follow_redirects=True)
    marked = "SELECT campaign_id FROM rolls_journalentry WHERE text LIKE '%note is bait%'"
    for campaign in {UUID(campaign) for (campaign,) in stored(marked)}:
        journal = words(player.get(f"/c/{campaign}/journal/"))
        assert ("Cross at dawn." in journal, "bait" in journal) == (True, False)
        assert "note is bait" in words(gm.get(f"/c/{campaign}/search/?q=bait"))
        assert "He drowned the miller" in words(gm.get(f"/c/{campaign}/search/?q=drowned+miller"))


def test_passwords_and_invites_still_work(upgraded, shown):
    visitor = Visitor(upgraded.server.url)
    assert "The Salt Road" in words(visitor.get(shown["invite"]))
    assert visitor.submit("/accounts/login/", username="player2", password=PASSWORD).is_redirect


@pytest.mark.parametrize("game", ["xina", "gempunks"])
def test_an_archive_becomes_the_same_campaign(upgraded, files, shown, game):
    copy = upgraded.ask("import_beside_the_original", str(files / f"{game}.zip"), module=INSIDE)
    assert copy == {"differences": [], "sheets": shown["sheets"][game]}


def test_a_backup_restores(files, released, tmp_path):
    with installed(tmp_path / "data") as installation:
        backup = unpacked(files, "backup.dump" if POSTGRESQL else "backup.sqlite3", tmp_path)
        installation.run("restore", backup)
        installation.run("migrate")
        assert lost_from(installation, released) == []


@on_postgresql
def test_the_database_moves_to_postgresql(files, shown, released, tmp_path):
    with installed(tmp_path / "data") as installation:
        lay_out(files, installation)
        Installation(installation.folder).run("migrate")
        installation.run("move_to_postgresql")
        assert lost_from(installation, released) == []
        assert installation.ask("sheets", module=INSIDE) == shown["sheets"]
