import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from django.core.management import CommandError
from django.db import connection

from rollkeeper.hosting.backups.folders import TABLE, BackedUpPicture, Query, columns_without_bytes
from rollkeeper.hosting.files import written_whole

SUFFIX = ".sqlite3"


def has_data() -> bool:
    return _live_file().exists()


def size() -> int:
    """In bytes, with whatever is still in the write-ahead log."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return cursor.fetchone()[0]


def dump(target: Path) -> None:
    """One consistent moment of the database, read without holding up any writer."""
    _copy(_live_file(), target)


@contextmanager
def dumped_without_pictures(target: Path) -> Iterator[Query]:
    """Does what `VACUUM INTO` does, but for the pictures' bytes. Queries see the same moment."""
    with closing(sqlite3.connect(_uri(target, "rwc"), uri=True, isolation_level=None)) as copy:
        copy.executescript("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = OFF")
        copy.execute("ATTACH ? AS live", [_uri(_live_file(), "ro")])
        copy.execute("BEGIN")
        _copy_tables(copy)
        yield lambda sql: copy.execute(sql.replace(TABLE, f"live.{TABLE}")).fetchall()
        copy.execute("COMMIT")


def migrations_in(backup: Path) -> set[tuple[str, str]]:
    """Reads the whole file, and refuses it if it is damaged."""
    try:
        with closing(_open_to_read(backup)) as database:
            if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("it is damaged")
            if database.execute("PRAGMA foreign_key_check").fetchone():
                raise sqlite3.DatabaseError("some rows are missing")
            return set(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.Error as error:
        raise CommandError(f"{backup} is not a whole Rollkeeper backup: {error}.") from error


def lacks_pictures(backup: Path) -> bool:
    with closing(_open_to_read(backup)) as database:
        return bool(database.execute(f"SELECT 1 FROM {TABLE} WHERE length(content) = 0").fetchone())


def copy_as_it_is(target: Path) -> None:
    for ending in ("", "-wal"):
        if (part := Path(f"{_live_file()}{ending}")).exists():
            with written_whole(Path(f"{target}{ending}")) as draft:
                shutil.copyfile(part, draft)


def load(backup: Path, pictures: Iterable[tuple[BackedUpPicture, bytes]] | None) -> None:
    connection.close()
    with written_whole(_live_file()) as draft:
        _copy(backup, draft)
        with closing(sqlite3.connect(draft)) as database:
            database.execute("PRAGMA journal_mode = OFF")  # a draft that fails is thrown away
            for file, content in pictures or ():
                update = f"UPDATE {TABLE} SET {file.column} = ? WHERE id = ?"
                database.execute(update, [content, file.id])
            database.commit()
        # A killed server leaves its log behind, which SQLite would play over the restored file.
        for ending in ("-wal", "-shm"):
            Path(f"{_live_file()}{ending}").unlink(missing_ok=True)


def _copy_tables(copy: sqlite3.Connection) -> None:
    """With their indexes made first, SQLite copies both page by page. Triggers must come last."""

    def create(condition: str) -> None:
        listed = f"SELECT name, sql FROM live.sqlite_master WHERE sql NOTNULL AND {condition}"
        for name, sql in copy.execute(listed).fetchall():
            exists = copy.execute("SELECT 1 FROM main.sqlite_master WHERE name = ?", [name])
            if not exists.fetchone() and not name.startswith("sqlite_"):
                copy.execute(sql)

    create("type = 'table' AND rootpage = 0")  # a full-text index, which makes tables of its own
    create("type = 'table'")
    create("type = 'index'")
    # The table of the last ids used comes last, because filling the others changes it.
    tables = "SELECT name FROM main.sqlite_master WHERE type = 'table' AND rootpage > 0"
    for (table,) in copy.execute(f"{tables} ORDER BY name = 'sqlite_sequence'").fetchall():
        columns = "*"
        if table == TABLE:
            names = copy.execute("SELECT name FROM pragma_table_info(?)", [table])
            columns = columns_without_bytes([name for (name,) in names], "x''")
        copy.execute(f'DELETE FROM main."{table}"')
        copy.execute(f'INSERT INTO main."{table}" SELECT {columns} FROM live."{table}"')
    create("type IN ('trigger', 'view')")


def _copy(source: Path, target: Path) -> None:
    with closing(_open_to_read(source)) as database:
        database.execute("VACUUM INTO ?", [str(target)])


def _open_to_read(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(_uri(path, "ro"), uri=True)


def _uri(path: Path, mode: str) -> str:
    # `as_uri` would turn the server of a Windows network path into a host, which SQLite refuses.
    return f"file:{quote(str(path), safe='')}?mode={mode}"


def _live_file() -> Path:
    return Path(connection.settings_dict["NAME"])
