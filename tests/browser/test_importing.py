from playwright.sync_api import expect

from characters.models import Character
from story.models import Scene
from tests.browser.conftest import LAPTOP
from tests.cast import Table
from tests.characters.planning import levels
from tests.transfer.bringing import bring, export
from tests.transfer.test_adventures import FERRY
from tests.transfer.test_folders import zipped
from tests.transfer.test_importing_again import edited

PASTE = """(box, [html, text]) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  clipboardData.setData("text/plain", text);
  const options = { clipboardData, bubbles: true, cancelable: true };
  box.dispatchEvent(new ClipboardEvent("paste", options));
}"""


def test_a_stat_block_is_fixed_in_its_preview(site, xina, browse):
    gm = browse(xina, xina.gm)
    gm.goto(xina.url("transfer:import_sheet"))
    gm.get_by_label("Or paste it").fill(
        "Dray\nDX 13; HP 12\nSkills: Boww-14; Lasso-13; Carousing-12"
    )
    gm.get_by_role("button", name="Preview").click()
    expect(gm.get_by_role("heading", name="3 problems")).to_be_visible()
    gm.get_by_role("button", name="Use Bow").click()
    gm.get_by_text("Add Lasso to the rules").click()
    gm.get_by_role("button", name="Physical, average").click()
    gm.get_by_role("button", name="Leave it out").click()
    gm.get_by_label("The character's name").fill("Captain Dray")
    gm.get_by_role("button", name="Import", exact=True).click()
    expect(gm.get_by_text("Imported Captain Dray")).to_be_visible()
    assert levels(Character.objects.get()) == {"Bow": 14, "Lasso": 13}


def test_a_file_sets_typed_text_aside_and_replaces_an_earlier_file(site, xina, browse):
    gm = browse(xina, xina.gm)
    gm.goto(xina.url("transfer:import_sheet"))
    gm.get_by_label("Or paste it").fill("Dray\nBow 12")
    gm.get_by_role("button", name="Preview").click()
    for name in ("Ida", "Odo"):
        file = {"name": "npc.txt", "mimeType": "text/plain", "buffer": f"{name}\nBow 14".encode()}
        gm.get_by_label("Or another file").set_input_files(file)
        gm.get_by_role("button", name="Preview again").click()
        expect(gm.get_by_role("heading", name=f"This will add {name}")).to_be_visible()
        expect(gm.locator("#drafts textarea")).to_have_value("Dray\nBow 12")
    gm.get_by_role("button", name="Import", exact=True).click()
    expect(gm.get_by_text("Imported Odo")).to_be_visible()
    assert levels(Character.objects.get()) == {"Bow": 14}


def test_a_word_processor_s_headings_survive_a_paste(site, gempunks, browse):
    gm = browse(gempunks, gempunks.gm)
    gm.goto(gempunks.url("story:story"))
    gm.get_by_role("link", name="Import an adventure").click()
    html = "<h1>The Ferry</h1><h2>Dawn</h2><p>Fog</p><h2>Dusk</h2><p>Rain</p>"
    gm.get_by_label("Or paste it").evaluate(PASTE, [html, "The Ferry\nDawn\nFog\nDusk\nRain"])
    gm.get_by_role("button", name="Preview").click()
    gm.get_by_role("button", name="Import", exact=True).click()
    expect(gm.get_by_role("heading", name="The Ferry")).to_be_visible()
    assert [(s.title, s.notes) for s in Scene.objects.all()] == [("Dawn", "Fog"), ("Dusk", "Rain")]


def test_an_archive_is_sent_from_its_page(site, xina, browse):
    player = browse(xina, xina.player)
    player.goto("/archives/import/")
    for content, words in ((b"junk", "not a Rollkeeper"), (export(xina, "archive"), "Imported.")):
        file = {"name": "a.zip", "mimeType": "application/zip", "buffer": content}
        player.locator("[type=file]").set_input_files(file)
        player.get_by_role("button", name="Import").dblclick()
        expect(player.get_by_text(words)).to_be_visible()
    assert xina.player.user.seats.count() == 2


def test_a_vault_is_imported_and_then_updated(browse):
    table = Table("xina")
    page = browse(table, table.gm, viewport=LAPTOP)

    def preview(files):
        page.goto(table.url("story:story"))
        page.get_by_role("link", name="Import a folder of notes").click()
        upload = {"name": "vault.zip", "mimeType": "application/zip", "buffer": zipped(files)}
        page.get_by_label("A zipped folder").set_input_files(upload)
        page.get_by_role("button", name="Preview").click()

    vault = {
        "NPCs/Quince.md": "Sells herbs.",
        "Act 1/The shop.md": "[[Quince]] waits.",
        "a.pdf": "",
    }
    preview(vault)
    page.get_by_label("Act 1").select_option("scene")
    page.get_by_role("button", name="Preview again").click()
    expect(page.locator("#verdict")).to_have_text("This will import 1 scene and 1 person")
    page.get_by_role("button", name="Import", exact=True).click()
    page.locator("#story-sidebar").get_by_role("link", name="The shop").click()
    page.locator("#scene-notes").get_by_role("link", name="Quince").click()

    preview(vault | {"NPCs/Quince.md": "Sells poison."})
    expect(page.locator("#changes ins")).to_have_text("poison.")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#messages")).to_have_text("Imported 1 change.")


def test_a_later_draft_is_compared_and_taken(site, gempunks, browse):
    bring(gempunks, "adventure", FERRY)
    gm = browse(gempunks, gempunks.gm)
    gm.goto(gempunks.url("transfer:import_adventure"))
    gm.get_by_label("Or paste it").fill(edited())
    gm.get_by_role("button", name="Preview").click()
    expect(gm.locator("ins", has_text="knife")).to_be_visible()
    gm.get_by_role("button", name="of all that differs").click()
    gm.get_by_role("button", name="Import", exact=True).click()
    expect(gm.get_by_text("Imported 1 scene, changes to 7 things")).to_be_visible()
