"""Each act fills in a form from the campaign as it stands. When it is sent is decided elsewhere."""

from dataclasses import dataclass, field

from django.urls import reverse

from campaign.models import Invite
from campaign.services.members import add_player
from characters.models import Character, Request
from characters.services.awards import party_recipients
from rolls.models import Attempt, Fact, Offer
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.scopes import Scope
from tests.cast import account
from tests.characters.planning import version_of
from tests.site.visiting import forms_in

ACCOUNTS = ("player", "other", "third")
MOST_CHARACTERS = 7
# By game: the skills that are bought, the points put into one, and edits to traits and skills.
CHOICES = {
    "xina": (
        ("History", "Bow", "Filch"),
        (0, 2, 7, 12, 24),
        [{"dx": 9}, {"dx": 12}, {"iq": 12}],
        [{"type": "ME"}, {"type": "PH"}, {"retired": "on"}, {"retired": []}, {"retired": []}],
    ),
    "gempunks": (
        ("History", "Bluff", "Items"),
        (0, 2, 8, 32, 64),
        [{"regiment_size": size} for size in (1, 2, 9)],
        [{"useless": "on"}, {"useless": []}, {"retired": "on"}, {"retired": []}, {"retired": []}],
    ),
}


class NotNow(Exception):
    """There is nothing for this act to act on."""


@dataclass(frozen=True)
class Submission:
    act: str
    who: str  # an account's name
    url: str
    data: dict = field(default_factory=dict)
    subject: object = None  # the row that the form is about


