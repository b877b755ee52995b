"""Limits password guessing without letting one person lock out another.

Tries are counted per account and per place. A place is a browser that has signed in to that
account before, or else a network address, which a whole table may share. An address also has
one count for all names, since each try costs the server a slow hash.
"""

import ipaddress
import secrets

from django.contrib.auth import authenticate
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaign import limits
from campaign.models import SignInTry, User
from campaign.text import fold
from rulebook.refusal import Refusal

DEVICE_COOKIE = "device"
DEVICE_COOKIE_SECONDS = 400 * 24 * 60 * 60


def check_password(request: HttpRequest, username: str, password: str) -> User | None:
    name, address = fold(username), _network(request)
    device = request.get_signed_cookie(DEVICE_COOKIE, default=None, salt=name)
    by_name = _key(name, device or address)
    allowed = {by_name: limits.SIGN_IN_FAILURES}
    if not device:
        allowed[_key(address)] = limits.SIGN_IN_FAILURES_BY_ADDRESS
    recent = SignInTry.objects.filter(created_at__gt=timezone.now() - limits.SIGN_IN_WINDOW)

    # Counted before the password is checked, so that guesses sent together all count.
    tries = SignInTry.objects.bulk_create(SignInTry(key=key) for key in allowed)
    this_try = Q(id__in=[stored.pk for stored in tries])
    if any(recent.filter(key=key).count() > most for key, most in allowed.items()):
        recent.filter(this_try).delete()
        minutes = limits.SIGN_IN_WINDOW.seconds // 60
        raise Refusal(
            f"Too many wrong passwords. Wait {minutes} minutes, or ask the host for a reset link."
        )
    user = authenticate(request, username=username, password=password)
    if user:
        recent.filter(this_try | Q(key=by_name)).delete()
    return user


def remember_device(request: HttpRequest, response: HttpResponse) -> None:
    response.set_signed_cookie(
        DEVICE_COOKIE,
        secrets.token_hex(16),
        salt=fold(request.user.get_username()),
        max_age=DEVICE_COOKIE_SECONDS,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def discard_old_tries() -> None:
    SignInTry.objects.filter(created_at__lt=timezone.now() - limits.SIGN_IN_WINDOW).delete()


def _network(request: HttpRequest) -> str:
    """The client's address or, since one IPv6 home has a whole /64 to choose from, that."""
    address = request.META.get("REMOTE_ADDR", "")
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _key(*parts: str) -> str:
    # Hashed, because people sometimes type their password where the name goes.
    return salted_hmac("sign-in", repr(parts), algorithm="sha256").hexdigest()
