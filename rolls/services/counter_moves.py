"""Taking back what moved a counter: a change by hand, or healing."""

from itertools import chain
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from campaign.models import Member
from campaign.services.acts import Undo
from characters.models import CounterChange
from characters.services import counters
from rolls.models import Recovery

Move = CounterChange | Recovery


def take_back_changes(undo: Undo, **kwargs: Any) -> None:
    """Receives `act_undone`."""
    take_back_moves(undo.gm, CounterChange.objects.filter(act=undo.act))


def take_back_moves(gm: Member, moves: QuerySet[CounterChange] | QuerySet[Recovery]) -> None:
    """Leaves each counter where it would stand without them.

    The later moves are made again, since one may now stop at the counter's limit. Each keeps how
    far it then went, so that taking it back as well removes no more than that.
    """
    for move in moves.order_by("-created_at"):
        counter = move.counter
        move.delete()
        later = _moves_after(move)
        value = counter.within_range(counter.value - sum(m.amount for m in [move, *later]))
        for repeated in later:
            amount = counter.within_range(value + repeated.amount) - value
            if amount != repeated.amount:
                repeated.amount = amount
                repeated.save(update_fields=["amount"])
            value += amount
        counters.move(gm, counter, value - counter.value)


def _moves_after(move: Move) -> list[Move]:
    since = {"counter": move.counter_id, "created_at__gt": move.created_at}
    moves: chain[Move] = chain(
        CounterChange.objects.filter(**since), Recovery.objects.filter(**since)
    )
    return sorted(moves, key=attrgetter("created_at"))
