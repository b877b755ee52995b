from django.shortcuts import render
from django.urls import path

from campaign.access import member_view

app_name = "characters"
placeholder = member_view(lambda request, viewer, **ids: render(request, "base.html"))

urlpatterns = [
    path("characters/", placeholder, name="list"),
    path("characters/new/", placeholder, name="create"),
    path("characters/new-npc/", placeholder, name="create_npc"),
    path("characters/approvals/", placeholder, name="approvals"),
    path("characters/<uuid:character_id>/", placeholder, name="sheet"),
    path("characters/<uuid:character_id>/plan/", placeholder, name="plan"),
    path("rules/", placeholder, name="rules"),
    path("settings/rules/", placeholder, name="house_rules"),
    path("sessions/start/", placeholder, name="start_session"),
    path("sessions/end/", placeholder, name="end_session"),
]
