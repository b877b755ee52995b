"""The twins' secrets among counters, clocks and turns."""

from campaign.models import Act
from characters.services.counters import add_counters, change_counters
from characters.services.lifecycle import create_character
from table.presenters.tracking import tracked_for


def counters_kept_from_them(twin):
    (own,) = add_counters(twin.gm, [twin.hero], "Hit points", maximum=9)
    add_counters(twin.gm, [None], "The tide", maximum=4, visibility="everyone")
    if twin.second:
        lurker = create_character(twin.gm, "Zanzibar", None)
        for owner, name, visibility in (
            (twin.hero, "Luck", "gm"),
            (twin.rival, "Zanzibar", "owner"),
            (None, "Zanzibar", "gm"),
            (lurker, "Zanzibar", "everyone"),
        ):
            settings = {"value": 2, "maximum": 6, "visibility": visibility}
            (hidden,) = add_counters(twin.gm, [owner], name, **settings)
            change_counters(twin.gm, [hidden.id], 1)
        twin.post(twin.gm, "rolls:undo", Act.objects.first())
    luck = {"owner": twin.hero.id, "name": "Luck", "visibility": "owner"}
    yield twin.post(twin.player, "characters:add_counter", htmx=True, **luck)
    yield twin.post(twin.player, "characters:change_counters", htmx=True, counters=own.id, step=-2)


def a_hidden_npc_s_turn(twin):
    def step():
        began = tracked_for(twin.gm, []).began
        twin.post(twin.gm, "table:turns", step="next", after="" if began is None else began)

    for character in (twin.hero, twin.rival):
        twin.post(twin.gm, "table:turns", add=character.id)
    if twin.second:
        lurker = create_character(twin.gm, "Zanzibar", None)
        for button in ("add", "earlier", "earlier"):
            twin.post(twin.gm, "table:turns", **{button: lurker.id})
    # The second twin ends in the lurker's turn, at the head of a new round.
    for _ in range(twin.either(2, 4)):
        step()


IN_BOTH_GAMES = (counters_kept_from_them, a_hidden_npc_s_turn)
