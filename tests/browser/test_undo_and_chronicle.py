"""The GM changes their mind while players look on, and sums the evening up."""

from playwright.sync_api import expect

from campaign.models import Act
from campaign.services.acts import undo_act
from rolls.services.knowledge.journal import tell
from tests.browser.acts import GMTable, press
from tests.browser.conftest import LAPTOP
from tests.cast import Table
from tests.table.evening import QUESTION, set_the_evening


def test_undo_reaches_open_pages_and_a_second_tab(site, browse):
    table = set_the_evening(Table("gempunks"))
    gm, second_tab = (GMTable(browse(table, table.gm, viewport=LAPTOP)) for _ in range(2))
    petra, quill = browse(table, table.player), browse(table, table.other)
    # Quill reads the card and leaves it where it is. Nobody is looking at Tam's or Wren's.
    with quill.expect_response(lambda reply: reply.url.endswith("/read/")):
        gm.put(QUESTION)
    press(petra, "Got it")
    expect(petra.locator(".unread")).to_have_count(0)
    expect(quill.locator(".unread")).to_contain_text(QUESTION)

    gm.act("Undo: You rolled for Petra Voss, Quill, Tam and Wren")
    expect(second_tab.log).to_contain_text("Undone. Petra Voss and Quill had read it.")
    expect(second_tab.log.locator(".undo")).to_have_count(0)
    for phone in (petra, quill):
        expect(phone.locator("#asked")).to_contain_text("The GM has taken back")
        press(phone, "Got it")
        expect(phone.locator("body")).not_to_contain_text(QUESTION)


def test_an_entry_in_the_bar_of_another_page_counts_as_read(site, browse):
    table = set_the_evening(Table("gempunks"))
    petra = browse(table, table.player)
    petra.goto(table.url("rolls:history"))
    with petra.expect_response(lambda reply: reply.url.endswith("/read/")):
        tell(table.gm, [table.petra, table.quill], "Grue did it.")
    undone = undo_act(table.gm, Act.objects.get(text="Grue did it."))
    assert undone.remark == "Petra Voss had read it."
    expect(petra.locator("#attention")).to_contain_text("The GM has taken back")


def test_a_tap_adds_a_line_to_the_summary_and_warns_of_a_secret(site, browse):
    table = set_the_evening(Table("gempunks"))
    tell(table.gm, [table.petra, table.quill, table.tam, table.wren], "The *cable* was cut.")
    tell(table.gm, [table.tam], "Grue did it.")
    gm = browse(table, table.gm, viewport=LAPTOP)
    gm.goto(table.url("characters:end_session", table.session))
    summary, (known, secret) = gm.get_by_label("Summary"), gm.locator(".chronicle button").all()
    summary.fill("You went down.")
    known.dblclick()
    gm.once("dialog", lambda warning: warning.dismiss())
    secret.click()
    line = r"- Petra Voss, Quill, Tam and Wren learned: The \*cable\* was cut."
    expect(summary).to_have_value(f"You went down.\n\n{line}\n")
    gm.once("dialog", lambda warning: warning.accept())
    secret.click()
    press(gm, "End the session")
    expect(gm.locator("#recap li")).to_contain_text(["The *cable* was cut.", "Grue did it."])
