from collections import Counter

from django import template
from django.utils.html import format_html, format_html_join

from rolls.log import Entry
from rolls.models import Roll

register = template.Library()
MOST_DICE_DRAWN = 12


@register.filter
def tone(entry: Entry) -> str:
    tones = {
        "is-success": entry.success is True,
        "is-failure": entry.success is False,
        "is-critical": entry.critical,
        "is-void": entry.void_reason is not None,
    }
    return " ".join(name for name, applies in tones.items() if applies)


@register.filter
def verdict(entry: Entry) -> str:
    if entry.outcome or entry.kind == Roll.Kind.REGIMENT:
        return entry.outcome
    return "The GM has the result" if entry.total is None else f"Total {entry.total}"


@register.filter
def dice(entry: Entry) -> str:
    if len(entry.faces) <= MOST_DICE_DRAWN:
        return format_html_join("", "{}", ((_die(face, entry.sides),) for face in entry.faces))
    counts = sorted(Counter(entry.faces).items(), reverse=True)
    return format_html_join(
        "", "<span>{}×{}</span>", ((_die(face, entry.sides), count) for face, count in counts)
    )


def _die(face: int, sides: int) -> str:
    return format_html('<span class="die{}">{}</span>', f" pips-{face}" * (sides == 6), face)


@register.simple_tag
def roller(sheet: object) -> str:
    return ""
