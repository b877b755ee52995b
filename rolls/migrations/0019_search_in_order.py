from collections.abc import Callable
from typing import Any

from django.db import migrations


def on_postgresql(statement: str) -> Callable[[Any, Any], None]:
    """SQLite's full-text index is in this order already."""

    def run(apps: Any, schema_editor: Any) -> None:
        if schema_editor.connection.vendor == "postgresql":
            schema_editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("rolls", "0018_old_truth_of_a_copy")]
    operations = [
        migrations.RunPython(
            on_postgresql("CREATE INDEX rolls_search_in_order ON rolls_rolltext (campaign_id, id)"),
            on_postgresql("DROP INDEX rolls_search_in_order"),
        )
    ]
