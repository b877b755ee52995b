"""Replies that are files. A file's name may hold anything that users typed."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from campaign.models import Picture
from campaign.services.pictures import CONTENT_TYPE
from campaign.web.spreadsheets import BYTE_ORDER_MARK, csv_chunks


def text_download(filename: str, text: str | bytes, media_type: str) -> HttpResponse:
    return HttpResponse(text, f"{media_type}; charset=utf-8", headers=_saved_as(filename))


def csv_download(filename: str, rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    chunks = chain([BYTE_ORDER_MARK], csv_chunks(rows))
    return StreamingHttpResponse(chunks, "text/csv; charset=utf-8", headers=_saved_as(filename))


def zip_download(filename: str, write: Callable[[IO[bytes]], object]) -> FileResponse:
    """It is written first, so that a slow download holds no snapshot of the database open."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    write(file)
    file.seek(0)
    return FileResponse(file, content_type="application/zip", headers=_saved_as(filename))


def picture_reply(request: HttpRequest, picture: Picture) -> HttpResponse:
    """With `?preview`, it is the smaller copy if there is one."""
    content = ("preview" in request.GET and picture.preview) or picture.content
    return HttpResponse(bytes(content), CONTENT_TYPE)


def _saved_as(filename: str) -> dict[str, str]:
    plain = re.sub(r"[^\w.]+", "-", filename).strip("-.")
    return {"Content-Disposition": str(content_disposition_header(True, plain))}
