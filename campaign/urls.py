from django.urls import include, path

from campaign.views import accounts, campaigns, covers, invites, members, preview, schedule, unread

app_name = "campaign"

settings_pages = [
    path("", campaigns.settings, name="settings"),
    path("rename/", campaigns.rename, name="rename"),
    path("cover/", covers.edit, name="edit_cover"),
    path("archive/", campaigns.archive, {"archived": True}, name="archive"),
    path("unarchive/", campaigns.archive, {"archived": False}, name="unarchive"),
    path("delete/", campaigns.delete, name="delete"),
    path("leave/", members.leave, name="leave"),
    path("members/new/", members.add, name="add_player"),
    path("members/<uuid:member_id>/rename/", members.rename, name="rename_member"),
    path("members/<uuid:member_id>/role/", members.set_role, name="set_role"),
    path("members/<uuid:member_id>/remove/", members.remove, name="remove_member"),
    path("members/<uuid:member_id>/restore/", members.restore, name="restore_seat"),
    path("members/<uuid:member_id>/invite/", invites.create, name="invite_to_seat"),
    path("removed/<uuid:departure_id>/allow/", members.lift_bar, name="lift_bar"),
    path("invites/new/", invites.create, name="create_invite"),
    path("invites/<uuid:invite_id>/", invites.show, name="invite"),
    path("invites/<uuid:invite_id>/revoke/", invites.revoke, name="revoke_invite"),
]

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("campaigns/new/", campaigns.create, name="create"),
    path("join/<slug:token>/", invites.join, name="join"),
    path("join/<slug:token>/cover/", covers.invite_cover, name="invite_cover"),
    path("host/", accounts.host, name="host"),
    path("host/accounts/<int:user_id>/", accounts.reset_link, name="reset_link"),
    path("c/<uuid:campaign_id>/settings/", include(settings_pages)),
    path("c/<uuid:campaign_id>/cover/", covers.cover, name="cover"),
    path("c/<uuid:campaign_id>/next-game/", schedule.next_game, name="next_game"),
    path("c/<uuid:campaign_id>/next-game.ics", schedule.calendar, name="calendar"),
    path("c/<uuid:campaign_id>/read/", unread.mark_read, name="mark_read"),
    path("c/<uuid:campaign_id>/preview/<uuid:member_id>/", preview.start, name="preview"),
    path("c/<uuid:campaign_id>/preview/end/", preview.end, name="end_preview"),
]
