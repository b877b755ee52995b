from typing import Any

from django.db import migrations

from story.upgrades import move_marked_text


def move(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    move_marked_text(lambda label: apps.get_model(label).objects.using(alias))


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0015_notes_on_a_session"),
        ("characters", "0011_counters"),
        ("rolls", "0018_old_truth_of_a_copy"),
        ("story", "0009_gm_text_and_tick_boxes"),
    ]

    operations = [migrations.RunPython(move, migrations.RunPython.noop)]
