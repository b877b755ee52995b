"""A POST that carries a one-use token acts once, however often it is sent."""

import hashlib
from collections.abc import Callable
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaign.models import Campaign, Receipt, User
from campaign.services.writing import writing

TOKEN_FIELD = "once"
KEPT_FOR = timedelta(days=1)


def respond_once(
    request: HttpRequest, subject: Campaign | User, respond: Callable[[], HttpResponse]
) -> HttpResponse:
    if TOKEN_FIELD not in request.POST:
        return respond()
    with writing(subject):
        if reply := first_reply(request):
            return reply
        response = respond()
        if response.status_code < 400:
            Receipt.objects.create(
                key=_key(request),
                status=response.status_code,
                headers=dict(response.headers),
                content=response.content,
            )
    return response


def first_reply(request: HttpRequest) -> HttpResponse | None:
    """What this same POST was answered before, if it has been sent before."""
    for receipt in Receipt.objects.filter(key=_key(request)):
        return HttpResponse(receipt.content, status=receipt.status, headers=receipt.headers)
    return None


def discard_old_receipts() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _key(request: HttpRequest) -> str:
    # The fields are part of the key, so each button of a form has a token of its own.
    fields = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    return hashlib.sha256(repr((request.user.pk, request.path, fields)).encode()).hexdigest()
