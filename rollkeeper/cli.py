import io
import os
import sqlite3
import sys
from importlib.util import find_spec

from django.core.management import execute_from_command_line
from django.db import DatabaseError

EXTRAS = {"DATABASE_URL": "psycopg", "REDIS_URL": "channels_redis"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rollkeeper.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, so that no name is mangled
    for variable, package in EXTRAS.items():
        if os.environ.get(variable) and not find_spec(package):
            sys.exit(f'{variable} needs more packages. In the checkout: pip install ".[scale]"')
    try:
        execute_from_command_line(sys.argv)
    except (OSError, DatabaseError, sqlite3.DatabaseError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(
            f"Rollkeeper could not read or write: {error}\n"
            "Check that the folder exists and is writable, that its disk has room, "
            "and that the database is running. If the data is damaged, restore a backup."
        )
