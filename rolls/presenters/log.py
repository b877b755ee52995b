"""The one read path for rolls. An entry holds only what its viewer may know."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.models.unions import meeting_either
from characters.models import PageShowing
from rolls.models import Reveal, Roll, Visibility, Witness
from rolls.models.rolls import RollQuerySet
from rolls.models.visibility import Known, is_public, known_of, knows
from rolls.services.arithmetic import arithmetic_of, open_arithmetic_of
from rolls.services.pushing import why_not_push
from rulebook.game import Game

OWN_COLUMNS = (
    *("id", "created_at", "kind", "visibility", "player_id", "who", "what", "about", "contest"),
    "act_id",
    *("sides", "faces", "mixed_sides", "dropped", "physical", "parts", "known_level"),
    *("total", "target", "chance", "outcome", "tone", "critical", "effect"),
    *("wording", "pushed_from_id", "dice_stamp"),
)
JOINED_COLUMNS = (
    *("void__reason", "reveal__created_at", "character__hidden", "is_shown_to_some"),
    *("witness__saw", "witness__revealed_at", "witness__about", "witness__effect"),
    *("callee__call", "callee__created_at"),
)
# Plain rows of these cost a fraction of what model instances do.
COLUMNS = (*OWN_COLUMNS, *JOINED_COLUMNS)
VISIBILITY_LABELS = dict(Visibility.choices)
WITNESSED = "Those who know them"
MOST_DICE_DRAWN = 12


class Die(NamedTuple):
    face: int
    sides: int
    dropped: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    id: UUID
    campaign_id: UUID
    at: datetime
    kind: str
    who: str
    what: str
    about: str
    audience: str  # in words; empty for an open roll
    void_reason: str | None
    revealable: bool
    known_since: datetime  # a roll that is revealed is news to a player, however old it is
    is_own: bool = field(compare=False)  # no line shows it, so all viewers can share one's markup
    contest: UUID | None
    act_id: UUID | None  # for a GM
    call_id: UUID | None
    called_at: datetime | None  # gives its place among the answers to that call

    may_push: bool = field(default=False, compare=False)  # no line shows this either
    is_a_push: bool = False
    dice: tuple[Die, ...] = ()
    physical: bool = False
    terms: str = ""  # `+4, forests +2`
    dc: str = ""  # `DC 6`
    arithmetic: str = ""  # `Rolled 3, Nature +4, forests +2 = 9 against DC 6`
    total: int | None = None
    target: int | None = None
    chance: float | None = None

    outcome: str = ""
    tone: str = ""
    critical: bool = False
    effect: str = ""

    def __hash__(self) -> int:
        """A log looks up each line's markup by its entry, and hashing every field is slow."""
        return hash(self.at)

    @property
    def url(self) -> str:
        return reverse("rolls:roll", args=[self.campaign_id, self.id])

    @property
    def push_url(self) -> str:
        return reverse("rolls:push", args=[self.campaign_id, self.id])

    @property
    def is_void(self) -> bool:
        return self.void_reason is not None

    @property
    def is_withheld(self) -> bool:
        """Whether the GM alone has the result."""
        return self.total is None and not (self.outcome or self.effect)

    @property
    def is_at_a_secret(self) -> bool:
        return self.kind in Roll.AT_A_SECRET

    @property
    def heaps(self) -> list[tuple[Die, int]]:
        """Each die as it fell or, when there are many, each face with how often it fell."""
        if len(self.dice) <= MOST_DICE_DRAWN:
            return [(die, 1) for die in self.dice]
        return sorted(Counter(self.dice).items(), reverse=True)


def entries(viewer: Member, rolls: RollQuerySet, limit: int | None = None) -> list[Entry]:
    rows = with_columns(viewer, rolls.known_to(viewer)).values(*COLUMNS)[:limit]
    return [entry_for(viewer, row) for row in rows]


def with_columns(viewer: Member, rolls: RollQuerySet) -> RollQuerySet:
    """Adds those of `COLUMNS` that are no field."""
    showings = PageShowing.objects.filter(page=OuterRef("character"))
    return rolls.with_witness(viewer).annotate(is_shown_to_some=Exists(showings))


def latest_entries(viewer: Member, limit: int) -> list[Entry]:
    return _entries_of(viewer, _latest(viewer, limit=limit))


def lately_revealed(viewer: Member, limit: int) -> list[Entry]:
    return _entries_of(viewer, _latest_revealed(viewer, limit=limit))


def latest_entry(viewer: Member, *, by: str, row_id: UUID) -> Entry | None:
    """The latest roll of one `player` or `character`, as `by` says."""
    return next(iter(_entries_of(viewer, _latest_by(viewer, row_id, by=by))), None)


def answers_to(viewer: Member, calls: Collection[UUID]) -> list[Entry]:
    """The calls must be of the viewer's campaign."""
    return _entries_of(viewer, _answers(viewer, calls))


