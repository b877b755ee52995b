"""What the GM's one box offers for the words in it: dice, a question, or whatever they name."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple
from uuid import UUID

from campaign import limits
from campaign.models import Member
from campaign.text import fold, sort_key
from campaign.web.pages import url_in
from characters.models import Character, Skill
from characters.services.sheets import Ability, Sheet, ability_key, load_catalogue, load_sheets
from rolls.forms.knowledge.questions import kinds_reading
from rolls.models import Fact
from rolls.presenters.knowledge.questions import suggestions, topic_toggles
from rolls.presenters.roller import choices_for, skills_named
from rolls.services.knowledge.secret_resolution import Allowed, allowed_by
from rulebook.dice_notation import is_dice
from rulebook.knowledge import Band
from story.models import Scene
from story.presenters.scenes import Contents
from story.services.contents import KINDS
from table.presenters.gm import party_of, seated_of
from table.presenters.grid import skills_of
from table.presenters.items import secret_items, things_of

MOST_FOUND = 3
MOST_SKILLS_FOUND = 6
MOST_SKILLS = 60


class Typed(NamedTuple):
    """The box's words, and what has been chosen under it so far."""

    words: str
    characters: Sequence[UUID] = ()
    same_as: UUID | None = None
    skills: Sequence[str] = ()


def options_for(viewer: Member, typed: Typed) -> dict[str, Any]:
    if not typed.words:
        return {}
    if is_dice(typed.words):
        return {"words": typed.words, "is_dice": True, "choices": choices_for(viewer)}
    party = party_of(viewer)
    seated = seated_of(party)
    who = [each for each in seated if each.id in typed.characters] or seated
    found = _found(viewer, typed.words)
    sheets = load_sheets(viewer.campaign, [*who, *found.npcs])
    by_id = {sheet.character.id: sheet for sheet in sheets}
    scenes = Scene.objects.filter(campaign=viewer.campaign, pinned=False).matching(typed.words)
    skills = skills_named(load_catalogue(viewer.campaign).values(), typed.words)[:MOST_SKILLS_FOUND]
    things = things_of(viewer, found, by_id, seated, most_chips=None)
    is_a_name = any(fold(npc.name) == fold(typed.words) for npc in found.npcs)
    can_ask = len(typed.words) <= limits.LINE and not is_a_name
    return {
        "words": typed.words,
        "things": things,
        "scenes": [
            (scene_id, title, url_in(viewer, "story:pin", scene_id))
            for scene_id, title in scenes.values_list("id", "title")[:MOST_FOUND]
        ],
        "skills_named": [(ability_key(rule.id), rule.name) for rule in skills if seated],
        "has_party": bool(seated),
        "question": can_ask and _question(viewer, typed, sheets[: len(who)], seated),
    }


def _found(viewer: Member, words: str) -> Contents:
    """Facts are left out, because the question offers them."""

    def matching(key: str) -> list[Any]:
        kind = KINDS[key]
        rows = kind.rows().filter(campaign=viewer.campaign).matching(words, kind.search_field)
        return list(rows[:MOST_FOUND])

    people = Character.objects.active().filter(player=None).found_by(viewer, words)
    # Someone with that very name comes before those whose notes merely mention it.
    named = people.filter(name__iexact=words)[:MOST_FOUND]
    npcs = list(named) or list(people[:MOST_FOUND])
    return Contents([], npcs, matching("deception"), matching("handout"), matching("check"))


def _question(
    viewer: Member, typed: Typed, sheets: list[Sheet], seated: list[Character]
) -> dict[str, Any]:
    campaign, who = viewer.campaign, [sheet.character for sheet in sheets]
    facts = Fact.objects.with_rules().filter(campaign=campaign)
    fact = facts.filter(id=typed.same_as).first() if typed.same_as else None
    suggested = suggestions(campaign, typed.words, fact)
    same = next((each for each in suggested if each.is_same), None)
    if same and not fact:
        fact = facts.get(id=same.id)
    kinds = campaign.game.fact_kinds
    allowed = allowed_by(fact) if fact else []
    skills = [] if allowed else _skills_to_allow(sheets)
    ticked = _as_allowed([each for each in skills if each.key in typed.skills])
    return {
        "suggested": suggested,
        "may_be_new": same is None,
        "fact": fact and secret_items(viewer, [fact], seated)[0],
        "texts": [(b.value, b.label, text) for b in Band if fact and (text := getattr(fact, b))],
        "skills": [(each.key, each.name) for each in skills],
        "toggles": topic_toggles(campaign, who, allowed or ticked),
        "any_skill": not (allowed or ticked),
        "kinds": kinds,
        "kind": fact.kind if fact else next(iter(kinds)),
        "kinds_reading": kinds_reading(campaign.game),
        "who": [(each.id, each.name) for each in who],
    }


def _skills_to_allow(sheets: list[Sheet]) -> list[Ability]:
    """Those of the grid and, after them, any that someone could roll by default."""
    held = skills_of(sheets)[:MOST_SKILLS]
    keys = {ability.key for ability in held}
    rules = sheets[0].rules.open_to_all if sheets else []
    unheld = (rule for rule in rules if ability_key(rule.id) not in keys)
    found = (
        next((ability for sheet in sheets if (ability := sheet.skill(rule)).level), None)
        for rule in unheld
    )
    by_default = islice(filter(None, found), MOST_SKILLS - len(held))
    return [
        ability
        for group in (held, by_default)
        for ability in sorted(group, key=lambda each: sort_key(each.name))
    ]


def _as_allowed(abilities: list[Ability]) -> Allowed:
    trainings = [each.training for each in abilities if each.training]
    skills = Skill.objects.in_bulk([each.skill.id for each in trainings])
    return [(skills[each.skill.id], each.subject) for each in trainings]
