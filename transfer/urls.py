from django.urls import include, path

from transfer.views import archives, exports, folders, imports

app_name = "transfer"

campaign_pages = [
    path("settings/archive.zip", archives.download, name="export_archive"),
    path("rules/import/", imports.skills, name="import_skills"),
    path("rules/skills.csv", exports.skills, name="export_skills"),
    path("characters/import/", imports.sheet, name="import_sheet"),
    path("characters/<uuid:character_id>/sheet.csv", exports.sheet, name="export_sheet"),
    path("characters/sheets.csv", exports.sheets, name="export_sheets"),
    path("story/import/", imports.adventure, name="import_adventure"),
    path("story/<uuid:adventure_id>/adventure.md", exports.adventure, name="export_adventure"),
    path("story/import/folder/", folders.upload, name="import_folder"),
    path("story/story.zip", folders.download, name="export_folder"),
    path("facts/import/", imports.facts, name="import_facts"),
    path("facts/facts.csv", exports.facts, name="export_facts"),
    path("history/chronicle.md", exports.chronicle, name="export_chronicle"),
    path("journal/<uuid:character_id>/journal.md", exports.journal, name="export_journal"),
]

urlpatterns = [
    path("archives/import/", archives.upload, name="import_archive"),
    path("archives/progress/", archives.progress, name="archive_progress"),
    path("c/<uuid:campaign_id>/", include(campaign_pages)),
]
