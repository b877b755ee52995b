"""For `Installation.ask`: these run against the installation's own database."""

import hashlib
import json
import os
from datetime import timedelta

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import QuerySet
from django.test.utils import setup_test_environment
from django.utils import timezone

from campaign.models import Campaign, Deletion, Member, Picture, User
from campaign.services.sessions import end_session, start_session
from characters.models import Character, LedgerLine, SheetSkill
from rolls.models import Roll
from rolls.models.search import search_rolls
from tests.cast import Table
from tests.characters.planning import create, plan, unbalanced_skills

WRITERS = 8


def lay_table():
    """Returns the paths and sessions that a test needs to play from outside."""
    setup_test_environment()
    table = Table("xina")
    table.configure(points=100_000)
    characters = [create(table, name=f"Writer {number}") for number in range(WRITERS)]
    for draft in characters:
        plan(table, table.player, draft, {"History": 1})
    return {
        "campaign": table.campaign.get_absolute_url(),
        "sheets": [character.get_absolute_url() for character in characters],
        "skill": table.key("History"),
        "sessions": {
            seat.name: table.client(seat).cookies["sessionid"].value
            for seat in (table.gm, table.player, table.other)
        },
    }


def rolls():
    return [str(roll_id) for roll_id in Roll.objects.values_list("id", flat=True)]


def audit():
    return {
        "rolls": rolls(),
        "unbalanced": len(unbalanced_skills()),
        "sheets": {
            character.get_absolute_url(): {
                "points": sum(
                    line.points for line in SheetSkill.objects.filter(character=character)
                ),
                "purchases": LedgerLine.objects.filter(character=character, points__lt=0).count(),
            }
            for character in Character.objects.all()
        },
    }


def end_a_session():
    gm = Member.objects.get(name="gm")
    end_session(gm, start_session(gm))


def make_host():
    User.objects.filter(username="gm").update(is_host=True)


def store_megabytes(count):
    campaign = Campaign.objects.get()
    for _ in range(count):
        Picture.objects.create(
            campaign=campaign, content=os.urandom(2**20), preview=os.urandom(99), width=1, height=1
        )


def rolls_found(query):
    return len(search_rolls(Member.objects.get(name="gm"), query))


def abandon_an_import():
    campaign = Campaign.objects.create(name="Half imported", game_key="xina", points=1)
    Deletion.objects.create(campaign=campaign, due_at=timezone.now() + timedelta(days=1))


def campaigns():
    return [campaign.name for campaign in Campaign.objects.all()]


def digests():
    """Of every value in every table."""
    return {model._meta.label: _digest(model) for model in apps.get_models()}


def _digest(model):
    # PostgreSQL keeps the keys of a JSON object in an order of its own.
    rows = (
        json.dumps(row, sort_keys=True, default=_as_text) for row in QuerySet(model).values_list()
    )
    return hashlib.sha256(repr(sorted(rows)).encode()).hexdigest()


def _as_text(value):
    return hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else repr(value)


def record_migration(app, name):
    MigrationRecorder(connection).record_applied(app, name)
