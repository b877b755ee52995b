"""The fixed cast: a GM, a player, another player and an outsider, at one table."""

from django.test import Client
from django.urls import reverse

from campaign.models import GMS, Campaign, GameSession, Member, User
from campaign.services.campaigns import create_campaign
from campaign.services.writing import publish, writing
from characters.models import Character, SheetSkill, Skill, Subfield, Topic
from characters.services.sheets import ability_key, load_sheet
from characters.services.subjects import subject_named

PASSWORD = "a long test phrase"


def account(name):
    existing = User.objects.filter(username=name).first()
    return existing or User.objects.create_user(name, password=PASSWORD)


def note_a_change(campaign):
    """Has the GM's open pages fetch themselves."""
    with writing(campaign):
        publish(campaign, GMS)


class Table:
    def __init__(self, game_key, name="The Test Road"):
        self.gm = create_campaign(account("gm"), name, game_key)
        self.campaign = self.gm.campaign
        self.player = self.seat("player")
        self.other = self.seat("other")
        self._clients = {}

    @classmethod
    def at(cls, campaign):
        """For a campaign at which the cast is seated already."""
        table, seats = cls.__new__(cls), {seat.name: seat for seat in campaign.members.all()}
        table.campaign, table._clients = campaign, {}
        table.gm, table.player, table.other = seats["gm"], seats["player"], seats["other"]
        return table

    def seat(self, name):
        return Member.objects.create(campaign=self.campaign, user=account(name), name=name)

    def client(self, who):
        """Signed in as a member, or as the account of that name."""
        user = who.user if isinstance(who, Member) else account(who)
        if user.pk not in self._clients:
            self._clients[user.pk] = Client()
            self._clients[user.pk].force_login(user)
        return self._clients[user.pk]

    def url(self, name, *rows):
        return reverse(name, args=[self.campaign.id, *(getattr(row, "id", row) for row in rows)])

    def get(self, who, name, /, *rows, **query):
        return self.client(who).get(self.url(name, *rows), query)

    def post(self, who, name, /, *rows, htmx=False, **data):
        return self.send(who, self.url(name, *rows), data, htmx=htmx)

    def send(self, who, url, data, *, htmx=False):
        return self.client(who).post(url, data, headers={"HX-Request": "true"} if htmx else {})

    def configure(self, **settings):
        Campaign.objects.filter(id=self.campaign.id).update(**settings)
        self.campaign.refresh_from_db()

    def start_session(self):
        number = self.campaign.sessions.count() + 1
        return GameSession.objects.create(campaign=self.campaign, number=number)

    def skill(self, name):
        return Skill.objects.get(campaign=self.campaign, name=name)

    def key(self, name, subject=None):
        subject_id = subject and subject_named(self.campaign, subject).id
        return ability_key(self.skill(name).id, subject_id)

    def character(self, name, player=None, skills=None, **fields):
        """In play at the given levels, with no ledger: for tests that are not about points."""
        fields.setdefault("status", Character.Status.IN_PLAY)
        character = Character(campaign=self.campaign, name=name, player=player).assign(**fields)
        character.save()
        for skill, level in (skills or {}).items():
            self.train(character, skill, level)
        return character

    def train(self, character, name, level, subject=None, topics=()):
        skill, sheet = self.skill(name), load_sheet(character)
        points = sheet.game.cost(sheet.build, sheet.catalogue[skill.id], level)
        line = SheetSkill.objects.create(
            campaign=self.campaign,
            character=character,
            skill=skill,
            subject=subject and subject_named(self.campaign, subject),
            **({"points": points} if character.buys_skills else {"typed_level": level}),
        )
        for topic in topics:
            subfield = Subfield.objects.filter(skill=skill, name=topic).first()
            about = None if subfield else subject_named(self.campaign, topic)
            Topic.objects.create(
                campaign=self.campaign, sheet_skill=line, subfield=subfield, subject=about
            )
        return line
