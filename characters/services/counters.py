"""Making counters and clocks, and moving them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import Q

from campaign.models import Member
from campaign.services.acts import recording
from campaign.services.permissions import acting, require_gm
from campaign.services.writing import publish
from campaign.text import fold
from characters.models import Character, Counter, CounterChange
from characters.models.counters import in_figures
from characters.services.permissions import require_control
from rulebook.refusal import Refusal

MOST_FOR_A_CHARACTER, MOST_CLOCKS = 12, 50
# Healing goes to the patient's first counter that has one of these names.
HEALTH_NAMES = ("hit points", "hp", "health")
GONE = "That counter has been removed."


def add_counters(
    member: Member,
    owners: Sequence[Character | None],
    name: str,
    *,
    value: int | None = None,
    maximum: int | None = None,
    visibility: str = Counter.Visibility.OWNER,
) -> list[Counter]:
    """One for each owner who lacks one of that name. None stands for the campaign, and a clock.

    Unless a value is given, a clock starts empty and any other counter full.
    """
    with acting(member):
        taken = _names_taken(member, owners)
        lacking = [
            owner for owner in owners if fold(name) not in taken[owner.id if owner else None]
        ]
        if not lacking:
            raise Refusal(f"There is one called “{name}” already.")
        counters = []
        for owner in lacking:
            counter = Counter(campaign=member.campaign, character=owner, name=name)
            counter.maximum, counter.visibility = maximum, visibility
            counter.value = value if value is not None else (maximum or 0) if owner else 0
            _check_new(member, counter, len(taken[owner.id if owner else None]))
            publish(member, counter.audience)
            counters.append(counter)
        return Counter.objects.bulk_create(counters)


def edit_counter(
    member: Member, counter: Counter, *, name: str, maximum: int | None, visibility: str
) -> None:
    with acting(member):
        (counter,) = _current(member, [counter.id])
        taken = _names_taken(member, [counter.character])[counter.character_id]
        if fold(name) != fold(counter.name) and fold(name) in taken:
            raise Refusal(f"There is one called “{name}” already.")
        knew = counter.audience
        counter.name, counter.maximum, counter.visibility = name, maximum, visibility
        _check_settings(member, counter)
        counter.value = counter.within_range(counter.value)
        counter.save()
        publish(member, knew | counter.audience)


def remove_counter(member: Member, counter: Counter) -> None:
    with acting(member):
        (counter,) = _current(member, [counter.id])
        publish(member, counter.audience)
        counter.delete()


def change_counters(member: Member, counter_ids: Collection[UUID], amount: int) -> None:
    """Adds to each as it stands inside the lock, so two changes at once both count."""
    with acting(member):
        counters = _current(member, counter_ids)
        moved = [
            counter
            for counter in counters
            if counter.within_range(counter.value + amount) != counter.value
        ]
        if not moved:
            raise Refusal(f"{counters[0]} stays at {counters[0].reading}.")
        words = "; ".join(_in_words(counter, amount) for counter in moved)
        with recording(member, "counter", words if member.is_gm else f"{words}, by {member}"):
            CounterChange.objects.bulk_create(
                CounterChange(
                    campaign=member.campaign, counter=counter, amount=move(member, counter, amount)
                )
                for counter in moved
            )


def move(member: Member, counter: Counter, amount: int) -> int:
    """For a counter that was read inside the lock. Returns how far it moved."""
    before, counter.value = counter.value, counter.within_range(counter.value + amount)
    if counter.value != before:
        counter.save(update_fields=["value"])
        publish(member, counter.audience)
    return counter.value - before


def health_of(patient: Character) -> Counter | None:
    counters = Counter.objects.filter(character=patient).select_related("character")
    return next((counter for counter in counters if fold(counter.name) in HEALTH_NAMES), None)


def give_starting_counters(character: Character) -> None:
    """For a player's new character, whose own event tells its player."""
    Counter.objects.bulk_create(
        Counter(campaign=character.campaign, character=character, name=name, value=n, maximum=most)
        for name, n, most in character.campaign.game.counters
    )


def copy_counters(author: Member, original: Character, copy: Character) -> None:
    """The copy gets those that the author knows of, in place of a new character's."""
    copy.counters.all().delete()
    copied = original.counters.known_to(author).values("name", "value", "maximum", "visibility")
    Counter.objects.bulk_create(
        Counter(campaign=copy.campaign, character=copy, **fields) for fields in copied
    )


def _current(member: Member, counter_ids: Collection[UUID]) -> list[Counter]:
    """One that the member may not change is refused as one that is gone, which tells nothing."""
    controlled = Counter.objects.controlled_by(member).select_related("character")
    counters = list(controlled.filter(id__in=counter_ids))
    if not counters or len(counters) < len(set(counter_ids)):
        raise Refusal(GONE)
    return counters


def _names_taken(
    member: Member, owners: Sequence[Character | None]
) -> dict[UUID | None, list[str]]:
    """The folded names of each owner's counters, for a member who must control those owners.

    It leaves out any that the GM keeps from the member, so that no refusal gives one away.
    """
    for owner in owners:
        if owner:
            require_control(member, owner)
        else:
            require_gm(member)
    theirs = Counter.objects.known_to(member).filter(
        Q(character__in=[*filter(None, owners)]) | Q(character=None)
    )
    names: dict[UUID | None, list[str]] = defaultdict(list)
    for owner_id, name in theirs.values_list("character", "name"):
        names[owner_id].append(fold(name))
    return names


def _check_new(member: Member, counter: Counter, others: int) -> None:
    _check_settings(member, counter)
    if counter.value != counter.within_range(counter.value):
        raise Refusal(f"It cannot start at {counter.reading}.")
    owner, most = counter.character, MOST_CLOCKS if counter.is_clock else MOST_FOR_A_CHARACTER
    if others >= most:
        kind = f"{owner} has {most} counters" if owner else f"There are {most} clocks"
        raise Refusal(f"{kind}, which is the most. Remove one first.")


def _check_settings(member: Member, counter: Counter) -> None:
    if counter.visibility == Counter.Visibility.GM:
        require_gm(member)
    if counter.is_clock and not counter.maximum:
        raise Refusal("A clock needs a maximum: the number of steps that fill it.")


def _in_words(counter: Counter, amount: int) -> str:
    after = counter.within_range(counter.value + amount)
    return f"{counter} {in_figures(counter.value)} → {in_figures(after)}"
