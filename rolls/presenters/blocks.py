"""Rolls as a feed shows them: a call, a question or a contest is one block, a line to a roller."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.web.pages import url_in
from rolls.models import Attempt, Call, Callee
from rolls.presenters.calls import terms_of_calls
from rolls.presenters.knowledge.holdings import band_believed
from rolls.presenters.log import (
    Entry,
    answers_to,
    audience_in_words,
    lately_revealed,
    latest_entries,
)
from rulebook.resolution import Tone

ROLLS_PER_BLOCK = 3  # on average, which says how far back a feed needs to read
MOST_LINES = 12  # of a call, whose own page has the rest
MOST_OPEN_CALLS = 6  # that a feed takes in though they have no recent roll


class BlockLine(NamedTuple):
    """A roll, or a character who was called and has none."""

    place: datetime
    who: str
    entry: Entry | None = None
    band: str = ""  # what the roll got from a secret, for a GM
    callee_id: UUID | None = None
    waiting: bool = False
    note: str = ""


@dataclass
class Block:
    id: UUID
    kind: str  # "roll", "call", "question" or "contest"
    lines: list[BlockLine]
    title: str = ""
    terms: str = ""
    audience: str = ""
    url: str = ""
    action_url: str = ""  # where a GM's buttons on a call post to
    partial: bool = False  # some of a call's rolls are on another page, or filtered out
    most_lines: int | None = None
    act_id: UUID | None = None  # for a GM

    @cached_property
    def at(self) -> datetime:
        """When the latest thing in it happened."""
        return max(line.entry.at if line.entry else line.place for line in self.lines)

    @property
    def known_since(self) -> datetime:
        return max([self.at, *(entry.known_since for entry in self._entries)])

    @property
    def day(self) -> date:
        return timezone.localdate(self.at)

    @property
    def shown_lines(self) -> list[BlockLine]:
        return self.lines[: self.most_lines]

    @property
    def more_lines(self) -> int:
        return len(self.lines) - len(self.shown_lines)

    @cached_property
    def waiting(self) -> int:
        return sum(line.waiting for line in self.lines)

    @property
    def revealable(self) -> bool:
        return any(entry.revealable for entry in self._entries)

    @cached_property
    def names_skills(self) -> bool:
        """Whether each line must say what was rolled, because the heading does not."""
        skills = {entry.what for entry in self._entries}
        return " or " in self.terms or not all(map(self.terms.startswith, skills))

    @cached_property
    def summary(self) -> str:
        tones = Counter(entry.tone for entry in self._entries if entry.tone and not entry.is_void)
        if self.kind != "call" or self.partial or tones.total() < 2:
            return ""
        in_part = f", {tones[Tone.PARTIAL]} in part" if tones[Tone.PARTIAL] else ""
        return f"{tones.total() - tones[Tone.FAILURE]} of {tones.total()} succeed{in_part}"

    @cached_property
    def _entries(self) -> list[Entry]:
        return [line.entry for line in self.lines if line.entry]


def latest_blocks(viewer: Member, count: int) -> list[Block]:
    """The newest first, with the calls that still wait for someone whom the viewer knows of."""
    recent = latest_entries(viewer, count * ROLLS_PER_BLOCK)
    if not viewer.is_gm:
        by_id = {entry.id: entry for entry in (*recent, *lately_revealed(viewer, count))}
        recent = sorted(by_id.values(), key=lambda entry: entry.known_since, reverse=True)
    groups = list(_grouped(recent).values())[:count]
    shown = [entry for group in groups for entry in group]
    since = shown[-1].known_since if len(groups) == count else None
    # A recent call is shown even if nobody waits, since everyone may have passed.
    current = [id_ for id_, at, waits in _open_calls(viewer) if waits or not since or at >= since]
    calls = {*current[:MOST_OPEN_CALLS], *(entry.call_id for entry in shown if entry.call_id)}
    if calls:  # some of their answers may lie further back
        shown = [entry for entry in shown if not entry.call_id] + answers_to(viewer, calls)
    blocks = _blocks(viewer, shown, calls, MOST_LINES)
    return sorted(blocks, key=lambda block: block.known_since, reverse=True)


def call_blocks(viewer: Member, calls: Collection[UUID], most_lines: int | None) -> list[Block]:
    return _blocks(viewer, answers_to(viewer, calls), calls, most_lines)


def blocks_of(viewer: Member, rolls: list[Entry]) -> list[Block]:
    """Just these rolls, as a page of History has them, with no character who did not roll."""
    calls = {entry.call_id for entry in rolls if entry.call_id}
    return _blocks(viewer, rolls, calls, None, partial=True)


@prepared
def _open_calls(viewer: Member) -> QuerySet[Callee, tuple[UUID, datetime, int]]:
    """Open calls that lack a roll, newest first, each with how many are still deciding."""
    calls = Call.objects.filter(campaign=viewer.campaign_id, closed=False)
    unrolled = Callee.objects.known_to(viewer).filter(call__in=calls, roll=None)
    by_call = unrolled.order_by("-call__created_at").values_list("call", "call__created_at")
    return by_call.annotate(deciding=Count("id", filter=Q(declined=False)))


def _grouped(rolls: Iterable[Entry]) -> dict[Hashable, list[Entry]]:
    groups: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in rolls:
        question = entry.is_at_a_secret and (entry.kind, entry.about, entry.at.date(), entry.act_id)
        groups[entry.call_id or entry.contest or question or entry.id].append(entry)
    return groups


def _blocks(
    viewer: Member,
    rolls: list[Entry],
    call_ids: Collection[UUID],
    most_lines: int | None,
    *,
    partial: bool = False,
) -> list[Block]:
    bands = _bands(viewer, rolls)
    lines: dict[Hashable, list[BlockLine]] = defaultdict(list)
    for key, group in _grouped(rolls).items():
        lines[key] = [BlockLine(e.called_at or e.at, e.who, e, bands.get(e.id, "")) for e in group]
    calls, terms, unrolled = (
        _about_calls(viewer, frozenset(call_ids), partial) if call_ids else ({}, {}, [])
    )
    for call_id, line in unrolled:
        lines[call_id].append(line)

    blocks = []
    for key, own in lines.items():
        own.sort(key=lambda line: line.place)
        if isinstance(key, UUID) and key in calls:
            block = _call_block(viewer, calls[key], own, terms[key])
            block.partial, block.most_lines = partial, most_lines
        else:
            block = _block_of_rolls(own)
            block.act_id = own[0].entry.act_id if own[0].entry else None
        blocks.append(block)
    return sorted(blocks, key=lambda block: block.at, reverse=True)


def _about_calls(
    viewer: Member, call_ids: frozenset[UUID], partial: bool
) -> tuple[dict[UUID, Call], dict[UUID, str], list[tuple[UUID, BlockLine]]]:
    """The calls, their terms, and a line for each who has not rolled.

    A player who was not called sees the open answers, but not the call's terms.
    """
    calls = {call.id: call for call in _known_calls(viewer, call_ids)}
    return calls, terms_of_calls(viewer, calls), [] if partial else list(_unrolled(viewer, calls))


@prepared
def _known_calls(viewer: Member, call_ids: Collection[UUID]) -> QuerySet[Call]:
    return Call.objects.known_to(viewer).filter(id__in=call_ids)


def _bands(viewer: Member, rolls: list[Entry]) -> dict[UUID, str]:
    at_secrets = [entry.id for entry in rolls if entry.is_at_a_secret] if viewer.is_gm else []
    return {roll_id: band_believed(*result) for roll_id, *result in _results(at_secrets)}


@prepared
def _results(roll_ids: list[UUID]) -> QuerySet[Attempt, tuple]:
    attempts = Attempt.objects.filter(~Q(band=""), roll__in=roll_ids)
    return attempts.order_by().values_list("roll", "band", "deception__kind", "deception__honest")


def _unrolled(viewer: Member, calls: dict[UUID, Call]) -> Iterable[tuple[UUID, BlockLine]]:
    for callee_id, call_id, place, who, declined, obstacle in _without_roll(viewer, list(calls)):
        waiting = not (declined or calls[call_id].closed)
        note = "deciding…" if waiting else "does not try" if declined else "did not answer"
        if viewer.is_gm and obstacle and not declined:
            note = obstacle.removeprefix(f"{who} ")
        yield call_id, BlockLine(place, who, callee_id=callee_id, waiting=waiting, note=note)


@prepared
def _without_roll(viewer: Member, call_ids: list[UUID]) -> QuerySet[Callee, tuple]:
    callees = Callee.objects.known_to(viewer).filter(call__in=call_ids, roll=None)
    columns = ("id", "call", "created_at", "character__name", "declined", "obstacle")
    return callees.values_list(*columns)


def _call_block(viewer: Member, call: Call, lines: list[BlockLine], terms: str) -> Block:
    may_act = viewer.is_gm and not viewer.campaign.archived
    return Block(
        id=call.id,
        kind="call",
        lines=lines,
        title=call.task,
        act_id=call.act_id if viewer.is_gm else None,
        terms=terms,
        audience=audience_in_words(call.visibility),
        url=url_in(viewer, "rolls:show_call", call.id),
        action_url=url_in(viewer, "rolls:wrap_up_call", call.id) if may_act else "",
    )


def _block_of_rolls(lines: list[BlockLine]) -> Block:
    rolls = [line.entry for line in lines if line.entry]
    first = rolls[0]
    audiences = {entry.audience for entry in rolls}
    audience = first.audience if len(audiences) == 1 else ""
    skills = list(dict.fromkeys(entry.what for entry in rolls))
    if first.is_at_a_secret:
        shared = skills[0] if len(skills) == 1 else ""
        return Block(first.id, "question", lines, first.about, shared, audience)
    if len(rolls) == 1:
        return Block(first.id, "roll", lines)
    if first.contest:
        return Block(first.id, "contest", lines, terms="Opposed check", audience=audience)
    return Block(first.id, "call", lines, first.about, " or ".join(skills), audience)
