"""In a club, pages stay small and an edit to the rules costs the same few queries."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Character, CharacterClass, SheetSkill, Skill
from characters.services.rules import catalogue
from characters.services.rules.repricing import repricing
from tests.helpers import soup

SKILLS, PLAYERS_CHARACTERS, NPCS = 1000, 80, 400


def make_club(table):
    campaign, chance = table.campaign, random.Random(0)
    kind = next(iter(campaign.game.skill_types), "")
    skills = Skill.objects.bulk_create(
        Skill(campaign=campaign, name=f"House skill {n}", description="Homemade.", type=kind)
        for n in range(SKILLS)
    )
    catalogue.edit_skill(table.gm, skills[0])  # so that the catalogue is read again
    owners = [table.player, *[table.other] * (PLAYERS_CHARACTERS - 1), *[None] * NPCS]
    characters = Character.objects.bulk_create(
        Character(campaign=campaign, name=f"Guard {n}", player=owner, status="in_play")
        for n, owner in enumerate(owners)
    )
    SheetSkill.objects.bulk_create(
        SheetSkill(
            campaign=campaign,
            character=character,
            skill=skill,
            **({"typed_level": 4} if character.is_npc else {"points": 4}),
        )
        for character in characters
        for skill in chance.sample(skills[:50], 8)
    )
    return skills[0], characters[0]


def pages(skill, character):
    named = [("list",), ("rules",), ("approvals",), ("create_npc",), ("house_rules",), ("award",)]
    named += [("edit_skill", skill), ("sheet", character), ("plan", character)]
    return named + [("edit_class", row) for row in CharacterClass.objects.all()[:1]]


@pytest.mark.parametrize("game", ["xina", "gempunks"])
def test_a_club_s_pages_are_small_and_its_rules_are_edited_in_a_few_queries(db, request, game):
    table = request.getfixturevalue(game)
    skill, character = make_club(table)
    for name, *rows in pages(skill, character):
        page = table.get(table.gm, f"characters:{name}", *rows)
        assert page.status_code == 200
        assert len(page.content) < 300_000, name
        assert len(soup(page).find_all()) < 3000, name

    edit = {"type": "MH"} if skill.type else {"useless": True}
    with CaptureQueriesContext(connection) as queries, repricing(table.gm, "Edited"):
        catalogue.edit_skill(table.gm, skill, **edit)
    assert len(queries) < 50
    assert Character.objects.filter(ledger__words__startswith="Edited").count() >= 10
