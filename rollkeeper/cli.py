import gc
import io
import os
import sqlite3
import sys
from importlib.util import find_spec

from django.core.management import execute_from_command_line
from django.db import DatabaseError

from rollkeeper import __version__, odds

HELP = """Rollkeeper keeps a tabletop campaign: sheets, rolls, secrets and story.

Usage: rollkeeper COMMAND

  serve               Run the server
  backup FILE         Write every account and campaign to one new file
  restore FILE        Put a backup in place of the data
  reset_link NAME     Print a link by which someone chooses a new password
  import_rows         Import a file into a campaign
  odds GAME           Print the exact odds of a check in a game
  demo                Add four accounts and two sample campaigns
  move_to_postgresql  Copy the data from SQLite to PostgreSQL
  check --deploy      Check the settings of a server behind a proxy

Add --help after a command for its options."""
EXTRAS = {"DATABASE_URL": "psycopg", "REDIS_URL": "channels_redis"}


def main() -> None:
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(HELP)
    elif sys.argv[1:] == ["version"] or "--version" in sys.argv:
        print(f"Rollkeeper {__version__}")
    elif sys.argv[1] == "odds":
        odds.main(sys.argv[2:])
    else:
        _run_command()


def _run_command() -> None:
    os.umask(0o077)  # the data holds every GM's secrets
    gc.set_threshold(20_000)  # at Python's own 700, collecting is a third of a migration's time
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
