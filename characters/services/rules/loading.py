"""A campaign's catalogue as plain values, kept in memory until the GM edits it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Campaign
from campaign.models.statements import prepared
from campaign.text import sort_key
from characters.models import CharacterClass, Skill, SkillLink, Subfield
from rulebook.game import Game
from rulebook.prose import CheckFinder
from rulebook.skills import REQUIRED, Default, SkillRule

Catalogue = Mapping[Hashable, SkillRule]


@dataclass(frozen=True)
class Rules:
    """Every request shares one of these, so nothing in it may be changed."""

    game: Game
    skills: Catalogue  # by id, in the order of their names
    subfields: Mapping[UUID, Subfield]
    trademarks: Mapping[UUID | None, frozenset[Hashable]]  # skills' ids, by class

    @cached_property
    def open_to_all(self) -> list[SkillRule]:
        """The skills that somebody might roll without having them on the sheet."""
        return [rule for rule in self.skills.values() if self.is_open_to_all(rule)]

    @cached_property
    def by_mechanics(self) -> dict[str, SkillRule]:
        return {rule.key: rule for rule in self.skills.values() if rule.key}

    @cached_property
    def by_ability_key(self) -> dict[str, SkillRule]:
        return {str(skill_id): rule for skill_id, rule in self.skills.items()}

    @cached_property
    def check_finder(self) -> CheckFinder:
        offered = {rule.name: key for key, rule in self.by_ability_key.items() if not rule.retired}
        return CheckFinder(self.game, offered)

    def is_open_to_all(self, rule: SkillRule) -> bool:
        offered = not rule.retired and rule.specialization != REQUIRED
        return offered and self.game.may_roll_untrained(rule)

    def doubled_for(self, class_id: UUID | None) -> frozenset[Hashable]:
        """Other classes' trademark skills. A character with no class pays double for none."""
        if class_id is None:
            return frozenset()
        return frozenset().union(*self.trademarks.values()) - self.trademarks.get(class_id, set())

    def with_dependants(self, skill_ids: Iterable[Hashable]) -> set[Hashable]:
        """Those skills, and the others whose levels can move with them."""
        needed = set(skill_ids)
        for _ in range(2):  # a cap counts its source's defaults, and nothing reaches further
            needed |= {skill for skill, sources in self._sources.items() if sources & needed}
        return needed

    def with_sources(self, skill_ids: Iterable[Hashable]) -> set[Any]:
        """Those skills, and the others that are needed to work out their levels."""
        needed = set(skill_ids)
        for _ in range(2):
            needed = needed.union(*(self._sources.get(skill, ()) for skill in needed))
        return needed & self.skills.keys()

    @cached_property
    def _sources(self) -> dict[Hashable, set[Hashable]]:
        linked = (rule for rule in self.skills.values() if rule.defaults or rule.caps)
        return {
            rule.id: {*rule.caps, *(default.source for default in rule.defaults)} for rule in linked
        }


def load_rules(campaign: Campaign) -> Rules:
    """The stamp is read afresh, because `campaign` may be older than the last edit."""
    stamp = _stamp.first(campaign.id)
    latest = _latest_rules(campaign.id)
    if not (rules := latest.get(stamp)):
        rules = _read_rules(campaign.id)
        latest.clear()
        latest[stamp] = rules
    return rules


@lru_cache(maxsize=256)
def _latest_rules(campaign_id: UUID) -> dict[Hashable, Rules]:
    """By stamp. It holds one, so that a GM who edits a long catalogue piles up no copies."""
    return {}


@prepared
def _stamp(campaign_id: UUID) -> QuerySet[Campaign, tuple[UUID]]:
    return Campaign.objects.filter(id=campaign_id).values_list("catalogue_stamp")


def _read_rules(campaign_id: UUID) -> Rules:
    trademarks: dict[UUID | None, set[Hashable]] = defaultdict(set)
    classes = CharacterClass.objects.filter(campaign=campaign_id, trademarks__isnull=False)
    for class_id, skill_id in classes.values_list("id", "trademarks"):
        trademarks[class_id].add(skill_id)
    return Rules(
        Campaign.objects.get(id=campaign_id).game,
        _skills(campaign_id),
        Subfield.objects.filter(campaign=campaign_id).in_bulk(),
        {class_id: frozenset(skills) for class_id, skills in trademarks.items()},
    )


def _skills(campaign_id: UUID) -> Catalogue:
    defaults: dict[UUID, tuple[Default, ...]] = defaultdict(tuple)
    caps: dict[UUID, tuple[Hashable, ...]] = defaultdict(tuple)
    for link in SkillLink.objects.filter(campaign=campaign_id):
        if link.kind == SkillLink.Kind.CAP:
            caps[link.skill_id] += (link.source_id,)
        else:
            defaults[link.skill_id] += (Default(link.attribute or link.source_id, link.modifier),)
    rows = Skill.objects.filter(campaign=campaign_id).values(
        "id", "name", "key", "type", "specialization", "useless", "combat", "retired", "base"
    )
    return {
        row["id"]: SkillRule(**row, defaults=defaults[row["id"]], caps=caps[row["id"]])
        for row in sorted(rows, key=lambda row: sort_key(row["name"]))
    }
