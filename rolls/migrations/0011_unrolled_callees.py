from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaign', '0008_events_but_rolls'),
        ('characters', '0007_entered_play_unseen'),
        ('rolls', '0010_option_spelling'),
    ]

    operations = [
        migrations.AddIndex(
            model_name='callee',
            index=models.Index(fields=['campaign', 'roll', 'call'], name='unrolled_callees'),
        ),
    ]
