"""Whole numbers and odds, as people type and read them."""

import re
from fractions import Fraction

from rulebook.refusal import Refusal

MINUS = "−"
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))


def plain_dashes(text: str) -> str:
    return text.translate(_DASHES)


def parse_integer(text: str) -> int:
    """Read `-2`, `−2`, `–2`, `+ 2` and ` 2 ` alike."""
    match = re.fullmatch(r"\s*([+-]?)\s*(\d{1,9})\s*", plain_dashes(text))
    if not match:
        raise Refusal("Enter a whole number, such as 2 or -2.")
    return int(match[1] + match[2])


def figure(number: int) -> str:
    """With a true minus sign, where it needs one."""
    return str(number).replace("-", MINUS)


def signed(number: int) -> str:
    return f"{number:+}".replace("-", MINUS)


def percent(chance: Fraction | float) -> str:
    """Exact to a tenth of a percent, so that 0% and 100% always mean never and always."""
    shown = f"{float(chance) * 100:.1f}".removesuffix(".0") + "%"
    if 0 < chance < 1:
        return {"0%": "<0.1%", "100%": ">99.9%"}.get(shown, shown)
    return shown


def divide_rounding_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)
