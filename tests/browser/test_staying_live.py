"""A page is drawn when something has changed, once, and never loads for ever."""

import re

import pytest
from playwright.sync_api import expect

from characters.services.lifecycle import hand_over
from story.services.scenes import create_adventure, delete_scene, edit_scene
from tests.browser.acts import GMTable
from tests.browser.conftest import LAPTOP
from tests.table.evening import set_the_evening

# The socket has said all that it will once it has answered a ping.
NOTE_THE_SOCKET = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) { window.line = this; send.call(this, text); };
"""
HEAR_IT_OUT = """async () => {
  await new Promise((heard) => {
    line.addEventListener("message", ({ data }) => data === "pong" && setTimeout(heard));
    line.send("ping");
  });
}"""


@pytest.fixture
def table(site, gempunks):
    return set_the_evening(gempunks)


def watch(page):
    """What the page asks for from now on: `load`, `refresh` or `act`."""
    asked = []

    def note(request):
        if request.is_navigation_request():
            asked.append("load")
        elif request.method == "POST" or "x-live" in request.headers:
            asked.append("act" if request.method == "POST" else "refresh")

    page.add_init_script(NOTE_THE_SOCKET)
    page.on("request", note)
    return asked


def hear_out(page):
    page.wait_for_function("() => window.line")
    page.evaluate(HEAR_IT_OUT)
    expect(page.locator(".htmx-request")).to_have_count(0)


def test_a_load_and_the_gm_s_own_act_each_draw_the_table_once(browse, table):
    gm = GMTable(browse(table, table.gm, viewport=LAPTOP))
    asked = watch(gm.page)
    gm.page.reload()
    hear_out(gm.page)
    assert asked == ["load"]
    gm.show("The tally sheet")
    gm.call("Nature")
    hear_out(gm.page)
    assert asked == ["load", "act", "act"]


def test_a_change_between_the_load_and_the_socket_is_not_missed(browse, table):
    page = browse(table, table.gm)

    def change_meanwhile(route):
        reply = route.fetch()
        edit_scene(table.gm, table.scene, "The lamp room", "", None)
        route.fulfill(response=reply)

    page.route(re.compile("/scenes/"), change_meanwhile, times=1)
    page.goto(table.scene.get_absolute_url())
    expect(page.locator("h1")).to_contain_text("The lamp room")


def test_a_refresh_that_a_filter_overtook_does_not_undo_it(browse, table):
    page = browse(table, table.gm)
    page.goto(table.url("characters:list"))
    held = []
    page.route(page.url, lambda route: held.append((route, route.fetch())), times=1)
    with page.expect_request(page.url):
        page.evaluate("htmx.trigger(document, 'changed')")
    page.locator("#filter-words").fill("Quill")
    expect(page.locator("main")).not_to_contain_text("Petra")
    with page.expect_response(
        lambda reply: "x-live" in reply.request.headers and "q=" in reply.url
    ):
        held[0][0].fulfill(response=held[0][1])
    expect(page.locator("main")).not_to_contain_text("Petra")


def test_the_last_words_in_a_filter_win_over_late_replies(browse, table):
    page = browse(table, table.gm)
    page.goto(table.url("characters:list"))
    held = []
    page.route(re.compile("q=(Petra|Tam)"), lambda route: held.append(route))
    for name in ("Petra", "Tam", "Quill"):
        with page.expect_request(re.compile(f"q={name}")):
            page.locator("#filter-words").fill(name)
    expect(page.locator(".person-name strong")).to_have_text(["Quill"])
    for route in reversed(held):
        route.fulfill(response=page.request.fetch(route.request))
    expect(page.locator(".htmx-request")).to_have_count(0)
    expect(page.locator(".person-name strong")).to_have_text(["Quill"])


def test_a_page_that_is_taken_away_loads_once_and_says_why(browse, table):
    gm, player = browse(table, table.gm), browse(table, table.player)
    gm.goto(table.scene.get_absolute_url())
    player.goto(table.url("characters:edit", table.petra))
    asked = [watch(gm), watch(player)]
    delete_scene(table.gm, table.scene)
    hand_over(table.gm, table.petra, table.other)
    expect(gm.locator("main")).to_contain_text("It may have been deleted")
    expect(player.locator("main")).to_contain_text("Petra Voss is not your character")
    for page, requests in zip((gm, player), asked, strict=True):
        expect(page.locator("#live")).to_have_count(0)
        assert requests.count("load") == 1


@pytest.mark.parametrize("kind", ["scene", "handout", "adventure", "fact"])
def test_deleting_leads_to_the_list_even_if_its_signal_comes_first(browse, table, kind):
    table.adventure = create_adventure(table.gm, "The ninth shaft")
    page = browse(table, table.gm, viewport=LAPTOP)
    page.goto(getattr(table, kind).get_absolute_url())
    page.on("dialog", lambda question: question.accept())
    held, refused = [], []
    page.route("**/delete/", lambda route: held.append((route, route.fetch(max_redirects=0))))
    page.on("response", lambda reply: reply.status == 404 and refused.append(reply))
    button = page.locator("form[action$='/delete/'] button").first
    button.evaluate("button => setTimeout(() => button.click())")
    with page.expect_event("requestfinished", lambda request: "x-live" in request.headers):
        pass
    with page.expect_navigation():
        held[0][0].fulfill(response=held[0][1])
    expect(page.locator("#live")).to_be_attached()
    assert [reply.request.is_navigation_request() for reply in refused] == [False]