class Acts:
    # How often each act is chosen, against the others.
    WEIGHTS = {
        **{"plan": 12, "ask_about": 5, "take_up": 5, "join": 8, "edit_traits": 4, "approve": 4},
        **dict.fromkeys(("create", "copy", "accept", "lift", "start_or_end_session"), 3),
        **dict.fromkeys(("hand_over", "retire", "refuse", "withdraw", "propose", "invite"), 2),
        **dict.fromkeys(("award", "link", "roll", "practise", "delete", "ask_to_play"), 1.5),
        **dict.fromkeys(("edit_skill", "house_rules", "reopen", "record_away"), 1.5),
        **dict.fromkeys(("remove", "leave", "give_seat"), 1.5),
    }

    def __init__(self, table, chance):
        self.table, self.campaign, self.chance = table, table.campaign, chance
        self.skills, self.amounts, self.traits, self.edits = CHOICES[table.campaign.game_key]
        account("third")
        add_player(table.gm, "Kept")
        kind, scope = (
            next(iter(self.campaign.game.fact_kinds)),
            Scope(skills=[(table.skill("History"), "")]),
        )
        self.facts = [
            save_fact(
                table.gm, Fact(campaign=self.campaign, question=f"Why {n}?", kind=kind), scope
            )
            for n in range(4)
        ]

    def any(self):
        while True:
            (name,) = self.chance.choices([*self.WEIGHTS], [*self.WEIGHTS.values()])
            try:
                return Submission(name, *getattr(self, name)())
            except NotNow:
                continue

    # --- Points

    def plan(self):
        character = self._character(Character.objects.party())
        data = {"version": version_of(character), "row": []}
        for key in map(self.table.key, self.chance.sample(self.skills, self._pick([1, 2]))):
            data["row"].append(key)
            data |= {f"{key}-amount": self._pick(self.amounts), f"{key}-study": "From books"}
        if self.chance.random() < 0.1:
            data["over_budget"] = "on"
        return self._for(character, "plan", data)

    def edit_traits(self):
        character = self._character(Character.objects.active())
        who, url, _, _ = self._for(character, "edit")
        return who, url, self._as_shown(who, url) | self._pick(self.traits)

    def award(self):
        data = {"points": self._pick([-20, 3, 8]), "recipients": self._recipients()}
        return self._by_gm("characters:award", data=data)

    def practise(self):
        data = {"skill": self._pick(self.skills)}
        return self._by_gm("characters:mark_practice", self._character(), data)

    def edit_skill(self):
        url = self.table.url("characters:edit_skill", self.table.skill(self._pick(self.skills)))
        return "gm", url, self._as_shown("gm", url) | self._pick(self.edits)

    def house_rules(self):
        url, usual = self.table.url("characters:house_rules"), self.campaign.game.default_points
        rules = {
            "points": usual + self._pick([-8, 0, 8]),
            "auto_approve": self._pick([[], [], "on"]),
        }
        return "gm", url, self._as_shown("gm", url) | rules

    # --- Characters

    def create(self):
        self._need_room()
        return self._pick(ACCOUNTS), self.table.url("characters:create"), {"name": "Someone"}

    def copy(self):
        self._need_room()
        return self._for(self._character(), "copy")

    def retire(self):
        return self._for(self._character(), "retire")

    def accept(self):
        waiting = Character.objects.exclude(status=Character.Status.IN_PLAY)
        return self._by_gm("characters:accept", self._character(waiting))

    def hand_over(self):
        data = {"player": self._pick(self._seats()).id}
        return self._by_gm("characters:hand_over", self._character(), data)

    def delete(self):
        return self._by_gm("characters:delete", self._character())

    # --- Requests

    def propose(self):
        name = self._pick(["Juggling", "Knots", "Mime", "Origami"])
        return self._for(self._character(), "propose_skill", {"name": name, "type": "PA"})

    def ask_to_play(self):
        drafts = Character.objects.filter(status=Character.Status.DRAFT)
        return self._for(self._character(drafts), "ask_to_play")

    def approve(self):
        return self._by_gm("characters:approve", self._pick(Request.objects.waiting()))

    def refuse(self):
        request = self._pick(Request.objects.waiting())
        return self._by_gm("characters:refuse", request, {"reason": "No"})

    def withdraw(self):
        request = self._pick(Request.objects.waiting())
        url = self.table.url("characters:withdraw", request)
        return self._controller(request.character), url, {}, request

    # --- Sessions

    def start_or_end_session(self):
        if session := self.campaign.open_session():
            data = {"points": 3, "recipients": self._recipients()}
            return self._by_gm("characters:end_session", session, data)
        return self._by_gm("characters:start_session")

    def reopen(self):
        return self._by_gm("characters:reopen_session", self._pick(self.campaign.sessions.all()))

    # --- Seats

    def invite(self):
        if self.chance.random() < 0.5:
            return self._by_gm("campaign:create_invite")
        return self._by_gm("campaign:invite_to_seat", self._pick(self._seats().filter(user=None)))

    def join(self):
        invite = self._pick(Invite.objects.all())
        seated = set(self._seats().values_list("user__username", flat=True))
        seatless = [name for name in ACCOUNTS if name not in seated]
        who = self._pick(seatless if self.chance.random() < 0.8 else ACCOUNTS)
        return who, reverse("campaign:join", args=[invite.token]), {}, invite

    def remove(self):
        self._need_spare_player()
        return self._by_gm("campaign:remove_member", self._pick(self._seats()))

    def leave(self):
        self._need_spare_player()
        return self._pick(ACCOUNTS), self.table.url("campaign:leave")

    def give_seat(self):
        seat, holder = (self._pick(self._seats().filter(user__isnull=it)) for it in (True, False))
        return self._by_gm("characters:give_seat", seat, {"member": holder.id})

    # --- Rolls and locks

    def roll(self):
        character = self._character()
        data = {"ability": self.table.key(self._pick(self.skills))}
        return self._controller(character), self.table.url("rolls:check", character), data

    def ask_about(self):
        data = {"characters": [self._character().id], **self._pick([{}, {}, {"roll_now": ""}])}
        return self._by_gm("rolls:offer_fact", self._pick(self.facts), data)

    def take_up(self):
        offer = self._pick(Offer.objects.filter(state=Offer.State.OPEN))
        data = {"roll_with": self.table.key("History")}
        return self._controller(offer.character), self.table.url("rolls:offer", offer), data

    def record_away(self):
        data = {"characters": [self._character().id]}
        return self._by_gm("rolls:lock_fact", self._pick(self.facts), data)

    def link(self):
        fact, other = self.chance.sample(self.facts, 2)
        data = self._pick([{"same_as": other.id}, {"same_as": other.id}, {"unlink": ""}])
        return self._by_gm("rolls:link_fact", fact, data)

    def lift(self):
        locks = Attempt.objects.filter(locks=True).order_by("created_at", "character__created_at")
        return self._by_gm("rolls:lift", self._pick(locks), {"reason": "New evidence"})

    # --- Filling in

    def _pick(self, options):
        if not (options := list(options)):
            raise NotNow
        return self.chance.choice(options)

    def _character(self, among=Character.objects):
        return self._pick(among.order_by("created_at"))

    def _seats(self):
        return self.campaign.members.filter(role="player")

    def _recipients(self):
        return [recipient.id for recipient in party_recipients(self.campaign)]

    def _need_room(self):
        if Character.objects.count() >= MOST_CHARACTERS:
            raise NotNow

    def _need_spare_player(self):
        """Otherwise the table empties, and the GM makes every act that follows."""
        if self._seats().exclude(user=None).count() < 2:
            raise NotNow

    def _controller(self, character):
        user = character.player.user
        return user.username if user and self.chance.random() < 0.85 else "gm"

    def _for(self, character, page, data=None):
        url = self.table.url(f"characters:{page}", character)
        return self._controller(character), url, data or {}, character

    def _by_gm(self, name, row=None, data=None):
        return "gm", self.table.url(name, *filter(None, [row])), data or {}, row

    def _as_shown(self, who, url):
        forms = forms_in(self.table.client(who).get(url), as_shown=True)
        return next(form.data for form in forms if form.url == url)
