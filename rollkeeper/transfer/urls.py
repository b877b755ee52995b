from django.shortcuts import render
from django.urls import path

from campaign.access import member_view

app_name = "transfer"
placeholder = member_view(lambda request, viewer, **ids: render(request, "base.html"))
campaign = "c/<uuid:campaign_id>/"

urlpatterns = [
    path("archives/import/", lambda request: render(request, "base.html"), name="import_archive"),
    path(campaign + "settings/archive.zip", placeholder, name="export_archive"),
    path(campaign + "rules/import/", placeholder, name="import_skills"),
    path(campaign + "rules/skills.csv", placeholder, name="export_skills"),
    path(campaign + "characters/import/", placeholder, name="import_sheet"),
    path(campaign + "characters/<uuid:character_id>/sheet.csv", placeholder, name="export_sheet"),
    path(campaign + "facts/import/", placeholder, name="import_facts"),
    path(campaign + "facts/facts.csv", placeholder, name="export_facts"),
    path(campaign + "journal/<uuid:character_id>/journal.md", placeholder, name="export_journal"),
]
