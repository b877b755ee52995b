from typing import Any

from django.db import migrations


def number_as_before(apps: Any, schema_editor: Any) -> None:
    """Calendars already know the planned game by the number of the session that it would be."""
    for campaign in apps.get_model("campaign", "Campaign").objects.all():
        campaign.next_game_number = campaign.sessions.count() + 1
        campaign.save(update_fields=["next_game_number"])


class Migration(migrations.Migration):
    dependencies = [("campaign", "0010_number_planned_games")]

    operations = [migrations.RunPython(number_as_before, migrations.RunPython.noop)]
