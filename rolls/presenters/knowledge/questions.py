"""What helps the GM while a question is being typed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from campaign.models import Campaign
from campaign.text import names_in_words, searchable, sorted_names
from characters.models import Character
from characters.services.sheets import load_sheets
from rolls.models import Attempt, Fact
from rolls.services.knowledge.facts import topic_keys
from rolls.services.knowledge.secret_resolution import Allowed, usable
from rolls.services.knowledge.similar_facts import similar_facts
from rulebook.numbers import signed

MOST_SUGGESTED = 5
MOST_TOGGLES = 12


class Suggestion(NamedTuple):
    id: UUID
    question: str
    rolled_by: str
    is_same: bool  # in the very words typed


class TopicToggle(NamedTuple):
    key: str
    label: str


def suggestions(
    campaign: Campaign, typed: str, chosen: Fact | None = None, other_than: Fact | None = None
) -> list[Suggestion]:
    """Facts that the typing may be a rewording of, or a search for. The one chosen stays."""
    words = searchable(typed)
    matching = Fact.objects.filter(campaign=campaign).matching(typed)[:MOST_SUGGESTED]
    same = Fact.objects.filter(campaign=campaign, question_words=words).order_by("created_at")[:1]
    linked = other_than.detail if other_than else None
    candidates = [*same, *similar_facts(campaign, typed), *matching] if words else []
    facts = [fact for fact in dict.fromkeys(candidates) if fact.detail != linked][:MOST_SUGGESTED]
    if chosen and chosen not in facts:
        facts.append(chosen)
    locks = Attempt.objects.filter(detail__in=[fact.detail for fact in facts], locks=True)
    rolled = defaultdict(list)
    for detail, name in locks.values_list("detail", "character__name"):
        rolled[detail].append(name)
    return [
        Suggestion(
            fact.id,
            fact.question,
            sorted_names(rolled[fact.detail]),
            is_same=bool(words) and fact.question_words == words,
        )
        for fact in facts
    ]


def topic_toggles(
    campaign: Campaign, characters: Iterable[Character], skills: Allowed = ()
) -> list[TopicToggle]:
    """The specializations and subfields that could count: `Quill: Velmark +2?`"""
    holders, bonuses = defaultdict(list), {}
    for sheet in load_sheets(campaign, characters):
        for ability in usable(sheet, skills) if skills else sheet.trained:
            if not (ability.level and ability.on_topic):
                continue
            for topic in ability.topics:
                for key, name in topic_keys(topic, cybergems=campaign.cybergems):
                    holders[key].append(sheet.character.name)
                    bonuses[key] = f"{name} {signed(ability.on_topic.value - ability.level.value)}"
    return [
        TopicToggle(key, f"{names_in_words(list(dict.fromkeys(names)))}: {bonuses[key]}?")
        for key, names in list(holders.items())[:MOST_TOGGLES]
    ]
