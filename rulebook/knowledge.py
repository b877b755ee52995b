"""Rolling to know things. Each game has its own kinds of fact, and its own contests."""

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
class DeceptionKind:
    """What a kind of deception is called and how it reads, which is the same in every game."""

    name: str
    prompt: str  # the same for the honest and the false
    seen_through: str
    nothing_found: str
    if_false: str  # what the GM calls it
    if_honest: str = ""
    repeatable: bool = False
    is_spoken: bool = False  # so its listeners know who made it


DECEPTION_KINDS = {
    "statement": DeceptionKind(
        name="Statement",
        prompt="Do you believe it?",
        seen_through="That is a lie.",
        nothing_found="You notice no sign of a lie.",
        if_false="A lie",
        if_honest="The truth",
        is_spoken=True,
    ),
    "disguise": DeceptionKind(
        name="Disguise",
        prompt="Are they who they seem?",
        seen_through="That is a disguise.",
        nothing_found="They seem to be who they say they are.",
        if_false="A disguise",
        if_honest="No disguise",
    ),
    "document": DeceptionKind(
        name="Document",
        prompt="Is it genuine?",
        seen_through="That is a forgery.",
        nothing_found="You find nothing amiss.",
        if_false="Forged",
        if_honest="Genuine",
    ),
    "code": DeceptionKind(
        name="Code",
        prompt="Can you decode it?",
        seen_through="You break the code.",
        nothing_found="You cannot read it yet.",
        if_false="In code",
        repeatable=True,
    ),
}


@dataclass(frozen=True)
class Contest:
    """How one game rolls a deception: its maker's check is kept, and examiners roll against it."""

    maker_skill: str
    examiner_skill: str
    dc: Callable[[int], int]  # from the maker's check
    subfields: tuple[str, ...] = ()  # those that always bear on it, on either side
    allows_knowledge: bool = False


class Knowledge:
    """Stored facts and deceptions name their kind by its key in these."""

    # The first is the kind that a fact has unless the GM says otherwise.
    fact_kinds: Mapping[str, FactKind]
    contests: Mapping[str, Contest] = {}  # for those of `DECEPTION_KINDS` that it has

    def usual_fact_kind(self, *, has_dc: bool) -> str:
        """The kind for a fact whose writer named none. A DC needs a kind that can take one."""
        fitting = (key for key, kind in self.fact_kinds.items() if has_dc and "dc" in kind.fields)
        return next(fitting, next(iter(self.fact_kinds)))
