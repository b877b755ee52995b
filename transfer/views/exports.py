from uuid import UUID

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.views.decorators.http import require_safe

from campaign.models import Member
from campaign.web.access import find, gm_view, member_view
from campaign.web.downloads import csv_download, text_download
from characters.services.sheets import load_sheet
from characters.views.finding import controlled, readable
from rolls.models import Fact
from story.models import Adventure
from transfer.presenters.chronicle import chronicle_markdown
from transfer.services.adventures.exporting import adventure_markdown
from transfer.services.facts.exporting import COLUMNS, fact_records
from transfer.services.importing import as_table
from transfer.services.journals import journal_markdown
from transfer.services.sheets.exporting import roster_records, sheet_columns, stored_records
from transfer.services.skills.exporting import catalogue_records, skill_columns


@member_view
@require_safe
def skills(request: HttpRequest, viewer: Member) -> StreamingHttpResponse:
    campaign = viewer.campaign
    table = as_table([*skill_columns(campaign.game)], catalogue_records(campaign))
    return csv_download(f"{campaign} skills.csv", table)


@gm_view
@require_safe
def facts(request: HttpRequest, viewer: Member) -> StreamingHttpResponse:
    records = fact_records(Fact.objects.filter(campaign=viewer.campaign)).values()
    return csv_download(f"{viewer.campaign} facts.csv", as_table([*COLUMNS], records))


@member_view
@require_safe
def sheet(request: HttpRequest, viewer: Member, character_id: UUID) -> StreamingHttpResponse:
    character = readable(viewer, character_id)
    records = stored_records(viewer, load_sheet(character))
    return csv_download(f"{character}.csv", as_table(sheet_columns(viewer), records))


@member_view
@require_safe
def journal(request: HttpRequest, viewer: Member, character_id: UUID) -> HttpResponse:
    character = controlled(viewer, character_id)
    return _markdown(f"{character} journal.md", journal_markdown(viewer, character))


@member_view
@require_safe
def chronicle(request: HttpRequest, viewer: Member) -> HttpResponse:
    return _markdown(f"{viewer.campaign} chronicle.md", chronicle_markdown(viewer))


@member_view
@require_safe
def sheets(request: HttpRequest, viewer: Member) -> StreamingHttpResponse:
    table = as_table(sheet_columns(viewer, many=True), roster_records(viewer))
    return csv_download(f"{viewer.campaign} sheets.csv", table)


@gm_view
@require_safe
def adventure(request: HttpRequest, viewer: Member, adventure_id: UUID) -> HttpResponse:
    adventure = find(viewer, Adventure, adventure_id)
    return _markdown(f"{adventure}.md", adventure_markdown(viewer, adventure))


def _markdown(filename: str, text: str) -> HttpResponse:
    return text_download(filename, text, "text/markdown")
