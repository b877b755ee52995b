"""Calls that wait for an answer, with a button for each way to give one."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.models import Member
from campaign.models.statements import prepared
from characters.services.sheets import Sheet, sheets_by_id
from rolls.models import Call, Callee, CallOption, Visibility
from rolls.models.calls import CalleeQuerySet, terms_in_words
from rolls.presenters.log import audience_in_words
from rolls.services.answers import AnswerChoice, answer_choices
from rulebook.game import Feature
from rulebook.numbers import percent, signed

MOST_ANSWERS = 12  # the rest follow as these are given


@dataclass(frozen=True)
class Button:
    key: str
    label: str
    detail: str


@dataclass(frozen=True)
class Answer:
    """How one character can answer a call."""

    id: UUID
    who: str
    regiment_size: int
    buttons: list[Button]
    topic: str  # the specialization or subfields that might apply
    on_topic: bool | None
    # For a GM: the skills that could stand in for one that the character lacks, by key.
    related: dict[str, str]


@dataclass(frozen=True)
class CallCard:
    id: UUID
    title: str
    terms: str
    action_cost: str
    audience: str
    physical_dice: bool
    answers: list[Answer]


def callees_of(viewer: Member) -> CalleeQuerySet:
    return Callee.objects.known_to(viewer).select_related("call", "character")


def asked_of(
    viewer: Member, sheets: Iterable[Sheet] = (), call: Call | None = None
) -> list[CallCard]:
    """What waits for the viewer's characters, newest first. Pass any sheets that are at hand."""
    callees = _waiting(viewer, [call.id] if call else [])
    if not callees:
        return []
    loaded = sheets_by_id(viewer.campaign, (callee.character for callee in callees), sheets)
    calls = {callee.call_id: callee.call for callee in callees}
    options = _options(viewer, calls)
    return [
        CallCard(
            id=call.id,
            title=str(call),
            terms=_terms(viewer, options[call.id]),
            action_cost=call.action_cost,
            audience=audience_in_words(call.visibility),
            physical_dice=viewer.campaign.physical_dice
            and (viewer.is_gm or call.visibility != Visibility.BLIND),
            answers=[
                _answer(viewer, callee, loaded[callee.character_id], options[call.id])
                for callee in callees
                if callee.call_id == call.id
            ],
        )
        for call in calls.values()
    ]


def terms_of_calls(viewer: Member, calls: Collection[UUID]) -> dict[UUID, str]:
    options = _options(viewer, calls)
    return {call_id: _terms(viewer, options[call_id]) for call_id in calls}


@prepared
def _waiting(viewer: Member, call_ids: list[UUID]) -> QuerySet[Callee]:
    """Who has yet to answer these calls or, if none are named, any call."""
    waiting = callees_of(viewer).waiting(viewer.campaign_id)
    if call_ids:
        waiting = waiting.filter(call__in=call_ids)
    return waiting.order_by("-call__created_at", "created_at")[:MOST_ANSWERS]


def _options(viewer: Member, calls: Collection[UUID]) -> dict[UUID, list[CallOption]]:
    by_call = defaultdict(list)
    for option in _known_options(viewer, list(calls)):
        by_call[option.call_id].append(option)
    return by_call


@prepared
def _known_options(viewer: Member, call_ids: list[UUID]) -> QuerySet[CallOption]:
    """A player is not told what was asked of other players' characters."""
    options = CallOption.objects.filter(call__in=call_ids).select_related("skill", "subject")
    if viewer.is_gm:
        return options
    return options.filter(Q(character=None) | Q(character__player=viewer))


def _terms(viewer: Member, options: Iterable[CallOption]) -> str:
    asked = (option for option in options if not option.in_place_of_id)
    return terms_in_words(viewer.campaign.game, asked)


def _answer(viewer: Member, callee: Callee, sheet: Sheet, options: list[CallOption]) -> Answer:
    choices = answer_choices(callee, sheet, options)
    on_topic = {choice.circumstances.on_topic for choice in choices if _topics(choice)}
    lacks_skill = all(choice.in_place_of for choice in choices)
    may_relate = viewer.is_gm and lacks_skill and sheet.game.has(Feature.RELATED_SKILLS)
    return Answer(
        id=callee.id,
        who=callee.character.name,
        regiment_size=callee.character.regiment_size,
        buttons=[_button(sheet, choice) for choice in choices],
        topic=", ".join(dict.fromkeys(topic for choice in choices for topic in _topics(choice))),
        on_topic=on_topic.pop() if len(on_topic) == 1 else None,
        related={a.key: a.name for a in sheet.trained if a.level} if may_relate else {},
    )


def _topics(choice: AnswerChoice) -> tuple[str, ...]:
    training = choice.ability.training
    return training.topics if training and choice.ability.on_topic else ()


def _button(sheet: Sheet, choice: AnswerChoice) -> Button:
    on_topic, chance = choice.circumstances.on_topic, choice.chance(sheet)
    label = choice.ability.name + (f" ({', '.join(_topics(choice))})" if on_topic else "")
    own = choice.ability.rolled_at(on_topic=on_topic).value
    # Without the call's modifier, the odds would seem to contradict those on the sheet.
    modifier = choice.circumstances.level_of(choice.ability).value - own
    level = sheet.game.show(own) + (f" at {signed(modifier)}" if modifier else "")
    return Button(
        choice.key,
        f"{label} instead" if choice.in_place_of else label,
        level if chance is None else f"{level} · {percent(chance)}",
    )
