"""Error pages. Each says what to do next, and none repeats anything from the request."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import REASON_BAD_ORIGIN, REASON_BAD_REFERER
from django.shortcuts import redirect
from django.template.loader import render_to_string

from campaign.web.pages import plain_reply

PUBLIC_URL_ADVICE = (
    "set ROLLKEEPER_PUBLIC_URL to the address that people type, with its scheme and any port, "
    "such as https://rolls.example.org:8443, then restart the server."
)
WRONG_ADDRESS = (REASON_BAD_ORIGIN.partition("%s")[0], REASON_BAD_REFERER.partition("%s")[0])
TOO_LARGE = ("That is too much to send", "That was too large, so nothing was changed. Send less.")
NO_ROOM = (
    "There is no room for that",
    "The server's disk is too full for that, so nothing was kept. Tell the host.",
)
UNFINISHED = ("That did not arrive whole", "The connection stalled, so nothing was changed.")


def problem(
    request: HttpRequest, status: int, title: str, explanation: str, for_host: str = ""
) -> HttpResponse:
    if "HX-Request" in request.headers:
        words = f"{explanation} For the host: {for_host}" if for_host else explanation
        return plain_reply(words, status)
    context = {"title": title, "explanation": explanation, "for_host": for_host}
    # The masthead reads the database and the session, which may be the very thing that failed.
    with_masthead = status in (403, 404)
    page = render_to_string("problem.html", context, request if with_masthead else None)
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _wrong_address(request, 400)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        return problem(request, 413, *TOO_LARGE)
    explanation = "The server could not read that. Reload the page and try again."
    return problem(request, 400, "That did not arrive whole", explanation)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "Not allowed", str(exception) or "Your account cannot do that.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(WRONG_ADDRESS):
        return _wrong_address(request, 403)
    if request.user.is_authenticated and _is_a_way_in(request):
        # Signing in renews the token, so the second half of a double tap ends up here.
        return redirect(request.get_full_path())
    explanation = (
        "The page was out of date, or this browser refuses cookies, so nothing was changed. "
        "Reload the page and try again."
    )
    return problem(request, 403, "That page was out of date", explanation)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    explanation = "There is nothing here for your account. It may have been deleted"
    if hasattr(request, "viewer"):
        explanation += ", or the GM may not be showing it."
    else:
        explanation += ", or you may need an invite from the campaign's GM."
    return problem(request, 404, "Not found", explanation)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | OSError):
        explanation = (
            "The server cannot store anything just now: its disk may be full or read-only, or its "
            "database out of reach. Nothing was half saved. Tell the host, then try again."
        )
        advice = "check the free space and permissions of the data folder. The log has the details."
        return problem(request, 503, "That could not be saved", explanation, advice)
    explanation = "Rollkeeper ran into a fault of its own. Try again, and tell the host."
    advice = "the details are in rollkeeper.log, in the data folder."
    return problem(request, 500, "Something went wrong", explanation, advice)


def proxy_hides_https(request: HttpRequest) -> HttpResponse:
    explanation = "The server's proxy says that this connection is not secure, even over https."
    advice = (
        "the proxy sends X-Forwarded-Proto: http. Point your tunnel straight at Rollkeeper's "
        "port, or have the proxy nearest to Rollkeeper send X-Forwarded-Proto: https."
    )
    return problem(request, 400, "The proxy is set wrongly", explanation, advice)


def _wrong_address(request: HttpRequest, status: int) -> HttpResponse:
    explanation = "This server has not been told that this address is its own."
    return problem(request, status, "Unknown address", explanation, PUBLIC_URL_ADVICE)


def _is_a_way_in(request: HttpRequest) -> bool:
    view = request.resolver_match and request.resolver_match.func
    return not getattr(view, "login_required", True)
