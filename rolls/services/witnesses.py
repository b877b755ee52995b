"""Words a roll for each player by the NPCs that they know, whoever else knows them."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from campaign import limits
from campaign.markdown import for_players
from campaign.models import Audience
from characters.models import Character
from rolls.models import Roll, Witness
from rolls.models.witnesses import UNSEEN


class Phrase(NamedTuple):
    """Words that name a character, and what those who do not know of them read instead."""

    character: Character
    text: str
    otherwise: str = ""


# A text that is the same for everyone, or one phrase to a line.
Wording = str | Sequence[Phrase]


def naming(before: str, character: Character) -> Wording:
    return [Phrase(character, f"{before} {character}", f"{before} {UNSEEN}")]


def word_roll(
    roll: Roll, about: Wording, effect: Wording, seen_by: Collection[UUID] = ()
) -> list[Witness]:
    """Sets the roll's words as everyone may read them, and returns its witnesses, not yet stored.

    `seen_by` holds the players who see a hidden NPC make it.
    """
    phrases = [p for wording in (about, effect) if not isinstance(wording, str) for p in wording]
    knowers = {
        p.character: p.character.acquaintances.players for p in phrases if p.character.hidden
    }
    roll.about, roll.effect = _read(about, knowers)[: limits.LINE], _read(effect, knowers)
    witnesses = []
    for player in (None, *set(seen_by).union(*knowers.values())) if knowers or seen_by else ():
        unknown = [npc for npc in knowers if player and player not in knowers[npc]]
        own_about, own_effect = _read(about, unknown)[: limits.LINE], _read(effect, unknown)
        witnesses.append(
            Witness(
                campaign_id=roll.campaign_id,
                roll=roll,
                player_id=player,
                saw=player in seen_by if player else bool(seen_by),
                about="" if own_about == roll.about else for_players(own_about),
                effect="" if own_effect == roll.effect else own_effect,
            )
        )
    return witnesses


def reword_effect(roll: Roll, effect: Wording) -> None:
    """For a roll that is stored. The caller stores its own `effect`."""
    roll.witnesses.update(effect="")
    for witness in word_roll(roll, roll.about, effect):
        roll.witnesses.update_or_create(
            campaign_id=roll.campaign_id,
            player_id=witness.player_id,
            defaults={"effect": witness.effect},
        )


def reveal_to(roll: Roll, players: Collection[UUID], at: datetime) -> None:
    for player in (None, *players):
        roll.witnesses.update_or_create(
            campaign_id=roll.campaign_id,
            player_id=player,
            defaults={"saw": True, "revealed_at": at},
        )


def who_saw(rolls: Collection[Roll]) -> Audience:
    """Those who saw any of these rolls by a hidden NPC."""
    witnesses = Witness.objects.filter(roll__in=rolls, saw=True)
    return Audience.gms_and(*witnesses.values_list("player", flat=True))


def _read(wording: Wording, unknown: Collection[Character]) -> str:
    if isinstance(wording, str):
        return wording
    lines = (p.otherwise if p.character in unknown else p.text for p in wording)
    return "\n".join(filter(None, lines))
