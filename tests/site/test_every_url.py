"""Walks every URL as each of the cast."""

import pytest
from django.test import Client

from campaign.models import User
from characters.models import Character
from tests.site.player_routes import OPEN_TO_ANYONE, REACHABLE
from tests.site.routes import routes
from tests.site.visiting import content_of, undone

OWNER_S = {"character_id", "callee_id", "offer_id", "journalentry_id", "request_id"}
IN_CAMPAIGN = [route for route in routes() if route.in_campaign]


def statuses(client, urls):
    codes = set()
    for url in urls:
        with undone(client):
            codes |= {client.get(url).status_code, client.post(url).status_code}
    return codes


def answers(client, campaign, chosen, most=1, **more):
    """The statuses that each route gives, for the routes that have something to name."""
    by_route = {r.name: statuses(client, r.urls(campaign, most=most, **more)) for r in chosen}
    return {name: codes for name, codes in by_route.items() if codes}


def other_than(by_route, *expected):
    return {name: codes for name, codes in by_route.items() if codes - set(expected)}


def test_the_samples_give_every_url_something_to_name(samples):
    table = samples[0]
    table.post(table.gm, "campaign:create_invite")
    table.post(table.gm, "campaign:remove_member", table.seat("unwelcome"))
    unnamed = [r.name for r in routes() if not any(r.urls(t.campaign, most=1) for t in samples)]
    assert unnamed == []


def test_someone_signed_out_is_sent_to_sign_in(samples):
    for route in routes():
        url = route.url_of_nothing(samples[0].campaign)
        sent_to = Client().get(url).get("Location", "")
        assert sent_to.startswith("/accounts/login/?next=") != (route.name in OPEN_TO_ANYONE), url


def test_an_outsider_finds_nothing_even_as_the_host_or_a_superuser(samples):
    for table in samples:
        client = table.client("outsider")
        User.objects.filter(username="outsider").update(is_host=True, is_superuser=True)
        assert other_than(answers(client, table.campaign, IN_CAMPAIGN), 404) == {}


@pytest.mark.parametrize("who", ["gm", "player", "other"])
def test_a_member_gets_a_page_or_a_reasoned_refusal(samples, who):
    for table in samples:
        client = table.client(getattr(table, who))
        allowed = [route for route in routes() if who == "gm" or route.name in REACHABLE]
        by_route = answers(client, table.campaign, allowed, most=2)
        assert other_than(by_route, 200, 204, 302, 403, 404, 405, 409, 422) == {}
        assert (
            200
            in by_route["table:table"] & by_route["rolls:history"] & by_route["characters:rules"]
        )


def test_a_player_is_refused_every_route_that_is_not_listed_for_players(samples):
    unlisted = [route for route in routes() if route.name not in REACHABLE]
    for table in samples:
        by_route = answers(table.client(table.player), table.campaign, unlisted, most=3)
        assert other_than(by_route, 403, 404) == {}


def test_the_list_for_players_names_only_routes_that_exist():
    assert REACHABLE - {route.name for route in routes()} == set()


def test_a_player_reaches_nothing_of_another_player_s_character(samples):
    for table in samples:
        Character.objects.filter(player=table.other).update(player=table.player)
        owned = [r for r in IN_CAMPAIGN if any(name in r.path for name in OWNER_S)]
        by_route = answers(table.client(table.other), table.campaign, owned, most=2)
        # The party knows each other's names, faces and descriptions.
        assert 302 in by_route.pop("story:person")
        assert other_than(by_route, 403, 404, 405) == {}


def test_a_gm_reaches_no_row_of_another_campaign_through_their_own(samples):
    naming_rows = [route for route in IN_CAMPAIGN if route.path.count("<uuid:") > 1]
    for table, elsewhere in (samples, samples[::-1]):
        client = table.client(table.gm)
        by_route = answers(client, table.campaign, naming_rows, rows_of=elsewhere.campaign)
        assert other_than(by_route, 404, 405) == {}


def test_every_page_is_private_and_under_a_strict_policy(samples):
    table = samples[1]
    for route in IN_CAMPAIGN:
        for url in route.urls(table.campaign, most=1)[:1]:
            response = table.client(table.gm).get(url)
            content_of(response)
            assert "no-store" in response["Cache-Control"], url
            assert "default-src 'self'" in response["Content-Security-Policy"], url
