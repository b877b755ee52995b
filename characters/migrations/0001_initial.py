import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaign', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='CharacterClass',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=100)),
                ('retired', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Character',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=100)),
                ('hidden', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('in_play', 'In play'), ('retired', 'Retired')], default='draft', max_length=10)),
                ('st', models.PositiveSmallIntegerField(default=10, verbose_name='ST')),
                ('dx', models.PositiveSmallIntegerField(default=10, verbose_name='DX')),
                ('iq', models.PositiveSmallIntegerField(default=10, verbose_name='IQ')),
                ('ht', models.PositiveSmallIntegerField(default=10, verbose_name='HT')),
                ('regiment_size', models.PositiveSmallIntegerField(default=1)),
                ('notes', models.TextField(blank=True, max_length=10000)),
                ('gm_notes', models.TextField(blank=True, max_length=10000, verbose_name='GM notes')),
                ('version', models.PositiveIntegerField(default=0)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('player', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='characters', to='campaign.member')),
                ('character_class', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, to='characters.characterclass', verbose_name='class')),
            ],
            options={
                'ordering': ['name', 'created_at'],
            },
        ),
        migrations.CreateModel(
            name='Debut',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='characters.character')),
                ('player', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.member')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Skill',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=100)),
                ('key', models.CharField(blank=True, editable=False, max_length=100)),
                ('type', models.CharField(blank=True, choices=[('PE', 'PE: Physical, easy'), ('PA', 'PA: Physical, average'), ('PH', 'PH: Physical, hard'), ('HA', 'HA: Health, average'), ('ME', 'ME: Mental, easy'), ('MA', 'MA: Mental, average'), ('MH', 'MH: Mental, hard'), ('MVH', 'MVH: Mental, very hard')], max_length=3)),
                ('specialization', models.CharField(blank=True, choices=[('required', 'Required'), ('optional', 'Optional')], max_length=10)),
                ('description', models.TextField(blank=True, max_length=10000)),
                ('type_is_ruling', models.BooleanField(default=False)),
                ('combat', models.BooleanField(default=False)),
                ('useless', models.BooleanField(default=False)),
                ('retired', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Request',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('kind', models.CharField(choices=[('study', 'Study'), ('refund', 'Refund'), ('topic', 'Specialization or subfield'), ('traits', 'Attributes, class or size'), ('skill', 'Proposed skill'), ('useless', 'Useless skill'), ('play', 'New character')], max_length=10)),
                ('summary', models.TextField()),
                ('why', models.TextField(blank=True, max_length=10000)),
                ('reserved', models.PositiveIntegerField(default=0)),
                ('points', models.PositiveIntegerField(null=True)),
                ('sets_topics', models.BooleanField(default=False)),
                ('details', models.JSONField(blank=True, default=dict)),
                ('sets_class', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('waiting', 'Waiting'), ('approved', 'Approved'), ('refused', 'Refused'), ('withdrawn', 'Withdrawn')], default='waiting', max_length=10)),
                ('decided_at', models.DateTimeField(null=True)),
                ('reason', models.CharField(blank=True, max_length=300)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='requests', to='characters.character')),
                ('character_class', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='characters.characterclass')),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('skill', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='characters.skill')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.AddField(
            model_name='characterclass',
            name='trademarks',
            field=models.ManyToManyField(blank=True, related_name='trademark_of', to='characters.skill'),
        ),
        migrations.CreateModel(
            name='SkillLink',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('kind', models.CharField(choices=[('default', 'Default'), ('cap', 'Cap')], max_length=10)),
                ('attribute', models.CharField(blank=True, choices=[('ST', 'ST'), ('DX', 'DX'), ('IQ', 'IQ'), ('HT', 'HT')], max_length=2)),
                ('modifier', models.SmallIntegerField(default=0)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('skill', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='links', to='characters.skill')),
                ('source', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.skill')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='Subfield',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=100)),
                ('key', models.CharField(blank=True, editable=False, max_length=100)),
                ('subjects', models.PositiveSmallIntegerField(default=0)),
                ('needs_cybergems', models.BooleanField(default=False)),
                ('cybergems_name', models.CharField(blank=True, max_length=100)),
                ('retired', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('skill', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='subfields', to='characters.skill')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='Subject',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('name', models.CharField(max_length=100)),
                ('folded', models.CharField(editable=False, max_length=300)),
                ('secret', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
            ],
            options={
                'ordering': ['folded'],
            },
        ),
        migrations.CreateModel(
            name='Specialization',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('skill', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='specializations', to='characters.skill')),
                ('subject', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['created_at'],
            },
        ),
        migrations.CreateModel(
            name='SheetSkill',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('points', models.PositiveIntegerField(default=0)),
                ('typed_level', models.SmallIntegerField(blank=True, null=True)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='skills', to='characters.character')),
                ('skill', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.skill')),
                ('subject', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
        ),
        migrations.CreateModel(
            name='RequestedTopic',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('request', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='topics', to='characters.request')),
                ('subfield', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subfield')),
                ('second_subject', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
                ('subject', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['created_at'],
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='request',
            name='subject',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject'),
        ),
        migrations.CreateModel(
            name='Practice',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('rolls', models.PositiveIntegerField(default=0)),
                ('marked', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='practice', to='characters.character')),
                ('skill', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.skill')),
                ('subject', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.subject')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='LedgerLine',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('kind', models.CharField(choices=[('start', 'Starting points'), ('award', 'Award'), ('purchase', 'Purchase'), ('refund', 'Refund'), ('override', 'Override'), ('change', 'Change')], max_length=10)),
                ('points', models.IntegerField(default=0)),
                ('words', models.TextField(blank=True)),
                ('version', models.PositiveIntegerField(default=0)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('character', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='ledger', to='characters.character')),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.member')),
                ('session', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='campaign.gamesession')),
                ('skill', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='characters.skill')),
                ('subject', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['-created_at', '-version'],
            },
        ),
        migrations.CreateModel(
            name='Topic',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('campaign', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign')),
                ('second_subject', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
                ('sheet_skill', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='topics', to='characters.sheetskill')),
                ('subfield', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subfield')),
                ('subject', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.subject')),
            ],
            options={
                'ordering': ['created_at'],
                'abstract': False,
            },
        ),
        migrations.AddConstraint(
            model_name='character',
            constraint=models.CheckConstraint(condition=models.Q(('hidden', False), ('player', None), _connector='OR'), name='only_npcs_hide'),
        ),
        migrations.AddConstraint(
            model_name='skill',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('name'), name='skill_names_differ'),
        ),
        migrations.AddConstraint(
            model_name='characterclass',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('name'), name='class_names_differ'),
        ),
        migrations.AddConstraint(
            model_name='skilllink',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('attribute', ''), ('source__isnull', False)), models.Q(models.Q(('attribute', ''), _negated=True), ('kind', 'default'), ('source__isnull', True)), _connector='OR'), name='a_link_has_one_source'),
        ),
        migrations.AddConstraint(
            model_name='subfield',
            constraint=models.UniqueConstraint(models.F('skill'), models.F('name'), name='subfield_names_differ'),
        ),
        migrations.AddConstraint(
            model_name='subject',
            constraint=models.UniqueConstraint(models.F('campaign'), models.F('folded'), name='subjects_differ'),
        ),
        migrations.AddConstraint(
            model_name='specialization',
            constraint=models.UniqueConstraint(models.F('skill'), models.F('subject'), name='suggested_once'),
        ),
        migrations.AddConstraint(
            model_name='sheetskill',
            constraint=models.UniqueConstraint(models.F('character'), models.F('skill'), models.F('subject'), name='subject_bought_once'),
        ),
        migrations.AddConstraint(
            model_name='sheetskill',
            constraint=models.UniqueConstraint(models.F('character'), models.F('skill'), condition=models.Q(('subject', None)), name='skill_bought_once'),
        ),
        migrations.AddConstraint(
            model_name='ledgerline',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('character', None), ('player__isnull', False)), models.Q(('character__isnull', False), ('player', None)), _connector='OR'), name='a_line_has_one_owner'),
        ),
    ]
