"""A GM writes a wiki while players have theirs open."""

from base64 import b64encode

from django.urls import reverse
from playwright.sync_api import expect

from characters.models import Page
from rolls.services.knowledge.journal import tell
from story.services.pages import create_page, show_page
from story.services.scenes import create_scene
from tests.browser.acts import Screen, press
from tests.browser.conftest import LAPTOP
from tests.browser.engines import Phone, sign_in
from tests.cast import Table, note_a_change
from tests.story.preparing import picture_file

GIVE_FILE = """(field, [kind, base64]) => {
  const data = new DataTransfer();
  data.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], "ghoul.png"));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  field.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def give_file(field, kind, content):
    field.evaluate(GIVE_FILE, [kind, b64encode(content).decode()])


def test_a_link_is_completed_as_it_is_typed(site, new_tab):
    table = Table("xina")
    create_page(table.gm, "Mother Quince", "person")
    scene, tab = create_scene(table.gm, "The shop"), new_tab()
    sign_in(tab, site, table, table.gm)
    tab.open(site.url + scene.get_absolute_url())
    gm = Phone(tab)
    gm.tap("#edit-notes")
    gm.type("#typing-notes", "Ask [[qui")
    gm.sees("Mother Quince", "#completions[aria-busy=false]")
    gm.tap("#completions li")
    tab.type(" today.")
    assert gm.value_of("#typing-notes") == "Ask [[Mother Quince]] today."
    gm.tap("#form-notes button", "Save")
    gm.tap("#text-notes .wiki-link", "Mother Quince")
    gm.sees("The shop", "#mentions")


def test_from_a_link_to_nothing_to_a_page_with_pictures_that_one_player_reads(browse):
    table = Table("xina")
    dov = table.character("Dov", table.player)
    table.character("Isk", table.other)
    create_page(table.gm, "Mother Quince", "person")
    scene = create_scene(table.gm, "The shop", "They go down [[Tar Lane]].")
    gm, player = browse(table, table.gm, viewport=LAPTOP), browse(table, table.player)
    gm.goto(scene.get_absolute_url())
    press(gm, "Tar Lane", "link")
    gm.get_by_label("Kind of page").select_option("place")
    press(gm, "Save")
    expect(gm.locator("#mentions")).to_contain_text("The shop")

    press(gm, "Write: What players read", "link")
    field = gm.get_by_role("textbox", name="What players read")
    expect(field).to_be_focused()
    give_file(field, "paste", b"no picture")
    expect(gm.locator("#notice")).to_contain_text("damaged")
    expect(field).to_have_value("")
    gm.keyboard.type("Home of [[moth")
    expect(gm.locator("#completions[aria-busy=false] li")).to_have_count(1)
    with gm.expect_response(lambda reply: "x-live" in reply.request.headers):
        note_a_change(table.campaign)
    gm.keyboard.press("Enter")
    give_file(field, "paste", picture_file("red").read())
    gm.keyboard.type(" Narrow. %%She is a ghoul.%%")
    give_file(field, "drop", picture_file("blue").read())
    gm.wait_for_function(
        "(field) => field.value.split('![[').length === 3", arg=field.element_handle()
    )
    gm.keyboard.type(" ")  # the caret is after the last picture, which is not selected
    gm.keyboard.press("Control+Enter")
    expect(gm.locator("#text-description img")).to_have_count(2)
    expect(gm.locator("#text-gm_notes")).to_contain_text("She is a ghoul.")

    upload = {"name": "lane.png", "mimeType": "image/png", "buffer": picture_file().read()}
    gm.get_by_label("More for this page").click()
    gm.get_by_label("Add a picture").set_input_files(upload)
    expect(gm.locator(".cover img")).to_be_visible()
    gm.keyboard.press("Escape")
    Screen(gm).act("Show to Dov")
    expect(gm.locator("#page-summary")).to_contain_text("known to Dov")

    player.locator("#asked").get_by_role("link", name="Tar Lane", exact=True).click()
    expect(player.locator("#description")).to_have_text("Home of Mother Quince Narrow.")
    expect(player.locator("#description .wiki-link")).to_have_count(0)
    expect(player.locator("#description img").first).to_have_js_property("naturalWidth", 40)
    show_page(table.gm, Page.objects.get(name="Mother Quince"), [dov])
    expect(player.locator("#description .wiki-link")).to_have_text("Mother Quince")


def test_a_player_doubts_an_entry_and_the_gm_s_page_follows(browse):
    table = Table("xina")
    dov = table.character("Dov", table.player)
    quince = create_page(table.gm, "Mother Quince", "person")
    show_page(table.gm, quince)
    tell(table.gm, [dov], "Quince never sold any.")
    gm, player = browse(table, table.gm, viewport=LAPTOP), browse(table, table.player)
    for page in (gm, player):
        page.goto(quince.get_absolute_url())

    expect(player.get_by_role("button", name="Doubt")).to_be_hidden()
    player.locator(".told-more > summary").click()
    player.get_by_label("A line of your own").fill("Ask Isk")
    for button in ("Believe", "Doubt", "Keep"):
        Screen(player).act(button)
    expect(player.get_by_role("button", name="Doubt")).to_have_attribute("aria-pressed", "true")
    expect(gm.locator(".believer")).to_contain_text("Dov doubts it Ask Isk")

    press(player, "Write: Your notes", "link")
    player.get_by_role("textbox", name="Your notes").fill("Pay her first.")
    tell(table.gm, [dov], "Quince has left town.")
    expect(player.locator("#entries")).to_contain_text("left town")
    press(player, "Save")
    expect(gm.locator("#beliefs")).to_contain_text("Pay her first.")


def test_a_line_of_one_s_own_outlives_the_entry_that_it_was_typed_on(browse):
    table = Table("xina")
    (entry,) = tell(table.gm, [table.character("Dov", table.player)], "The well is dry.")
    player = browse(table, table.player)
    player.goto(reverse("rolls:journal", args=[table.campaign.id]))
    player.locator(".told-more > summary").click()
    player.get_by_label("A line of your own").fill("Ask Isk")
    table.post(table.gm, "rolls:take_back_entry", entry)
    expect(player.locator("#drafts textarea")).to_have_value("Ask Isk")
