"""Every page and button, in a campaign of each preset that has been played in."""

import random
import re

import pytest

from rolls.models import Deception
from rolls.services import checks
from rulebook.defined.files import PRESET_KEYS
from rulebook.game import Feature
from story.services.checks import call_prepared_check
from story.services.scenes import add_to_scene
from tests.cast import Table
from tests.helpers import soup
from tests.rolls.playing import call, offer, roll
from tests.site.player_routes import REACHABLE
from tests.site.routes import routes
from tests.site.test_every_url import IN_CAMPAIGN, answers, other_than
from tests.site.test_query_counts import costs
from tests.site.visiting import forms_shown, is_page, send, undone
from tests.table.evening import TEXTS, prepare, set_the_evening
from tests.transfer.bringing import export
from tests.transfer.test_archives import contents, imported

# Where a game is edited or a file is described, every choice is named.
OF_ANY_GAME = re.compile(r"characters:(edit|load)_game|transfer:import_.*")


def play_a_little(table, number):
    party, game = (table.petra, table.quill, table.tam), table.campaign.game
    for character in party:
        roll(table, table.gm, character, table.lore, dc=game.usual_dc or "", edge=1)
    for answered in (True, False):
        fact = prepare(table, f"What is in crate {number}, {answered}?", **TEXTS)
        add_to_scene(table.gm, table.scene, fact)
        offer(table, fact, *party, **{"roll_now": ""} if answered else {})
        call(table, *party, skill=table.lore, edge=-1, roll_now=answered)
    offer(table, prepare(table, f"Who holds key {number}?"), *party, roll_now="")
    call_prepared_check(table.gm, table.check, party)
    if game.contests:
        said = {"kind": "statement", "question": f"It is {number}.", "maker": table.grue.id}
        table.post(table.gm, "rolls:new_deception", **said)
        add_to_scene(table.gm, table.scene, Deception.objects.first())
        offer(table, Deception.objects.first(), *party)


@pytest.fixture(params=PRESET_KEYS)
def table(request, db, monkeypatch, unguarded):
    monkeypatch.setattr(checks, "random_source", random.Random(0))
    table = set_the_evening(Table(request.param))
    table.configure(physical_dice=True)
    play_a_little(table, 1)
    return table


def words_lacking_in(game):
    has = {
        r"subfield|speciali[sz]|forger|disguise|in code|regiment|practis|healing|scare": False,
        r"\bDCs?\b": game.dc_name == "DC",
        r"\bdifficult(y|ies)\b": game.usual_dcs,
        r"(?<!hit )(?<!story )\bpoints\b": game.has(Feature.POINTS),
        r"\bpush(ed)?\b(?! (notifications|messages))": game.can_push,
        r"\bticked\b": game.has(Feature.TICKS),
        r"\blies?\b|deception": game.contests,
        r"\bpartial\b|\bin part\b": "partial" in game.tones,
    }
    return re.compile("|".join(words for words, is_had in has.items() if not is_had), re.IGNORECASE)


def test_every_page_opens_with_no_word_that_the_game_lacks(table):
    lacking, offences, opened = words_lacking_in(table.campaign.game), {}, set()
    for who in (table.gm, table.player):
        for route in IN_CAMPAIGN:
            for url in route.urls(table.campaign, most=1):
                reply = table.client(who).get(url)
                assert reply.status_code in (200, 204, 302, 403, 404, 405, 409), url
                if is_page(reply) and not OF_ANY_GAME.fullmatch(route.name):
                    opened.add(route.name)
                    text = " ".join((soup(reply).main or soup(reply)).get_text(" ").split())
                    for match in lacking.finditer(text):
                        offences[text[max(0, match.start() - 30) : match.end() + 20]] = route.name
    assert {"table:table", "characters:plan", "rolls:statistics", "story:mystery"} <= opened
    assert not offences, "\n".join(f"{name}: {words}" for words, name in offences.items())


def test_every_button_works_or_says_why_not(table):
    for who in (table.gm, table.player):
        client = table.client(who)
        for key, (form, data) in forms_shown(table, client).items():
            with undone(client):
                assert send(client, form, data).status_code in (200, 204, 302, 409, 422), key


def test_only_members_get_in_and_only_gms_reach_the_gm_s_pages(table):
    assert other_than(answers(table.client("outsider"), table.campaign, IN_CAMPAIGN), 404) == {}
    unlisted = [route for route in routes() if route.name not in REACHABLE]
    assert other_than(answers(table.client(table.player), table.campaign, unlisted), 403, 404) == {}


def test_its_archive_holds_the_whole_campaign(table):
    assert contents(imported(export(table, "archive"))) == contents(table.campaign)


@pytest.mark.parametrize("table", ["d20-degrees"], indirect=True)
def test_no_page_or_button_takes_more_queries_as_rows_are_added(table, dice):
    dice.otherwise = min
    play_a_little(table, 2)  # these dice give the falsehoods that some pages list
    before = costs(table)
    play_a_little(table, 3)
    after = costs(table)
    pairs = {key: (before[key], after[key]) for key in before.keys() & after.keys()}
    assert {key: pair for key, pair in pairs.items() if pair[1].queries > pair[0].queries} == {}
