"""The turn order: a list that the GM fills, sorts and steps through."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from itertools import pairwise
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F

from campaign.models import Act, Audience, Member
from campaign.services.acts import Undo, recording
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Character
from characters.services.sheets import load_sheets
from rolls.services.actions.gempunks import end_scares, resume_scares
from rolls.services.actions.xina_healing import start_battle
from rolls.services.checks import PLAINLY, UNSEEN, Check, throw, unsaved_roll
from rolls.services.recording import record_all
from rulebook.refusal import Refusal
from story.services.scenes import pinned_scene
from table.models import Turn

MOST_TURNS = 40
ABOUT = "Turn order"
MOVED_ON = "The turn order has changed since this page showed it. Look, then try again."


class Order(NamedTuple):
    """What a viewer makes of the turns that they know of."""

    turns: list[Turn]  # of those who are still in it
    current: Turn | None

    @classmethod
    def of(cls, known: Sequence[Turn]) -> "Order":
        """When someone leaves in their turn, it passes to the next whom the viewer knows of.

        Waiting for a hidden NPC's turn to end would show a player that there is one.
        """
        turns, current = [turn for turn in known if _is_in(turn)], _latest(known)
        if current and not _is_in(current):
            current = _turn_after(current, known) if turns else None
        return cls(turns, current)

    @property
    def round(self) -> int:
        return self.current.round if self.current else 0


def start_turns(gm: Member) -> None:
    """Fills an empty order from the party and the scene. It begins a new battle."""
    with _changing(gm) as turns:
        if Order.of(turns).turns:
            raise Refusal("There is a turn order already.")
        Turn.objects.filter(campaign=gm.campaign).delete()
        scene, characters = pinned_scene(gm.campaign), Character.objects.known_to(gm)
        npcs = characters.active().filter(scene_items__scene=scene) if scene else characters.none()
        if not (everyone := [*characters.present(), *npcs]):
            raise Refusal("Nobody is playing tonight, and the scene has no people.")
        _append(gm, [], everyone)
        start_battle(gm)


def add_turn(gm: Member, character: Character) -> None:
    require_own_campaign(gm, character)
    with _changing(gm) as turns:
        if character not in (turn.character for turn in Order.of(turns).turns):
            _append(gm, turns, [character])


def remove_turn(gm: Member, character_id: UUID) -> None:
    with _changing(gm):
        Turn.objects.filter(campaign=gm.campaign, character=character_id).update(has_left=True)


def end_turns(gm: Member) -> None:
    with _changing(gm):
        Turn.objects.filter(campaign=gm.campaign).delete()


def next_turn(gm: Member, after: int | None) -> None:
    """`after` is the `began` of the turn that the GM saw, so two taps at once step only once."""
    with _changing(gm) as turns:
        current = _order_as_seen(turns, after).current
        _turn_after(current, turns).save(update_fields=["round", "began"])
        if current:
            end_scares(gm, current.character, current.round)


def previous_turn(gm: Member, after: int | None) -> None:
    """Takes back a step, as if that turn had last begun a round earlier, before all the others."""
    with _changing(gm) as turns:
        turn = _order_as_seen(turns, after).current
        if turn is None:
            raise Refusal("The first turn has not begun.")
        while turn:
            turn.round -= 1
            earliest = min(turn.began for turn in turns if turn.began is not None)
            turn.began = earliest - 1 if turn.round else None
            turn.save(update_fields=["round", "began"])
            turn = _latest(turns)
            if turn and _is_in(turn):  # the turns of those who have left are passed over
                resume_scares(gm, turn.character, turn.round, since=turn.created_at)
                break


def move_turn(gm: Member, character_id: UUID, *, earlier: bool) -> None:
    """Swaps it with its neighbour."""
    with _changing(gm) as turns:
        listed = Order.of(turns).turns[:: -1 if earlier else 1]
        for turn, neighbour in pairwise(listed):
            if turn.character_id == character_id:
                here, there = turns.index(turn), turns.index(neighbour)
                turns[here], turns[there] = neighbour, turn
                _renumber(turns, act=None)


def sort_by_roll(gm: Member, ability_key: str) -> None:
    """The best result goes first, and whoever cannot roll goes last. NPCs roll unseen."""
    with _changing(gm) as turns:
        checks = list(_checks(gm, Order.of(turns).turns, ability_key))
        if not checks:
            raise Refusal("Nobody in the turn order can roll that.")
        scores = {check.character.id: check.result.score for check in checks}
        turns.sort(key=lambda t: (t.character_id not in scores, -scores.get(t.character_id, 0)))
        words = f"You rolled {checks[0].ability.name} for the turn order"
        with recording(gm, Act.Kind.ROLL, words) as act:
            record_all(gm, [unsaved_roll(gm, check, about=ABOUT) for check in checks])
            _renumber(turns, act)


def take_back_sorting(undo: Undo, **kwargs: Any) -> None:
    """Receives `act_undone`. An order that has been changed by hand since stays as it is."""
    sorted_by_it = Turn.objects.filter(act=undo.act)
    if sorted_by_it.exists():
        with _changing(undo.gm):
            sorted_by_it.update(position=F("earlier_position"), act=None)


@contextmanager
def _changing(gm: Member) -> Iterator[list[Turn]]:
    """Gives every turn, and afterwards signals only those players who would see a difference."""
    with acting_as_gm(gm):
        players = list(gm.campaign.members.filter(role=Member.Role.PLAYER, removed=False))
        turns = _all_turns(gm)
        before = _as_seen_by(players, turns)
        yield _passed_on(turns)
        after = _as_seen_by(players, _passed_on(_all_turns(gm)))
        publish(gm, Audience.gms_and(*(seat for seat in after if before[seat] != after[seat])))


def _all_turns(gm: Member) -> list[Turn]:
    return list(Turn.objects.filter(campaign=gm.campaign).select_related("character"))


def _passed_on(turns: list[Turn]) -> list[Turn]:
    """Stores the turn that began because whoever had the last one left."""
    current = Order.of(turns).current
    if current and current != _latest(turns):
        current.save(update_fields=["round", "began"])
        turns[turns.index(current)] = current
    return turns


def _latest(turns: Iterable[Turn]) -> Turn | None:
    begun = (turn for turn in turns if turn.began is not None)
    return max(begun, key=lambda turn: turn.began or 0, default=None)


def _turn_after(current: Turn | None, turns: Sequence[Turn]) -> Turn:
    """A copy of the next one, as it will be once it has begun."""
    later = turns[turns.index(current) + 1 :] if current else []
    following = next(filter(_is_in, later), None)
    turn = copy(following or next(filter(_is_in, turns)))
    turn.round = (current.round if current else 0) + (following is None)
    turn.began = ((current and current.began) or 0) + 1
    return turn


def _as_seen_by(players: Iterable[Member], turns: Sequence[Turn]) -> dict[UUID, tuple]:
    audiences = {turn: turn.character.acquaintances for turn in turns}
    seen: dict[UUID, tuple] = {}
    for player in players:
        order = Order.of([turn for turn in turns if audiences[turn].includes(player)])
        listed = [(turn.character_id, turn == order.current) for turn in order.turns]
        seen[player.id] = (listed, order.round) if listed else ()
    return seen


def _is_in(turn: Turn) -> bool:
    return not turn.has_left and turn.character.status != Character.Status.RETIRED


def _order_as_seen(turns: Sequence[Turn], began: int | None) -> Order:
    order = Order.of(turns)
    if not order.turns or began != (order.current and order.current.began):
        raise Refusal(MOVED_ON)
    return order


def _append(gm: Member, turns: Sequence[Turn], characters: Sequence[Character]) -> None:
    """Someone who had left comes back to their old place."""
    if len(Order.of(turns).turns) + len(characters) > MOST_TURNS:
        raise Refusal(f"A turn order holds {MOST_TURNS} at most. Choose who is playing tonight.")
    Turn.objects.filter(character__in=characters).update(has_left=False)
    known, last = {turn.character for turn in turns}, max((t.position for t in turns), default=0)
    Turn.objects.bulk_create(
        Turn(campaign=gm.campaign, character=character, position=position)
        for position, character in enumerate(characters, last + 1)
        if character not in known
    )


def _renumber(turns: Sequence[Turn], act: Act | None) -> None:
    for position, turn in enumerate(turns):
        turn.earlier_position, turn.position, turn.act = turn.position, position, act
    Turn.objects.bulk_update(turns, ["position", "earlier_position", "act"])


def _checks(gm: Member, turns: Sequence[Turn], ability_key: str) -> Iterator[Check]:
    for sheet in load_sheets(gm.campaign, [turn.character for turn in turns]):
        with suppress(Refusal):
            character = sheet.character
            yield throw(
                character, sheet.ability(ability_key), UNSEEN if character.is_npc else PLAINLY
            )
