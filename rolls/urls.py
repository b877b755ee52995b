from django.shortcuts import render
from django.urls import include, path

from campaign.access import member_view
from rolls.views import checks

app_name = "rolls"
placeholder = member_view(lambda request, viewer, **ids: render(request, "base.html"))

urlpatterns = [
    path("", placeholder, name="table"),
    path("facts/", placeholder, name="facts"),
    path("journal/", placeholder, name="journal"),
    path("", include("rolls.history.urls")),
    path("characters/<uuid:character_id>/roll/", checks.check, name="check"),
    path("characters/<uuid:character_id>/odds/", checks.odds, name="odds"),
    path("characters/<uuid:character_id>/roll/<slug:action>/", checks.action, name="action"),
]
