"""The chronicle, as part of other pages. Some are of lower apps, which cannot import this one."""

from typing import Any

from django import template

from campaign.models import GameSession
from rolls.presenters.history.recaps import counts_in
from story.presenters.chronicle import MOST_LINES, chapters_of

register = template.Library()

LINES_OF_LAST_TIME = 20
LINES_OF_PREVIOUSLY = 8


@register.inclusion_tag("story/chronicle_of_session.html", takes_context=True)
def chronicle(
    context: template.Context,
    session: GameSession,
    most_lines: int = MOST_LINES,
    adds_to: str = "",
) -> dict[str, Any]:
    """With `adds_to`, a tap on a line adds it to the text box that has that id."""
    viewer = context["viewer"]
    (chapter,) = chapters_of(viewer, [session], most_lines=most_lines, with_warnings=bool(adds_to))
    return {"chapter": chapter, "adds_to": adds_to, "campaign": viewer.campaign}


@register.inclusion_tag("story/last_time.html", takes_context=True)
def last_time(context: template.Context) -> dict[str, Any]:
    """The latest session, for a GM between sessions."""
    viewer = context["viewer"]
    if not (session := viewer.campaign.sessions.first()):
        return {}
    return {
        "session": session,
        "chapter": chapters_of(viewer, [session], most_lines=LINES_OF_LAST_TIME)[0],
        "counts": counts_in(viewer, [session])[session.id],
        "campaign": viewer.campaign,
        "request": context["request"],  # the GM's notes are drawn with its links and buttons
    }


@register.inclusion_tag("story/previously.html", takes_context=True)
def previously(context: template.Context, running: GameSession) -> dict[str, Any]:
    """The session before this one, for a player who has yet to put it away."""
    viewer = context["viewer"]
    earlier = viewer.campaign.sessions.filter(number__lt=running.number)[:1]
    chapters = chapters_of(viewer, list(earlier), most_lines=LINES_OF_PREVIOUSLY)
    return {"chapter": next(iter(chapters), None), "campaign": viewer.campaign}
