from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill_tones(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Until now, a margin of zero or more was a success."""
    rolls = apps.get_model("rolls", "Roll").objects.using(schema_editor.connection.alias)
    rolls.filter(margin__gte=0).update(tone="success")
    rolls.filter(margin__lt=0).update(tone="failure")


class Migration(migrations.Migration):
    dependencies = [("rolls", "0015_defined_games")]

    operations = [migrations.RunPython(fill_tones, migrations.RunPython.noop)]
