"""Links and the sidebar, for the templates of any app."""

from typing import Any
from uuid import UUID

from django import template
from django.utils.safestring import SafeString

from campaign.markdown import render
from story.presenters.links import links_for
from story.presenters.prose import playable
from story.presenters.sidebar import sections_for

register = template.Library()


@register.simple_tag(takes_context=True)
def linked_markdown(context: template.Context, text: str) -> SafeString:
    """For a text that players read."""
    return render(text, links_for(context["request"]), for_players=True)


@register.simple_tag(takes_context=True)
def linked(context: template.Context, text: str) -> SafeString:
    """For words that are not Markdown."""
    return links_for(context["request"]).in_plain_text(text)


@register.simple_tag(takes_context=True)
def gm_prose(
    context: template.Context, text: str, key: object, scene_id: UUID | None = None
) -> SafeString:
    """For a GM's own text, with its links and buttons. It is a form, so put it in no other."""
    return playable(context["request"], text, key, scene_id)


@register.inclusion_tag("story/sidebar.html", takes_context=True)
def story_sidebar(
    context: template.Context,
    section: str,
    current_id: UUID | None = None,
    adventure_id: UUID | None = None,
) -> dict[str, Any]:
    names = links_for(context["request"]).names
    return {
        "viewer": names.viewer,
        "campaign": names.viewer.campaign,
        "current": section,
        "is_on_an_item": bool(current_id),
        "sections": sections_for(names, current_id or None, adventure_id or None),
    }
