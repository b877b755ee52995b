from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from django.core.management import BaseCommand, CommandError

from campaign.models import Campaign, Member
from campaign.text import fold
from campaign.web.spreadsheets import csv_chunks
from rollkeeper.hosting.upgrading import bring_up_to_date
from rulebook.refusal import Refusal
from transfer.services.adventures.importing import AdventureImporter
from transfer.services.adventures.stored import BY_TITLE
from transfer.services.facts.importing import FactImporter
from transfer.services.importing import Importer, as_table, sheet_that_fits
from transfer.services.reading.files import texts_in
from transfer.services.reading.report import EVERY_DIFFERENCE, LEAVE_OUT, REPLACE, key_for
from transfer.services.sheets.importing import SheetImporter
from transfer.services.skills.importing import SkillImporter

Named = TypeVar("Named", Campaign, Member)
Read = Callable[..., Importer]
KINDS: dict[str, Read] = {
    "skills": SkillImporter,
    "sheet": SheetImporter,
    "facts": FactImporter,
    "adventure": AdventureImporter,
}


class Command(BaseCommand):
    help = "Imports skills, sheets, facts or an adventure. With any problem, it stores nothing."
    requires_system_checks = ()  # they load every view, which this does not use

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("kind", choices=KINDS)
        add("file", type=Path, help="text, Markdown, CSV, TSV or xlsx")
        add("--campaign", required=True, help="its name, or the id in its URL")
        add("--player", help="whose sheet it is; by default the file's player, or else the GM's")
        add("--npc", action="store_true", help="make the sheets NPCs")
        add("--name", default="", help="the character's, in place of the file's")
        add("--sheet", help="which sheet of a workbook")
        add("--replace", action="store_true", help="use the file's version of whatever differs")
        add(
            "--leave-out",
            type=int,
            action="append",
            default=[],
            metavar="LINE",
            help="leave out a line's problems: its entries or, on a header, unknown columns",
        )
        add("--dry-run", action="store_true", help="print it as CSV; store nothing")

    def handle(self, *, file: Path, dry_run: bool, **options: Any) -> None:
        bring_up_to_date()
        read = _reader(**options)
        try:
            with file.open("rb") as content:
                text = _chosen(texts_in(content), options["sheet"], read)
            importer = read(text, _answers(text, read, **options))
            (importer.preview if dry_run else importer.run)()
        except (OSError, Refusal) as error:
            raise CommandError(error) from error
        for note in (*importer.report.notes, *importer.effects):
            self.stderr.write(str(note), style_func=str)
        if problems := importer.report.problems:
            raise CommandError("\n".join(["Nothing was imported.", *map(str, problems)]))
        if dry_run:
            table = as_table(importer.columns, importer.records)
            self.stdout.write("".join(csv_chunks(table)), ending="")
        elif importer.adds_something:
            self.stdout.write(f"Imported {importer.summary}.")
        else:
            self.stdout.write("Imported nothing, since nothing was new.")


def _reader(kind: str, campaign: str, player: str | None, npc: bool, **options: Any) -> Read:
    named = _named(Campaign.objects.filter(members__user__isnull=False).distinct(), campaign)
    if named.archived:
        raise CommandError(f"{named} is archived. A GM can bring it back under Settings.")
    members = named.members.filter(removed=False)
    gm = members.filter(role=Member.Role.GM)[0]
    if kind != "sheet":
        return partial(KINDS[kind], gm)
    owner = _named(members, player) if player else None if npc else gm
    return partial(KINDS[kind], gm, player=owner, chosen=bool(player or npc), name=options["name"])


def _chosen(sheets: dict[str, str], title: str | None, read: Read) -> str:
    fitting = [title] if title else sheet_that_fits(sheets, read) if len(sheets) > 1 else [*sheets]
    if len(fitting) > 1 or fitting[0] not in sheets:
        raise CommandError(f"Pick one of the workbook's sheets with --sheet: {'; '.join(sheets)}.")
    return sheets[fitting[0]]


def _answers(
    text: str, read: Read, replace: bool, leave_out: list[int], **options: Any
) -> dict[str, str]:
    answers = {key_for(EVERY_DIFFERENCE): REPLACE} if replace else {}
    answers[key_for(BY_TITLE)] = "yes"  # nobody is here to be asked
    if leave_out:
        first_try = read(text, answers)
        first_try.preview()
        for row in first_try.report.rows:
            if any(problem.line in leave_out for problem in row.problems):
                columns = (q.key for q in row.questions if LEAVE_OUT in q.options)
                answers |= dict.fromkeys((row.key, *columns), LEAVE_OUT)
    return answers


def _named(rows: Iterable[Named], name: str) -> Named:
    matches = [row for row in rows if fold(name) in (fold(row.name), str(row.id))]
    if len(matches) > 1:
        ids = ", ".join(str(row.id) for row in matches)
        raise CommandError(f"Several are called “{name}”. Give one of their ids: {ids}.")
    if not matches:
        raise CommandError(f"None is called “{name}”. There are: {'; '.join(map(str, rows))}.")
    return matches[0]
