from typing import Any

from django import template

from campaign.presenters.templates import cached_template
from characters.services.sheets import Sheet
from rolls.presenters.roller import latest_roll_of, roller_context, rows_context

register = template.Library()
_draw_rows = cached_template("rolls/roller_rows.html", size=256)


@register.inclusion_tag("rolls/roller.html", takes_context=True)
def roller(context: template.Context, sheet: Sheet, own_strip: bool = True) -> dict[str, Any]:
    """Results land in a strip under the rows, unless the page has one already.

    The page links roller.css and roller.js.
    """
    viewer = context["viewer"]
    return {
        **roller_context(viewer, sheet),
        "rows": _draw_rows(**rows_context(viewer, sheet)),
        "campaign": viewer.campaign,
        "own_strip": own_strip,
        "entry": own_strip and latest_roll_of(viewer, sheet.character),
    }
