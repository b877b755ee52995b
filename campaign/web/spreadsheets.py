"""CSV that is safe to open: no text becomes a formula, and every text comes back unchanged."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 as the local code page
ROWS_PER_CHUNK = 500

# Apostrophes count only before a formula, which keeps the escape reversible and 'Tis as it is.
_FORMULA = re.compile(r"'*[\s=+\-@＝＋－＠]")


def escape(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_chunks(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Cells are text, numbers or None."""
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_PER_CHUNK)):
        chunk = io.StringIO()
        csv.writer(chunk).writerows(map(escape, row) for row in batch)
        yield chunk.getvalue()
