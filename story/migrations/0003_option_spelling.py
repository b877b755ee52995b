from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("story", "0002_searchable_adventures"),
    ]

    operations = [
        migrations.AddField(
            model_name="preparedoption",
            name="spelling",
            field=models.CharField(blank=True, max_length=100),
        ),
    ]
