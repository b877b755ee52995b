"""What a player may change at once on a character, and what they must ask the GM for."""

from typing import Any

from campaign.models import GMS, Member, Picture
from campaign.services.permissions import require_gm, require_own_campaign
from campaign.services.writing import publish
from campaign.text import fold
from characters.models import Character, Request
from characters.services.advancement.approvals import submit
from characters.services.advancement.budgets import within_budget
from characters.services.advancement.requests import open_request
from characters.services.consequences import require_agreement
from characters.services.permissions import changing_as, refuse_if_retired
from characters.services.rules.catalogue import add_skill, refuse_taken_name
from characters.services.sheets import load_catalogue, load_sheet
from characters.services.traits import (
    Traits,
    check_traits,
    describe_traits,
    lapse_requests_for,
    levels_moved,
    price_of_traits,
    set_traits,
    traits_of,
)
from rulebook.refusal import Refusal


def edit_character(
    author: Member, character: Character, *, why: str = "", agreed: str | None = None, **fields: Any
) -> list[Request]:
    """A name, notes and other words change at once. In play, a player's new traits wait.

    Returns the requests that now wait for the GM, of which each trait has its own.
    """
    with changing_as(author, character):
        held = traits_of(character)
        words = {name: new for name, new in fields.items() if name not in held}
        traits = {name: new for name, new in fields.items() if held.get(name, new) != new}
        _set_words(author, character, words)
        if not traits:
            return []
        refuse_if_retired(character)
        asks = not author.is_gm and character.status != Character.Status.DRAFT
        if "character_class" in traits and (not asks or author.campaign.auto_approve):
            require_agreement({character: levels_moved(load_sheet(character), traits)}, agreed)
        if not asks:
            set_traits(author, character, traits)
            return []
        asked = [_ask_for(author, character, {name: new}, why) for name, new in traits.items()]
        return [request for request in asked if request.status == Request.Status.WAITING]


def set_status_line(member: Member, character: Character, line: str) -> None:
    edit_character(member, character, status_line=" ".join(line.split()))


def set_portrait(member: Member, character: Character, picture: Picture | None) -> None:
    if picture:
        require_own_campaign(member, picture)
    edit_character(member, character, portrait=picture)


def set_playing(member: Member, character: Character, *, playing: bool) -> None:
    """Says whether the character is at the table tonight. It stays so until it is changed."""
    edit_character(member, character, playing=playing)


def propose_skill(author: Member, character: Character, name: str, **fields: Any) -> Request | None:
    """Takes a skill's plain fields. The GM's own proposal needs no approval."""
    with changing_as(author, character):
        refuse_if_retired(character)
        if author.is_gm:
            add_skill(author, name, **fields)
            return None
        refuse_taken_name((rule.name for rule in load_catalogue(author.campaign).values()), name)
        proposed = (request.details.get("name", "") for request in character.requests.waiting())
        if fold(name) in map(fold, proposed):
            raise Refusal(f"{name} is already waiting for the GM.")
        kind = Request.Kind.USELESS if fields.get("useless") else Request.Kind.SKILL
        asked = {"why": fields.get("description", ""), "details": {"name": name, **fields}}
        return submit(open_request(author, character, kind, name, **asked))


def ask_to_play(author: Member, draft: Character) -> Request:
    with changing_as(author, draft):
        if draft.status != Character.Status.DRAFT:
            raise Refusal(f"{draft} is no longer a draft.")
        waiting = draft.requests.waiting().filter(kind=Request.Kind.PLAY).first()
        summary = f"Accept {draft} into play"
        return waiting or submit(open_request(author, draft, Request.Kind.PLAY, summary))


def _set_words(author: Member, character: Character, words: dict[str, Any]) -> None:
    audiences = {
        **dict.fromkeys(("name", "role", "description", "portrait"), character.acquaintances),
        **dict.fromkeys(("notes", "status_line"), character.readers),
        "playing": character.acquaintances,
        "gm_notes": GMS,
    }
    if "gm_notes" in words:
        require_gm(author)
    changed = {name: new for name, new in words.items() if new != getattr(character, name)}
    character.assign(**changed).save(update_fields=list(changed))
    for name in changed:
        publish(author, audiences[name])


def _ask_for(author: Member, character: Character, trait: Traits, why: str) -> Request:
    check_traits(character, trait)
    price = price_of_traits(load_sheet(character), trait)
    with within_budget(character):
        lapse_requests_for(author, character, trait)
        request = open_request(
            author,
            character,
            Request.Kind.TRAITS,
            describe_traits(character, trait),
            why=why,
            reserved=price,
            details={name: new for name, new in trait.items() if name != "character_class"},
            sets_class="character_class" in trait,
            character_class=trait.get("character_class"),
        )
        return submit(request)