def fresh_entry(viewer: Member, roll: Roll) -> Entry:
    """For the reply to whoever just rolled, which seldom needs a query."""
    if roll.unsaved_witnesses:
        return entries(viewer, Roll.objects.filter(id=roll.id))[0]
    row = {column: getattr(roll, column) for column in OWN_COLUMNS}
    return entry_for(viewer, row | dict.fromkeys(JOINED_COLUMNS))


def entry_for(viewer: Member, row: dict[str, Any]) -> Entry:
    """`row` holds the `COLUMNS` of a roll that the viewer knows of."""
    game, visibility = viewer.campaign.game, row["visibility"]
    revealed_at = row["reveal__created_at"] or row["witness__revealed_at"]
    revealed = revealed_at is not None
    if row["witness__saw"]:
        visibility = Visibility.OPEN
    known = known_of(viewer, visibility, row["player_id"], revealed=revealed)
    assert Known.HAPPENED in known
    result: dict[str, Any] = {}
    if Known.DICE in known:
        result |= _dice(row) | (_numbers if Known.NUMBERS in known else _open_numbers)(game, row)
    if Known.OUTCOME in known:
        result |= _outcome(row)
        if revealed and not (result["outcome"] or result["effect"]):
            result["total"] = row["total"]  # an NPC's roll with no DC has nothing else to reveal
    is_secret = not is_public(visibility, revealed=revealed)
    audience = "Revealed" if revealed else audience_in_words(visibility)
    is_unknown = row["character__hidden"] and not row["is_shown_to_some"]
    return Entry(
        id=row["id"],
        campaign_id=viewer.campaign_id,
        at=row["created_at"],
        kind=row["kind"],
        who=row["who"],
        what=row["what"],
        about=row["witness__about"] or row["about"],
        audience=WITNESSED if viewer.is_gm and row["witness__saw"] else audience,
        void_reason=row["void__reason"],
        revealable=viewer.is_gm and is_secret and not is_unknown,
        known_since=(not viewer.is_gm and revealed_at) or row["created_at"],
        is_own=row["player_id"] == viewer.id,
        contest=row["contest"],
        act_id=row["act_id"] if viewer.is_gm else None,
        call_id=row["callee__call"],
        called_at=row["callee__created_at"],
        may_push=game.can_push and not why_not_push(viewer, row),
        is_a_push=bool(row["pushed_from_id"]),
        **result,
    )


@prepared
def _latest(viewer: Member, *, limit: int) -> QuerySet[Roll, tuple]:
    return with_columns(viewer, Roll.objects.known_to(viewer)).values_list(*COLUMNS)[:limit]


@prepared
def _latest_revealed(viewer: Member, *, limit: int) -> QuerySet[Roll, tuple]:
    reveals = Reveal.objects.filter(campaign=viewer.campaign_id).order_by("-created_at")
    own = Witness.objects.filter(player=viewer, revealed_at__isnull=False).order_by("-revealed_at")
    to_all, to_them = (Q(id__in=rows.values("roll")[:limit]) for rows in (reveals, own))
    latest = meeting_either(Roll.objects.all(), to_all, to_them)
    return with_columns(viewer, latest).values_list(*COLUMNS)


@prepared
def _latest_by(viewer: Member, row_id: UUID, *, by: str) -> QuerySet[Roll, tuple]:
    rolls = Roll.objects.known_to(viewer).filter(**{by: row_id})
    return with_columns(viewer, rolls).values_list(*COLUMNS)[:1]


@prepared
def _answers(viewer: Member, calls: Collection[UUID]) -> QuerySet[Roll, tuple]:
    """It does not filter by campaign, because SQLite would then read all of its rolls."""
    rolls = Roll.objects.filter(knows(viewer, Known.HAPPENED), callee__call__in=calls)
    return with_columns(viewer, rolls).order_by().values_list(*COLUMNS)


def _entries_of(viewer: Member, rows: list[tuple]) -> list[Entry]:
    return [entry_for(viewer, dict(zip(COLUMNS, row, strict=True))) for row in rows]


def audience_in_words(visibility: str) -> str:
    return "" if visibility == Visibility.OPEN else str(VISIBILITY_LABELS[visibility])


def _dice(row: dict[str, Any]) -> dict[str, Any]:
    faces, dropped = row["faces"], row["dropped"] or ()
    sides = row["mixed_sides"] or [row["sides"]] * len(faces)
    dice = (Die(face, sides[place], place in dropped) for place, face in enumerate(faces))
    return {"dice": tuple(dice), "physical": row["physical"]}


def _outcome(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "outcome": row["outcome"],
        "tone": row["tone"],
        "critical": row["critical"],
        "effect": row["witness__effect"] or row["effect"],
    }


def _numbers(game: Game, row: dict[str, Any]) -> dict[str, Any]:
    total, target = row["total"], row["target"]
    numbers = {"total": total, "target": target, "chance": row["chance"]}
    if row["kind"] == Roll.Kind.DICE:
        return numbers
    return numbers | (row["wording"]["whole"] if row["wording"] else arithmetic_of(game, row))


def _open_numbers(game: Game, row: dict[str, Any]) -> dict[str, Any]:
    return row["wording"]["open"] if row["wording"] else open_arithmetic_of(game, row)
