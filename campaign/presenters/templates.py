"""Markup that many pages draw again and again, unchanged: a roll's line, or a party's skills."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import get_script_prefix
from django.utils.safestring import SafeString


def cached_template(template: str, *, size: int) -> Callable[..., SafeString]:
    """A function that draws the template from hashable values, and remembers `size` results.

    The values are all that the template can read, so its markup is never stale or someone else's.
    It must not read the clock or the time zone, and can hold no form that needs a token.
    """

    @lru_cache(maxsize=size)
    def render(url_prefix: str, **values: Hashable) -> SafeString:
        return render_to_string(template, values)

    def draw(**values: Hashable) -> SafeString:
        # In development a template can change while the server runs.
        return (render.__wrapped__ if settings.DEBUG else render)(get_script_prefix(), **values)

    return draw
