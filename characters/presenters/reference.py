"""The Rules page: the campaign's catalogue, and the game's charts and chapters."""

from typing import Any, NamedTuple
from uuid import UUID

from django.core.paginator import Page, Paginator

from campaign.models import Campaign
from campaign.text import has_words, search_words, sort_key
from characters.models import CharacterClass, Skill, SkillLink, Subfield
from characters.presenters.skills import applying, skill_tags, skills_matching
from characters.services.rules.loading import load_rules
from rulebook.game import Feature
from rulebook.numbers import signed
from rulebook.reference import Chapter, Chart
from rulebook.skills import SkillRule

SKILLS_PER_PAGE = 80
NAMED = ("", " (name one)", " (name two)")


class ListedSkill(NamedTuple):
    id: UUID
    name: str
    description: str
    tags: list[str]
    facts: list[tuple[str, str]]


class ListedClass(NamedTuple):
    id: UUID
    name: str
    retired: bool
    trademarks: str


class Reference(NamedTuple):
    house_rules: list[str]
    skills: list[ListedSkill]
    page: Page
    classes: list[ListedClass]
    charts: list[Chart]
    chapters: list[Chapter]


def reference_for(campaign: Campaign, query: str, page_number: Any) -> Reference:
    """Only the parts of the rules that hold every word of the query."""
    game, rules, wanted = campaign.game, load_rules(campaign), search_words(query)

    def matches(*texts: object) -> bool:
        return has_words(" ".join(map(str, texts)), wanted)

    page = Paginator(skills_matching(campaign, rules, query), SKILLS_PER_PAGE).get_page(page_number)
    chapters = (
        Chapter(
            title,
            tuple(rule for rule in theirs if matches(title, rule)),
            tuple(ruling for ruling in ours if matches(title, ruling)),
        )
        for title, theirs, ours in game.chapters
    )
    return Reference(
        _house_rules(campaign),
        _entries(campaign, list(page)),
        page,
        [listed for listed in _classes(campaign) if matches(listed.name, listed.trademarks)],
        [chart for chart in game.charts() if matches(*chart)],
        [chapter for chapter in chapters if chapter.rules or chapter.rulings],
    )


def _house_rules(campaign: Campaign) -> list[str]:
    has, points = campaign.game.has, campaign.points
    return applying(
        {
            f"The point limit is {points}.": has(Feature.SHARED_POOL),
            f"Characters start with {points} points.": has(Feature.POINTS)
            and not has(Feature.SHARED_POOL),
            f"Healing is {campaign.healing}.": has(Feature.HEALING),
            f"Cybergems is {'on' if campaign.cybergems else 'off'}.": has(Feature.CYBERGEMS),
        }
    )


def _classes(campaign: Campaign) -> list[ListedClass]:
    classes = CharacterClass.objects.filter(campaign=campaign).prefetch_related("trademarks")
    return [
        ListedClass(
            character_class.id,
            character_class.name,
            character_class.retired,
            "; ".join(map(str, character_class.trademarks.all())),
        )
        for character_class in sorted(classes, key=sort_key)
    ]


def _entries(campaign: Campaign, rules: list[SkillRule]) -> list[ListedSkill]:
    game = campaign.game
    skills = Skill.objects.prefetch_related(
        "links__source", "specializations__subject", "subfields", "trademark_of"
    ).in_bulk([rule.id for rule in rules])
    ours = {entry.key for entry in game.common_skills}
    entries = []
    for rule in rules:
        skill = skills[rule.id]
        flags = {
            "combat": skill.combat,
            "our addition": skill.key in ours,
            "type is our ruling": skill.type_is_ruling and skill.key not in ours,
        }
        tags, facts = [*skill_tags(game, rule), *applying(flags)], _facts(campaign, skill)
        entries.append(ListedSkill(skill.id, skill.name, skill.description, tags, facts))
    return entries


def _facts(campaign: Campaign, skill: Skill) -> list[tuple[str, str]]:
    links = skill.links.all()
    offered = (s for s in skill.subfields.all() if s.is_offered(cybergems=campaign.cybergems))
    facts = {
        "Defaults to": [_default(link) for link in links if link.kind == SkillLink.Kind.DEFAULT],
        "Capped by": [str(link.source) for link in links if link.kind == SkillLink.Kind.CAP],
        "Subjects such as": [str(subject) for subject in skill.specializations.all()],
        "Subfields": [_subfield(campaign, subfield) for subfield in offered],
        "Trademark of": [str(owner) for owner in skill.trademark_of.all()],
    }
    return [(label, "; ".join(items)) for label, items in facts.items() if items]


def _default(link: SkillLink) -> str:
    source = link.attribute or str(link.source)
    return f"{source} {signed(link.modifier)}" if link.modifier else source


def _subfield(campaign: Campaign, subfield: Subfield) -> str:
    return subfield.name_in(cybergems=campaign.cybergems) + NAMED[subfield.subjects]
