"""What holds for every change: who may make it is read inside the lock, and it is published."""

import pytest
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied

from campaign.models import GMS, Campaign, Member, User
from campaign.services import campaigns, invites, members, sessions
from campaign.services.writing import publish, writing
from characters.services.editing import set_status_line
from rulebook.refusal import Refusal

CHANGES = {
    "demote": lambda gm, table: members.set_role(gm, table.gm, Member.Role.PLAYER),
    "remove": lambda gm, table: members.remove_member(gm, table.player),
    "start": lambda gm, table: sessions.start_session(gm),
    "archive": lambda gm, table: campaigns.set_archived(gm, archived=True),
    "delete": lambda gm, table: campaigns.delete_for_ever(gm),
    "revoke": lambda gm, table: invites.revoke_invite(gm, invites.create_invite(table.gm)),
    "sheet": lambda gm, table: set_status_line(gm, table.character("Tam", table.player), "Hurt"),
}
FALLS = {
    "removed": lambda table: members.remove_member(table.gm, table.other),
    "demoted": lambda table: members.set_role(table.gm, table.other, Member.Role.PLAYER),
}


def as_a_request_reads_it(member):
    return Member.objects.select_related("campaign").get(id=member.id)


@pytest.mark.parametrize("fall", FALLS)
def test_a_gm_who_lost_the_role_while_waiting_for_the_lock_changes_nothing(xina, fall):
    members.set_role(xina.gm, xina.other, Member.Role.GM)
    waiting = as_a_request_reads_it(xina.other)
    FALLS[fall](xina)
    for change in CHANGES.values():
        with pytest.raises(PermissionDenied):
            change(waiting, xina)


def test_a_player_who_was_removed_while_waiting_changes_nothing(xina):
    tam, waiting = xina.character("Tam", xina.player), as_a_request_reads_it(xina.player)
    members.remove_member(xina.gm, xina.player)
    with pytest.raises(PermissionDenied):
        set_status_line(waiting, tam, "Gone")


def test_a_campaign_that_was_archived_while_waiting_is_not_changed(xina):
    waiting = as_a_request_reads_it(xina.gm)
    campaigns.set_archived(xina.gm, archived=True)
    with pytest.raises(Refusal, match="archived"):
        sessions.start_session(waiting)


def test_a_related_manager_finds_only_its_own_users(xina):
    with pytest.raises(User.DoesNotExist):
        Group.objects.create(name="empty").user_set.get(pk=xina.gm.user_id)


def rename(campaign, name="The Low Road"):
    Campaign.objects.filter(id=campaign.id).exclude(name=name).update(name=name)


def test_a_change_that_publishes_nothing_fails_under_test(xina):
    with pytest.raises(AssertionError, match="campaign_campaign"), writing(xina.campaign):
        rename(xina.campaign)
    with writing(xina.campaign):
        rename(xina.campaign)
        publish(xina.gm, GMS)


def test_no_event_is_needed_where_nothing_changed_in_the_end(xina):
    def refused():
        with writing(xina.campaign):
            rename(xina.campaign)
            raise Refusal("No.")

    with writing(xina.campaign):
        rename(xina.campaign, xina.campaign.name)
        with pytest.raises(Refusal):
            refused()
