"""A campaign's Discord channel: setting it up, and posting to its webhook."""

import json
from collections.abc import Iterable, Mapping
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.utils import timezone
from httpx import Response

from campaign.models import GMS, Campaign, Event, Member
from campaign.services.permissions import acting_as_gm
from campaign.services.pictures import CONTENT_TYPE
from campaign.services.writing import publish, writing
from notifications.models import DiscordChannel, DiscordPost
from notifications.services import outside, turns
from notifications.services.discord_text import ANNOUNCEMENTS, LONGEST_MESSAGE, Message, length_of
from rulebook.refusal import Refusal

Status = DiscordChannel.Status

SUPPRESS_LINK_PREVIEWS = 1 << 2
MOST_POSTS_JOINED = 50
LARGEST_FILE = 10 * 1024 * 1024
NO_SUCH_WEBHOOK = {HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND}
# By the `code` in Discord's reply.
REFUSALS = {
    10003: Status.NO_THREAD,  # unknown channel
    160005: Status.NO_THREAD,  # locked
    200000: Status.FILTERED,  # by automatic moderation
    220001: Status.FORUM,
    240000: Status.FILTERED,  # for a harmful link
}


def connect_channel(gm: Member, webhook: str) -> None:
    """Replaces any webhook, keeps the choice of announcements, and sends a test."""
    with acting_as_gm(gm):
        channel = channel_of(gm.campaign) or DiscordChannel(campaign=gm.campaign)
        announcements = {
            announcement.switch: getattr(channel, announcement.switch)
            for announcement in ANNOUNCEMENTS.values()
        }
        # A new row, so that a late reply about the old webhook cannot be taken for this one's.
        disconnect_channel(gm)
        DiscordChannel.objects.create(campaign=gm.campaign, webhook=webhook, **announcements)
        send_test(gm)


def choose_announcements(gm: Member, switches: Mapping[str, bool]) -> None:
    with acting_as_gm(gm):
        DiscordChannel.objects.filter(id=_connected(gm).id).update(**switches)
        publish(gm, GMS)


def send_test(gm: Member) -> None:
    with acting_as_gm(gm):
        channel = _connected(gm)
        if channel.status == Status.GONE:
            raise Refusal("Discord no longer knows that webhook. Paste a new one.")
        channel.outbox.create(text=Message(f"Rollkeeper is connected to {gm.campaign}.").text)
        if channel.failures:  # the wait is our own idea, and not one that Discord asked for
            turns.release(channel)
        _set_status(channel, Status.WAITING)


def disconnect_channel(gm: Member) -> None:
    with acting_as_gm(gm):
        DiscordChannel.objects.filter(campaign=gm.campaign).delete()
        publish(gm, GMS)


def channel_of(campaign: Campaign) -> DiscordChannel | None:
    return DiscordChannel.objects.filter(campaign=campaign).first()


def queue_posts(campaign: Campaign, events: Iterable[Event]) -> None:
    channel = channel_of(campaign)
    if not channel or channel.status == Status.GONE:
        return
    for event in events:
        announcement = ANNOUNCEMENTS.get(event.kind)
        if (
            not announcement
            or not getattr(channel, announcement.switch)
            or event.created_at < channel.created_at
        ):
            continue
        if message := announcement.message_for(campaign, event):
            channel.outbox.create(
                text=message.text, picture_id=message.picture_id, act_id=event.act_id
            )


def send_next(channel: DiscordChannel) -> None:
    """For the worker that has claimed the channel."""
    if not (posts := _next_posts(channel)):
        turns.release(channel)
        return
    try:
        url = f"{channel.webhook}{'&' if '?' in channel.webhook else '?'}wait=true"
        reply = outside.post(url, headers={"User-Agent": _user_agent()}, **_request_for(posts))
    except outside.Unreachable:
        reply = None
    with writing(channel.campaign):
        if reply is None or reply.is_server_error:
            turns.back_off(channel, at_least=outside.retry_after(reply, 0) if reply else 0)
            _set_status(channel, Status.UNREACHABLE)
        elif reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            _wait_as_asked(channel, reply)
        else:
            _settle(channel, posts, _status_after(reply))
            turns.release(channel, wait=_wait_before_the_next(reply))


