"""Backups by PostgreSQL's own tools, in pg_dump's custom format."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import connection, transaction

from rollkeeper.hosting.backups.folders import TABLE, BackedUpPicture, Query, columns_without_bytes

SUFFIX = ".dump"
# Beside a dump that leaves out the pictures: their rows, less the bytes, as a script for psql.
PICTURE_ROWS = "pictures.sql"
CONNECTION_KEYS = {"NAME": "dbname", "USER": "user", "HOST": "host", "PORT": "port"}
SECRET_OPTIONS = {"password", "sslpassword"}
SETTING = re.compile(rb"SET (\w+) = ")
MIGRATION_ROW = re.compile(r"^\d+\t(\w+)\t(\w+)\t", re.MULTILINE)


def has_data() -> bool:
    refuse_if_in_use()
    return bool(connection.introspection.table_names())


def size() -> int:
    """In bytes, and no less than a dump takes: that has no indexes, and spells out its pictures."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT sum(pg_table_size(relid)) * 1.1 FROM pg_stat_user_tables")
        return int(cursor.fetchone()[0] or 0)


def dump(target: Path, *options: str) -> None:
    # Most of a large dump is pictures, on which harder compression spends minutes for little.
    _run("pg_dump", "--format=custom", "--compress=1", f"--file={target}", *options, _database())


@contextmanager
def dumped_without_pictures(target: Path) -> Iterator[Query]:
    """Queries see the same moment as the dump does."""

    def query(sql: str) -> list[Any]:
        cursor.execute(sql)
        return cursor.fetchall()

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        ((snapshot,),) = query("SELECT pg_export_snapshot()")
        dump(target, f"--snapshot={snapshot}", f"--exclude-table-data={TABLE}")
        described = connection.introspection.get_table_description(cursor, TABLE)
        columns = columns_without_bytes([column.name for column in described], "''::bytea")
        with (
            target.with_name(PICTURE_ROWS).open("wb") as script,
            cursor.copy(f"COPY (SELECT {columns} FROM {TABLE}) TO STDOUT") as rows,
        ):
            script.writelines([f"COPY {TABLE} FROM stdin;\n".encode(), *rows, b"\\.\n"])
        yield query


def migrations_in(backup: Path) -> set[tuple[str, str]]:
    """Reads the whole file, and refuses it if it is damaged."""
    _run("pg_restore", f"--file={os.devnull}", str(backup))
    rows = _run("pg_restore", "--data-only", "--table=django_migrations", "--file=-", str(backup))
    return set(MIGRATION_ROW.findall(rows))


def lacks_pictures(backup: Path) -> bool:
    return not re.search(rf"TABLE DATA \S+ {TABLE} ", _run("pg_restore", "--list", str(backup)))


def load(backup: Path, pictures: Iterable[tuple[BackedUpPicture, bytes]] | None) -> None:
    """In one transaction. pg_restore's own --clean would leave tables newer than the dump."""
    tables = map(connection.ops.quote_name, connection.introspection.table_names())
    # pg_restore's script empties the search path, which our own statements need.
    reset_path = [b"RESET search_path;\n"]
    script = chain(
        [b"BEGIN;\n"],
        (f"DROP TABLE {table} CASCADE;\n".encode() for table in tables),
        _script_of(backup, "pre-data", "data"),
        reset_path,
        [] if pictures is None else [backup.with_name(PICTURE_ROWS).read_bytes()],
        _script_of(backup, "post-data"),  # the constraints, which need those rows
        reset_path,
        (
            f"UPDATE {TABLE} SET {file.column} = '\\x{content.hex()}' "
            f"WHERE id = '{file.id}';\n".encode()
            for file, content in pictures or ()
        ),
        [b"COMMIT;\n"],  # which psql never gets if anything before it fails
        [b"ANALYZE;\n"],  # or queries would be planned as if every table were tiny
    )
    careful = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}"]
    with (
        _running("psql", *careful, _database(), stdin=subprocess.PIPE) as psql,
        suppress(BrokenPipeError),  # if psql stops, its own error says why
        psql.stdin,
    ):
        psql.stdin.writelines(script)


def refuse_if_in_use() -> None:
    """A server on another machine does not hold this machine's lock file."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        if cursor.fetchone():
            raise CommandError("Something else is connected to the database. Stop it first.")


def _script_of(backup: Path, *sections: str) -> Iterator[bytes]:
    """A newer pg_restore starts its script by setting things that an older server refuses."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM pg_settings")
        known = {name.encode() for (name,) in cursor.fetchall()}
    options = ["--no-owner", "--no-privileges", *(f"--section={name}" for name in sections)]
    with _running("pg_restore", *options, "--file=-", str(backup), stdout=subprocess.PIPE) as tool:
        for line in tool.stdout:
            if not (setting := SETTING.match(line)) or setting[1] in known:
                yield line
            if line.startswith(b"CREATE "):  # from here on, a line may be someone's text
                yield from tool.stdout


def _database() -> str:
    from psycopg.conninfo import make_conninfo

    config = connection.settings_dict
    parts = {word: config[key] for key, word in CONNECTION_KEYS.items() if config[key]}
    options = {key: value for key, value in config["OPTIONS"].items() if key not in SECRET_OPTIONS}
    return f"--dbname={make_conninfo(**parts | options)}"


def _run(program: str, *arguments: str) -> str:
    with _running(program, *arguments, stdout=subprocess.PIPE) as process:
        return process.stdout.read().decode(errors="replace")


@contextmanager
def _running(program: str, *arguments: str, **pipes: Any) -> Iterator[Any]:
    """Yields the process. At the block's end it waits for it, and raises if it failed."""
    # In the environment, because anyone on the machine can read a command line.
    config = connection.settings_dict
    password = config["OPTIONS"].get("password") or config["PASSWORD"]
    env = os.environ | ({"PGPASSWORD": str(password)} if password else {})
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        try:
            process = subprocess.Popen([program, *arguments], env=env, stderr=errors, **pipes)
        except FileNotFoundError as missing:
            raise CommandError(
                f"Install PostgreSQL's client tools: {program} is not on PATH."
            ) from missing
        with process:
            yield process
        if process.returncode:
            errors.seek(0)
            raise CommandError(f"{program} failed: {errors.read().strip()}")
