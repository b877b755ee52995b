from django.shortcuts import render
from django.urls import path

from campaign.access import member_view
from campaign.views import preview

app_name = "campaign"
placeholder = member_view(lambda request, viewer, **ids: render(request, "base.html"))

urlpatterns = [
    path("", lambda request: render(request, "base.html"), name="home"),
    path("c/<uuid:campaign_id>/settings/", placeholder, name="settings"),
    path("c/<uuid:campaign_id>/preview/<uuid:member_id>/", preview.start, name="preview"),
    path("c/<uuid:campaign_id>/preview/end/", preview.end, name="end_preview"),
]
