"""Builds what is timed. These run inside the installation, through `Installation.ask`."""

import os
import random
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.test import Client

from benchmarks import club, plain_story
from campaign.models import Event, Member, Picture, User
from campaign.services.unread import mark_read
from characters.models import Character, Skill
from characters.services.rules.catalogue import add_skill
from rollkeeper.demo import harrow_deep, salt_road
from rollkeeper.demo.stage import Stage
from rolls.models import Roll
from rolls.services.knowledge.attempts import roll_for
from story.models import Handout
from tests.site.routes import routes

STORIES = {story.GAME: story for story in (salt_road, harrow_deep)}
# A middling level in each game, and a topic for History.
LEVELS = {"xina": 12, "gempunks": 4, "percentile": 50, "sixes": 5}
TOPICS = {"xina": ["wars"], "gempunks": ["a nation: Ur"]}
PLAYERS, CHARACTERS, SKILLS, FACTS = 5, 8, 30, 200


def lived_in(game: str, rolls: int, as_a_club: bool = False) -> dict[str, Any]:
    """A sample campaign in mid-session, grown to eight characters, 200 facts and so many rolls."""
    random.seed(0)
    stage, story, level = new_stage(game), STORIES.get(game, plain_story), LEVELS[game]
    everyone, stage.players = stage.players, stage.players[:3]
    story.prepare(stage)
    stage.players = everyone
    stage.campaign.points = 1000
    stage.campaign.save(update_fields=["points"])
    skills = _thirty_skills(stage)
    while len(stage.party) < CHARACTERS:
        number = len(stage.party)
        levels = [stage.at(name, level - random.randrange(3)) for name in skills]
        levels[skills.index("History")] = stage.at("History", level, *TOPICS.get(game, []))
        veteran = stage.add(f"Veteran {number}", everyone[-number % PLAYERS], *levels)
    for number in range(FACTS):
        fact = stage.fact(f"What of ruin {number}?", random.choice(skills), **club.fact(stage))
        if number % 4 == 0:
            roll_for(stage.gm, fact, stage.party[-4:])
    if as_a_club:
        club.grow(stage, level)

    stage.players = everyone[:3]
    size, rolls_before = _stored_bytes(), Roll.objects.count()
    stage.play(story.last_time, story.SCENES, rolls)
    for player in everyone:  # by mid-session they have put “Previously” away
        mark_read(player, [Event.Kind.SESSION_STARTED])
    per_roll = (_stored_bytes() - size) / (Roll.objects.count() - rolls_before)
    if as_a_club:
        club.open_calls(stage)
    return describe(stage, veteran) | {"bytes_per_roll": per_roll}


def small_tables(count: int) -> list[dict[str, Any]]:
    tables = []
    for _ in range(count):
        with transaction.atomic():
            stage = new_stage("xina")
            wren = stage.add("Wren", stage.players[0], stage.at("History", 11))
            for _ in range(15):  # a full log
                stage.check("Wren", "History")
            tables.append(describe(stage, wren))
    return tables


def fill_with_pictures(campaign_id: str, megabytes: int, password: str) -> str:
    """Handouts of a megabyte each, which nothing will decode.

    Their GM becomes the host, with that password. Returns a session of theirs.
    """
    for number in range(megabytes):
        content, preview = b"RIFF....WEBP" + os.urandom(900_000 - 12), os.urandom(100_000)
        picture = Picture.objects.create(
            campaign_id=campaign_id, content=content, preview=preview, width=3072, height=2304
        )
        Handout.objects.create(campaign_id=campaign_id, title=f"Map {number}", picture=picture)
    seat = Member.objects.get(campaign=campaign_id, role=Member.Role.GM)
    User.objects.filter(id=seat.user_id).update(is_host=True, password=make_password(password))
    return _session(seat)


def new_stage(game: str) -> Stage:
    first = User.objects.count()
    gm, *players = (User.objects.create_user(f"user{first + n}") for n in range(PLAYERS + 1))
    return Stage(gm, f"Campaign {first}", game, players)


def _thirty_skills(stage: Stage) -> list[str]:
    plain = Skill.objects.filter(campaign=stage.campaign, useless=False)
    others = plain.exclude(specialization="required").exclude(name="History")
    names = ["History", *others.values_list("name", flat=True)]
    while len(names) < SKILLS:
        fields = club.skill_type(stage)
        names.append(add_skill(stage.gm, f"House skill {len(names)}", **fields).name)
    return names[:SKILLS]


def _stored_bytes() -> int:
    sizes = {
        "sqlite": "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with connection.cursor() as cursor:
        cursor.execute(sizes[connection.vendor])
        return cursor.fetchone()[0]


def describe(stage: Stage, character: Character) -> dict[str, Any]:
    """The fields of `bench.Campaign`."""
    campaign, skill = stage.campaign, stage.skill("History")
    assert character.player
    others = campaign.members.exclude(id__in=[stage.gm.id, character.player_id])
    ids = {"campaign_id": campaign.id, "character_id": character.id, "skill_id": skill.id}
    return {
        "id": str(campaign.id),
        "name": campaign.name,
        "character": str(character.id),
        "skill": str(skill.id),
        "skill_type": club.skill_type(stage).get("type", ""),
        "party": [str(character.id) for character in stage.party],
        "rolls": Roll.objects.filter(campaign=campaign).count(),
        "sessions": [_session(seat) for seat in (stage.gm, character.player, *others)],
        "urls": {route.name: url for route in routes() if (url := _filled(route.path, ids))},
    }


def _filled(path: str, ids: dict[str, Any]) -> str:
    """Empty for a route that names any other row."""
    for name, value in ids.items():
        path = path.replace(f"<uuid:{name}>", str(value))
    return "" if "<" in path else f"/{path}"


def _session(member: Member) -> str:
    assert member.user
    client = Client()
    client.force_login(member.user)
    return client.cookies["sessionid"].value
