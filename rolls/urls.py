from django.shortcuts import render
from django.urls import include, path

from campaign.access import member_view

app_name = "rolls"
placeholder = member_view(lambda request, viewer, **ids: render(request, "base.html"))

urlpatterns = [
    path("", placeholder, name="table"),
    path("facts/", placeholder, name="facts"),
    path("journal/", placeholder, name="journal"),
    path("", include("rolls.history.urls")),
]
