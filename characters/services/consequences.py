"""An act that does more than was asked is undone, until its author has seen what and agreed."""

import hashlib
from collections.abc import Mapping
from typing import Any

from rulebook.refusal import Refusal

Changes = Mapping[Any, list[str]]  # by character, or under a heading


class Unconfirmed(Refusal):
    def __init__(self, changes: Changes) -> None:
        super().__init__("This changes more than you asked for. Check how, then confirm it.")
        self.changes = changes

    @property
    def token(self) -> str:
        """Names these very changes, so that agreeing to them agrees to no others."""
        listed = [(str(character), moved) for character, moved in self.changes.items()]
        return hashlib.sha256(repr(listed).encode()).hexdigest()[:16]


def require_agreement(changes: Changes, agreed: str | None) -> None:
    """`agreed` is the token that the person sent back, or None where nobody is to be asked."""
    unconfirmed = Unconfirmed({character: moved for character, moved in changes.items() if moved})
    if unconfirmed.changes and agreed not in (None, unconfirmed.token):
        raise unconfirmed
