from django.urls import include, path

from notifications.views import discord, push

app_name = "notifications"

device_pages = [
    path("", push.page, name="device"),
    path("on/", push.turn_on, name="turn_on_push"),
    path("off/", push.turn_off, name="turn_off_push"),
    path("renewal/", push.renewal, name="push_renewal"),
    path("test/", push.send_test, name="test_push"),
]

discord_pages = [
    path("", discord.page, name="discord"),
    path("topics/", discord.choose_announcements, name="discord_topics"),
    path("test/", discord.send_test, name="test_discord"),
    path("disconnect/", discord.disconnect, name="disconnect_discord"),
]

urlpatterns = [
    path("push-worker.js", push.worker, name="push_worker"),
    path("accounts/notifications/", include(device_pages)),
    path("c/<uuid:campaign_id>/settings/discord/", include(discord_pages)),
]
