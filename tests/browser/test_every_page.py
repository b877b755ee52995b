"""Each page, as a GM and as a player, on the narrowest phone and in both themes."""

import pytest

from tests.browser.accessibility import violations_on
from tests.site.routes import routes
from tests.site.visiting import is_page

NARROW = {"width": 360, "height": 740}
OPEN_ALL_FOLDS = "document.querySelectorAll('details:not(.menu)').forEach((d) => (d.open = true))"
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
DIFFER_BY_GAME = {
    "table:table",
    "rolls:new_fact",
    "characters:sheet",
    "characters:plan",
    "characters:rules",
}


def faults_on(page):
    page.evaluate(OPEN_ALL_FOLDS)
    if page.evaluate(SIDEWAYS):
        yield "scrolls sideways"
    yield from violations_on(page)


def pages_of(table, who, seen):
    """One URL for each route that gives this member a whole page."""
    client = table.client(who)
    for route in routes():
        for url in () if route.name in seen else route.urls(table.campaign, most=4):
            if is_page(response := client.get(url)) and b"<main" in response.content:
                yield route.name, url
                break


@pytest.mark.parametrize("who", ["gm", "player"])
def test_every_page_is_accessible_fits_a_phone_and_logs_nothing(site, samples, browse, who):
    faults, seen = [], set()
    samples[0].post(samples[0].gm, "campaign:create_invite")
    for table in samples:
        page = browse(table, getattr(table, who), viewport=NARROW, reduced_motion="reduce")
        page.on("console", lambda message: faults.append((message.location["url"], message.text)))
        for name, url in list(pages_of(table, getattr(table, who), seen - DIFFER_BY_GAME)):
            page.goto(url)
            faults.extend((name, fault) for fault in faults_on(page))
            seen.add(name)
    assert len(seen) > 15
    assert not faults, "\n".join(map(str, faults))


def test_the_pages_of_someone_signed_out_are_accessible_too(site, xina, browse):
    xina.post(xina.gm, "campaign:create_invite")
    page = browse(viewport=NARROW, reduced_motion="reduce")
    for url in ("/accounts/login/", f"/join/{xina.campaign.invites.get().token}/", "/nowhere/"):
        page.goto(url)
        assert list(faults_on(page)) == []
