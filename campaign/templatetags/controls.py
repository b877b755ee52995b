import secrets
from datetime import datetime
from functools import cache

from django import template
from django.http import HttpRequest
from django.template.defaulttags import CsrfTokenNode
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from heroicons.templatetags.heroicons import heroicon_outline

from campaign.markdown import plain_text, render
from campaign.presenters.templates import cached_template
from campaign.web.idempotency import TOKEN_FIELD
from rulebook import numbers

register = template.Library()
register.filter(numbers.figure)
register.filter("signed", numbers.signed)
register.filter("percent", numbers.percent)
register.filter(plain_text)
_draw_moment = cached_template("moment.html", size=1024)


@register.simple_tag(takes_context=True)
def once(context: template.Context) -> SafeString:
    """In place of `csrf_token`: adds a one-use token, so that the form acts once."""
    own = f'<input type="hidden" name="{TOKEN_FIELD}" value="{secrets.token_hex(12)}">'
    return mark_safe(CsrfTokenNode().render(context) + own)


@register.simple_tag
@cache
def icon(name: str, size: int) -> str:
    """Kept, because heroicons would write out each one's XML again on every page."""
    return heroicon_outline(name, size=size)


@register.filter
def markdown(text: str) -> SafeString:
    return render(str(text))


@register.filter
def is_redraw(request: HttpRequest) -> bool:
    """Whether this page will be morphed into one that is already open."""
    return "X-Live" in request.headers or "HX-Request" in request.headers


@register.filter
def is_live(request: HttpRequest) -> bool:
    """The reply to a plain form is not: fetching its address would lose the errors and typing."""
    return request.method == "GET" or is_redraw(request)


@register.filter
def moment(at: datetime) -> str:
    """A date and time in the viewer's zone. Django's `date` filter is slow in a long log."""
    local = timezone.localtime(at)
    return _draw_moment(at=at.isoformat(), words=f"{local.day} {local:%b %Y, %H:%M}")
