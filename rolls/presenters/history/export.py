"""The history as rows of a spreadsheet, built from entries so that it holds nothing more."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from campaign.models import Member
from rolls.models.rolls import RollQuerySet
from rolls.presenters.log import COLUMNS, Entry, entry_for, with_columns

ROLLS_PER_QUERY = 500
HEADER = (
    *("time", "session", "who", "what", "about", "kind", "visibility"),
    *("sides", "dice", "physical", "arithmetic", "total", "target", "chance"),
    *("outcome", "success", "critical", "effect", "void", "id"),
)
SUCCEEDED = {"success": "yes", "partial": "partly", "failure": "no", "": ""}
YES_OR_NO = {True: "yes", False: "no", None: ""}


def history_rows(viewer: Member, rolls: RollQuerySet, zone: tzinfo) -> Iterator[Sequence[object]]:
    """Oldest first. It runs after the view has returned, so it is told the viewer's zone."""
    yield HEADER
    known = with_columns(viewer, rolls.known_to(viewer))
    for rows in known.in_batches(ROLLS_PER_QUERY, *COLUMNS, "session__number"):
        for row in rows:
            yield _cells(entry_for(viewer, row), row["session__number"], zone)


def _cells(entry: Entry, session: int | None, zone: tzinfo) -> Sequence[object]:
    at = entry.at.astimezone(zone).isoformat(" ", "seconds")
    faces = " ".join(str(die.face) for die in entry.dice)
    sides = max((die.sides for die in entry.dice), default=None)
    physical = entry.physical if entry.dice else None
    chance = entry.chance and round(entry.chance, 4)
    critical = None if not entry.tone else entry.critical
    return (
        *(at, session, entry.who, entry.what, entry.about, entry.kind, entry.audience or "Open"),
        *(sides, faces, YES_OR_NO[physical], entry.arithmetic, entry.total, entry.target, chance),
        *(entry.outcome, SUCCEEDED[entry.tone], YES_OR_NO[critical], entry.effect),
        *(entry.void_reason, str(entry.id)),
    )
