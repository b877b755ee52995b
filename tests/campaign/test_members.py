import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaign.models import Invite, Member, User
from tests.cast import PASSWORD, account
from tests.helpers import at_once, soup, words


def invite(table, seat=None):
    name, rows = ("campaign:invite_to_seat", [seat]) if seat else ("campaign:create_invite", [])
    table.post(table.gm, name, *rows)
    return Invite.objects.latest("created_at")


def link(invitation):
    return reverse("campaign:join", args=[invitation.token])


def join(invitation, name, password=PASSWORD):
    return Client().post(link(invitation), {"username": name, "password": password}, follow=True)


def test_one_link_signs_up_a_whole_group(xina):
    invitation = invite(xina)
    page = xina.get(xina.gm, "campaign:invite", invitation)
    assert link(invitation) in page.text
    assert soup(page).select("main svg, main img")
    for name in ("Ida", "Max"):
        assert join(invitation, name).request["PATH_INFO"] == xina.url("table:table")
        assert not xina.campaign.members.get(name=name).is_gm


@pytest.mark.parametrize("ending", ["expired", "revoked", "a member was removed"])
def test_a_dead_link_makes_no_account(xina, ending):
    invitation = invite(xina)
    if ending == "expired":
        Invite.objects.update(expires_at=timezone.now())
    elif ending == "revoked":
        xina.post(xina.gm, "campaign:revoke_invite", invitation)
    else:
        xina.post(xina.gm, "campaign:remove_member", xina.other)
    assert "Ask your GM for a new link" in words(join(invitation, "Ida"))
    assert not User.objects.filter(username="Ida").exists()


def test_a_taken_name_needs_its_password(xina):
    account("Ida")
    assert "That name is taken" in words(join(invite(xina), "IDA", "some other phrase"))
    join(invite(xina), "IDA")
    assert xina.campaign.members.get(name="Ida").user == account("Ida")


@pytest.mark.django_db(transaction=True)
def test_a_double_tap_on_join_makes_one_account_and_one_seat(xina):
    invitation = invite(xina)
    replies = at_once(*[lambda: join(invitation, "Ida")] * 2)
    assert [reply.status_code for reply in replies] == [200, 200]
    assert Member.objects.filter(name="Ida").count() == 1


def test_a_player_takes_over_the_seat_that_the_gm_kept(xina):
    xina.post(xina.gm, "campaign:add_player", name="Robin")
    seat = Member.objects.get(name="Robin")
    character, invitation = xina.character("Wren", seat), invite(xina, seat)
    join(invitation, "robin77")
    assert xina.get("robin77", "characters:plan", character).status_code == 200
    assert "Ask your GM for a new link" in words(join(invitation, "latecomer"))


def test_a_removed_member_is_an_outsider_but_their_characters_stay(xina):
    character = xina.character("Wren", xina.player)
    xina.post(xina.gm, "campaign:remove_member", xina.player)
    assert xina.get("player", "characters:sheet", character).status_code == 404
    assert "Wren" in words(xina.get(xina.gm, "characters:list"))


@pytest.mark.parametrize("button", ["Leave this campaign", "Stop being a GM?"])
def test_only_a_gm_who_is_not_the_last_is_offered_a_way_out(xina, button):
    assert button not in xina.get(xina.gm, "campaign:settings").text
    xina.post(xina.gm, "campaign:set_role", xina.player, role="gm")
    assert button in xina.get(xina.gm, "campaign:settings").text


def test_a_campaign_always_has_a_gm(xina):
    assert "only GM" in words(xina.post(xina.gm, "campaign:leave"))
    assert "only GM" in words(xina.post(xina.gm, "campaign:set_role", xina.gm, role="player"))
    xina.post(xina.gm, "campaign:set_role", xina.player, role="gm")
    xina.post(xina.gm, "campaign:leave")
    assert xina.get("player", "rolls:facts").status_code == 200
    assert xina.get("gm", "table:table").status_code == 404


@pytest.mark.django_db(transaction=True)
def test_two_gms_cannot_both_leave_at_once(xina):
    xina.post(xina.gm, "campaign:set_role", xina.player, role="gm")
    xina.client(xina.player)
    at_once(*(lambda gm=gm: xina.post(gm, "campaign:leave") for gm in (xina.gm, xina.player)))
    assert xina.campaign.members.filter(role="gm").exclude(user=None).count() == 1


def test_one_person_is_gm_here_and_player_there(xina):
    form = {"name": "My own game", "game_key": "gempunks"}
    own = xina.client(xina.player).post(reverse("campaign:create"), form).url
    assert xina.client(xina.player).get(f"{own}facts/").status_code == 200
    assert xina.get(xina.player, "rolls:facts").status_code == 403
