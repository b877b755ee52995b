import uuid
from collections.abc import Callable
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def on_postgresql(statement: str) -> Callable[[Any, Any], None]:
    """SQLite's full-text index is in this order already."""

    def run(apps: Any, schema_editor: Any) -> None:
        if schema_editor.connection.vendor == "postgresql":
            schema_editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("campaign", "0016_covers"), ("rolls", "0018_old_truth_of_a_copy")]
    operations = [
        migrations.RunPython(
            on_postgresql("CREATE INDEX rolls_search_in_order ON rolls_rolltext (campaign_id, id)"),
            on_postgresql("DROP INDEX rolls_search_in_order"),
        ),
        migrations.CreateModel(
            name="Witness",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("saw", models.BooleanField(default=False)),
                ("revealed_at", models.DateTimeField(null=True)),
                ("about", models.CharField(blank=True, max_length=300)),
                ("effect", models.TextField(blank=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.member",
                    ),
                ),
                (
                    "roll",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="witnesses",
                        to="rolls.roll",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("roll"), models.F("player"), name="witnessed_once"
                    )
                ],
            },
        ),
    ]
