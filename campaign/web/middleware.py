from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, unquote
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

from campaign.services.sign_in import remember_device
from campaign.web.pages import is_htmx, plain_reply
from rulebook.refusal import Refusal


class Middleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)


class PrivatePagesMiddleware(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.setdefault("Cache-Control", "private, no-store")
        patch_vary_headers(response, ["HX-Request"])
        return response


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if is_htmx(request):
            # htmx would follow a redirect and swap the sign-in page into a fragment.
            sign_in = redirect_to_login(request.htmx.current_url_abs_path or "/")
            return HttpResponseClientRedirect(sign_in.url)
        if request.method == "POST":
            # Signing in ends with a GET, which a button's URL would refuse, so it leads back to
            # the button's page. The sign-in view ignores an address on any other site.
            return redirect_to_login(request.headers.get("Referer", "/"))
        return super().handle_no_permission(request, view_func)


class KnownDeviceMiddleware(Middleware):
    """Marks a browser as it signs in, by whichever door."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        user = request.user
        response = self.get_response(request)
        if request.user is not user and request.user.is_authenticated:
            remember_device(request, response)
        return response


class SavedFormMiddleware(Middleware):
    """Tells drafts.js that a plain form was accepted, which its next page cannot otherwise know."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if request.method == "POST" and response.status_code == HTTPStatus.FOUND:
            response.set_cookie(
                "saved", quote(request.path), max_age=60, secure=request.is_secure(), samesite="Lax"
            )
        return response


class TimeZoneMiddleware(Middleware):
    """Shows times in the zone that the browser reports in a cookie."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        zone = None
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            zone = ZoneInfo(unquote(request.COOKIES.get("zone", "UTC")))
        with timezone.override(zone):
            return self.get_response(request)


class RefusalMiddleware(Middleware):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        if is_htmx(request):
            return plain_reply(str(error), 409)
        context = {"title": "Not done", "explanation": error}
        return render(request, "problem.html", context, status=409)
