"""How a draft enters play."""

from collections.abc import Iterable
from datetime import UTC, datetime
from uuid import UUID

from campaign.models import Act, Campaign, Member, Unread
from campaign.models.acts import act_in_progress
from campaign.services.writing import publish
from characters.models import Character, Debut, Request
from characters.services.advancement.budgets import budgets, overruling_budgets, pool_of
from characters.services.advancement.requests import close_request, lapse
from characters.services.ledger import note
from characters.services.permissions import changing, changing_as_gm, refuse_if_retired
from rulebook.refusal import Refusal

FIRST_ROLL = "It entered play with its first roll."


def admit_to_roll(character: Character, *, counts: bool, is_open: bool = False) -> None:
    """Call before a roll. One that `counts` (in a session, or at a secret) needs play.

    A player's first character enters play by itself, if within budget. Later ones wait for the
    GM, so that a new character is no way round Rolling Again.

    Whoever reads a sheet can tell a draft by how freely it changes. So where sheets are open, a
    roll that is hidden from other players is allowed, but leaves the character a draft.
    """
    refuse_if_retired(character)
    if counts and character.status == Character.Status.DRAFT:
        with changing(character):
            if character.status == Character.Status.DRAFT:
                if obstacle := obstacle_to_play(character):
                    raise Refusal(obstacle)
                if is_open or not character.campaign.open_sheets:
                    _enter_by_rolling(character)
    if counts and is_open and character.entered_play_unseen:
        character.entered_play_unseen = False
        character.save(update_fields=["entered_play_unseen"])


def obstacle_to_play(draft: Character) -> str:
    """Why a draft cannot enter play by itself, if it cannot."""
    return obstacles_to_play(draft.campaign, [draft]).get(draft.id, "")


def obstacles_to_play(campaign: Campaign, characters: Iterable[Character]) -> dict[UUID, str]:
    """Why each draft cannot enter play by itself, by id. Other characters are left out."""
    drafts = [character for character in characters if character.status == Character.Status.DRAFT]
    if not drafts:
        return {}
    for draft in drafts:
        draft.campaign = campaign
    firsts = _first_characters({draft.player_id for draft in drafts if draft.player_id})
    pools = budgets(campaign, set(map(pool_of, drafts)))
    obstacles = {}
    for draft in drafts:
        if draft.player_id and firsts.get(draft.player_id) != draft.id:
            obstacles[draft.id] = (
                f"{draft} is a draft, and only a player's first character enters play by itself. "
                "Ask the GM to accept it."
            )
        elif over := pools[pool_of(draft)].overspent:
            obstacles[draft.id] = (
                f"{draft} is a draft that is over budget by {over}. "
                "Spend less in the planner, or ask the GM to accept it."
            )
    return obstacles


def remember_debut(player: Member) -> None:
    """Call when a player gains a character, and before they lose one."""
    character_id = _first_characters({player.id}).get(player.id)
    first = {"campaign_id": player.campaign_id, "character_id": character_id}
    Debut.objects.get_or_create(player=player, defaults=first)


def accept(gm: Member, character: Character, *, agreed: str | None = "") -> None:
    """Puts a draft into play, over budget or not, or brings a retired character back."""
    with changing_as_gm(gm, character):
        if character.status == Character.Status.IN_PLAY:
            raise Refusal(f"{character} is already in play.")
        retired = character.status == Character.Status.RETIRED
        with overruling_budgets([character], agreed):
            _enter_play(character)
        for request in _asking_to_play(character):
            close_request(request, Request.Status.APPROVED, gm)
        note(gm, character, "Brought back into play" if retired else "Accepted into play")
        publish(gm, character.acquaintances)


def act_that_admitted(character: Character) -> Act | None:
    """The latest in which a roll brought it into play."""
    acts = Act.objects.filter(campaign=character.campaign_id)
    return acts.filter(data__has_key=_key_of(character)).first()


def return_to_draft(character: Character, since: datetime) -> bool:
    """For one whose rolls since then no longer count. Returns False if its sheet has moved on."""
    changes = (character.ledger.all(), character.requests.exclude(kind=Request.Kind.PLAY))
    if any(rows.filter(created_at__gte=since).exists() for rows in changes):
        return False
    character.status, character.entered_play_unseen = Character.Status.DRAFT, False
    character.save(update_fields=["status", "entered_play_unseen"])
    lapsed = character.requests.filter(reason=FIRST_ROLL, decided_at__gte=since)
    Unread.objects.filter(subject_id__in=lapsed.values("id")).delete()
    lapsed.update(status=Request.Status.WAITING, reason="", decided_by=None, decided_at=None)
    publish(character.campaign, character.readers)
    return True


def _key_of(character: Character) -> str:
    """Names it in an act's data. Its id would not do, since an archive gives it a new one."""
    return f"admitted {character.created_at.astimezone(UTC):%Y%m%d%H%M%S%f}"


def _first_characters(players: set[UUID]) -> dict[UUID, UUID | None]:
    """The id of each player's first character, or None where it has been deleted."""
    newest_first = Character.objects.filter(player__in=players).order_by("-created_at")
    firsts: dict[UUID, UUID | None] = dict(newest_first.values_list("player", "id"))
    firsts.update(Debut.objects.filter(player__in=players).values_list("player", "character"))
    return firsts


def _enter_by_rolling(draft: Character) -> None:
    """It leaves no ledger line, since the roll may be hidden and the ledger opened later."""
    _enter_play(draft, unseen=True)
    if draft.player:
        lapse(draft.player, _asking_to_play(draft), FIRST_ROLL)
    if act := act_in_progress.get():
        stored = Act.objects.filter(id=act.id)  # it is there already if this roll answers a call
        act.data |= {**(stored.values_list("data", flat=True).first() or {}), _key_of(draft): True}
        stored.update(data=act.data)
    publish(draft.campaign, draft.readers)


def _enter_play(character: Character, *, unseen: bool = False) -> None:
    character.status, character.entered_play_unseen = Character.Status.IN_PLAY, unseen
    character.save(update_fields=["status", "entered_play_unseen"])


def _asking_to_play(character: Character) -> Iterable[Request]:
    return character.requests.waiting().filter(kind=Request.Kind.PLAY)
