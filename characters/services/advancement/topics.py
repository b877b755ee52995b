"""Which specializations and subfields a skill may take, and how they are stored."""

from collections.abc import Hashable, Iterable
from typing import Any

from campaign.text import fold
from characters.models import Character, TopicChoice
from characters.services.sheets import Sheet
from characters.services.subjects import subject_named
from rulebook.game import Feature, Game
from rulebook.refusal import Refusal
from rulebook.skills import REQUIRED, SkillRule, Training

SUBJECTS_NEEDED = ("takes no subject", "needs its subject named", "needs two different names")


def identities(topics: Iterable[TopicChoice]) -> set[Hashable]:
    """Topics as they are compared: spelling and order aside."""
    return {(t.subfield and t.subfield.id, frozenset(map(fold, t.subjects))) for t in topics}


def types_its_topics(game: Game, skill: SkillRule) -> bool:
    """Specializations, and a useless skill's subfields, are free text."""
    return game.has(Feature.SPECIALIZATIONS) or skill.useless


def specializes_by_approval(game: Game, skill: SkillRule) -> bool:
    return game.has(Feature.SPECIALIZATIONS) and not skill.specialization


def lacking_subfields(sheet: Sheet) -> list[str]:
    """The names of the skills that have room for a subfield, and one left to choose."""
    game, character = sheet.game, sheet.character
    if not (game.has(Feature.SUBFIELDS) and character.buys_skills):
        return []
    names = []
    for training, _, topics in sheet.lines.values():
        if len(topics) >= game.topic_slots(game.bought_level(sheet.build, training)):
            continue
        held = {topic.subfield for topic in topics}
        if types_its_topics(game, training.skill) or any(
            subfield.skill_id == training.skill.id
            and subfield.is_offered(cybergems=character.campaign.cybergems)
            and (subfield.subjects or subfield not in held)
            for subfield in sheet.rules.subfields.values()
        ):
            names.append(training.name)
    return sorted(names)


def check_topics(
    sheet: Sheet,
    training: Training,
    topics: tuple[TopicChoice, ...],
    held: tuple[TopicChoice, ...],
    slots: int,
) -> None:
    if topics and training.skill.specialization == REQUIRED:
        raise Refusal(f"{training.name} already has a subject, so it takes no specialization.")
    if len(topics) > slots:
        game = sheet.game
        raise Refusal(f"{training.name} has too many {game.topic_name}s. {game.topic_slots_rule()}")
    if len(identities(topics)) < len(topics):
        raise Refusal(f"{training.name} has the same {sheet.game.topic_name} twice.")
    for topic in topics:
        if not identities([topic]) <= identities(held):
            _check_new_topic(sheet, training.skill, topic)


def topic_fields(character: Character, topic: TopicChoice) -> dict[str, Any]:
    campaign = character.campaign
    subjects = (subject_named(campaign, name, secret=character.is_npc) for name in topic.subjects)
    named = dict(zip(("subject", "second_subject"), subjects, strict=False))
    spelt = dict(zip(("spelling", "second_spelling"), topic.subjects, strict=False))
    return {"campaign": campaign, "subfield": topic.subfield, **named, **spelt}


def _check_new_topic(sheet: Sheet, skill: SkillRule, topic: TopicChoice) -> None:
    subfield = topic.subfield
    if subfield is None and not types_its_topics(sheet.game, skill):
        raise Refusal(f"Choose one of the subfields of {skill.name}.")
    if subfield and (subfield.skill_id != skill.id or subfield.retired):
        raise Refusal(f"{skill.name} does not offer that subfield.")
    if subfield and subfield.needs_cybergems and not sheet.character.campaign.cybergems:
        raise Refusal(f"“{subfield}” needs Cybergems, which this campaign does not use.")
    needed = subfield.subjects if subfield else 1
    if not len(topic.subjects) == len({fold(s) for s in topic.subjects} - {""}) == needed:
        raise Refusal(
            f"{skill.name}: “{subfield or sheet.game.topic_name}” {SUBJECTS_NEEDED[needed]}."
        )
