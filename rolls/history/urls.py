from django.shortcuts import render
from django.urls import path

from campaign.access import member_view

placeholder = member_view(lambda request, viewer, **ids: render(request, "base.html"))

urlpatterns = [
    path("history/", placeholder, name="history"),
    path("history/statistics/", placeholder, name="statistics"),
    path("history/sessions/<uuid:gamesession_id>/", placeholder, name="recap"),
]
