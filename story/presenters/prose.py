"""Draws a GM's own text so that it can be played from."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any
from uuid import UUID

from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from campaign.markdown import Extension, Quote, Span, TickBox, render, split
from campaign.models import Member
from campaign.web.pages import url_in
from characters.services.rules.loading import load_rules
from rulebook.prose import CheckFinder, dice_in
from story.presenters.links import PageLinks, links_for
from story.services.revelations import holders_of, revelations_in, words_told

CHECK_BUTTON = (
    '<button class="prose-button" name="check" value="{}" title="Call this check">{}</button>'
)
DICE_BUTTON = (
    '<button class="prose-button" name="dice" value="{dice}" title="Roll, for your eyes only" '
    "data-for-nobody>{dice}</button>"
)


class Buttons(Extension):
    """For one text. Each button belongs to the form in story/prose.html."""

    def __init__(self, viewer: Member, text: str) -> None:
        self.viewer, self.text = viewer, text

    @cached_property
    def check_finder(self) -> CheckFinder:
        return load_rules(self.viewer.campaign).check_finder

    @cached_property
    def holders(self) -> dict[str, str]:
        return holders_of(self.viewer.campaign, revelations_in(self.text))

    def spans(self, text: str) -> Iterator[Span]:
        for start, end, _, words in self.check_finder.checks_in(text):
            yield Span(start, end, format_html(CHECK_BUTTON, words, text[start:end]))
        for start, end in dice_in(text):
            yield Span(start, end, format_html(DICE_BUTTON, dice=text[start:end]))

    def tick_box(self, box: TickBox, words: SafeString) -> SafeString | None:
        if not (told := words_told(box.source)):
            return None
        holders = self.holders.get(told, "")
        return format_html(
            '<button class="tick-mark{}" name="tell" value="{told}" aria-label="Tell: {told}">'
            '</button><span class="tick-line"><span class="tick-words">{}</span> {}</span>',
            " is-ticked" if holders or box.is_ticked else "",
            words,
            format_html('<span class="prose-aside">{}</span>', holders)
            if holders
            else _link_like("tell", told, "Tell"),
            told=told,
        )

    def after_quote(self, quote: Quote) -> SafeString | None:
        text = split(quote.source, to_draw=True).for_players
        return _link_like("show", text, "Show") if text else None


def _link_like(name: str, value: str, label: str) -> SafeString:
    return format_html(
        '<button class="prose-aside" name="{}" value="{}">{}</button>', name, value, label
    )


def playable(
    request: Any,
    text: str,
    key: object,
    scene_id: UUID | None = None,
    links: PageLinks | None = None,
) -> SafeString:
    """`key` tells it from the page's other texts. What is made from it joins that scene."""
    viewer, links = request.viewer, links or links_for(request)
    if not text or viewer.campaign.archived:
        return render(text, links)
    context = {
        "key": key,
        "html": render(text, Buttons(viewer, text), links),
        "url": url_in(viewer, "story:play_prose"),
        "scene_id": scene_id,
        "csrf_token": get_token(request),
    }
    return render_to_string("story/prose.html", context)
