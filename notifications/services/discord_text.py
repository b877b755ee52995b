"""What Discord is told of an event. It hears only what every member may know."""

import re
from collections.abc import Callable
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.urls import reverse

from campaign.markdown import plain_text
from campaign.models import Campaign, Event, Member
from campaign.text import sort_key
from rolls.models import Call, Roll, Visibility
from rolls.presenters.history.recaps import public_text
from rolls.presenters.log import Entry, entries
from story.models import Showing

LONGEST_MESSAGE = 2000
LONGEST_HEADING = 800
# What could start Discord's formatting, a mention, an emoji or a link.
SPECIAL = re.compile(r"[\\*_~`|<>\[\]@#]|[:/](?=\S)|^[^\S\n]*\d*(?=[-.])", re.MULTILINE)


class Message(NamedTuple):
    """`heading` and `body` are plain text. Nothing that a user typed may go in `footer`."""

    heading: str
    body: str = ""
    footer: str = ""
    picture_id: UUID | None = None

    @property
    def text(self) -> str:
        heading = f"**{escaped(' '.join(self.heading.split()), LONGEST_HEADING)}**"
        room = LONGEST_MESSAGE - length_of(f"{heading}\n\n{self.footer}")
        return "\n".join(filter(None, [heading, escaped(self.body.strip(), room), self.footer]))


def length_of(text: str) -> int:
    """In UTF-16 units, which is never less than Discord's own count."""
    return len(text.encode("utf-16-le")) // 2


def escaped(text: str, room: int) -> str:
    """Text that Discord shows as it was typed, cut short if it does not fit."""
    shown = SPECIAL.sub(_with_backslash, text[: room + 1])
    if length_of(shown) <= room:
        return shown
    start = shown.encode("utf-16-le")[: 2 * (room - 1)].decode("utf-16-le", "ignore")
    return start.rstrip("\\") + "…"


def _with_backslash(special: re.Match[str]) -> str:
    """The start of a list is escaped after its number, and anything else before itself."""
    starts_a_list = not special[0].strip() or special[0].strip().isdigit()
    return f"{special[0]}\\" if starts_a_list else f"\\{special[0]}"


def _roll(campaign: Campaign, event: Event) -> Message | None:
    if not (roll := _open_roll(campaign, event)):
        return None
    numbers = roll.arithmetic
    if roll.dice and not numbers:  # plain dice
        faces = ", ".join(str(die.face) for die in roll.dice)
        numbers = f"Total {roll.total} (rolled {faces})"
    result = ". ".join(part.rstrip(".") for part in (numbers, roll.outcome, roll.effect) if part)
    return Message(_name_of(roll), result)


def _void(campaign: Campaign, event: Event) -> Message | None:
    roll = _open_roll(campaign, event)
    return Message(f"Void: {_name_of(roll)}", roll.void_reason or "") if roll else None


def _open_roll(campaign: Campaign, event: Event) -> Entry | None:
    """As it is known to a player who had no part in it."""
    onlooker = Member(campaign=campaign, role=Member.Role.PLAYER)
    rolls = Roll.objects.filter(id=_subject_of(event), visibility=Visibility.OPEN)
    return next(iter(entries(onlooker, rolls)), None)


def _name_of(roll: Entry) -> str:
    return f"{roll.who}: {roll.what}" + (f" ({roll.about})" if roll.about else "")


def _call(campaign: Campaign, event: Event) -> Message | None:
    """Names only players' characters, and no DC."""
    call = Call.objects.filter(id=_subject_of(event), visibility=Visibility.OPEN).first()
    if not call or not event.audience.players:
        return None
    callees = call.callees.filter(character__player__in=event.audience.players)
    names = sorted(callees.values_list("character__name", flat=True), key=sort_key)
    options = call.options.exclude(character__isnull=False, character__player=None)
    abilities = dict.fromkeys(map(str, options.select_related("skill")))
    heading = f"The GM calls for {' or '.join(abilities)}" + (f": {call.task}" if call.task else "")
    return Message(heading, ", ".join(names), _link(campaign.get_absolute_url()))


def _handout(campaign: Campaign, event: Event) -> Message | None:
    """The players' copy, since the GM may have edited their own in the meantime."""
    showings = Showing.objects.filter(handout=_subject_of(event), created_at__lte=event.created_at)
    if not event.public or not (showing := showings.select_related("entry").last()):
        return None
    entry, journal = showing.entry, reverse("rolls:journal", args=[campaign.id])
    return Message(
        entry.question,
        plain_text(entry.text, for_players=True, addresses=True),
        _link(journal),
        entry.picture_id,
    )


def _recap(campaign: Campaign, event: Event) -> Message | None:
    if not (session := campaign.sessions.filter(id=_subject_of(event)).first()):
        return None
    heading, _, body = public_text(session).partition("\n")
    recap = reverse("rolls:recap", args=[campaign.id, session.id])
    return Message(heading, plain_text(body, for_players=True, addresses=True), _link(recap))


def _next_game(campaign: Campaign, event: Event) -> Message | None:
    if not (when := campaign.next_game_at):
        return None
    # Discord shows this to each reader in their own time zone.
    return Message(f"Next game of {campaign}", footer=f"<t:{int(when.timestamp())}:F>")


def _subject_of(event: Event) -> UUID:
    assert event.subject_id, f"a {event.kind} event names its subject"
    return event.subject_id


def _link(path: str) -> str:
    """Without a public address, no link would work from anyone else's device."""
    return settings.PUBLIC_URL and f"<{settings.PUBLIC_URL}{path}>"


class Announcement(NamedTuple):
    switch: str  # the field of `DiscordChannel` by which the GM chooses it
    message_for: Callable[[Campaign, Event], Message | None]


ANNOUNCEMENTS: dict[str, Announcement] = {
    Event.Kind.ROLLED: Announcement("rolls", _roll),
    Event.Kind.VOIDED: Announcement("rolls", _void),
    Event.Kind.CALLED: Announcement("calls", _call),
    Event.Kind.SHOWN: Announcement("handouts", _handout),
    Event.Kind.SESSION_ENDED: Announcement("recaps", _recap),
    Event.Kind.GAME_SCHEDULED: Announcement("next_game", _next_game),
}
