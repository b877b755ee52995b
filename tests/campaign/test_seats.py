"""An account has one seat, and gets it only as the GM means it to."""

import pytest
from django.core.exceptions import PermissionDenied

from campaign.models import Member
from campaign.services import campaigns, invites, members, sessions
from characters.services.awards import award_points
from rolls.models import Roll
from rolls.presenters.history.statistics import Statistics
from rolls.services.corrections import void_roll
from tests.campaign.test_members import invite, join, link
from tests.cast import account
from tests.characters.planning import confirm, left
from tests.helpers import soup, words
from tests.rolls.playing import roll


def accept(table, who, invitation):
    return table.client(who).post(link(invitation), follow=True)


def seats_of(table, name):
    return list(table.campaign.members.filter(user=account(name)))


def member_row(table, seat):
    return soup(table.get(table.gm, "campaign:settings")).find(id=f"member-{seat.id}")


@pytest.fixture
def kept(xina):
    seat = members.add_player(xina.gm, "Sam")
    xina.character("Wren", seat)
    return seat


def test_nobody_joins_an_archived_campaign_and_the_gm_still_sees_the_link(xina):
    invitation = invite(xina)
    xina.post(xina.gm, "campaign:archive")
    assert "archived" in words(join(invitation, "Ida"))
    assert "archived" in words(accept(xina, "outsider", invitation))
    assert xina.campaign.members.count() == 3
    assert "Invite for new players" in words(xina.get(xina.gm, "campaign:settings"))
    assert "No link works" in words(xina.client(xina.gm).get(invitation.get_absolute_url()))


class TestRemoving:
    def test_a_link_that_they_saw_is_dead_under_any_account(self, xina, kept):
        seen = invite(xina, kept)
        xina.post(xina.gm, "campaign:remove_member", xina.other)
        assert "no longer works" in words(accept(xina, "other", seen))
        assert "no longer works" in words(join(seen, "other again"))

    def test_their_account_gets_in_only_by_invite_back(self, xina, kept):
        xina.post(xina.gm, "campaign:remove_member", xina.other)
        for invitation in (invite(xina), invite(xina, kept)):
            assert "You were removed" in words(accept(xina, "other", invitation))
            assert "You were removed" in words(join(invitation, "other"))
        assert seats_of(xina, "other") == []
        accept(xina, "other", invite(xina, xina.other))
        assert seats_of(xina, "other") == [xina.other]

    def test_they_stay_out_after_their_seat_goes_to_another_until_the_gm_relents(self, xina):
        xina.post(xina.gm, "campaign:remove_member", xina.other)
        join(invite(xina, xina.other), "Ida")
        assert "You were removed" in words(accept(xina, "other", invite(xina)))
        xina.post(xina.gm, "campaign:lift_bar", xina.campaign.departures.get())
        accept(xina, "other", invite(xina))
        assert [seat.name for seat in seats_of(xina, "other")] == ["other (2)"]

    def test_the_gm_is_told_first_and_given_the_new_group_link(self, xina):
        old = invite(xina)
        warning = words(xina.get(xina.gm, "campaign:remove_member", xina.other))
        assert "will stop working" in warning
        assert "Invite for new players" in warning
        page = xina.client(xina.gm).get(
            xina.post(xina.gm, "campaign:remove_member", xina.other).url
        )
        new = xina.campaign.invites.get()
        assert link(old) != link(new)
        assert link(new) in page.text
        join(new, "Ida")
        assert seats_of(xina, "Ida")

    def test_one_who_has_left_is_kept_out_and_not_removed(self, xina):
        xina.post(xina.other, "campaign:leave")
        assert "Keep out other?" in words(xina.get(xina.gm, "campaign:remove_member", xina.other))

    def test_a_player_with_no_account_can_be_brought_back(self, xina, kept):
        group = invite(xina)
        xina.post(xina.gm, "campaign:remove_member", kept)
        xina.post(xina.gm, "campaign:restore_seat", kept)
        assert not Member.objects.get(id=kept.id).removed
        assert xina.campaign.invites.get().token == group.token

    def test_members_tells_leaving_from_removal_and_names_accounts_to_the_gm_only(self, xina):
        members.rename_member(xina.gm, xina.gm, "The Keeper")
        assert "Account: gm" in member_row(xina, xina.gm).text
        assert "Account:" not in words(xina.get(xina.player, "campaign:settings"))
        xina.post(xina.player, "campaign:leave")
        xina.post(xina.gm, "campaign:remove_member", xina.other)
        assert member_row(xina, xina.player).select_one(".tag").text == "Left"
        assert member_row(xina, xina.other).select_one(".tag").text == "Removed"


