from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rolls", "0009_topic_of_an_option"),
    ]

    operations = [
        migrations.AddField(
            model_name="calloption",
            name="spelling",
            field=models.CharField(blank=True, max_length=100),
        ),
    ]
