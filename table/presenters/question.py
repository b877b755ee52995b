"""The box's words as a question: a new one, or a fact that there is already."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from campaign.models import Member
from campaign.text import sort_key
from characters.models import Character, Skill
from characters.services.sheets import Ability, Sheet, ability_key, load_sheets
from rolls.forms.knowledge.questions import kinds_reading
from rolls.models import Fact
from rolls.presenters.knowledge.questions import suggestions, topic_toggles
from rolls.services.knowledge.secret_resolution import Allowed, allowed_by
from rulebook.knowledge import Band
from table.presenters.grid import skills_of
from table.presenters.items import secret_items

MOST_SUGGESTED = 1  # "A new question" and the note to self are the other two things on offer
MOST_SKILLS = 60


def question_for(
    viewer: Member,
    words: str,
    fact: Fact | None,
    ticked_skills: Sequence[str],
    who: list[Character],
    seated: list[Character],
) -> dict[str, Any]:
    campaign = viewer.campaign
    suggested = suggestions(campaign, words, fact)
    others = [suggestion.id for suggestion in suggested if not (fact and suggestion.id == fact.id)]
    left_out = others[MOST_SUGGESTED:]
    allowed = allowed_by(fact) if fact else []
    skills = [] if allowed else _skills_to_allow(load_sheets(campaign, who))
    ticked = _as_allowed([skill for skill in skills if skill.key in ticked_skills])
    return {
        "suggested": [suggestion for suggestion in suggested if suggestion.id not in left_out],
        "fact": fact and secret_items(viewer, [fact], seated)[0],
        "texts": [(b.value, b.label, text) for b in Band if fact and (text := getattr(fact, b))],
        "can_be_deduced": fact and "deduced" in fact.rules.fields,
        "can_be_foreign": fact and "foreign_for" in fact.rules.fields,
        "skills": [(skill.key, skill.name) for skill in skills],
        "toggles": topic_toggles(campaign, who, allowed or ticked),
        "any_skill": not (allowed or ticked),
        "kinds": campaign.game.fact_kinds,
        "kinds_reading": kinds_reading(campaign.game),
        "who": [(character.id, character.name) for character in who],
    }


def _skills_to_allow(sheets: list[Sheet]) -> list[Ability]:
    """The grid's skills and, after them, any that someone could roll by default."""
    held = skills_of(sheets)[:MOST_SKILLS]
    keys = {ability.key for ability in held}
    rules = sheets[0].rules.open_to_all if sheets else []
    unheld = (rule for rule in rules if ability_key(rule.id) not in keys)
    matches = (
        next((ability for sheet in sheets if (ability := sheet.skill(rule)).level), None)
        for rule in unheld
    )
    by_default = islice(filter(None, matches), MOST_SKILLS - len(held))
    return [
        ability
        for group in (held, by_default)
        for ability in sorted(group, key=lambda candidate: sort_key(candidate.name))
    ]


def _as_allowed(abilities: list[Ability]) -> Allowed:
    trainings = [ability.training for ability in abilities if ability.training]
    skills = Skill.objects.in_bulk([training.skill.id for training in trainings])
    return [(skills[training.skill.id], training.subject) for training in trainings]
