"""Draws the links and pictures in a text, for one viewer."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Any, Self
from uuid import UUID

from django.db.models import QuerySet
from django.utils.html import escape, format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe

from campaign import limits
from campaign.markdown import Embed, Extension, Link, Span, render
from campaign.markdown.marks import WEB_ADDRESS
from campaign.text import has_words, search_words, searchable
from campaign.web.pages import url_in
from characters.models import Page
from story.models import Adventure, Handout, Scene
from story.services.attachments import Attachments
from story.services.names import PageNames, name_in

MOST_COMPLETIONS = 8
TITLED: dict[str, QuerySet[Any]] = {
    "handout": Handout.objects.all(),
    "adventure": Adventure.objects.all(),
    "scene": Scene.objects.order_by("created_at"),
}


class PageLinks(Extension):
    """For a player, a link is made only from words that they read and a name that they know."""

    def __init__(self, names: PageNames) -> None:
        self.names, self.viewer = names, names.viewer
        self.attachments = Attachments(self.viewer.campaign_id)
        self._anchors: dict[tuple[UUID, str], SafeString] = {}
        self.here: UUID | None = None  # the page that is open, which needs no link to itself
        # In a text that a player wrote, guesses at names would find the GM's pictures.
        self.shows_pictures = self.viewer.is_gm

    def on(self, page: Page) -> Self:
        """For a page's own two texts."""
        links, known = copy(self), self.names.pages.get(page.id)
        links.here = page.id
        links.shows_pictures |= bool(known and not known.is_played)
        return links

    def link(self, link: Link) -> SafeString | None:
        target = link.target if self.viewer.is_gm else link.words
        if page_id := self.names.page_named(target):
            return self._anchor(page_id, link.words)
        if not (self.viewer.is_gm and (name := name_in(target))):
            return None
        if titled := self.titles.get(searchable(target)) or self.titles.get(searchable(name)):
            return self._anchor(titled[1], link.words, f"story:{titled[0]}")
        if self.viewer.campaign.archived:
            return None
        return format_html(
            '<a class="wiki-link is-missing" href="{}?{}" title="Make this page">{}</a>',
            url_in(self.viewer, "story:new_page"),
            urlencode({"name": name[: limits.NAME]}),
            link.words,
        )

    def spans(self, text: str) -> Iterator[Span]:
        """A name is a link once in a paragraph, and not at all if two pages have it."""
        linked = {self.here}
        for start, end, (page_id, *others) in self.names.mentions_in(text):
            if not others and page_id not in linked:
                linked.add(page_id)
                yield Span(start, end, self._anchor(page_id, text[start:end]))

    def picture(self, picture: Embed) -> SafeString | None:
        if WEB_ADDRESS.match(picture.source):
            return None
        if self.shows_pictures and (picture_id := self.attachments.picture_id(picture.source)):
            url = url_in(self.viewer, "story:picture", picture_id)
            return format_html(
                '<a class="text-picture" href="{0}">'
                '<img src="{0}?preview" alt="{1}" loading="lazy"></a>',
                url,
                (self.viewer.is_gm and picture.words) or "A picture",
            )
        return None if self.viewer.is_gm else mark_safe("")

    def in_plain_text(self, text: str) -> SafeString:
        """For words that are not Markdown, such as what a character was told."""
        html, place = [], 0
        for span in self.spans(text):
            html += [escape(text[place : span.start]), span.html]
            place = span.end
        return mark_safe("".join([*html, escape(text[place:])]))

    def description_of(self, page: Page) -> SafeString:
        """Just what players read, whoever is looking."""
        return render(page.description, self.on(page), for_players=True)

    def _anchor(self, row_id: UUID, words: str, view: str = "story:page") -> SafeString:
        """A long text repeats its names, so each is drawn once."""
        if anchor := self._anchors.get((row_id, words)):
            return anchor
        url = url_in(self.viewer, view, row_id)
        anchor = format_html('<a class="wiki-link" href="{}">{}</a>', url, words)
        return self._anchors.setdefault((row_id, words), anchor)

    @cached_property
    def titles(self) -> dict[str, tuple[str, UUID, str]]:
        """A GM can also link to a handout, an adventure or a scene. These are by folded title."""
        old: dict[str, tuple[str, UUID, str]] = {}
        present = {}
        for kind, rows in TITLED.items():
            own = rows.filter(campaign=self.viewer.campaign_id)
            for row_id, title, old_titles in own.values_list("id", "title", "old_titles"):
                present[searchable(title)] = titled = (kind, row_id, title)
                old |= dict.fromkeys(map(searchable, old_titles.splitlines()), titled)
        return old | present


def links_for(request: Any) -> PageLinks:
    """The viewer's. Every text on a page shares them, so the names are read only once."""
    if not hasattr(request, "page_links"):
        request.page_links = PageLinks(PageNames(request.viewer))
    return request.page_links


def completions(links: PageLinks, query: str) -> list[tuple[str, str]]:
    """Names, with what each is. Those that start with the query come first, then the newest."""
    names, words, start = links.names, search_words(query), searchable(query)
    offered = [(page.name, page.kind.capitalize()) for page in reversed(names.pages.values())]
    if names.viewer.is_gm:
        offered += [(alias, names.pages[page_id].name) for page_id, alias in names.aliases]
        offered += [
            (title, kind.capitalize()) for kind, _, title in dict.fromkeys(links.titles.values())
        ]
    matching = [pair for pair in offered if has_words(pair[0], words)]
    matching.sort(key=lambda pair: not searchable(pair[0]).startswith(start))
    return matching[:MOST_COMPLETIONS]
