"""Rolling to know things. Each game lists its own kinds of fact and of deception."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from enum import StrEnum

from rulebook.levels import Part
from rulebook.refusal import Refusal
from rulebook.resolution import Result


class Band(StrEnum):
    """How much a roll at a fact tells, best first."""

    ANSWER = "answer"
    CLUE = "clue"
    LEAD = "lead"
    NO_IDEA = "no_idea"
    FALSEHOOD = "falsehood"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


GRADED_TEXTS = (Band.CLUE.value, Band.LEAD.value, Band.FALSEHOOD.value)


@dataclass(frozen=True)
class FactKind:
    """Pass or fail against a DC, unless a subclass grades the result."""

    name: str
    usual_dc: int | None = None
    highest_dc: int | None = None
    skill_key: str = ""  # the skill that it is rolled with, unless the GM names others
    # The fact's own fields that this kind reads, beyond the answer.
    fields: tuple[str, ...] = ()
    # While one of these is unwritten, every result waits for the GM.
    needed_texts: tuple[Band, ...] = (Band.ANSWER,)
    # The story depends on it, so the GM is reminded if everyone fails.
    must_be_found: bool = False

    @property
    def bands(self) -> list[Band]:
        """Those that a roll can give."""
        return [band for band in Band if band not in GRADED_TEXTS or band in self.fields]

    def dc(self, chosen: int | None) -> int | None:
        if chosen is None or "dc" not in self.fields:
            return self.usual_dc
        if self.highest_dc is not None and chosen > self.highest_dc:
            raise Refusal(f"A {self.name.lower()}'s DC is never above {self.highest_dc}.")
        return chosen

    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return []

    def band(self, result: Result, written: Set[Band]) -> Band:
        return Band.ANSWER if result.success else Band.NO_IDEA


@dataclass(frozen=True)
class Contest:
    """A kind of deception: its maker's check is kept, and examiners roll against it."""

    name: str
    maker_skill: str
    examiner_skill: str
    dc: Callable[[int], int]  # from the maker's check
    subfields: tuple[str, ...]  # those that always bear on it, on either side
    prompt: str  # the same for the honest and the false
    seen_through: str
    nothing_found: str
    if_false: str  # what the GM calls it
    if_honest: str = ""
    repeatable: bool = False
    allows_knowledge: bool = False
    is_spoken: bool = False  # so its listeners know who made it

    @classmethod
    def of_lying(cls, liar_skill: str, listener_skill: str, dc: Callable[[int], int]) -> "Contest":
        return cls(
            name="Statement",
            maker_skill=liar_skill,
            examiner_skill=listener_skill,
            dc=dc,
            subfields=(),
            prompt="Do you believe it?",
            seen_through="That is a lie.",
            nothing_found="You notice no sign of a lie.",
            if_false="A lie",
            if_honest="The truth",
            is_spoken=True,
        )


class Knowledge:
    """Stored facts and deceptions name their kind by its key in these."""

    # The first is the kind that a fact has unless the GM says otherwise.
    fact_kinds: Mapping[str, FactKind]
    contests: Mapping[str, Contest] = {}
