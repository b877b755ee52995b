from itertools import islice
from typing import Any

from django.db import migrations

from campaign.models import SearchTextField
from campaign.text import searchable
from rolls.models.search import folded

BATCH = 500


def give_characters_pages(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    page = apps.get_model("characters", "Page")
    same = ("id", "campaign_id", "created_at", "name", "role", "description", "gm_notes", "hidden")
    pages = (
        page(
            kind="person",
            character_id=character.id,
            picture_id=character.portrait_id,
            **{name: getattr(character, name) for name in same},
        )
        for character in apps.get_model("characters", "Character").objects.using(alias).iterator()
    )
    while batch := list(islice(pages, BATCH)):
        page.objects.using(alias).bulk_create(batch)


def fill_new_search_fields(apps: Any, schema_editor: Any) -> None:
    for model, field in (
        ("campaign.GameSession", "search_text"),
        ("characters.Character", "notes_search_text"),
    ):
        for row in apps.get_model(model).objects.using(schema_editor.connection.alias).iterator():
            row.save(update_fields=[field])


def fold_again(apps: Any, schema_editor: Any) -> None:
    """Words now end at the punctuation of more scripts, and lose Hebrew and Arabic vowel marks."""
    columns = [
        (model, field.name, searchable)
        for model in apps.get_models()
        for field in model._meta.fields
        if isinstance(field, SearchTextField)
    ]
    columns += [(apps.get_model("rolls.RollText"), n, folded) for n in ("words", "outcome_words")]
    for model, column, fold in columns:
        rows = model.objects.using(schema_editor.connection.alias).order_by()
        for key, words in rows.values_list("pk", column).iterator():
            if not words.isascii() and fold(words) != words:
                rows.filter(pk=key).update(**{column: fold(words)})


class Migration(migrations.Migration):
    dependencies = [("campaign", "0009_pages"), ("rolls", "0013_pages"), ("story", "0004_pages")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (give_characters_pages, fill_new_search_fields, fold_again)
    ]
