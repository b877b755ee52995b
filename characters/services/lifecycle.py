"""A character is created, copied, handed over, shown, retired or deleted."""

from itertools import chain, count
from typing import Any

from django.db.models import RestrictedError

from campaign import limits
from campaign.models import EVERYONE, Member
from campaign.services.permissions import acting, require_gm, require_own_campaign
from campaign.services.quotas import check_room_for_characters
from campaign.services.unread import pass_on_unread
from campaign.services.writing import publish
from characters.models import Character, LedgerLine, PageShowing
from characters.services.advancement.apply_plan import copy_skills
from characters.services.advancement.budgets import overruling_budgets, within_budget
from characters.services.advancement.requests import lapse
from characters.services.consequences import require_agreement
from characters.services.counters import copy_counters, give_starting_counters
from characters.services.ledger import note, write_line
from characters.services.permissions import changing_as, changing_as_gm, refuse_if_retired
from characters.services.play import remember_debut
from characters.services.sheets import Sheet, load_sheet
from characters.services.traits import check_traits, traits_of
from characters.signals import character_copied, character_handed_over, character_retired
from rulebook.game import Feature
from rulebook.refusal import Refusal

COPIED_FIELDS = ("notes", "gm_notes", "role", "description", "portrait")


def create_character(author: Member, name: str, player: Member | None, **fields: Any) -> Character:
    """A player's draft or, with no player, an NPC: in play, and hidden unless told otherwise."""
    campaign = author.campaign
    if player != author:
        require_gm(author)
    require_own_campaign(author, *filter(None, [player, fields.get("character_class")]))
    if player is None:
        fields = {"hidden": True, "status": Character.Status.IN_PLAY, **fields}
    with acting(author):
        campaign.refresh_from_db()
        check_room_for_characters(author, Character.objects.controlled_by(author).count() + 1)
        character = Character(campaign=campaign, name=name, player=player)
        if not author.is_gm:
            check_traits(character, fields)
        character.assign(**fields).save(force_insert=True)
        if player:
            remember_debut(player)
            give_starting_counters(character)
        if character.buys_skills and not campaign.game.has(Feature.SHARED_POOL):
            write_line(author, character, LedgerLine.Kind.START, "", points=campaign.points)
        publish(author, character.acquaintances)
        return character


def copy_character(author: Member, original: Character, *, agreed: str | None = "") -> Character:
    """The copy must pay for its skills like any new character, unless a GM agrees otherwise."""
    with changing_as(author, original):
        sheet = load_sheet(original)
        if not author.is_gm:
            _refuse_if_closed(sheet)
        name = _name_for_copy(author, original)
        fields = {field: getattr(original, field) for field in COPIED_FIELDS}
        copy = create_character(author, name, original.player, **fields, **traits_of(original))
        note(author, copy, f"Copied from {original}")
        with overruling_budgets([copy], agreed) if author.is_gm else within_budget(copy):
            copy_skills(author, sheet, copy)
        copy_counters(author, original, copy)
        character_copied.send(Character, original=original, copy=copy)
        return copy


def _name_for_copy(author: Member, original: Character) -> str:
    taken = set(Character.objects.known_to(author).values_list("name", flat=True))
    endings = chain([" (copy)"], (f" (copy {number})" for number in count(2)))
    names = (original.name[: limits.NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in taken)


def hand_over(gm: Member, character: Character, player: Member, *, agreed: str | None = "") -> None:
    """Its journal, locks, requests and unread news go too. A shared pool must pay for it."""
    require_own_campaign(gm, player)
    with changing_as_gm(gm, character):
        if character.player is None:
            raise Refusal("An NPC's levels were not paid for, so a player cannot take it over.")
        if character.player == player:
            raise Refusal(f"{character} already belongs to {player}.")
        if not gm.campaign.members.filter(id=player.id, removed=False).exists():
            raise Refusal(f"{player} is no longer in this campaign.")
        remember_debut(character.player)
        old_player, character.player = character.player, player
        with overruling_budgets([character], agreed):
            character.save(update_fields=["player"])
        remember_debut(player)
        pass_on_unread(old_player, player, character.ledger.all())
        pass_on_unread(old_player, player, character.requests.all())
        character_handed_over.send(Character, character=character, old_player=old_player)
        note(gm, character, f"Handed from {old_player} to {player}")
        publish(gm, EVERYONE)


def set_hidden(gm: Member, npc: Character, *, hidden: bool) -> None:
    with changing_as_gm(gm, npc):
        if not npc.is_npc:
            raise Refusal("Only an NPC can be hidden.")
        knew = npc.acquaintances
        npc.hidden = hidden
        npc.save(update_fields=["hidden"])
        if hidden:
            PageShowing.objects.filter(page=npc.id).delete()
        publish(gm, knew | npc.acquaintances)


def retire(author: Member, character: Character, *, agreed: str | None = "") -> None:
    with changing_as(author, character):
        refuse_if_retired(character)
        _require_agreement_to_lose_requests(character, agreed)
        lapse(author, character.requests.waiting(), f"{character} was retired.")
        character.status = Character.Status.RETIRED
        character.save(update_fields=["status"])
        character_retired.send(Character, character=character)
        note(author, character, "Retired")
        publish(author, character.acquaintances)


def delete_character(gm: Member, character: Character, *, agreed: str | None = "") -> None:
    """For the GM alone: the refusal would tell a player of rolls that they cannot see."""
    with changing_as_gm(gm, character):
        if character.player and character.status == Character.Status.IN_PLAY:
            raise Refusal(f"{character} is in play. Retire them instead.")
        _require_agreement_to_lose_requests(character, agreed)
        if character.player:
            remember_debut(character.player)
        publish(gm, character.acquaintances)
        try:
            Character.objects.filter(id=character.id).delete()
        except RestrictedError:
            raise Refusal(f"{character} is part of the history. Retire them instead.") from None


def _require_agreement_to_lose_requests(character: Character, agreed: str | None) -> None:
    lost = [f"This request is withdrawn: {request}" for request in character.requests.waiting()]
    require_agreement({character: lost}, agreed)


def _refuse_if_closed(sheet: Sheet) -> None:
    """A copy is no way for a player to take what the GM has retired."""
    for training, _, topics in sheet.lines.values():
        for held in (training.skill, *(topic.subfield for topic in topics)):
            if held and held.retired:
                raise Refusal(
                    f"{held.name} is retired, so only the GM can copy a sheet that has it."
                )
