"""The GM calls for a check, and each character attempts it or declines."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from campaign import limits
from campaign.models import GMS, Act, Campaign, Event, Member
from campaign.services.acts import continuing, recording
from campaign.services.permissions import acting, acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from campaign.text import sorted_names
from characters.models import Character, Subject
from characters.services.rules.loading import load_rules
from characters.services.sheets import Sheet, load_catalogue, load_sheet, load_sheets
from rolls.models import Call, Callee, CallOption, Roll, Visibility
from rolls.services.answers import AnswerChoice, answer_choices, as_related, best_choice
from rolls.services.checks import PLAINLY, Circumstances, throw, unsaved_roll
from rolls.services.corrections import reveal_all
from rolls.services.recording import TICK, admit, record_all
from rulebook.refusal import Refusal

M = TypeVar("M", Callee, CallOption)


def make_call(
    gm: Member,
    call: Call,
    characters: Iterable[Character],
    options: Sequence[CallOption],
    *,
    roll_now: bool = False,
) -> Call:
    campaign, called = gm.campaign, list(dict.fromkeys(characters))
    abilities = " or ".join(dict.fromkeys(map(str, options)))
    words = f"You called for {abilities} from {sorted_names(called)}"
    with acting_as_gm(gm), recording(gm, Act.Kind.CALL, words, text=call.task) as act:
        require_own_campaign(gm, *called)
        if not (called and options):
            raise Refusal("Choose who is to roll, and what.")
        call.campaign, call.act = campaign, act
        call.save(force_insert=True)
        for option in options:
            option.campaign, option.call = campaign, call
        CallOption.objects.bulk_create(_in_order(options))
        callees = [
            Callee(campaign=campaign, call=call, character=character) for character in called
        ]
        waiting = called
        if roll_now or call.visibility == Visibility.GM:
            _roll_best(gm, call, callees)
            waiting = [callee.character for callee in callees if callee.outstanding]
        Callee.objects.bulk_create(_in_order(callees))
        publish(gm, call.audience(called))
        if waiting and call.visibility != Visibility.GM:
            publish(gm, call.audience(waiting), Event.Kind.CALLED, call)
    return call


def call_cells(
    gm: Member,
    cells: Sequence[tuple[Character, str]],
    *,
    task: str = "",
    visibility: str = Visibility.OPEN,
    dc: int | None = None,
    difficulty: str = "",
    modifier: int = 0,
    edge: int = 0,
    on_topic: Collection[tuple[UUID, str]] = (),
    roll_now: bool = False,
) -> Call:
    """A call from the party grid. Each cell is a character and the key of an ability for them.

    `on_topic` holds the cells, by character's id, in which a specialization or subfield applies.
    """
    characters = dict.fromkeys(character for character, _ in cells)
    options = []
    for key in dict.fromkeys(key for _, key in cells):
        asked = dict.fromkeys(character for character, ticked in cells if ticked == key)
        terms = {"dc": dc, "difficulty": difficulty, "modifier": modifier, "edge": edge}
        terms |= named_by(gm.campaign, key)
        applies = {character: (character.id, key) in on_topic for character in asked}
        if len(asked) == len(characters) and not any(applies.values()):
            options.append(CallOption(**terms))
        else:
            options += (CallOption(character=c, on_topic=applies[c], **terms) for c in asked)
    call = Call(task=task, visibility=visibility)
    return make_call(gm, call, characters, options, roll_now=roll_now)


def named_by(campaign: Campaign, ability_key: str) -> dict[str, Any]:
    """The fields of an option that name this attribute, or this skill and its subject."""
    if ability_key in campaign.game.attributes:
        return {"attribute": ability_key}
    try:
        skill_id, *subject_ids = map(UUID, ability_key.split("_", 1))
    except ValueError as error:
        raise Refusal("That is not a skill of this campaign.") from error
    subjects = Subject.objects.filter(campaign=campaign, id__in=subject_ids)
    if skill_id not in load_catalogue(campaign) or subjects.count() != len(subject_ids):
        raise Refusal("That is not a skill of this campaign.")
    return {"skill_id": skill_id, "subject_id": next(iter(subject_ids), None)}


def answer_call(
    member: Member, callee: Callee, choice_key: str, own: Circumstances = PLAINLY
) -> Roll:
    """The call sets its own terms, so of `own` only the modifiers, edge and dice count."""
    with acting(member):
        _require_turn(member, callee)
        choices = answer_choices(callee, load_sheet(callee.character), _options_of(callee.call))
        choice = next((choice for choice in choices if choice.key == choice_key), None)
        if choice is None:
            raise Refusal("That is not one of the ways to answer this call any more. Choose again.")
        circumstances = replace(
            choice.circumstances,
            modifiers=choice.circumstances.modifiers + own.modifiers,
            edge=member.campaign.game.capped_edge(choice.circumstances.edge + own.edge),
            typed_dice=own.typed_dice,
            whole_regiment=own.whole_regiment,
        )
        return _answer(member, callee, replace(choice, circumstances=circumstances))


def decline_call(member: Member, callee: Callee) -> None:
    with acting(member):
        _require_turn(member, callee)
        _update(member, callee, declined=True)


def settle_topic(gm: Member, callee: Callee, *, applies: bool) -> None:
    with acting_as_gm(gm):
        _require_turn(gm, callee)
        _update(gm, callee, on_topic=applies)


def offer_related_skill(gm: Member, callee: Callee, ability_key: str, penalty: int) -> None:
    """Lets a character who lacks the skill called for roll another of theirs, at a penalty."""
    with acting_as_gm(gm):
        _require_turn(gm, callee)
        sheet = load_sheet(callee.character)
        ability = sheet.ability(ability_key)
        options = [option for option in _options_of(callee.call) if option.is_for(callee)]
        wanted = next((o for o in options if o.skill_id and not o.in_place_of_id), None)
        if wanted is None or ability.skill is None:
            raise Refusal("Only a skill can stand in for a skill.")
        related = CallOption(
            campaign=gm.campaign,
            call=callee.call,
            character=callee.character,
            skill_id=ability.skill.id,
            subject_id=ability.subject_id,
            dc=wanted.dc,
            difficulty=wanted.difficulty,
            modifier=wanted.modifier,
            in_place_of_id=wanted.skill_id,
            penalty=penalty,
        )
        as_related(sheet, ability, related).rolled_at()  # refuses what the rules do not allow
        callee.call.options.filter(character=callee.character).exclude(in_place_of=None).delete()
        related.save()
        _update(gm, callee, obstacle="")


def roll_for(gm: Member, callee: Callee) -> Roll:
    """The GM answers for one character, by their best way."""
    with acting_as_gm(gm):
        _require_turn(gm, callee)
        sheet = load_sheet(callee.character)
        choice = _best_for(callee, sheet, _options_of(callee.call), or_fallback=True)
        return _answer(gm, callee, choice)


def roll_outstanding(gm: Member, call: Call) -> None:
    """The GM answers for all who have not. Whoever is away or cannot roll gets an `obstacle`."""
    with acting_as_gm(gm):
        require_own_campaign(gm, call)
        _refuse_if_closed(call)
        callees = list(_outstanding(call))
        for callee in callees:
            callee.obstacle = "" if callee.character.playing else f"{callee.character} is away."
        with continuing(call.act):
            _roll_best(gm, call, [callee for callee in callees if not callee.obstacle])
        # Every row exists, so this insert only updates. `bulk_update` is slow to build its SQL.
        Callee.objects.bulk_create(
            callees, update_conflicts=True, unique_fields=["id"], update_fields=["roll", "obstacle"]
        )
        asked = call.audience(callee.character for callee in callees)
        publish(gm, asked)


def reveal_results(gm: Member, call: Call) -> None:
    with acting_as_gm(gm):
        require_own_campaign(gm, call)
        hidden = Roll.objects.filter(callee__call=call, reveal=None).select_related("character")
        unseen = hidden.exclude(visibility=Visibility.OPEN).exclude(witnesses__saw=True)
        rolls = [roll for roll in unseen if roll.character and roll.character.acquaintances != GMS]
        if not rolls:
            raise Refusal("Nothing is left to reveal. A hidden NPC must be shown first.")
        reveal_all(gm, rolls)


def close_call(gm: Member, call: Call) -> None:
    with acting_as_gm(gm):
        require_own_campaign(gm, call)
        Call.objects.filter(id=call.id).update(closed=True)
        # Those who passed lose sight of it too. Those who rolled keep their line.
        unrolled = call.callees.filter(roll=None).select_related("character")
        publish(gm, call.audience(callee.character for callee in unrolled))


def _in_order(rows: Sequence[M]) -> Sequence[M]:
    """Rows are listed by time, which a coarse clock would make the same for all of these."""
    for position, row in enumerate(rows):
        row.created_at = rows[0].created_at + position * TICK
    return rows


def _options_of(call: Call) -> list[CallOption]:
    return list(call.options.select_related("skill", "subject"))


def _outstanding(call: Call) -> QuerySet[Callee]:
    return call.callees.filter(roll=None, declined=False).select_related("character")


def _require_turn(member: Member, callee: Callee) -> None:
    """That this member may act for the character, and that the call still waits for them."""
    require_own_campaign(member, callee)
    current = Callee.objects.known_to(member).filter(id=callee.id)
    state = current.values_list("roll", "declined", "on_topic").first()
    if state is None:
        raise PermissionDenied("That call is for someone else.")
    callee.roll_id, callee.declined, callee.on_topic = state
    if not callee.outstanding:
        raise Refusal(f"{callee.character} has answered that call already.")
    _refuse_if_closed(callee.call)


def _refuse_if_closed(call: Call) -> None:
    if Call.objects.filter(id=call.id, closed=True).exists():
        raise Refusal("That call is closed.")


def _roll_best(gm: Member, call: Call, callees: Sequence[Callee]) -> None:
    """Gives each callee a stored roll or an obstacle. The caller saves the callees."""
    options, in_session = _options_of(call), gm.campaign.open_session() is not None
    skills = load_rules(gm.campaign).with_sources(option.skill_id for option in options)
    sheets = load_sheets(gm.campaign, [callee.character for callee in callees], skills)
    for callee, sheet in zip(callees, sheets, strict=True):
        try:
            roll = _unsaved_answer(gm, callee, _best_for(callee, sheet, options))
            admit(roll, in_session=in_session)
        except Refusal as refusal:
            callee.obstacle = str(refusal)
        else:
            callee.roll, callee.obstacle = roll, ""
    record_all(gm, [callee.roll for callee in callees if callee.roll])


def _best_for(
    callee: Callee, sheet: Sheet, options: list[CallOption], *, or_fallback: bool = False
) -> AnswerChoice:
    """Off topic, unless the GM has settled otherwise."""
    choices = [
        choice
        for choice in answer_choices(callee, sheet, options)
        if (choice.topic_is_settled or not choice.circumstances.on_topic)
        and (or_fallback or not choice.is_fallback)
    ]
    if not choices:
        lacked = " or ".join(str(option) for option in options if option.is_for(callee))
        raise Refusal(f"{callee.character} has no {sheet.game.level_name} in {lacked}.")
    return best_choice(sheet, choices)


def _unsaved_answer(member: Member, callee: Callee, choice: AnswerChoice) -> Roll:
    check = throw(callee.character, choice.ability, choice.circumstances)
    what = choice.ability.name + (
        f" in place of {choice.in_place_of}" if choice.in_place_of else ""
    )
    return unsaved_roll(member, check, what=what[: limits.LINE], about=callee.call.task)


def _answer(member: Member, callee: Callee, choice: AnswerChoice) -> Roll:
    with continuing(callee.call.act):
        (roll,) = record_all(member, [_unsaved_answer(member, callee, choice)])
    _update(member, callee, roll=roll, obstacle="")
    return roll


def _update(member: Member, callee: Callee, **fields: object) -> None:
    Callee.objects.filter(id=callee.id).update(**fields)
    publish(member, callee.call.audience([callee.character]))
