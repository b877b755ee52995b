"""For `Installation.ask`: these run against the installation's own database."""

import hashlib

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import QuerySet
from django.test.utils import setup_test_environment

from characters.models import Character, LedgerLine, SheetSkill
from rolls.models import Roll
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
    return [str(each) for each in Roll.objects.values_list("id", flat=True)]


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


def digests():
    """Of every value in every table."""
    return {
        model._meta.label: hashlib.sha256(
            repr(sorted(map(repr, QuerySet(model).values_list()))).encode()
        ).hexdigest()
        for model in apps.get_models()
    }


def record_migration(app, name):
    MigrationRecorder(connection).record_applied(app, name)
