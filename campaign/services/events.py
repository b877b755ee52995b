"""Services say here what happened, and who may know of it."""

from datetime import timedelta

from django.utils import timezone

from campaign.models import Audience, Campaign, CampaignRow, Event, Member
from campaign.services.writing import current_transaction

KEPT_FOR = timedelta(days=60)


def publish(
    source: Member | Campaign,
    audience: Audience,
    kind: Event.Kind = Event.Kind.CHANGED,
    subject: CampaignRow | None = None,
) -> None:
    """`source` is the member who acted or, where that does not matter, the campaign.

    The event is stored as the outermost `writing` block ends, and is lost with a rolled-back one.
    """
    actor, campaign = (source, source.campaign) if isinstance(source, Member) else (None, source)
    event = Event(
        campaign_id=campaign.id,
        kind=kind,
        subject_id=subject.id if subject else None,
        actor_id=actor.id if actor else None,
    )
    event.audience = audience
    current_transaction().events.append(event)


def discard_old_events() -> None:
    Event.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
