from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.safestring import SafeString

from campaign.presenters.templates import cached_template
from characters.services.sheets import Sheet
from rolls.presenters.blocks import Block, BlockLine
from rolls.presenters.roller import latest_roll_of, roller_context, rows_context

register = template.Library()
_roll_line = cached_template("rolls/line.html", size=4096)
_unrolled_line = cached_template("rolls/unrolled_line.html", size=512)
_roller_rows = cached_template("rolls/roller_rows.html", size=256)


@register.simple_tag
def lines_of(block: Block, under_its_day: bool = False) -> SafeString:
    """Every open page draws its lines again at each new roll."""
    return SafeString("".join(_line(block, line, under_its_day) for line in block.shown_lines))


def _line(block: Block, line: BlockLine, under_its_day: bool) -> SafeString:
    if not line.entry:
        return _unrolled_line(line=line, call_id=block.id, may_roll_for=bool(block.action_url))
    alone = block.kind == "roll"
    return _roll_line(
        entry=line.entry,
        band=line.band,
        when=short_time(line.entry.at, under_its_day) if alone else "",
        alone=alone,
        names_skill=block.names_skills,
        names_dc=not block.url,  # a call that the viewer knows of has it in the heading
        names_audience=line.entry.audience != block.audience,
    )


@register.filter
def short_time(at: datetime, under_its_day: bool = False) -> str:
    """The time of day if that was today, and otherwise the date, in the viewer's zone."""
    zone = timezone.get_current_timezone()
    local, today = at.astimezone(zone), timezone.now().astimezone(zone).date()
    if under_its_day or local.date() == today:
        return f"{local:%H:%M}"
    return f"{local.day} {local:%b}" + (f" {local.year}" if local.year != today.year else "")


@register.filter
def to_the_second(at: datetime) -> str:
    """For a `datetime` attribute. Fractions of a second would count the rolls in between."""
    return at.isoformat(timespec="seconds")


@register.inclusion_tag("rolls/roller.html", takes_context=True)
def roller(context: template.Context, sheet: Sheet, own_strip: bool = True) -> dict[str, Any]:
    """Results land in a strip under the rows, unless the page has one already.

    The page links roller.css and roller.js.
    """
    viewer = context["viewer"]
    return {
        **roller_context(viewer, sheet),
        "rows": _roller_rows(**rows_context(viewer, sheet)),
        "campaign": viewer.campaign,
        "own_strip": own_strip,
        "entry": own_strip and latest_roll_of(viewer, sheet.character),
    }
