from django import template

from campaign.models import Member
from notifications.presenters.attention import Attention, counts_for, total_of

register = template.Library()


@register.filter
def under(attention: Attention, tab: str) -> int:
    return attention.under(tab)


@register.filter
def things_waiting(seat: Member) -> int:
    """For the home page, which belongs to no one campaign."""
    return total_of(counts_for(seat))
