"""How a game prices its skills, and works out the level at which a character rolls them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from rulebook.levels import Level
from rulebook.refusal import Refusal
from rulebook.skills import Build, CatalogueEntry, NpcPreset, SkillRule, Training


class Attribute(NamedTuple):
    key: str  # its name in forms and requests
    lowest: int
    highest: int
    usual: int
    is_rolled: bool = True  # otherwise it only sets what ranks are worth


class Improvement(NamedTuple):
    """A ticked skill gains a die's worth if the game's dice come out over it."""

    gain_die: int
    always_over: int | None

    def is_earned(self, level: int, total: int) -> bool:
        return total > level or (self.always_over is not None and total > self.always_over)


class StartingCounter(NamedTuple):
    name: str
    start: int
    maximum: int | None


class Advancement(ABC):
    level_name: str  # what the game calls a level, such as "rank"
    topic_name: str = "topic"  # and a topic, such as "subfield"
    highest_level: int
    default_points: int = 0
    catalogue: tuple[CatalogueEntry, ...]
    # Skills of our own making, which a GM can add to a catalogue that the game leaves thin.
    common_skills: tuple[CatalogueEntry, ...] = ()
    attributes: Mapping[str, Attribute] = {}  # by name
    rank_names: tuple[str, ...] = ()  # if there are any, a player trains along them
    listed_costs: tuple[int, ...] = ()  # each step's price, where a GM can edit them
    improvement: Improvement | None = None
    counters: tuple[StartingCounter, ...] = ()
    # Each type's code and its name in plain words. If there are any, every skill has one.
    skill_types: Mapping[str, str] = {}
    type_name = "type"
    practice_word = ""  # for a skill that use has earned a rise, in a game with practice or ticks
    classes: tuple[str, ...] = ()
    npc_presets: Mapping[str, NpcPreset] = {}
    usual_related_penalty: int = 0

    @property
    def rolled_attributes(self) -> list[str]:
        return [name for name, attribute in self.attributes.items() if attribute.is_rolled]

    @property
    def has_topics(self) -> bool:
        return self.topic_slots(self.highest_level) > 0

    @property
    def attributes_by_key(self) -> dict[str, str]:
        return {attribute.key: name for name, attribute in self.attributes.items()}

    @abstractmethod
    def show(self, level: int) -> str:
        """A level as the game writes it."""

    @abstractmethod
    def level(self, build: Build, training: Training, *, on_topic: bool = False) -> Level | None:
        """What a check rolls at before difficulty, or None if the skill cannot be rolled.

        It may depend on another skill only through the skill's defaults and caps.
        """

    def why_not_rollable(self, build: Build, training: Training) -> str:
        """The reason for which `level` gives None."""
        return f"{training.name} cannot be rolled without a {self.level_name}."

    def may_roll_untrained(self, skill: SkillRule) -> bool:
        """False if nobody could, which spares working it out for each character."""
        return True

    def cost(self, build: Build, skill: SkillRule, level: int) -> int | None:
        """Total points for a level, or None if it cannot be bought."""
        return None

    def lowest_level(self, build: Build, skill: SkillRule) -> int:
        """The first level that a skill can have."""
        return 1

    def highest_trained(self, build: Build) -> int:
        """The last level that this character can buy or type."""
        return self.highest_level

    def show_trained(self, build: Build, level: int) -> str:
        """A level that was bought or typed, before anything is added to it."""
        return self.show(level)

    def written_level(self, build: Build, training: Training) -> int | None:
        """The number that a stat block gives for a skill."""
        return self.bought_level(build, training)

    def trained_level(self, build: Build, skill: SkillRule, written: int) -> int | None:
        """The level to buy or type for that number, or None if it takes no training."""
        return written

    def rank_of(self, build: Build, training: Training) -> str:
        """The rank that a player's character holds in the skill, if ranks have names."""
        level = self.bought_level(build, training) if self.rank_names and not build.is_npc else None
        return self.show_trained(build, level) if level else ""

    def attribute_level(self, attribute: str, score: int) -> Level:
        """What a bare attribute rolls at."""
        return Level.of(attribute, score)

    def attribute_behind(self, skill: SkillRule) -> str | None:
        """The attribute on which a skill rests, if any."""
        return None

    def related(self, level: Level, used: SkillRule, wanted: SkillRule, penalty: int) -> Level:
        """What `used` rolls at in place of `wanted`, in a game with related skills."""
        raise Refusal("In this game, no skill stands in for another.")

    def effects(self, build: Build, training: Training) -> list[str]:
        """What having the skill does without a roll."""
        return []

    def topic_slots(self, level: int | None) -> int:
        """How many specializations or subfields a bought level allows."""
        return 0

    def topic_slots_rule(self) -> str:
        """`topic_slots` in a sentence, for someone who has picked too many."""
        return "This game has none."

    def bought_level(self, build: Build, training: Training) -> int | None:
        """The highest level that the points pay for, or None if they pay for none."""
        if training.typed_level is not None:
            return training.typed_level
        if not training.points:
            return None
        bought, level = None, self.lowest_level(build, training.skill)
        while (cost := self.cost(build, training.skill, level)) and cost <= training.points:
            bought, level = level, level + 1
        return bought

    def banked(self, build: Build, training: Training) -> int:
        """Points that wait in a skill for its next step."""
        level = self.bought_level(build, training)
        if level is None or not training.points:
            return training.points
        return training.points - (self.cost(build, training.skill, level) or 0)
