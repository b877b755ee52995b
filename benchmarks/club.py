"""Grows a campaign into a club. Rows are stored in bulk, since only their number matters."""

import random
from typing import Any
from uuid import uuid4

from campaign.models import Member, User
from characters.models import Character, SheetSkill, Skill, SkillLink
from characters.services.sheets import load_sheets
from rollkeeper.demo.stage import Stage
from rolls.models import Attempt, Fact, FactSkill, JournalEntry
from rolls.services.calls import call_cells
from story.models import Adventure, Scene, SceneItem

PLAYERS, CHARACTERS, NPCS, SKILLS, FACTS, SCENES, OPEN_CALLS = 30, 80, 400, 1000, 3000, 200, 50
SEATED, SKILLS_EACH, SCENES_PER_ADVENTURE = 6, 12, 10
NOUNS = (
    "abbey",
    "bridge",
    "crown",
    "dagger",
    "ferry",
    "granary",
    "harbour",
    "idol",
    "jail",
    "kiln",
)


def fact(stage: Stage) -> dict[str, Any]:
    """The fields of a fact that is ready to be rolled."""
    texts = dict.fromkeys(("answer", "clue", "lead", "falsehood"), _prose(24))
    kinds = stage.campaign.game.fact_kinds
    return {"kind": "useful_fact" if "useful_fact" in kinds else next(iter(kinds)), **texts}


def skill_type(stage: Stage) -> dict[str, Any]:
    types = stage.campaign.game.skill_types
    return {"type": "MA" if "MA" in types else next(iter(types))} if types else {}


def grow(stage: Stage, level: int) -> None:
    skills = _add_skills(stage)
    npcs = _add_characters(stage, skills, level)
    _add_scenes(stage, _add_facts(stage, skills), npcs)


def open_calls(stage: Stage) -> None:
    """One is for the whole club, and the others for six each."""
    history = str(stage.skill("History").id)
    for number in range(OPEN_CALLS):
        called = random.sample(stage.party, SEATED) if number else stage.party
        call_cells(stage.gm, [(character, history) for character in called], task=_prose(4))


def _prose(words: int) -> str:
    return " ".join(random.choices(NOUNS, k=words)).capitalize() + "."


def _add_skills(stage: Stage) -> list[Skill]:
    """Where a game has attributes, a third of these default to one."""
    campaign, attributes = stage.campaign, list(stage.campaign.game.attributes)
    missing = SKILLS - Skill.objects.filter(campaign=campaign).count()
    skills = Skill.objects.bulk_create(
        Skill(campaign=campaign, name=f"Craft {n}", description=_prose(12), **skill_type(stage))
        for n in range(missing)
    )
    SkillLink.objects.bulk_create(
        SkillLink(
            campaign=campaign, skill=skill, kind="default", attribute=attributes[0], modifier=-4
        )
        for skill in (skills[::3] if attributes else [])
    )
    campaign.catalogue_stamp = uuid4()
    campaign.save(update_fields=["catalogue_stamp"])
    return skills


def _add_characters(stage: Stage, skills: list[Skill], level: int) -> list[Character]:
    campaign, first = stage.campaign, User.objects.count()
    players = [
        Member.objects.create(campaign=campaign, user=user, name=user.username)
        for number in range(PLAYERS - len(stage.players))
        for user in [User.objects.create_user(f"user{first + number}")]
    ]
    shared = {"campaign": campaign, "status": Character.Status.IN_PLAY}
    party = [
        Character(name=f"Member {n}", player=players[n % len(players)], playing=False, **shared)
        for n in range(CHARACTERS - len(stage.party))
    ]
    npcs = [
        Character(name=f"Stranger {n}", hidden=n % 2 == 0, role=_prose(3), **shared)
        for n in range(NPCS)
    ]
    Character.objects.bulk_create([*party, *npcs])
    absent = [character.id for character in stage.party[:-SEATED]]
    Character.objects.filter(id__in=absent).update(playing=False)

    history, lines = stage.skill("History"), []
    for sheet in load_sheets(campaign, [*party, *npcs]):
        for skill in (history, *random.sample(skills, SKILLS_EACH - 1)):
            points = sheet.game.cost(sheet.build, sheet.catalogue[skill.id], level - 2)
            bought = {"points": points} if sheet.character.buys_skills else {"typed_level": level}
            lines.append(
                SheetSkill(campaign=campaign, character=sheet.character, skill=skill, **bought)
            )
    SheetSkill.objects.bulk_create(lines)
    stage.cast |= {character.name: character for character in party}
    return npcs


def _add_facts(stage: Stage, skills: list[Skill]) -> list[Fact]:
    """Each with an attempt and a journal entry."""
    campaign, party = stage.campaign, stage.party
    missing = FACTS - Fact.objects.filter(campaign=campaign).count()
    facts = Fact.objects.bulk_create(
        Fact(campaign=campaign, question=f"Who built {random.choice(NOUNS)} {n}?", **fact(stage))
        for n in range(missing)
    )
    FactSkill.objects.bulk_create(
        FactSkill(campaign=campaign, fact=row, skill=random.choice(skills)) for row in facts
    )
    attempts = Attempt.objects.bulk_create(
        Attempt(
            campaign=campaign,
            character=random.choice(party),
            fact=row,
            detail=row.detail,
            band="answer",
        )
        for row in facts
    )
    JournalEntry.objects.bulk_create(
        JournalEntry(
            campaign=campaign,
            character=attempt.character,
            fact=row,
            attempt=attempt,
            question=row.question,
            text=row.answer,
        )
        for row, attempt in zip(facts, attempts, strict=True)
    )
    return facts


def _add_scenes(stage: Stage, facts: list[Fact], npcs: list[Character]) -> None:
    campaign = stage.campaign
    adventures = Adventure.objects.bulk_create(
        Adventure(campaign=campaign, title=f"Season {n}")
        for n in range(SCENES // SCENES_PER_ADVENTURE)
    )
    scenes = Scene.objects.bulk_create(
        Scene(
            campaign=campaign,
            adventure=adventures[n // SCENES_PER_ADVENTURE],
            position=n,
            title=f"Scene {n}",
            notes=_prose(150),
        )
        for n in range(SCENES)
    )
    contents: list[Fact | Character] = [*facts, *npcs]
    SceneItem.objects.bulk_create(
        SceneItem(
            campaign=campaign,
            scene=scenes[n % SCENES],
            position=n,
            **SceneItem.pointing_to(content),
        )
        for n, content in enumerate(contents)
    )
