"""For `Installation.ask`: these compare an upgraded database with what the release stored."""

import re
from collections import Counter
from pathlib import Path

from django.apps import apps
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.db.models import QuerySet

from campaign.models import Campaign, User
from characters.models import Character
from characters.services.advancement.budgets import budget_of
from characters.services.sheets import load_sheet
from transfer.services.archives.format import tables
from transfer.services.archives.unpacking import import_archive

APPS = ("campaign", "characters", "rolls", "story", "notifications", "transfer", "sessions")
AN_ID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


def rewritten(released_file):
    """Names each table and column of the release of which a value is gone or different."""
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": released_file}
    configured = connections.configure_settings({"default": config})
    connections.settings["released"] = configured["default"]
    loader = MigrationLoader(connections["released"])
    as_released = loader.project_state(list(loader.applied_migrations)).apps
    today = {model._meta.label: model for model in apps.get_models(include_auto_created=True)}
    return sorted(
        name
        for model in as_released.get_models(include_auto_created=True)
        if model._meta.app_label in APPS
        for name in _rewritten_in(model, today.get(model._meta.label))
    )


def _rewritten_in(old, new):
    if new is None:
        yield old._meta.label
        return
    kept = {field.attname for field in new._meta.concrete_fields}
    for column in (field.attname for field in old._meta.concrete_fields):
        before = dict(QuerySet(old).using("released").values_list("pk", column))
        after = dict(QuerySet(new).values_list("pk", column)) if column in kept else {}
        if any(key not in after or after[key] != value for key, value in before.items()):
            yield f"{old._meta.label}.{column}"


def sheets():
    played = Campaign.objects.filter(members__user__username="gm")
    return {campaign.game_key: _sheets_of(campaign) for campaign in played}


def _sheets_of(campaign):
    return sorted(
        [
            character.name,
            None if character.is_npc else budget_of(character).left,
            {a.name: a.level and a.level.value for a in load_sheet(character).trained},
        ]
        for character in Character.objects.filter(campaign=campaign)
    )


def import_beside_the_original(archive):
    """An archive's upgrade steps must arrive at the same rows as the database's migrations."""
    importer, _ = User.objects.get_or_create(username="importer")
    with Path(archive).open("rb") as file:
        copy = import_archive(importer, file).campaign
    original = Campaign.objects.get(game_key=copy.game_key, members__user__username="gm")
    differences = [
        f"{table.name}.{field.name}"
        for table in tables()
        for field in table.fields
        if _values(table, field, copy) != _values(table, field, original)
    ]
    return {"differences": differences, "sheets": _sheets_of(copy)}


def _values(table, field, campaign):
    """An import gives every row a new id."""
    values = table.rows_in(campaign).values_list(field.attname, flat=True)
    return Counter(AN_ID.sub("an id", str(value)) for value in values)
