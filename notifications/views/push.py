from pathlib import Path

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaign.models import User
from campaign.web.access import account_view
from campaign.web.pages import cleaned
from notifications.forms.delivery import SubscriptionForm
from notifications.services import push

# Kept in the browser's sign-in, which outlasts a subscription that the push service has ended.
WANTED = "wants_pushes"


@account_view
@require_safe
def page(request: HttpRequest, user: User) -> HttpResponse:
    context = {
        "is_available": push.is_available(),
        "is_on": _is_on(request, user),
        "server_key": push.server_key(),
    }
    return render(request, "notifications/device.html", context)


@account_view
@require_POST
def turn_on(request: HttpRequest, user: User) -> HttpResponse:
    push.turn_on(user, _session_key(request), **cleaned(SubscriptionForm(request.POST)))
    request.session[WANTED] = True
    return redirect("notifications:device")


@account_view
@require_POST
def turn_off(request: HttpRequest, user: User) -> HttpResponse:
    push.turn_off(user, _session_key(request))
    request.session.pop(WANTED, None)
    return redirect("notifications:device")


@account_view
@require_safe
def renewal(request: HttpRequest, user: User) -> HttpResponse:
    """What the service worker needs to subscribe again, once its browser ends a subscription."""
    if not request.session.get(WANTED) and not _is_on(request, user):
        return JsonResponse({})
    return JsonResponse({"server_key": push.server_key(), "token": get_token(request)})


@account_view
@require_POST
def send_test(request: HttpRequest, user: User) -> HttpResponse:
    push.send_test(user, _session_key(request))
    messages.success(request, "A test is on its way. It should show in a few seconds.")
    return redirect("notifications:device")


@login_not_required
@require_safe
def worker(request: HttpRequest) -> FileResponse:
    """A service worker must keep one address, and be served from the top of its site."""
    script = Path(str(finders.find("js/push-worker.js")))
    return FileResponse(script.open("rb"), content_type="text/javascript")


def _is_on(request: HttpRequest, user: User) -> bool:
    return user.devices.filter(session=_session_key(request)).exists()


def _session_key(request: HttpRequest) -> str:
    return str(request.session.session_key)
