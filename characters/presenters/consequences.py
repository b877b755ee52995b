from typing import NamedTuple

from characters.services.consequences import Unconfirmed

MOST_LISTED = 30


class Consequences(NamedTuple):
    """What characters/consequences.html asks someone to agree to."""

    changes: list[tuple[str, list[str]]]
    more: int
    token: str


def consequences_of(unconfirmed: Unconfirmed) -> Consequences:
    changes = [(str(character), moved) for character, moved in unconfirmed.changes.items()]
    listed = changes[:MOST_LISTED]
    return Consequences(listed, len(changes) - len(listed), unconfirmed.token)
