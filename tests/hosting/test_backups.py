import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollkeeper.hosting.files import bytes_in
from tests.cast import PASSWORD
from tests.helpers import words
from tests.hosting.conftest import POSTGRESQL, on_postgresql, on_sqlite
from tests.programs import program, wait_until

SUFFIX = ".dump" if POSTGRESQL else ".sqlite3"


@pytest.fixture
def backup(used, tmp_path):
    used.run("backup", tmp_path / "my backup")
    return tmp_path / "my backup"


def kept(installation, pattern):
    return sorted((installation.folder / "backups").glob(pattern))


def test_a_backup_made_during_play_restores_on_another_machine(used, new, table, tmp_path):
    with used.serving() as server, ThreadPoolExecutor() as pool:
        player = table.visit(server)
        table.roll(player)
        (first,) = used.ask("rolls")
        backing_up = pool.submit(used.run, "backup", tmp_path / "backup")
        while not backing_up.done():
            assert table.roll(player).status_code == 200
        backing_up.result()
    new.run("restore", tmp_path / "backup")
    assert {first} <= set(new.ask("rolls")) <= set(used.ask("rolls"))


def test_a_restore_waits_for_the_server_to_stop_and_keeps_what_it_replaces(used, table, backup):
    before = used.ask("digests")
    with used.serving() as server:
        table.roll(table.visit(server))
        assert "Stop it first" in used.run("restore", backup, fails=True)
        server.process.kill()
    said = used.run("restore", backup)
    assert used.ask("digests") == before
    (replaced,) = kept(used, "before-restore-*")
    assert str(replaced) in said
    used.run("restore", replaced)
    assert len(used.ask("rolls")) == 1


