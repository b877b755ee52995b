"""Attributes, class and regiment size: the traits from which levels and prices follow."""

from copy import copy
from dataclasses import replace
from typing import Any

from campaign.models import Member
from campaign.services.permissions import require_own_campaign
from characters.models import Character, LedgerLine
from characters.services.advancement.budgets import within_budget
from characters.services.advancement.requests import lapse, restate_requests
from characters.services.ledger import note, write_line
from characters.services.rules.repricing import differences, shown_levels
from characters.services.sheets import Sheet, TrainedSkill, load_sheet
from rulebook.refusal import Refusal

LABELS = {"character_class": "Class", "regiment_size": "Regiment size"}
LARGEST_REGIMENT = 1000

Traits = dict[str, Any]  # by the names that `Character.assign` takes


def traits_of(character: Character) -> Traits:
    attributes = character.campaign.game.attributes
    scores = {attributes[name].key: score for name, score in character.scores.items()}
    return scores | {name: getattr(character, name) for name in LABELS}


def check_traits(character: Character, traits: Traits) -> None:
    joined = traits.get("character_class")
    if joined and joined.retired and joined.id != character.character_class_id:
        raise Refusal(f"The class {joined} is retired, so nobody else can join it.")


def set_traits(author: Member, character: Character, traits: Traits, *, remark: str = "") -> None:
    """Points stay put and the levels move, but a regiment keeps its bonuses and pays anew."""
    require_own_campaign(author, *filter(None, [traits.get("character_class")]))
    check_traits(character, traits)
    before = load_sheet(character)
    words = "; ".join([describe_traits(character, traits), *levels_moved(before, traits)])
    prices = regiment_prices(before, traits)
    with within_budget(character):
        lapse_requests_for(author, character, traits)
        character.assign(**traits).save(update_fields=["attributes", *LABELS])
        for line, points in prices:
            _reprice(author, character, line, points)
    restate_requests(character.campaign, character.requests.all())
    note(author, character, f"{words} ({remark})" if remark else words)


def lapse_requests_for(author: Member, character: Character, traits: Traits) -> None:
    """A newer word on a trait replaces a request about the same trait, and no other."""
    waiting = character.requests.waiting()
    overtaken = (request for request in waiting if request.traits.keys() & traits.keys())
    lapse(author, overtaken, "Replaced by a later change to the same thing.")


def describe_traits(character: Character, traits: Traits) -> str:
    held = traits_of(character)
    labels = LABELS | character.campaign.game.attributes_by_key
    return "; ".join(
        f"{labels[name]}: {_in_words(held[name])} → {_in_words(value)}"
        for name, value in traits.items()
    )


def _in_words(trait: object) -> str:
    return "none" if trait is None else str(trait)


def levels_moved(sheet: Sheet, traits: Traits) -> list[str]:
    """What new attributes or a new class would do to the sheet's levels."""
    moving = {name: value for name, value in traits.items() if name != "regiment_size"}
    if not moving:
        return []
    after = replace(sheet, character=copy(sheet.character).assign(**moving))
    return differences(shown_levels(sheet), shown_levels(after))


def regiment_prices(sheet: Sheet, traits: Traits) -> list[tuple[TrainedSkill, int]]:
    """The lines whose points a new size changes, each with its new points."""
    if "regiment_size" not in traits or not sheet.character.buys_skills:
        return []
    resized = replace(sheet.build, regiment_size=traits["regiment_size"])
    prices = []
    for line in sheet.lines.values():
        level = sheet.game.bought_level(sheet.build, line.training) or 0
        prices.append((line, sheet.game.cost(resized, line.training.skill, level) or 0))
    return [(line, points) for line, points in prices if points != line.training.points]


def price_of_traits(sheet: Sheet, traits: Traits) -> int:
    """The further points that a larger regiment takes for the skills that it has now."""
    prices = regiment_prices(sheet, traits)
    return max(0, sum(points - line.training.points for line, points in prices))


def _reprice(author: Member, character: Character, line: TrainedSkill, points: int) -> None:
    skill_id, cost = line.training.skill.id, points - line.training.points
    character.skills.filter(skill_id=skill_id).update(points=points)
    asked = character.requests.waiting().filter(skill_id=skill_id, points__isnull=False)
    lapse(author, asked, "The regiment's new size changed its price. Ask again.")
    kind = LedgerLine.Kind.PURCHASE if cost > 0 else LedgerLine.Kind.REFUND
    words = f"{line.training.name}: priced for {character.regiment_size}"
    write_line(author, character, kind, words, points=-cost, skill_id=skill_id)
