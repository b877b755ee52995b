from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.models import Member
from campaign.web.access import member_view
from campaign.web.pages import LAST_PAGE, page_number, typed_query
from story.presenters import search as presenters

HITS_OF_EACH_KIND = 5
HITS_PER_PAGE = 30


@member_view
def search(request: HttpRequest, viewer: Member) -> HttpResponse:
    """A few hits of each kind or, with `kind`, a page of that kind alone."""
    query, kind, page = typed_query(request), request.GET.get("kind", ""), page_number(request)
    if kind in presenters.SOURCES:
        skip = (page - 1) * HITS_PER_PAGE
        groups = presenters.search(viewer, query, HITS_PER_PAGE, [kind], skip)
    else:
        groups, kind = presenters.search(viewer, query, HITS_OF_EACH_KIND), ""
    context = {
        "title": "Search",
        "query": query,
        "groups": groups,
        "kind": kind,
        "next_page": page + 1 if page < LAST_PAGE else None,
    }
    return render(request, "story/search.html", context)
