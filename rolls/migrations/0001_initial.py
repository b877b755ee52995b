import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaign', '0001_initial'),
        ('characters', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Call',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('task', models.CharField(blank=True, max_length=300)),
                ('action_cost', models.CharField(blank=True, max_length=100)),
                ('visibility', models.CharField(choices=[('open', 'Open'), ('private', 'Private'), ('blind', 'Blind'), ('dice', 'Dice only'), ('gm', 'GM only')], max_length=10)),
                ('closed', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
            ],
            options={
                'ordering': ['-created_at'],
            },
        ),
        migrations.CreateModel(
            name='CallOption',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('attribute', models.CharField(blank=True, max_length=2)),
                ('dc', models.SmallIntegerField(null=True)),
                ('difficulty', models.CharField(blank=True, max_length=20)),
                ('modifier', models.SmallIntegerField(default=0)),
                ('call', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='options', to='rolls.call')),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('skill', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.skill')),
                ('subject', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='Deception',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('question', models.CharField(max_length=300)),
                ('detail', models.UUIDField(default=uuid.uuid4, editable=False)),
                ('notes', models.TextField(blank=True, max_length=10000, verbose_name='GM notes')),
                ('version', models.PositiveIntegerField(default=0)),
                ('kind', models.CharField(choices=[('statement', 'Statement'), ('disguise', 'Disguise'), ('document', 'Document'), ('code', 'Code')], max_length=20)),
                ('honest', models.BooleanField(default=False)),
                ('truth', models.TextField(blank=True, max_length=10000)),
                ('minutes', models.PositiveIntegerField(default=0)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('maker', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.character')),
                ('subfields', models.ManyToManyField(blank=True, related_name='+', to='characters.subfield')),
                ('subjects', models.ManyToManyField(blank=True, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['-created_at'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Fact',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('question', models.CharField(max_length=300)),
                ('detail', models.UUIDField(default=uuid.uuid4, editable=False)),
                ('notes', models.TextField(blank=True, max_length=10000, verbose_name='GM notes')),
                ('version', models.PositiveIntegerField(default=0)),
                ('kind', models.CharField(choices=[('useful_fact', 'Useful fact'), ('plot_hook', 'Plot hook'), ('critical_detail', 'Critical detail'), ('sabotage', 'Sabotage'), ('cause_of_death', 'Cause of death'), ('gem', "Gem's spell"), ('multicoloured_gem', "Multicoloured gem's spell"), ('fact', 'Fact')], max_length=20)),
                ('dc', models.SmallIntegerField(blank=True, null=True, verbose_name='DC')),
                ('modifier', models.SmallIntegerField(default=0)),
                ('legendary', models.BooleanField(default=False)),
                ('deduced', models.BooleanField(default=False)),
                ('answer', models.TextField(blank=True, max_length=10000)),
                ('clue', models.TextField(blank=True, max_length=10000)),
                ('lead', models.TextField(blank=True, max_length=10000)),
                ('falsehood', models.TextField(blank=True, max_length=10000)),
                ('no_idea', models.TextField(blank=True, max_length=10000)),
                ('always_held', models.BooleanField(default=False)),
                ('delivered', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('foreign_for', models.ManyToManyField(blank=True, related_name='+', to='characters.character')),
                ('subfields', models.ManyToManyField(blank=True, related_name='+', to='characters.subfield')),
                ('subjects', models.ManyToManyField(blank=True, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['-created_at'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('detail', models.UUIDField()),
                ('locks', models.BooleanField(default=True)),
                ('band', models.CharField(blank=True, choices=[('answer', 'Answer'), ('clue', 'Clue'), ('lead', 'Lead'), ('no_idea', 'No idea'), ('falsehood', 'Falsehood')], max_length=10)),
                ('awaits_wording', models.BooleanField(default=False)),
                ('refused_retries', models.PositiveIntegerField(default=0)),
                ('last_refused_at', models.DateTimeField(null=True)),
                ('lifted_at', models.DateTimeField(null=True)),
                ('lift_reason', models.CharField(blank=True, max_length=300)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('lifted_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('session', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.gamesession')),
                ('deception', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='%(class)s_set', to='rolls.deception')),
                ('fact', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='%(class)s_set', to='rolls.fact')),
            ],
            options={
                'ordering': ['created_at'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='FactSkill',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('fact', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='skills', to='rolls.fact')),
                ('skill', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.skill')),
                ('subject', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='JournalEntry',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('question', models.CharField(max_length=300)),
                ('text', models.TextField(max_length=10000)),
                ('attempt', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='entry', to='rolls.attempt')),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('deception', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='%(class)s_set', to='rolls.deception')),
                ('fact', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='%(class)s_set', to='rolls.fact')),
                ('session', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.gamesession')),
            ],
            options={
                'ordering': ['-created_at', '-id'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Offer',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('state', models.CharField(choices=[('open', 'Open'), ('declined', 'Declined'), ('rolled', 'Rolled')], default='open', max_length=10)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('deception', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='%(class)s_set', to='rolls.deception')),
                ('fact', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='%(class)s_set', to='rolls.fact')),
            ],
            options={
                'ordering': ['created_at'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Research',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('how', models.CharField(blank=True, max_length=300)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('entry', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='research', to='rolls.journalentry')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='Roll',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('kind', models.CharField(choices=[('check', 'Check'), ('dice', 'Plain dice'), ('opposed', 'Opposed'), ('regiment', 'Regiment'), ('action', 'Action'), ('fact', 'Fact'), ('deception', 'Deception')], max_length=10)),
                ('visibility', models.CharField(choices=[('open', 'Open'), ('private', 'Private'), ('blind', 'Blind'), ('dice', 'Dice only'), ('gm', 'GM only')], max_length=10)),
                ('who', models.CharField(max_length=100)),
                ('what', models.CharField(max_length=300)),
                ('about', models.CharField(blank=True, max_length=300)),
                ('sides', models.PositiveSmallIntegerField()),
                ('faces', models.JSONField()),
                ('physical', models.BooleanField(default=False)),
                ('thrown', models.PositiveSmallIntegerField(null=True)),
                ('parts', models.JSONField()),
                ('known_level', models.SmallIntegerField(null=True)),
                ('total', models.IntegerField()),
                ('target', models.SmallIntegerField(null=True)),
                ('margin', models.SmallIntegerField(null=True)),
                ('chance', models.FloatField(null=True)),
                ('outcome', models.CharField(blank=True, max_length=40)),
                ('critical', models.BooleanField(default=False)),
                ('effect', models.TextField(blank=True)),
                ('practised', models.BooleanField(default=False)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('campaign', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, to='characters.character')),
                ('player', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('session', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, to='campaign.gamesession')),
                ('skill', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.skill')),
                ('subject', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['-created_at', '-id'],
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='Reveal',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('roll', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='rolls.roll')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='MakerCheck',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('total', models.SmallIntegerField(null=True)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('deception', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='checks', to='rolls.deception')),
                ('skill', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.skill')),
                ('roll', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rolls.roll')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='Callee',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('on_topic', models.BooleanField(null=True)),
                ('declined', models.BooleanField(default=False)),
                ('call', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='callees', to='rolls.call')),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('roll', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rolls.roll')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.AddField(
            model_name='attempt',
            name='roll',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='rolls.roll'),
        ),
        migrations.CreateModel(
            name='Scare',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('affected', models.BooleanField()),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('roll', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rolls.roll')),
                ('target', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('id', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('visibility', models.CharField(choices=[('open', 'Open'), ('private', 'Private'), ('blind', 'Blind'), ('dice', 'Dice only'), ('gm', 'GM only')], max_length=10)),
                ('reveal', models.BooleanField(null=True)),
                ('thrown', models.PositiveSmallIntegerField(null=True)),
                ('physical', models.BooleanField()),
                ('rolls', models.IntegerField()),
                ('checks', models.IntegerField()),
                ('successes', models.IntegerField()),
                ('criticals', models.IntegerField()),
                ('expected', models.BigIntegerField()),
                ('variance', models.BigIntegerField()),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='characters.character')),
                ('player', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='campaign.member')),
                ('session', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='campaign.gamesession')),
                ('skill', models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='characters.skill')),
            ],
        ),
        migrations.CreateModel(
            name='Treatment',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('skill_key', models.CharField(max_length=20)),
                ('hit_points', models.PositiveSmallIntegerField()),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('patient', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('roll', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='rolls.roll')),
            ],
        ),
        migrations.CreateModel(
            name='Void',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('reason', models.CharField(max_length=300)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('roll', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='rolls.roll')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.AddIndex(
            model_name='call',
            index=models.Index(fields=['campaign', 'closed'], name='open_calls'),
        ),
        migrations.AddConstraint(
            model_name='journalentry',
            constraint=models.CheckConstraint(condition=models.Q(('fact', None), ('deception', None), _connector='XOR'), name='journalentry_has_one_secret'),
        ),
        migrations.AddIndex(
            model_name='offer',
            index=models.Index(fields=['campaign', 'state'], name='open_offers'),
        ),
        migrations.AddConstraint(
            model_name='offer',
            constraint=models.CheckConstraint(condition=models.Q(('fact', None), ('deception', None), _connector='XOR'), name='offer_has_one_secret'),
        ),
        migrations.AddConstraint(
            model_name='offer',
            constraint=models.UniqueConstraint(models.F('character'), models.F('fact'), name='fact_offered_once'),
        ),
        migrations.AddConstraint(
            model_name='offer',
            constraint=models.UniqueConstraint(models.F('character'), models.F('deception'), name='deception_offered_once'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(fields=['campaign', 'created_at', 'id', 'visibility', 'kind', 'outcome', 'margin', 'critical', 'player'], name='roll_by_campaign'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(fields=['outcome', 'campaign', 'created_at', 'id', 'visibility', 'kind', 'margin', 'critical', 'player', 'character', 'skill'], name='roll_by_outcome'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(condition=models.Q(('kind', 'check'), _negated=True), fields=['kind', 'campaign', 'created_at', 'id', 'visibility', 'outcome', 'margin', 'critical', 'player', 'character', 'skill'], name='roll_by_kind'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(condition=models.Q(('visibility', 'open'), _negated=True), fields=['visibility', 'campaign', 'created_at', 'id', 'kind', 'outcome', 'margin', 'critical', 'player', 'character', 'skill'], name='roll_by_visibility'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(fields=['player', 'campaign', 'created_at', 'id', 'visibility', 'kind', 'outcome', 'margin', 'critical', 'character', 'skill'], name='roll_by_player'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(fields=['character', 'campaign', 'created_at', 'id', 'visibility', 'kind', 'outcome', 'margin', 'critical', 'player', 'skill'], name='roll_by_character'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(fields=['skill', 'campaign', 'created_at', 'id', 'visibility', 'kind', 'outcome', 'margin', 'critical', 'player', 'character'], name='roll_by_skill'),
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(fields=['session', 'campaign', 'created_at', 'id', 'visibility', 'kind', 'outcome', 'margin', 'critical', 'player', 'character', 'skill'], name='roll_by_session'),
        ),
        migrations.AddConstraint(
            model_name='makercheck',
            constraint=models.UniqueConstraint(models.F('deception'), models.F('skill'), name='kept_per_skill'),
        ),
        migrations.AddConstraint(
            model_name='callee',
            constraint=models.UniqueConstraint(models.F('call'), models.F('character'), name='called_once'),
        ),
        migrations.AddIndex(
            model_name='attempt',
            index=models.Index(fields=['campaign', 'awaits_wording'], name='held_attempts'),
        ),
        migrations.AddConstraint(
            model_name='attempt',
            constraint=models.CheckConstraint(condition=models.Q(('fact', None), ('deception', None), _connector='XOR'), name='attempt_has_one_secret'),
        ),
        migrations.AddConstraint(
            model_name='attempt',
            constraint=models.UniqueConstraint(models.F('character'), models.F('detail'), condition=models.Q(('locks', True)), name='no_rolling_again'),
        ),
        migrations.AddIndex(
            model_name='tally',
            index=models.Index(fields=['campaign', 'session'], name='tally_by_scope'),
        ),
        migrations.AddConstraint(
            model_name='treatment',
            constraint=models.UniqueConstraint(models.F('patient'), models.F('skill_key'), name='heals_once'),
        ),
    ]
