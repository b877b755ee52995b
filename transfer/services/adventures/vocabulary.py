"""The types of an adventure's headings, and the labels that each can have."""

import re

from transfer.services.facts import exporting as facts
from transfer.services.reading.names import titles

ADVENTURE, SCENE, FACT, NPC, CHECK = "adventure", "scene", "fact", "npc", "check"
HANDOUT, MYSTERY, TRUTH, TEXT = "handout", "mystery", "truth", "text"
TICK_BOX = "tick_box"
NAMESAKE = "namesake"  # a number, which tells apart things of one title
# Each heading's kind of deception, and whether it is honest.
DECEPTIONS = {
    "lie": ("statement", False),
    TRUTH: ("statement", True),
    "disguise": ("disguise", False),
    "face": ("disguise", True),
    "forgery": ("document", False),
    "document": ("document", True),
    "code": ("code", False),
}
TYPES = titles(
    "a part of an adventure",
    {**dict.fromkeys((ADVENTURE, SCENE, FACT, NPC, CHECK, HANDOUT, MYSTERY, *DECEPTIONS), ())}
    | {NPC: ("person",), FACT: ("question",)},
)
_WAY = {MYSTERY: ("mysteries", "leads to")}
_SECRET = {TRUTH: ("message",), "total": (), "minutes": (), "notes": ("note", "GM notes"), **_WAY}
_LABELS: dict[str, dict[str, tuple[str, ...]]] = {
    FACT: {name: more for name, more in facts.COLUMNS.items() if name != "question"} | _WAY,
    NPC: {
        "skills": ("skill", "attributes", "stats"),
        "gm_notes": ("notes", "note", "GM note"),
        "character_notes": ("sheet notes",),
        "regiment_size": ("regiment",),
        **dict.fromkeys(("role", "description", "class"), ()),
    },
    CHECK: {
        "skills": ("skill",),
        "action_cost": ("action", "cost"),
        **dict.fromkeys(("dc", "difficulty", "modifier", "visibility"), ()),
    },
    HANDOUT: {"forged_by": (), "coded_by": ("encoded by",), "forged": (), "in_code": (), **_SECRET},
    **{
        name: {"maker": ("said by", "made by", "forged by", "worn by", "by", "speaker"), **_SECRET}
        for name in DECEPTIONS
    },
}
_LABELS = {name: labels | {NAMESAKE: ()} for name, labels in _LABELS.items()}
_LABELS[MYSTERY] = {"needed": ("clues needed",), TICK_BOX: ()}
LABELS = {name: titles("a label", _LABELS.get(name, {})) for name in TYPES.exact.values()}
TEXTS = (*facts.TEXTS, "gm_notes", "character_notes", "description", TRUTH)
LISTS = (*facts.LISTS, MYSTERY, TICK_BOX)
LINKED = ("notes", "gm_notes", "description")  # these are drawn with their `[[links]]`
HAS_TEXT = (ADVENTURE, SCENE, HANDOUT)
TYPED = re.compile(r"(?:\d{1,3}[.)] )?([^\W\d]{3,12})(?: \d{1,3})? ?(?::|(?<= )[-–—](?= ))\s*(.+)")


def typed(text: str) -> tuple[str, str]:
    """`Fact: Who?` as its type and title, or "" and the whole text."""
    match = TYPED.fullmatch(text)
    kind = match and TYPES.get(match[1])
    return (kind, match[2]) if match and kind else ("", text)


def type_label(kind: str) -> str:
    return kind.upper() if kind == NPC else kind.capitalize()
