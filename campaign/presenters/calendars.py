from datetime import UTC, datetime

import icalendar
from django.utils import timezone

from campaign.models.campaigns import USUAL_GAME_LENGTH, Campaign


def next_game_calendar(campaign: Campaign, when: datetime, link: str) -> bytes:
    """An iCalendar file, which holds only what every member may know."""
    event = icalendar.Event()
    # The id stays while the game is only moved, so that a calendar can move its entry too.
    event.add("uid", f"{campaign.id}-{campaign.next_game_number}@rollkeeper")
    event.add("sequence", campaign.next_game_revision)
    event.add("dtstamp", timezone.now())
    event.add("dtstart", when.astimezone(UTC))
    event.add("dtend", when.astimezone(UTC) + USUAL_GAME_LENGTH)
    event.add("summary", campaign.name)
    event.add("url", link)
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Rollkeeper//EN")
    calendar.add_component(event)
    return bytes(calendar.to_ical())
