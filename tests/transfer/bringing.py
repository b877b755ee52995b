import csv
import io

from django.core.files.uploadedfile import SimpleUploadedFile

from rollkeeper.management.commands.import_rows import KINDS
from tests.helpers import soup, words
from tests.site.visiting import content_of
from transfer.services.reading.files import texts_in


def preview(table, kind, content, who=None, **fields):
    source = {"text": content} if isinstance(content, str) else {"file": upload(content)}
    return table.post(who or table.gm, f"transfer:import_{kind}", **source, **fields)


def press(table, page, label, who=None, **typed):
    """Sends the preview's form as a browser would, by the button or option with those words."""
    form = soup(page).find(id="import")
    data = {field["name"]: field.get("value", "") for field in form.select("input[name]")}
    data |= {field["name"]: field.text.removeprefix("\n") for field in form.select("textarea")}
    data |= {option.parent["name"]: option["value"] for option in form.select("option[selected]")}
    pressed = next(
        (control for control in form.select("button, option") if control.text == label), None
    )
    assert pressed, words(page)
    if name := pressed.get("name") or pressed.parent.get("name"):
        data[name] = pressed.get("value", "")
    return table.send(who or table.gm, page.request["PATH_INFO"], data | typed)


def bring(table, kind, content, who=None, **fields):
    """Previews it, then presses Import."""
    reply = press(table, preview(table, kind, content, who, **fields), "Import", who)
    assert reply.status_code == 302, words(reply)
    return reply


def planned(table, kind, content, **options):
    text, *_ = texts_in(
        upload(content if isinstance(content, bytes) else content.encode())
    ).values()
    importer = KINDS[kind](table.gm, text, **options)
    importer.preview()
    return importer


def read(table, kind, content, *columns, **options):
    importer = planned(table, kind, content, **options)
    assert not importer.report.problems, importer.report.problems
    return [tuple(record.get(column) for column in columns) for record in importer.records]


def problems(table, kind, content, **options):
    return [*map(str, planned(table, kind, content, **options).report.problems)]


def export(table, name, *rows, who=None):
    return content_of(table.get(who or table.gm, f"transfer:export_{name}", *rows))


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def upload(content):
    return SimpleUploadedFile("brought", content)
