"""Steps that bring an archive from each earlier version to the next.

A field or a table that an archive lacks gets its default, and needs no step. A step does for an
archive what a data migration does for a database.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps

from campaign.models import Campaign
from characters.models import Character, Page
from rolls.models import Roll
from rolls.upgrades import pair_contests
from rulebook.resolution import Tone
from story.upgrades import move_marked_text
from transfer.services.archives.format import VERSION


@dataclass(frozen=True)
class Upgrade:
    # By table, such as "rolls.roll": changes a row's JSON in place, before it is checked.
    rows: dict[str, Callable[[dict[str, Any]], None]] = field(default_factory=dict)
    # These run once every row is stored, and before anybody can open the campaign.
    afterwards: list[Callable[[Campaign], None]] = field(default_factory=list)


def _gather_attributes(character: dict[str, Any]) -> None:
    """Xina's four attributes were once columns of every character, in either game."""
    columns = (name for name in ("st", "dx", "iq", "ht") if name in character)
    character["attributes"] = {name.upper(): character.pop(name) for name in columns}
    _drop_version(character)


def _drop_version(row: dict[str, Any]) -> None:
    row.pop("version", None)


def _give_tone(roll: dict[str, Any]) -> None:
    """Before rolls kept their tone, a margin of zero or more was a success."""
    if isinstance(margin := roll.get("margin"), int):
        roll["tone"] = Tone.of_margin(margin).value


def _give_characters_pages(campaign: Campaign) -> None:
    Page.objects.bulk_create(map(Page.of, Character.objects.filter(campaign=campaign)))


def _move_marked_text(campaign: Campaign) -> None:
    move_marked_text(lambda label: apps.get_model(label).objects.filter(campaign=campaign.id))


# By the version that each upgrades from.
UPGRADES = {
    1: Upgrade(
        rows={
            "characters.character": _gather_attributes,
            "characters.ledgerline": _drop_version,
            "rolls.fact": _drop_version,
            "rolls.deception": _drop_version,
        },
        afterwards=[lambda campaign: pair_contests(Roll.objects.filter(campaign=campaign))],
    ),
    2: Upgrade(
        rows={"rolls.roll": _give_tone}, afterwards=[_give_characters_pages, _move_marked_text]
    ),
}


def upgrades_from(version: int) -> Iterator[Upgrade]:
    return (UPGRADES[earlier] for earlier in range(version, VERSION))
