from characters.models.catalogue import (
    CharacterClass,
    Skill,
    SkillLink,
    Specialization,
    Spelt,
    Subfield,
    Subject,
)
from characters.models.counters import Counter, CounterChange
from characters.models.ledger import LedgerLine
from characters.models.pages import Alias, Page, PageShowing
from characters.models.requests import Request, RequestedTopic
from characters.models.sheets import Character, Debut, Practice, SheetSkill, Topic, TopicChoice

__all__ = [
    "Alias",
    "Character",
    "CharacterClass",
    "Counter",
    "CounterChange",
    "Debut",
    "LedgerLine",
    "Page",
    "PageShowing",
    "Practice",
    "Request",
    "RequestedTopic",
    "SheetSkill",
    "Skill",
    "SkillLink",
    "Specialization",
    "Spelt",
    "Subfield",
    "Subject",
    "Topic",
    "TopicChoice",
]
