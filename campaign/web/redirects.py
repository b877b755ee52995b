from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from campaign.web.pages import is_htmx


def leave_for(request: HttpRequest, url: str) -> HttpResponse:
    """Ends a POST on another page. htmx would follow a plain redirect, and stay where it is."""
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)
