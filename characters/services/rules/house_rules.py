"""A campaign's choices among the rules."""

from collections.abc import Mapping
from typing import Any

from campaign.models import EVERYONE, Campaign, Member
from campaign.services.permissions import acting_as_gm
from campaign.services.writing import publish
from characters.models import Character, LedgerLine
from characters.services.ledger import new_line, write_lines
from rulebook.game import Feature


def set_house_rules(
    gm: Member, point_limits: Mapping[Member, int | None] | None = None, **settings: Any
) -> None:
    """A lower limit takes nothing off a sheet: the player is flagged as over budget."""
    with acting_as_gm(gm):
        rows = Campaign.objects.filter(id=gm.campaign_id)
        before = rows.get().points
        rows.update(**settings)
        gm.campaign.refresh_from_db()
        if gm.campaign.open_sheets:
            _undo_unseen_entries(gm.campaign)
        limits = {player.id: limit for player, limit in (point_limits or {}).items()}
        players = gm.campaign.members.filter(id__in=limits)
        changed = [player for player in players if player.point_limit != limits[player.id]]
        for player in changed:
            player.point_limit = limits[player.id]
        Member.objects.bulk_update(changed, ["point_limit"])
        if not gm.campaign.game.has(Feature.SHARED_POOL):
            _restart_drafts(gm, before, settings.get("points", before))
        publish(gm, EVERYONE)


def _undo_unseen_entries(campaign: Campaign) -> None:
    """An open sheet that is in play, with no open roll behind it, would reveal a hidden one."""
    unseen = Character.objects.filter(campaign=campaign, entered_play_unseen=True).active()
    unseen.update(status=Character.Status.DRAFT, entered_play_unseen=False)


def _restart_drafts(gm: Member, before: int, after: int) -> None:
    """Characters in play keep the starting points that they were built with."""
    if before == after:
        return
    drafts = Character.objects.filter(campaign=gm.campaign, status=Character.Status.DRAFT)
    kind, words = LedgerLine.Kind.START, f"Starting points: {before} → {after}"
    write_lines(gm, [new_line(draft, kind, words, points=after - before) for draft in drafts])
