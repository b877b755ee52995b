from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaign', '0008_events_but_rolls'),
        ('rolls', '0011_unrolled_callees'),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='call',
            name='open_calls',
        ),
        migrations.AddIndex(
            model_name='call',
            index=models.Index(condition=models.Q(('closed', False)), fields=['campaign'], name='open_calls'),
        ),
    ]
