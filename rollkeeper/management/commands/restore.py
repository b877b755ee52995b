from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from rollkeeper.hosting.backups import restore
from rollkeeper.hosting.data_folder import holding


class Command(BaseCommand):
    help = "Checks a backup, then puts it in place of the data, which is kept."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file, or a folder from backups/")

    def handle(self, *, file: Path, **options: Any) -> None:
        with holding(settings.DATA_FOLDER):
            kept = restore(file.resolve())
        self.stdout.write(f"Restored {file}")
        if kept:
            self.stdout.write(f"The data that it replaced is kept in {kept}")
