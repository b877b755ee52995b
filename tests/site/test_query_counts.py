"""With more of every kind of row, each page and button still takes the same number of queries."""

from collections import Counter
from typing import NamedTuple

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.services.sessions import start_session
from characters.services.awards import end_session_with_award
from characters.services.editing import propose_skill
from rolls.models import Deception, JournalEntry
from tests.rolls.playing import last_roll, offer, roll, write_fact
from tests.site.routes import routes
from tests.site.visiting import content_of, forms_shown, send, undone


class Cost(NamedTuple):
    status: int
    queries: int
    button: tuple = ()  # its form and data


def add_one_of_everything(table, number):
    is_xina = table.campaign.game_key == "xina"
    newcomer = table.seat(f"newcomer{number}")
    owners = (table.player, newcomer, None)
    cast = [
        table.character(f"Extra {number}", owner, {"Items": 1} if not is_xina else {})
        for owner in owners
    ]
    for character in cast:
        table.train(character, "History", 12 if is_xina else 3, topics=[f"era {number}"])
        roll(table, table.gm, character, "History", visibility="blind", dc=5)
        table.post(table.gm, "rolls:void", last_roll(), reason="Again")
    propose_skill(
        table.player, cast[0], f"Skill {number}", **{"type": "ME"} if is_xina else {"useless": True}
    )
    for answer in ("Told at once.", ""):
        fact = write_fact(
            table, skills=["History"], answer=answer, kind="" if is_xina else "plot_hook"
        )
        offer(table, fact, *cast, roll_now="")
    table.post(table.player, "rolls:research", JournalEntry.objects.filter(character=cast[0]).get())
    offer(table, write_fact(table, skills=["History"]), *cast)
    if not is_xina:
        table.post(table.gm, "rolls:new_deception", kind="statement", question="Hm.", total=5)
        offer(table, Deception.objects.first(), *cast)
    table.post(table.gm, "table:call", rows=table.key("History"), characters=[c.id for c in cast])
    table.post(table.gm, "campaign:create_invite")
    end_session_with_award(table.gm, table.campaign.open_session(), 1)
    start_session(table.gm)


def cost_of(table, client, request, *args):
    with undone(client), CaptureQueriesContext(connection) as queries:
        content_of(reply := request(*args))
    return Cost(reply.status_code, len(queries))


def costs(table, earlier=None):
    """Of every page and every button, for a GM and for a player.

    A page's first button of a kind can come to name a different sort of row, such as a code where
    there was a letter. So one that costs more is tried again as it was `earlier`.
    """
    by_page = {}
    for who in (table.gm, table.player):
        client = table.client(who)
        for route in routes():
            for url in route.urls(table.campaign, most=1)[:1]:
                by_page[who.name, route.name, "page"] = cost_of(table, client, client.get, url)
        for key, button in forms_shown(table, client).items():
            cost = cost_of(table, client, send, client, *button)._replace(button=button)
            before = earlier and earlier.get((who.name, *key))
            if before and cost.queries > before.queries:
                again = cost_of(table, client, send, client, *before.button)
                cost = again if again.status == cost.status else cost
            by_page[who.name, *key] = cost
    return by_page


@pytest.mark.parametrize("game", [0, 1], ids=["xina", "gempunks"])
def test_no_page_or_button_takes_more_queries_as_rows_are_added(samples, game, dice, unguarded):
    table = samples[game]
    dice(*[1] * 50_000)  # so that every plot hook is missed, and waits for the GM
    add_one_of_everything(table, 1)
    before = costs(table)
    for number in (2, 3):
        add_one_of_everything(table, number)
    after = costs(table, before)

    # A page that had come to fail would take fewer queries, and pass unnoticed.
    pairs = {key: (before[key], after[key]) for key in before.keys() & after.keys()}
    pages = {key: pair for key, pair in pairs.items() if key[2] == "page"}
    assert {key: pair for key, pair in pages.items() if pair[0].status != pair[1].status} == {}
    worked = {key: pair for key, pair in pairs.items() if max(pair[0].status, pair[1].status) < 400}
    methods = Counter(key[2] for key in worked)
    assert methods["page"] > 50
    assert methods["post"] > 30
    grown = [
        f"{key}: {first.queries}, then {later.queries}"
        for key, (first, later) in sorted(worked.items())
        if later.queries > first.queries
    ]
    assert not grown, "\n".join(grown)
