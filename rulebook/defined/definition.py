"""Everything that a game can say, which is also the layout of its TOML file.

The types here refuse unknown keys and values out of range. `validation` refuses parts that do not
fit together.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rulebook.knowledge import Band
from rulebook.resolution import Tone

VERSION = 1
MOST_DICE = 30
MOST_SKILLS = 2000

Word = Annotated[str, Meta(min_length=1, max_length=20)]
Name = Annotated[str, Meta(min_length=1, max_length=100)]
Number = Annotated[int, Meta(ge=-999, le=999)]
Positive = Annotated[int, Meta(ge=1, le=999)]
Face = Annotated[int, Meta(ge=-100, le=100)]
Sides = Annotated[int, Meta(ge=2, le=100)]
Price = Annotated[int, Meta(ge=1, le=10_000)]


class StrictStruct(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Refuses a key that it does not know, and is written without its defaults."""


class DiceRule(StrictStruct, frozen=True):
    faces: Sides | Annotated[tuple[Face, ...], Meta(min_length=2, max_length=100)]
    count: Positive | Literal["level"]
    reading: Literal["sum", "highest", "count"]
    comparison: Literal["reach", "under", "alone"]
    hit: Face | None = None  # when counting, the lowest face that counts
    empty_pool: Literal["one_die", "worse_of_two"] = "one_die"

    @property
    def values(self) -> tuple[int, ...]:
        """What each side of one die shows."""
        return tuple(range(1, self.faces + 1)) if isinstance(self.faces, int) else self.faces

    @property
    def has_dice_pool(self) -> bool:
        return self.count == "level"


class Rank(StrictStruct, frozen=True):
    name: Word
    adds: Number = 0
    times: Annotated[int, Meta(ge=0, le=10)] = 0  # how often the rank attribute is added


class Levels(StrictStruct, frozen=True):
    name: Word = "level"
    highest: Annotated[int, Meta(ge=1, le=200)] = 10
    base: Number = 0
    attribute: Literal["none", "score", "table"] = "none"
    # What an attribute adds, by the lowest score that gives it.
    table: Annotated[dict[Number, Number], Meta(max_length=100)] = {}
    rank_attribute: str = ""
    ranks: Annotated[tuple[Rank, ...], Meta(max_length=12)] = ()


class AttributeRule(StrictStruct, frozen=True):
    name: Word
    lowest: Number
    highest: Number
    usual: Number


class Difficulty(StrictStruct, frozen=True):
    kind: Literal["none", "target", "level", "degree"] = "none"
    name: Word = "Difficulty"
    usual: Number | None = None  # the target of a fact, unless the GM says otherwise
    assumed: bool = False  # whether a check that names no target has the usual one too
    steps: Annotated[dict[Word, Number], Meta(max_length=20)] = {}


class Degree(StrictStruct, frozen=True):
    """It has at most one boundary. With none, only a natural gives it."""

    name: Annotated[str, Meta(min_length=1, max_length=40)]
    tone: Tone
    tells: Band
    at_least: Number | None = None  # the margin or, with no target, the total
    share: Positive | None = None  # at or under the level divided by this
    otherwise: bool = False
    critical: bool = False

    @property
    def has_boundary(self) -> bool:
        return self.at_least is not None or self.share is not None or self.otherwise


class Natural(StrictStruct, frozen=True):
    """A range of what the dice themselves read, which sets or shifts the degree."""

    lowest: Number
    highest: Number
    dice: Positive = 1  # when reading the highest, how many dice must show it
    needed_under: Number | None = None
    sets: str = ""
    shifts: Annotated[int, Meta(ge=-9, le=9)] = 0


class Edge(StrictStruct, frozen=True):
    kind: Literal["drop", "tens", "pool", "number"]
    cap: Annotated[int, Meta(ge=1, le=5)] = 1
    step: Positive = 1
    helps: Word = "Advantage"
    hinders: Word = "Disadvantage"


class Lies(StrictStruct, frozen=True):
    liar: Name
    listener: Name
    ties: Literal["liar", "listener"]


class Growth(StrictStruct, frozen=True):
    kind: Literal["typed", "costs", "ticks"] = "typed"
    points: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    # The price of each level in turn. The last holds for all the rest.
    costs: Annotated[tuple[Price, ...], Meta(max_length=200)] = ()
    gain_die: Sides | None = None
    always_over: Number | None = None


class CounterRule(StrictStruct, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=40)]
    start: Annotated[int, Meta(ge=0, le=9999)] = 0
    maximum: Annotated[int, Meta(ge=1, le=9999)] | None = None


class SkillEntry(StrictStruct, frozen=True):
    name: Name
    attribute: str = ""
    base: Number = 0  # its level for someone who has no training in it
    description: Annotated[str, Meta(max_length=20_000)] = ""


class Definition(StrictStruct, frozen=True):
    version: int
    name: Name
    dice: DiceRule
    degrees: Annotated[tuple[Degree, ...], Meta(min_length=2, max_length=10)]
    summary: Annotated[str, Meta(max_length=300)] = ""
    push: Literal["none", "all", "misses"] = "none"
    naturals: Annotated[tuple[Natural, ...], Meta(max_length=10)] = ()
    difficulty: Difficulty = Difficulty()
    edge: Edge | None = None
    levels: Levels = Levels()
    attributes: Annotated[tuple[AttributeRule, ...], Meta(max_length=16)] = ()
    lies: Lies | None = None
    advancement: Growth = Growth()
    counters: Annotated[tuple[CounterRule, ...], Meta(max_length=12)] = ()
    skills: Annotated[tuple[SkillEntry, ...], Meta(max_length=MOST_SKILLS)] = ()
