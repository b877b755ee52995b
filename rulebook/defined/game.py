"""A whole game from its definition: levels, advancement and knowledge, on top of its checks."""

from collections.abc import Set
from dataclasses import dataclass

from rulebook.advancement import Attribute, Improvement, StartingCounter
from rulebook.defined import reference
from rulebook.defined.checks import DefinedChecks
from rulebook.defined.definition import MOST_DICE, Definition, Lies
from rulebook.game import Feature, Game, Result
from rulebook.knowledge import GRADED_TEXTS, Band, Contest, FactKind
from rulebook.levels import Level, Part
from rulebook.reference import Chart
from rulebook.refusal import Refusal
from rulebook.skills import Build, CatalogueEntry, SkillRule, Training, key_for

ADVANCEMENT = {"costs": Feature.POINTS, "ticks": Feature.TICKS}


@dataclass(frozen=True)
class DefinedFact(FactKind):
    tells: tuple[tuple[str, Band], ...] = ()  # by outcome

    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return [Part("difficulty", difficulty)] if "modifier" in self.fields else []

    def band(self, result: Result, written: Set[Band]) -> Band:
        band = dict(self.tells)[result.outcome]
        return band if band in written or band in self.needed_texts else Band.NO_IDEA


class DefinedGame(DefinedChecks, Game):
    key = "defined"
    is_editable = True
    type_name = "attribute"

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.name, self.summary = definition.name, definition.summary
        self.levels, self.growth = definition.levels, definition.advancement
        self.level_name, self.default_points = self.levels.name, self.growth.points
        self.rank_names = tuple(rank.name for rank in self.levels.ranks)
        self.listed_costs = tuple(definition.advancement.costs)
        # An NPC's level is typed in whole, so it needs room for what attributes would add.
        self.highest_level = MOST_DICE if self.has_dice_pool else max(2 * self.levels.highest, 50)
        self.attributes = {
            attribute.name: Attribute(
                f"score_{key_for(attribute.name)}",
                attribute.lowest,
                attribute.highest,
                attribute.usual,
                is_rolled=attribute.name != self.levels.rank_attribute,
            )
            for attribute in definition.attributes
        }
        if self.levels.attribute != "none":
            self.skill_types = {name: name for name in self.rolled_attributes}
        self.catalogue = tuple(
            CatalogueEntry(skill.name, skill.description, skill.attribute, base=skill.base)
            for skill in definition.skills
        )
        self.counters = tuple(
            StartingCounter(c.name, c.start, c.maximum) for c in definition.counters
        )
        self.fact_kinds = {"fact": self._fact_kind()}
        features = {Feature.BASE_LEVELS, ADVANCEMENT.get(self.growth.kind)}
        if definition.lies:
            self.contests = {"statement": self._lying(definition.lies)}
            features.add(Feature.DECEPTIONS)
        self.features = frozenset(filter(None, features))
        if self.growth.gain_die:
            self.practice_word = "ticked"
            self.improvement = Improvement(self.growth.gain_die, self.growth.always_over)
        self.chapters = reference.chapters(self)

    def charts(self) -> list[Chart]:
        return reference.charts(self)

    def level(self, build: Build, training: Training, *, on_topic: bool = False) -> Level:
        skill, trained = training.skill, self.bought_level(build, training)
        if build.is_npc and trained is not None:
            return Level.of(training.name, trained)
        if self.rank_names:
            own = skill.base + self._rank_bonus(build, trained or 0)
        else:
            # A base that the GM has since raised lifts those who had trained below it.
            own = skill.base if trained is None else max(trained, skill.base)
        level = Level.of(training.name, own + self.levels.base)
        if attribute := self.attribute_behind(skill):
            return level.plus(Part(attribute, self._added_by(build.attributes[attribute])))
        return level

    def attribute_level(self, attribute: str, score: int) -> Level:
        return Level.of(attribute, self._added_by(score) + self.levels.base)

    def attribute_behind(self, skill: SkillRule) -> str | None:
        return skill.type if skill.type in self.skill_types else None

    def lowest_level(self, build: Build, skill: SkillRule) -> int:
        return 1 if self.rank_names and not build.is_npc else max(skill.base, 0) + 1

    def highest_trained(self, build: Build) -> int:
        return self.highest_level if build.is_npc else len(self.rank_names) or self.levels.highest

    def show_trained(self, build: Build, level: int) -> str:
        if self.rank_names and not build.is_npc and level > 0:
            return self.rank_names[min(level, len(self.rank_names)) - 1]
        return self.show(level)

    def written_level(self, build: Build, training: Training) -> int | None:
        """Where ranks have names, their places are no number to write, so it is the whole level."""
        if self.rank_names and training.is_trained:
            return self.level(build, training).value
        return self.bought_level(build, training)

    def trained_level(self, build: Build, skill: SkillRule, written: int) -> int | None:
        if build.is_npc:
            return written
        if not self.rank_names:
            return None if written == skill.base else written
        places = (None, *range(1, len(self.rank_names) + 1))
        levels = {p: self.level(build, Training(skill, typed_level=p)).value for p in places}
        if matching := [place for place, level in levels.items() if level == written]:
            return matching[0]
        named = zip(("untrained", *self.rank_names), levels.values(), strict=True)
        choices = ", ".join(f"{self.show(level)} ({rank})" for rank, level in named)
        raise Refusal(f"With these attributes, {skill.name} can only be one of: {choices}.")

    def cost(self, build: Build, skill: SkillRule, level: int) -> int | None:
        costs, first = self.growth.costs, self.lowest_level(build, skill)
        if not costs or not first <= level <= self.highest_trained(build):
            return None
        listed = costs[first - 1 : level]
        return sum(listed) + costs[-1] * (level - first + 1 - len(listed))

    def _rank_bonus(self, build: Build, trained: int) -> int:
        if trained < 1:
            return 0
        rank = self.levels.ranks[min(trained, len(self.rank_names)) - 1]
        return rank.adds + rank.times * build.attributes.get(self.levels.rank_attribute, 0)

    def _added_by(self, score: int) -> int:
        table = self.levels.table
        if self.levels.attribute != "table":
            return score
        return table[max((lowest for lowest in table if lowest <= score), default=min(table))]

    def _fact_kind(self) -> FactKind:
        told = {degree.tells for degree in self.degrees}
        terms = {"dc": self.usual_dcs, "modifier": self.difficulties}
        return DefinedFact(
            "Fact",
            usual_dc=self.usual_dc,
            fields=(*(b for b in GRADED_TEXTS if b in told), *(t for t in terms if terms[t])),
            # A fact need not have a falsehood, and then that degree gives no idea.
            needed_texts=tuple(b for b in (Band.ANSWER, Band.CLUE, Band.LEAD) if b in told),
            tells=tuple((degree.name, degree.tells) for degree in self.degrees),
        )

    def _lying(self, lies: Lies) -> Contest:
        def dc(kept: int) -> int:
            needed = kept + (lies.ties == "liar")
            return needed if self.has_targets else max(needed, 1)

        return Contest(key_for(lies.liar), key_for(lies.listener), dc)
