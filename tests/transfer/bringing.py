import csv
import io

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.site.visiting import content_of, forms_in


def preview(table, kind, content, who=None, **fields):
    source = {"text": content} if isinstance(content, str) else {"file": upload(content)}
    return table.post(who or table.gm, f"transfer:import_{kind}", **source, **fields)


def bring(table, kind, content, who=None, **fields):
    """Previews it, then presses Import."""
    page = preview(table, kind, content, who, **fields)
    assert page.context["importer"].report.problems == []
    form = next(form for form in forms_in(page) if {"confirm": [""]} in form.buttons)
    return table.send(who or table.gm, form.url, form.submissions()[0])


def read(table, kind, content, *columns, **fields):
    importer = preview(table, kind, content, **fields).context["importer"]
    assert importer.report.problems == []
    return [tuple(record.get(column) for column in columns) for record in importer.records]


def problems(table, kind, content, **fields):
    page = preview(table, kind, content, **fields)
    importer = page.context["importer"]
    return [
        *map(str, importer.report.problems if importer else page.context["form"].non_field_errors())
    ]


def export(table, name, *rows, who=None):
    return content_of(table.get(who or table.gm, f"transfer:export_{name}", *rows))


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def upload(content):
    return SimpleUploadedFile("brought", content)
