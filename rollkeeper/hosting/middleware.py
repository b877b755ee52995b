from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils import timezone
from django.utils.encoding import escape_uri_path

from campaign.web.middleware import Middleware
from rollkeeper.errors import proxy_hides_https

RENEWED_IN = "renewed_in"
REDIRECTED = "redirected-to-https"
NOT_WORTH_COMPRESSING = ("image/webp", "application/zip", "application/octet-stream")


class HttpsRedirectMiddleware(Middleware):
    """Django's own redirect loops behind a proxy that says "http" of every request.

    This one marks the address that it sends people to. If that too arrives as http, the proxy is
    wrong. Neither step is permanent, so a browser remembers nothing once the proxy is put right.
    """

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not settings.SECURE_SSL_REDIRECT:
            return self.get_response(request)
        was_redirected = REDIRECTED in request.GET
        if request.is_secure() and not was_redirected:
            return self.get_response(request)
        if was_redirected and not request.is_secure():
            return proxy_hides_https(request)
        query = request.GET.copy()
        query.setlist(REDIRECTED, [] if was_redirected else ["1"])
        address = f"{settings.PUBLIC_URL}{escape_uri_path(request.path)}?{query.urlencode()}"
        return HttpResponseRedirect(address.removesuffix("?"), preserve_request=True)


class CompressionMiddleware(GZipMiddleware):
    """Leaves alone pictures, archives and backups, which are large and would hardly shrink."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> Any:
        if response.get("Content-Type") in NOT_WORTH_COMPRESSING:
            return response
        return super().process_response(request, response)


class StaySignedInMiddleware(Middleware):
    """Saving a session starts its life again. Once a week spares most requests the write."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.user.is_authenticated and request.session.get(RENEWED_IN) != _this_week():
            note_renewal(request)
        return self.get_response(request)


def note_renewal(request: HttpRequest, **signal: Any) -> None:
    request.session[RENEWED_IN] = _this_week()


def _this_week() -> str:
    return f"{timezone.now():%G-%V}"
