"""Every change to a sheet leaves a line here, and tells those who can see the sheet."""

from typing import Any

from campaign.models import EVERYONE, Audience, Event, GameSession, Member
from campaign.services.writing import publish
from characters.models import Character, LedgerLine

Owner = Character | Member


def new_line(owner: Owner, kind: str, words: str, **fields: Any) -> LedgerLine:
    fields["character" if isinstance(owner, Character) else "player"] = owner
    return LedgerLine(campaign_id=owner.campaign_id, kind=kind, words=words, **fields)


def write_lines(
    author: Member, lines: list[LedgerLine], session: GameSession | None = None
) -> None:
    """They belong to the session that is running, unless another is named."""
    if not lines:
        return
    campaign = author.campaign
    session = session or campaign.open_session()
    players = [line.character.player_id if line.character else line.player_id for line in lines]
    for line, player in zip(lines, players, strict=True):
        line.author, line.session = author, session
        if line.kind == LedgerLine.Kind.AWARD:
            publish(author, Audience.gms_and(player), Event.Kind.AWARDED, line)
    LedgerLine.objects.bulk_create(lines)
    publish(
        author, EVERYONE if campaign.open_sheets and any(players) else Audience.gms_and(*players)
    )


def write_line(author: Member, owner: Owner, kind: str, words: str, **fields: Any) -> None:
    write_lines(author, [new_line(owner, kind, words, **fields)])


def note(author: Member, owner: Owner, words: str) -> None:
    write_line(author, owner, LedgerLine.Kind.CHANGE, words)
