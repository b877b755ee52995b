"""Web Push. A push says only that somebody is needed, and opens the Table."""

import json
import logging
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from http import HTTPStatus
from time import time
from urllib.parse import urlsplit
from uuid import UUID

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.core.cache import cache
from django.urls import reverse
from django.utils.crypto import salted_hmac
from py_vapid import Vapid
from py_vapid.utils import b64urldecode

from campaign.models import Campaign, Event, Member, User
from campaign.services.presence import looking
from campaign.services.writing import writing
from notifications.models import Device, Push
from notifications.services import outside, turns
from rulebook.refusal import Refusal

logger = logging.getLogger(__name__)

FOR_PLAYERS = {Event.Kind.CALLED, Event.Kind.OFFERED, Event.Kind.TOLD}
FOR_GMS = {Event.Kind.NEEDS_WORDING, Event.Kind.REQUESTED}

DEVICES_PER_ACCOUNT = 20
# How long a push service keeps a push for a phone that is switched off.
KEPT_SECONDS = 24 * 60 * 60
SIGNATURE_SECONDS = 12 * 60 * 60
# Microsoft's service says "not acceptable" where the others say "too many".
SLOW_DOWN = {HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.NOT_ACCEPTABLE}
# The browser has ended the subscription, or it was made for a key that this server has lost.
ENDED = {HTTPStatus.NOT_FOUND, HTTPStatus.GONE, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN}


def is_available() -> bool:
    return settings.PUBLIC_URL.startswith("https:")


def server_key() -> str:
    """The public key by which a browser knows that a push is from this server."""
    point = _private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def turn_on(
    user: User, session_key: str, *, endpoint: str, public_key: str, auth_secret: str
) -> None:
    if not is_available():
        raise Refusal("Notifications need the server to have an https:// address.")
    with writing(user):
        turn_off(user, session_key)
        Device.objects.filter(endpoint=endpoint).delete()  # from whoever used this browser before
        for oldest in user.devices.order_by("-id")[DEVICES_PER_ACCOUNT - 1 :]:
            oldest.delete()
        user.devices.create(
            session_id=session_key,
            auth_hash=user.get_session_auth_hash(),
            endpoint=endpoint,
            public_key=public_key,
            auth_secret=auth_secret,
        )


def turn_off(user: User, session_key: str) -> None:
    with writing(user):
        user.devices.filter(session=session_key).delete()


def send_test(user: User, session_key: str) -> None:
    with writing(user):
        if not (device := user.devices.filter(session=session_key).first()):
            raise Refusal("Notifications are off for this device.")
        _queue(device, "Notifications are on", reverse("campaign:home"))


def queue_pushes(campaign: Campaign, events: Sequence[Event]) -> None:
    """At most one for each device, however much has happened."""
    if not (devices := Device.objects.of_campaign(campaign).signed_in()):
        return
    seats = {seat.user_id: seat for seat in campaign.members.exclude(user=None)}
    present = looking(seat.id for seat in seats.values())
    for device in devices:
        seat = seats[device.user_id]
        news = (event for event in events if event.created_at >= device.created_at)
        acts = {event.act_id for event in news if _waits_for(seat, event)}
        if acts and seat.id not in present:
            words = "A player needs you" if seat.is_gm else "The GM needs you"
            _queue(
                device, words, campaign.get_absolute_url(), acts.pop() if len(acts) == 1 else None
            )


def send_next(device: Device) -> None:
    """For the worker that has claimed the device."""
    if not Device.objects.filter(id=device.id).signed_in():
        device.delete()
        return
    if not (push := device.outbox.first()):
        turns.release(device)
        return
    try:
        reply = outside.post(device.endpoint, content=_encrypted(push), headers=_headers(push))
    except outside.Unreachable:
        reply = None
    if reply is None or reply.is_server_error:
        turns.back_off(device, at_least=outside.retry_after(reply, 0) if reply else 0)
    elif reply.status_code in SLOW_DOWN:
        turns.release(device, wait=outside.retry_after(reply, otherwise=60))
    elif reply.status_code in ENDED:
        device.delete()
    else:
        if not reply.is_success:
            host = urlsplit(device.endpoint).hostname
            logger.warning("%s refused a push, with status %s", host, reply.status_code)
        push.delete()
        turns.release(device)


def _waits_for(seat: Member, event: Event) -> bool:
    if event.actor_id == seat.id:
        return False
    if seat.is_gm:
        return event.kind in FOR_GMS
    return event.kind in FOR_PLAYERS and event.audience.includes(seat)


def _queue(device: Device, words: str, path: str, act_id: UUID | None = None) -> None:
    push, _ = device.outbox.get_or_create(text=words, path=path, defaults={"act_id": act_id})
    if push.act_id != act_id:  # it now stands for more than one act, and outlives an undo
        device.outbox.filter(id=push.id).update(act_id=None)


def _encrypted(push: Push) -> bytes:
    return http_ece.encrypt(
        json.dumps({"title": push.text, "path": push.path}).encode(),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=b64urldecode(push.device.public_key.encode()),
        auth_secret=b64urldecode(push.device.auth_secret.encode()),
    )


def _headers(push: Push) -> dict[str, str]:
    topic = salted_hmac("web-push", f"{push.device_id} {push.path}", algorithm="sha256")
    return {
        "Authorization": _authorization(str(urlsplit(push.device.endpoint).hostname)),
        "Content-Encoding": "aes128gcm",
        "TTL": str(KEPT_SECONDS),
        "Urgency": "high",
        # A phone that was off gets only the latest push of each topic. The push service can read
        # this, so it is a digest from which it cannot tell who plays together.
        "Topic": topic.hexdigest()[:32],
    }


def _authorization(host: str) -> str:
    """One token serves for half its life, since Apple asks for at most one new token an hour."""

    def sign() -> str:
        claims = {
            "aud": f"https://{host}",
            "sub": f"https://{urlsplit(settings.PUBLIC_URL).hostname}",
            "exp": int(time()) + SIGNATURE_SECONDS,
        }
        return Vapid(_private_key(), conf={"no-strict": True}).sign(claims)["Authorization"]

    return str(cache.get_or_set(f"push-token:{host}", sign, SIGNATURE_SECONDS // 2))


def _private_key() -> ec.EllipticCurvePrivateKey:
    """Derived from the secret key, so that there is nothing more to store, back up or share."""
    digest = salted_hmac("web-push", "key", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(digest) >> 1, ec.SECP256R1())
