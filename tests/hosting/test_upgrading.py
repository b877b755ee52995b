import re

from tests.hosting.installation import CHECKOUT, MANAGE
from tests.hosting.test_backups import SUFFIX, kept
from tests.released.test_stored_data import unpacked

RELEASE = CHECKOUT / "tests" / "released" / "4854f9f"


def test_however_often_an_upgrade_is_interrupted_there_is_one_backup_from_before_it(new, tmp_path):
    new.run("restore", unpacked(RELEASE, f"backup{SUFFIX}", tmp_path))
    as_released, said = new.run("showmigrations"), []
    for mishap in ("killed_during_upgrade", "disk_fills_during_upgrade"):
        new.with_mishap(mishap)
        said.append(new.run("serve", "--port=0", fails=True))
    new.command = MANAGE
    assert "failed, and changed nothing: database or disk is full" in said[-1]
    assert new.run("showmigrations") == as_released

    with new.serving() as server:
        said.append(server.printed)
    assert "[ ]" not in new.run("showmigrations")
    (backup,) = kept(new, "before-upgrade-*")
    assert [set(re.findall(r"it is in (.+)", words)) for words in said] == [{str(backup)}] * 3
    assert backup.is_file(), "the released version cannot restore a folder"
    new.run("restore", backup)
    assert new.run("showmigrations") == as_released


def test_each_upgrade_has_a_backup_of_its_own(used):
    for _ in range(2):
        used.run("migrate", "sessions", "zero")
        with used.serving() as server:
            assert str(kept(used, "before-upgrade-*")[-1]) in server.printed
    assert [backup.is_dir() for backup in kept(used, "before-upgrade-*")] == [True, True]
