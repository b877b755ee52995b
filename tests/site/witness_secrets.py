"""The twins' secret of who else knows an NPC."""

from campaign.models import Act
from notifications.models import DiscordChannel
from rolls.models import Roll
from rolls.models.search import search_rolls
from rolls.presenters.log import entries
from story.services.pages import show_page
from tests.notifications.sending import deliver
from tests.rolls.playing import act, last_roll, roll


def who_else_knows_an_npc(twin):
    """The player knows Quince, as everyone does in the first twin. They never know Zanzibar."""
    # One channel for the whole table cannot help showing what everyone knows.
    DiscordChannel.objects.update(rolls=False)
    skills = {"History": twin.usual_level}
    quince, stranger = (
        twin.character(name, None, skills, hidden=True) for name in ("Quince", "Zanzibar")
    )
    show_page(twin.gm, quince.page, twin.either(None, [twin.hero]))
    if twin.second:
        show_page(twin.gm, stranger.page, [twin.rival])
    for npc in (stranger, quince):
        twin.post(twin.gm, "table:turns", add=npc.id)
        yield from _rolls_of(twin, npc)
    yield from _healing(twin, quince) if twin.is_xina else _scares(twin, quince, stranger)
    for word in ("quince", "unseen", "zanzibar", "frightened", "unaffected"):
        matches = entries(twin.player, search_rolls(twin.player, word))
        assert bool(matches) == (word == "quince") or word.endswith("ed")
        yield twin.client(twin.player).get(twin.url("rolls:history"), {"q": word})
    for label in ("open", "revealed"):
        yield twin.client(twin.player).get(twin.url("rolls:history"), {"visibility": label})
    deliver()
    DiscordChannel.objects.update(rolls=True)


def _rolls_of(twin, npc):
    for visibility, then in (("open", ""), ("gm", "reveal"), ("open", "void"), ("open", "undo")):
        twin.throw(2)
        roll(twin, twin.gm, npc, "History", visibility=visibility, dc=7)
        if then == "undo":
            twin.post(twin.gm, "rolls:undo", Act.objects.first())
        elif then:  # not through `twin.post`, since a roll that nobody may see cannot be revealed
            url = twin.url(f"rolls:{then}", last_roll())
            twin.client(twin.gm).post(url, {"reason": "Too early"})
        yield twin.client(twin.player).get(twin.url("table:table"))
    twin.throw(1)
    twin.throw(3)
    sides = {"first": twin.hero.id, "second": npc.id}
    twin.post(twin.gm, "rolls:opposed", first_skill=twin.key("History"), **sides)


def _healing(twin, quince):
    twin.train(twin.hero, "First Aid", 10)
    twin.throw(5)
    yield act(twin, twin.player, twin.hero, "heal", "First Aid", patient=quince.id, damage=3)


def _scares(twin, quince, stranger):
    twin.throw(3)
    yield act(twin, twin.player, twin.hero, "care", "Nature", patient=quince.id)
    twin.throw(3)
    yield act(twin, twin.player, twin.hero, "frighten", "Bluff", targets=quince.id)
    twin.throw(2)
    act(twin, twin.gm, quince, "frighten", "Bluff", targets=[twin.hero.id, stranger.id])
    twin.dice(6, 1)
    yield act(twin, twin.player, twin.hero, "legerdemain", "Legerdemain", observers=quince.id)
    sleight = Roll.objects.filter(player=twin.player).first()
    twin.post(twin.gm, "rolls:settle_legerdemain", sleight)