def test_a_bad_file_is_refused_and_changes_nothing(used, backup):
    before, whole = used.ask("digests"), backup.read_bytes()
    assert "already exists" in used.run("backup", backup, fails=True)
    for content in (whole[: len(whole) // 2], b"Not a backup at all", b""):
        backup.write_bytes(content)
        used.run("restore", backup, fails=True)
    assert "There is no file" in used.run("restore", backup.with_name("missing"), fails=True)
    assert used.ask("digests") == before
    assert kept(used, "*") == []


def test_data_from_a_newer_version_is_left_alone(used, new, tmp_path):
    used.ask("record_migration", "rolls", "9999_from_the_future")
    used.run("backup", tmp_path / "newer")
    assert "newer Rollkeeper" in used.run("serve", "--port=0", fails=True)
    assert "newer Rollkeeper" in new.run("restore", tmp_path / "newer", fails=True)


@on_sqlite
def test_a_restore_rescues_a_ruined_database_and_keeps_the_ruin(used, backup):
    before = used.ask("digests")
    (used.folder / "rollkeeper.sqlite3").write_bytes(b"ruined" * 1000)
    assert "restore" in used.run("serve", "--port=0", fails=True)
    used.run("restore", backup)
    assert used.ask("digests") == before
    assert kept(used, "before-restore-*3")[0].read_bytes() == b"ruined" * 1000


def test_an_empty_folder_is_not_passed_off_as_a_backup(new, tmp_path):
    assert "There is no data yet" in new.run("backup", tmp_path / "backup", fails=True)


def test_the_server_s_backups_share_their_pictures_and_each_restores_whole(
    used, new, table, tmp_path
):
    used.ask("store_megabytes", 8)
    with used.serving() as server:
        wait_until(lambda: kept(used, "daily-*"))
        table.roll(table.visit(server))
        used.ask("store_megabytes", 1)
    (daily,), (after_play,) = kept(used, "daily-*"), kept(used, "after-play-*")
    assert 9 * 2**20 < bytes_in(daily / "pictures", after_play / "pictures") < 10 * 2**20
    assert bytes_in(*after_play.glob("database.*")) < 4 * 2**20

    shutil.rmtree(daily)
    new.run("restore", shutil.copytree(after_play, tmp_path / "a copy"))
    assert new.ask("digests") == used.ask("digests")
    shutil.copy(used.folder / "secret_key", new.folder)
    with new.serving("--no-backups") as server:
        table.roll(table.visit(server))
    assert new.ask("rolls_found", "history") == 2


def test_part_of_a_backup_s_folder_is_refused(used):
    used.ask("store_megabytes", 1)
    with used.serving():
        (daily,) = wait_until(lambda: kept(used, "daily-*"))
    assert "Restore the folder" in used.run("restore", daily / f"database{SUFFIX}", fails=True)
    (picture,) = daily.glob("pictures/*.content.webp")
    picture.write_bytes(picture.read_bytes()[:-1])
    assert f"{picture} is missing or cut short" in used.run("restore", daily, fails=True)
    assert kept(used, "before-restore-*") == []


def test_the_host_sees_what_is_used_and_downloads_a_backup(used, new, table, tmp_path):
    used.ask("make_host")
    used.ask("store_megabytes", 3)
    with used.serving() as server:
        host = table.visit(server, "gm")
        wait_until(lambda: kept(used, "daily-*"))
        assert re.search(r"3 pictures 3\.0\sMB.* 1 backup ", words(host.get("/host/")))
        assert table.visit(server).send_form("/host/backup/", password=PASSWORD).status_code == 403
        assert "not your password" in words(host.submit("/host/backup/", password="a guess"))
        download = host.submit("/host/backup/", password=PASSWORD)
        assert list((used.folder / "tmp").iterdir()) == []
    assert download.headers["Content-Disposition"].endswith(f'{SUFFIX}"')
    (tmp_path / "downloaded").write_bytes(download.content)
    new.run("restore", tmp_path / "downloaded")
    assert new.ask("digests")["campaign.Picture"] == used.ask("digests")["campaign.Picture"]


def test_a_backup_that_would_not_fit_is_not_begun_and_play_goes_on(used, table, tmp_path):
    used.ask("make_host")
    used.ask("store_megabytes", 8)
    used.with_mishap("nearly_full_disk")
    assert "Make room there" in used.run("backup", tmp_path / "backup", fails=True)
    with used.serving() as server:
        host = table.visit(server, "gm")
        wait_until(lambda: "A backup needs about" in words(host.get("/host/")))
        assert "A backup needs about" in words(host.submit("/host/backup/", password=PASSWORD))
        upload = host.post("/archives/import/", files={"archive": bytes(4 * 2**20)})
        assert (upload.status_code, "disk is too full" in upload.text) == (507, True)
        assert table.roll(host).status_code == 200
    assert kept(used, "*") == []


def test_serve_makes_a_daily_backup_and_keeps_fourteen(used):
    (used.folder / "backups").mkdir()
    old = [used.folder / "backups" / f"daily-2001-01-{day:02}{SUFFIX}" for day in range(1, 21)]
    for path in old:
        path.touch()
    with used.serving():
        wait_until(lambda: len(kept(used, "daily-*")) == 14)
    *survivors, today = kept(used, "daily-*")
    assert survivors == old[-13:]
    used.run("restore", today)


def test_backups_from_a_clock_that_ran_ahead_do_not_push_out_the_newest(used):
    (used.folder / "backups").mkdir()
    for day in range(1, 15):
        (used.folder / "backups" / f"daily-2999-01-{day:02}{SUFFIX}").touch()
    with used.serving():
        wait_until(lambda: len(kept(used, "daily-*")) == 15)
    used.run("restore", kept(used, "daily-*")[0])


def test_play_is_backed_up_when_a_session_ends_and_when_the_server_stops(used, table):
    with used.serving():
        pass
    assert kept(used, "after-play-*") == []
    with used.serving() as server:
        table.roll(table.visit(server))
        used.ask("end_a_session")
        wait_until(lambda: kept(used, "after-play-*"))
        table.roll(table.visit(server))
    for count, backup in zip((1, 2), kept(used, "after-play-*"), strict=True):
        used.run("restore", backup)
        assert len(used.ask("rolls")) == count


def test_the_host_is_told_of_a_failed_backup_until_one_succeeds(used, table):
    def told(visitor, path):
        return "The latest backup failed" in words(visitor.get(path))

    used.ask("make_host")
    (used.folder / "backups").write_text("A file where the folder should be")
    with used.serving() as server:
        host = table.visit(server, "gm")
        wait_until(lambda: told(host, "/"))
        assert told(host, "/host/")
        assert not told(table.visit(server), "/")
    (used.folder / "backups").unlink()
    with used.serving() as server:
        wait_until(lambda: not told(table.visit(server, "gm"), "/"))


def test_what_a_killed_restore_left_is_cleared_away(used):
    (used.folder / "backups").mkdir()
    for name in (
        ".rollkeeper.sqlite3.k3x.partial",
        "backups/.before-restore-1.k3x.partial-journal",
    ):
        (used.folder / name).touch()
    (used.folder / "backups/.daily-1.k3x.partial/new").mkdir(parents=True)
    with used.serving("--no-backups"):
        assert list(used.folder.rglob("*.partial*")) == []


def stand_in(installation, folder, name, script):
    """Puts a shell script in place of one of PostgreSQL's tools, which it can run as $real."""
    (folder / name).write_text(f"#!/bin/sh\nreal={program(name)}\n{script}\n")
    (folder / name).chmod(0o755)
    installation.env["PATH"] = os.pathsep.join([str(folder), installation.env["PATH"]])


@on_postgresql
def test_a_backup_restores_with_tools_newer_than_the_server(used, backup, tmp_path):
    newer = 'echo "SET from_the_future = 0;"; exec $real "$@"'
    stand_in(used, tmp_path, "pg_restore", newer)
    before = used.ask("digests")
    used.run("restore", backup)
    assert used.ask("digests") == before


@on_postgresql
def test_the_database_s_password_is_on_no_command_line(used, tmp_path):
    password = used.env.pop("PGPASSWORD")
    used.env["DATABASE_URL"] += f"?password={password}"
    stand_in(used, tmp_path, "pg_dump", f'echo "$@" > {tmp_path}/arguments; exec $real "$@"')
    used.run("backup", tmp_path / "backup")
    assert password not in (tmp_path / "arguments").read_text()