def _status_after(reply: Response) -> str:
    if reply.is_success:
        return Status.WORKING
    unexplained = Status.GONE if reply.status_code in NO_SUCH_WEBHOOK else Status.REFUSED
    return REFUSALS.get(_number_in(reply, "code") or 0, unexplained)


def _settle(channel: DiscordChannel, posts: list[DiscordPost], status: str) -> None:
    """Gives up no more than Discord refused."""
    sent = channel.outbox.filter(id__in=[post.id for post in posts])
    if status in (Status.GONE, Status.FORUM, Status.NO_THREAD):
        channel.outbox.all().delete()  # Discord bans addresses that keep trying
    elif status != Status.WORKING and len(posts) > 1:
        sent.update(alone=True)
    elif status != Status.WORKING and posts[0].picture_id:
        sent.update(picture=None)
    else:
        sent.delete()
    _set_status(channel, status)


def _connected(gm: Member) -> DiscordChannel:
    if not (channel := channel_of(gm.campaign)):
        raise Refusal("No Discord channel is connected. Paste a webhook URL first.")
    return channel


def _next_posts(channel: DiscordChannel) -> list[DiscordPost]:
    """Joins as many messages as fit in one, so that a party's rolls stay within the rate limit."""
    posts: list[DiscordPost] = []
    for post in channel.outbox.all()[:MOST_POSTS_JOINED]:
        if posts and (posts[0].alone or length_of(_joined([*posts, post])) > LONGEST_MESSAGE):
            break
        posts.append(post)
        if post.picture_id:  # which Discord shows after the text
            break
    return posts


def _joined(posts: list[DiscordPost]) -> str:
    return "\n".join(post.text for post in posts)


def _request_for(posts: list[DiscordPost]) -> dict[str, Any]:
    message = {
        "content": _joined(posts),
        "allowed_mentions": {"parse": []},
        "flags": SUPPRESS_LINK_PREVIEWS,
    }
    if not (picture := posts[-1].picture):
        return {"json": message}
    content = picture.content if len(picture.content) <= LARGEST_FILE else picture.preview
    file = ("handout.webp", bytes(content), CONTENT_TYPE)
    return {"data": {"payload_json": json.dumps(message)}, "files": {"files[0]": file}}


def _user_agent() -> str:
    """Discord may block a client that does not name itself in this form."""
    return f"DiscordBot ({settings.PUBLIC_URL or 'http://localhost'}, {settings.VERSION})"


def _number_in(reply: Response, name: str) -> Any:
    try:
        return float(reply.json()[name])
    except (ValueError, KeyError, TypeError):  # Discord's front end answers with a web page
        return None


def _wait_as_asked(channel: DiscordChannel, reply: Response) -> None:
    wait = outside.as_seconds(_number_in(reply, "retry_after"), outside.retry_after(reply, 60))
    turns.release(channel, wait=wait)
    if reply.headers.get("X-RateLimit-Global"):  # the limit is on this server's address
        until = timezone.now() + timedelta(seconds=wait)
        DiscordChannel.objects.filter(due_at__lt=until).update(due_at=until)


def _wait_before_the_next(reply: Response) -> float:
    if reply.headers.get("X-RateLimit-Remaining") != "0":
        return 0
    return outside.as_seconds(reply.headers.get("X-RateLimit-Reset-After"), otherwise=1)


def _set_status(channel: DiscordChannel, status: str) -> None:
    if DiscordChannel.objects.filter(id=channel.id).exclude(status=status).update(status=status):
        publish(channel.campaign, GMS)
