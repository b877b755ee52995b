"""Runs a command with one thing going wrong: `python -m tests.hosting.mishaps NAME COMMAND...`."""

import os
import shutil
import signal
import sys

from django.db import OperationalError
from django.db.migrations.executor import MigrationExecutor

from rollkeeper.cli import main


def nearly_full_disk():
    """It has 4 MB more than the server keeps in reserve."""
    usage = shutil.disk_usage(".")._replace(free=54 * 2**20)
    shutil.disk_usage = lambda folder: usage


def _after_two_migrations(mishap):
    apply, applied = MigrationExecutor.apply_migration, []

    def apply_migration(*arguments, **options):
        if len(applied) == 2:
            mishap()
        applied.append(apply(*arguments, **options))
        return applied[-1]

    MigrationExecutor.apply_migration = apply_migration


def killed_during_upgrade():
    _after_two_migrations(lambda: os.kill(os.getpid(), signal.SIGKILL))


def disk_fills_during_upgrade():
    def fail():
        raise OperationalError("database or disk is full")

    _after_two_migrations(fail)


globals()[sys.argv.pop(1)]()
main()
