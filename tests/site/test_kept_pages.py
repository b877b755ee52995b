"""Parts of some pages are kept between events. No button may leave one of them out of date."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from campaign.models import Event
from campaign.services.writing import writing
from table.presenters.gm import gm_table
from tests.cast import note_a_change
from tests.rolls.playing import offer, roll, write_fact
from tests.site.visiting import forms_in, send, undone
from tests.table.evening import set_the_evening

TOKENS = re.compile(r'name="(once|csrfmiddlewaretoken)" value="\w+"')


def replies_of(table):
    tables = [table.get(who, "table:table") for who in (table.gm, table.player)]
    return [*tables, table.get(table.player, "characters:sheet", table.petra)]


def pages_of(table):
    return [TOKENS.sub("", reply.text) for reply in replies_of(table)]


def buttons_of(table):
    """One of each kind on those pages, by who presses it, its view and the fields that it sends."""
    return {
        (who, resolve(form.url).view_name, *data): (form, data)
        for who, reply in zip(
            (table.gm, table.player, table.player), replies_of(table), strict=True
        )
        for form in forms_in(reply)
        for data in form.submissions()
        if form.method == "post" and form.headers
    }


def latest_change():
    return Event.objects.exclude(kind__in=[Event.Kind.ROLLED, *Event.CALLS]).latest("id")


def call_for(table, character):
    table.post(table.gm, "table:call", rows=table.key(table.lore), characters=[character.id])


def queries_for_the_gm(table):
    with CaptureQueriesContext(connection) as queries:
        gm_table(table.gm)
    return " ".join(query["sql"] for query in queries)


@pytest.mark.parametrize("game", ["xina", "gempunks"])
def test_a_button_that_publishes_only_plain_play_changes_nothing_that_is_kept(game, request):
    table = set_the_evening(request.getfixturevalue(game))
    offer(table, table.fact, table.petra, roll_now="")
    offer(table, write_fact(table, skills=[table.lore]), table.petra)
    call_for(table, table.petra)
    before, latest, changed = pages_of(table), latest_change(), set()
    for (who, view, *_), (form, data) in buttons_of(table).items():
        client = table.client(who)
        with undone(client):
            if send(client, form, data).status_code < 400 and latest_change() == latest:
                kept = pages_of(table)
                note_a_change(table.campaign)
                assert kept == pages_of(table), view
                changed |= {view} if kept != before else set()
    assert changed >= {"rolls:check", "rolls:wrap_up_call", "campaign:mark_read"}


def test_the_gm_s_scene_outlasts_calls_and_rolls_but_not_a_question(gempunks):
    table = set_the_evening(gempunks)
    assert "story_scene" in queries_for_the_gm(table)
    call_for(table, table.petra)
    roll(table, table.player, table.petra, table.lore)
    assert "story_scene" not in queries_for_the_gm(table)
    offer(table, table.fact, table.petra)
    assert "story_scene" in queries_for_the_gm(table)


def test_nothing_is_kept_during_an_act_which_may_yet_be_undone(gempunks):
    table = set_the_evening(gempunks)
    with writing(table.campaign):
        gm_table(table.gm)
    assert "story_scene" in queries_for_the_gm(table)


def test_a_preview_and_the_player_s_own_page_keep_their_own_links(gempunks):
    table = set_the_evening(gempunks)
    call_for(table, table.petra)
    prefix, url = f"/as/{table.player.id}", table.url("table:table")
    assert f'action="{prefix}/c/' in table.client(table.gm).get(prefix + url).text
    assert prefix not in table.get(table.player, "table:table").text
