"""Whatever people bring becomes text, which a preview can show and they can correct."""

import re
import unicodedata
from typing import IO

from bs4 import UnicodeDammit

from rulebook.refusal import Refusal
from transfer import limits

FENCED = re.compile(r"```\w*(\n.*\n)```", re.DOTALL)  # as copied from a chat
ZIP_SIGNATURE = b"PK\x03\x04"


def texts_in(file: IO[bytes]) -> dict[str, str]:
    """Each filled sheet of a workbook by its title. Any other file is one text with no title."""
    content = file.read(limits.FILE_BYTES + 1)
    if len(content) > limits.FILE_BYTES:
        raise Refusal(limits.TOO_LARGE)
    if not content.startswith(ZIP_SIGNATURE):
        return {"": tidy(decoded(content))}
    # openpyxl takes 10 MB of memory, which most servers never need to spend.
    from transfer.services.reading.workbooks import sheets_as_text

    return {title: tidy(text) for title, text in sheets_as_text(content).items()} or {"": ""}


def decoded(content: bytes) -> str:
    encodings = ["utf-8", "windows-1252"]
    text = UnicodeDammit(content, user_encodings=encodings).unicode_markup if content else ""
    return _even(text or "")


def tidy(text: str) -> str:
    """Text with plain line ends and whole accented letters, unless it is too long or not text."""
    text = _even(text)
    if re.search("[\0\ud800-\udfff]", text):
        raise Refusal(limits.UNREADABLE)
    if len(text.encode()) > limits.FILE_BYTES or text.count("\n") > limits.LINES:
        raise Refusal(limits.TOO_LARGE)
    fenced = FENCED.fullmatch(text.rstrip())
    return fenced[1] if fenced and "\n```" not in fenced[1] else text


def _even(text: str) -> str:
    text = re.sub(r"\r\r?\n|\r", "\n", text).lstrip("\ufeff").rstrip("\x1a")
    return unicodedata.normalize("NFC", text)
