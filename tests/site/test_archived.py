"""An archived campaign offers nothing that it would refuse."""

from django.urls import resolve

from tests.site.routes import routes
from tests.site.visiting import forms_in, is_page


def refused_buttons(table, who):
    client = table.client(who)
    for route in routes():
        urls = route.urls(table.campaign, most=2) if route.in_campaign else []
        for page in filter(is_page, map(client.get, urls)):
            for form in forms_in(page):
                match = resolve(form.url.split("?")[0].split("#")[0])
                changes = form.method == "post" and form.buttons and "campaign_id" in match.kwargs
                if changes and not getattr(match.func, "even_if_read_only", False):
                    yield f"{route.name} has a button for {match.view_name}"


def test_no_page_has_a_button_that_would_be_refused(samples):
    refused = set()
    for table in samples:
        table.configure(archived=True)
        refused |= {*refused_buttons(table, table.gm), *refused_buttons(table, table.player)}
    assert not refused, "\n".join(sorted(refused))