class TestOneSeat:
    @pytest.mark.parametrize("brought_back", [True, False])
    def test_someone_who_left_can_be_kept_out(self, xina, brought_back):
        xina.post(xina.player, "campaign:leave")
        if brought_back:
            xina.post(xina.gm, "campaign:restore_seat", xina.player)
        assert member_row(xina, xina.player).select("a[href$='remove/']")
        xina.post(xina.gm, "campaign:remove_member", xina.player)
        accept(xina, "player", invite(xina))
        assert seats_of(xina, "player") == []

    def test_someone_who_left_gets_their_own_seat_from_the_group_link(self, xina):
        xina.post(xina.player, "campaign:leave")
        accept(xina, "player", invite(xina))
        assert seats_of(xina, "player") == [xina.player]
        assert xina.campaign.members.filter(removed=False).count() == 3

    def test_their_own_link_still_works_after_the_group_s(self, xina, kept):
        own = invite(xina, kept)
        join(invite(xina), "Sam")
        assert "in the seat of Sam" in words(xina.client("Sam").get(link(own)))
        accept(xina, "Sam", own)
        assert seats_of(xina, "Sam") == [kept]
        assert xina.campaign.members.count() == 4

    def test_a_gm_or_someone_who_has_played_keeps_their_seat(self, xina, kept):
        xina.character("Odo", xina.player)
        for who in ("gm", "player"):
            assert "already have a seat" in words(accept(xina, who, invite(xina, kept)))
        assert Member.objects.get(id=kept.id).user is None

    def test_the_gm_gives_a_seat_in_one_step_and_nothing_is_lost(self, xina, kept):
        join(invite(xina), "Sam")
        [second] = seats_of(xina, "Sam")
        odo = xina.character("Odo", second, {"Climbing": 12})
        roll(xina, second, odo, "Climbing", visibility="private")
        button = member_row(xina, kept).find("button", string="Give them this seat")
        xina.post(xina.gm, "characters:give_seat", kept, member=button["value"])
        assert seats_of(xina, "Sam") == [kept]
        assert {character.name for character in kept.characters.all()} == {"Wren", "Odo"}
        assert Roll.objects.get().player == kept
        assert "Climbing" in words(xina.get("Sam", "rolls:roll", Roll.objects.get()))
        assert xina.campaign.members.count() == 4

    def test_a_roll_from_the_other_seat_leaves_the_statistics_when_voided(self, xina, kept):
        odo = xina.character("Odo", xina.player, {"Climbing": 12})
        for _ in range(2):
            roll(xina, xina.player, odo, "Climbing")
        xina.post(xina.gm, "characters:give_seat", kept, member=xina.player.id)
        void_roll(xina.gm, Roll.objects.first(), "A slip")
        assert Statistics.of(xina.gm).overall().rolls == 1

    def test_the_gm_agrees_to_the_sum_before_a_joined_pool_is_overspent(self, gempunks):
        seat = members.add_player(gempunks.gm, "Sam")
        tam = gempunks.character("Tam", seat, {"Items": 3})
        gempunks.character("Petra", gempunks.player, {"Items": 3})
        spent = tam.skills.get().points
        gempunks.configure(points=spent)

        def give(**more):
            member = gempunks.player.id
            return gempunks.post(gempunks.gm, "characters:give_seat", seat, member=member, **more)

        assert f"Sam would have spent {2 * spent} points of {spent}" in words(give())
        assert seats_of(gempunks, "player") == [gempunks.player]
        confirm(give)
        assert (seats_of(gempunks, "player"), left(tam)) == ([seat], -spent)

    def test_an_award_to_both_seats_counts_once_in_the_joined_pool(self, gempunks):
        gm, player = gempunks.gm, gempunks.player
        seat = members.add_player(gm, "Sam")
        tam = gempunks.character("Tam", seat)
        gempunks.character("Petra", player)
        before = left(tam)
        for _ in range(2):
            award_points(gm, 3)
        award_points(gm, 3, [seat])
        award_points(gm, 10, [seat], reason="The map")
        award_points(gm, 10, [player], reason="The song")
        gempunks.post(gm, "characters:give_seat", seat, member=player.id)
        assert seats_of(gempunks, "player") == [seat]
        assert left(tam) == before + 3 * 3 + 2 * 10

    def test_being_given_a_gm_s_empty_seat_does_not_make_a_gm(self, xina, kept):
        Member.objects.filter(id=kept.id).update(role="gm")
        xina.post(xina.gm, "characters:give_seat", kept, member=xina.player.id)
        assert [seat.role for seat in seats_of(xina, "player")] == ["player"]


@pytest.mark.parametrize(
    "act",
    [
        lambda who, seat: members.add_player(who, "Ida"),
        lambda who, seat: members.rename_member(who, seat, "Ida"),
        lambda who, seat: members.set_role(who, who, "gm"),
        lambda who, seat: members.remove_member(who, seat),
        lambda who, seat: members.restore_seat(who, seat),
        lambda who, seat: members.give_seat(who, seat, who),
        lambda who, seat: invites.create_invite(who),
        lambda who, seat: campaigns.rename_campaign(who, "Mine"),
        lambda who, seat: campaigns.set_archived(who, archived=True),
        lambda who, seat: campaigns.delete_for_ever(who),
        lambda who, seat: sessions.start_session(who),
        lambda who, seat: sessions.schedule_next_game(who, None),
    ],
)
def test_services_refuse_a_player(xina, kept, act):
    with pytest.raises(PermissionDenied):
        act(xina.player, kept)


def test_services_refuse_the_gm_of_another_campaign(xina, gempunks):
    with pytest.raises(PermissionDenied):
        members.remove_member(gempunks.gm, xina.player)
