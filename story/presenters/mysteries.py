from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Coalesce

from campaign.models import Campaign
from campaign.models.statements import prepared
from campaign.text import sort_key, sorted_names
from characters.models import Character
from story.models import Evidence, Mystery, Scene, Way
from story.presenters.rows import Listing, listing_of
from story.services.contents import EVIDENCE_KINDS, KINDS
from story.services.mystery_odds import LoadedParty, Progress, WayProgress, progress_of
from story.services.revelations import revelations_among, revelations_in

MOST_NAMES = 4
MOST_CHANCES = 8
MOST_OF_THE_SCENE = 8
MOST_LATELY_ROLLED = 4
# A fraction with a longer denominator than this says less to a reader than the percentage does.
LONGEST_DENOMINATOR = 10_000


class MysteryRow(NamedTuple):
    """What story/mystery_row.html draws."""

    id: UUID
    conclusion: str
    url: str
    closed: bool
    solved: bool
    held: int
    needed: int
    held_by: str
    is_scattered: bool
    ways_left: int
    chance: (
        Fraction | None
    )  # None once enough is held, or with no way or no party to work it out for
    stranded: bool
    hangs_on_one_roll: bool

    @property
    def has_enough(self) -> bool:
        return self.held >= self.needed

    @property
    def in_danger(self) -> bool:
        return not self.closed and (self.stranded or self.hangs_on_one_roll or self.is_scattered)

    @property
    def fraction(self) -> str:
        chance = self.chance
        is_readable = chance is not None and 1 < chance.denominator < LONGEST_DENOMINATOR
        return f"{chance.numerator} in {chance.denominator}" if chance and is_readable else ""


class WayRow(NamedTuple):
    row: Listing
    held_by: str
    needs_no_roll: bool
    chance: Fraction | None
    chances: list[tuple[str, Fraction]]  # the likeliest characters, by name
    others: int  # how many more have a chance


def mystery_row(progress: Progress) -> MysteryRow:
    mystery, is_open = progress.mystery, bool(progress.missing)
    return MysteryRow(
        mystery.id,
        mystery.conclusion,
        mystery.get_absolute_url(),
        mystery.closed,
        bool(mystery.solved_at),
        progress.held,
        mystery.needed,
        sorted_names(progress.held_by, MOST_NAMES),
        progress.is_scattered,
        progress.ways_left if is_open else 0,
        progress.chance if is_open and progress.ways and progress.party else None,
        progress.stranded,
        progress.hangs_on_one_roll,
    )


def mystery_rows(
    campaign: Campaign, mysteries: Iterable[Mystery], loaded: LoadedParty | None = None
) -> list[MysteryRow]:
    progresses = progress_of(campaign, mysteries, every_way=False, loaded=loaded)
    return list(map(mystery_row, progresses))


def holder_rows(progress: Progress) -> list[tuple[str, int]]:
    """Each character's name with the number of ways that they hold, most first."""
    rows = [(character.name, count) for character, count in progress.held_by.items()]
    return sorted(rows, key=lambda row: (-row[1], sort_key(row[0])))[:MOST_CHANCES]


def way_rows(progress: Progress) -> list[WayRow]:
    listed: dict[UUID, Evidence] = {}
    for kind in map(KINDS.__getitem__, EVIDENCE_KINDS):
        listed |= kind.rows().filter(ways__mystery=progress.mystery).in_bulk()
    return [
        _way_row(
            odds, listing_of(listed.get(odds.way.evidence.id, odds.way.evidence)), progress.party
        )
        for odds in progress.ways
    ]


def in_scene(scene: Scene) -> Q:
    """Selects the mysteries to which something in the scene, or a tick box in its notes, leads."""
    return _led_to_by(scene, _revelations_in(scene))


def _revelations_in(scene: Scene) -> list[UUID]:
    return list(revelations_among(scene.campaign, revelations_in(scene.notes)).values())


def _led_to_by(scene: Scene, revelation_ids: list[UUID]) -> Q:
    ways = Way.objects.filter(
        Q(fact__in=scene.items.values("fact"))
        | Q(deception__in=scene.items.values("deception"))
        | Q(handout__in=scene.items.values("handout"))
        | Q(revelation__in=revelation_ids)
    )
    return Q(id__in=ways.values("mystery"))


def at_the_table(
    campaign: Campaign, scene: Scene | None, loaded: LoadedParty | None = None
) -> list[MysteryRow]:
    """The scene's mysteries, and any other that the latest rolls have left with too few ways."""
    of_scene = _open_in(scene, _revelations_in(scene)) if scene else []
    lately = _with_ids([mystery_id for mystery_id, _ in _lately_rolled_at(campaign)])
    rows = mystery_rows(campaign, dict.fromkeys([*of_scene, *lately]), loaded)
    return rows[: len(of_scene)] + [row for row in rows[len(of_scene) :] if row.stranded]


@prepared
def _open_in(scene: Scene, revelation_ids: list[UUID]) -> QuerySet[Mystery]:
    led_to = _led_to_by(scene, revelation_ids)
    return Mystery.objects.filter(led_to, closed=False)[:MOST_OF_THE_SCENE]


@prepared
def _lately_rolled_at(campaign: Campaign) -> QuerySet[Way, tuple[UUID, datetime]]:
    """Odds take time to work out, and only a roll takes a way from a mystery in play."""
    rolled_at = Coalesce(
        "fact__attempt_set__created_at",
        "deception__attempt_set__created_at",
        "handout__deception__attempt_set__created_at",
    )
    ways = Way.objects.filter(campaign=campaign, mystery__closed=False).values_list("mystery")
    latest = ways.annotate(at=Max(rolled_at)).filter(at__isnull=False).order_by("-at")
    return latest[:MOST_LATELY_ROLLED]


@prepared
def _with_ids(mystery_ids: list[UUID]) -> QuerySet[Mystery]:
    return Mystery.objects.filter(id__in=mystery_ids)


def _way_row(progress: WayProgress, row: Listing, party: Sequence[Character]) -> WayRow:
    able = [
        (character.name, chance)
        for character in party
        if (chance := progress.chances.get(character.id))
    ]
    able.sort(key=lambda pair: (-pair[1], sort_key(pair[0])))
    return WayRow(
        row,
        sorted_names(progress.holders, MOST_NAMES),
        progress.needs_no_roll,
        progress.chance if party else None,
        able[:MOST_CHANCES],
        max(0, len(able) - MOST_CHANCES),
    )
