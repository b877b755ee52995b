"""How a draft enters play."""

from characters.models import Character
from rulebook.refusal import Refusal


def admit_to_roll(character: Character, *, counts: bool) -> None:
    """Call before a roll. One that `counts` (in a session, or at a secret) needs a character in play.

    A player's first character enters play by itself, if within budget. Later ones wait for the
    GM, so that a new character is no way round Rolling Again.
    """
    if character.status == Character.Status.RETIRED:
        raise Refusal(f"{character} is retired.")
    if counts and character.status == Character.Status.DRAFT:
        character.status = Character.Status.IN_PLAY
        character.save(update_fields=["status"])
