"""Finding a campaign's skills, and the short labels that go beside their names."""

from campaign.models import Campaign
from characters.models import Skill
from characters.services.rules.loading import Rules
from rulebook.game import Game
from rulebook.skills import OPTIONAL, REQUIRED, SkillRule

SPECIALIZATIONS = {REQUIRED: "bought by subject", OPTIONAL: "specialization optional"}


def skills_matching(campaign: Campaign, rules: Rules, query: str) -> list[SkillRule]:
    """In the order of their names."""
    if not query.strip():
        return list(rules.skills.values())
    matching_ids = (
        Skill.objects.filter(campaign=campaign).matching(query).values_list("id", flat=True)
    )
    ids = set(matching_ids.order_by())
    return [rule for rule in rules.skills.values() if rule.id in ids]


def skill_tags(game: Game, skill: SkillRule) -> list[str]:
    """Such as `Physical, hard` and `bought by subject`."""
    flags = {
        f"base {game.show(skill.base)}": bool(skill.base),
        "useless": skill.useless,
        "retired": skill.retired,
    }
    tags = [game.skill_types.get(skill.type), SPECIALIZATIONS.get(skill.specialization)]
    return [*filter(None, tags), *applying(flags)]


def applying(tags: dict[str, bool]) -> list[str]:
    return [tag for tag, applies in tags.items() if applies]
