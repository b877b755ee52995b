import pytest

from campaign.models import Event, Picture
from rolls.models import Deception, JournalEntry, Offer
from rolls.services.knowledge.journal import retell
from story.models import Handout
from tests.helpers import soup, words
from tests.rolls.playing import told
from tests.story.preparing import form_on, picture_file, show, submit, write_handout


@pytest.fixture
def petra(gempunks):
    return gempunks.character("Petra", gempunks.player, {"Scripts": 2})


@pytest.fixture
def quill(gempunks):
    return gempunks.character("Quill", gempunks.other)


def journal(table, who):
    return table.get(who, "rolls:journal")


def examine(table, character):
    entry = JournalEntry.objects.filter(character=character, is_handout=True).first()
    return table.post(character.player, "rolls:examine", entry, htmx=True)


def test_it_stays_in_the_journal_as_it_was_shown(xina):
    wren = xina.character("Wren", xina.player)
    handout = write_handout(xina, "Orders", text="Lock the **well**.", picture=picture_file())
    shown_picture = handout.picture_id
    show(xina, handout, wren)
    submit(xina, "story:edit_handout", handout, text="Open it.", picture=picture_file("blue"))
    handout.refresh_from_db()
    assert "Shown before you edited it" in words(xina.get(xina.gm, "story:handout", handout))
    assert xina.get(xina.player, "story:picture", handout.picture_id).status_code == 404

    xina.post(xina.gm, "story:delete_handout", handout)
    assert soup(journal(xina, xina.player)).select_one(".markdown strong").text == "well"
    assert xina.get(xina.player, "story:picture", shown_picture).status_code == 200
    assert xina.get(xina.other, "story:picture", shown_picture).status_code == 404
    assert Picture.objects.get().id == shown_picture


def test_passing_it_on_passes_the_picture_and_the_gm_sees_who_has_it(gempunks, petra, quill):
    handout = write_handout(gempunks, text="Meet me.", picture=picture_file())
    show(gempunks, handout, petra)
    retell(gempunks.player, JournalEntry.objects.get(), [quill], "Avoid me.")
    assert gempunks.get(gempunks.other, "story:picture", handout.picture_id).status_code == 200
    page = words(gempunks.get(gempunks.gm, "story:handout", handout))
    assert "Petra Shown" in page
    assert "Quill From Petra, with the words changed" in page


def test_showing_it_again_reaches_only_those_who_lack_it(gempunks, petra, quill):
    handout = write_handout(gempunks, text="Meet me.")
    show(gempunks, handout, petra)
    show(gempunks, handout, petra, quill)
    assert (told(petra), told(quill)) == (["Meet me."], ["Meet me."])
    assert b"shown this already" in show(gempunks, handout, petra).content
    feed = soup(gempunks.get(gempunks.gm, "table:log")).select(".act-words")
    assert [line.text for line in feed] == [
        f"You showed A letter to {n}" for n in ("Quill", "Petra")
    ]


def test_only_a_showing_to_every_player_is_public(gempunks, petra, quill):
    show(gempunks, write_handout(gempunks), petra)
    show(gempunks, write_handout(gempunks), petra, quill)
    shown = Event.objects.filter(kind=Event.Kind.SHOWN).order_by("id")
    assert [event.public for event in shown] == [False, True]


def test_showing_asks_nothing_and_a_genuine_one_can_be_examined(gempunks, petra, dice):
    show(gempunks, write_handout(gempunks), petra)
    assert not Offer.objects.exists()
    assert "Examine" in words(journal(gempunks, gempunks.player))
    dice(6)
    examine(gempunks, petra)
    assert told(petra)[-1] == "You find nothing amiss."


def test_a_forgery_that_is_made_genuine_leaves_its_truth_in_the_notes(gempunks):
    handout = write_handout(gempunks, nature="forged", total=8, truth="The ink is new.")
    submit(gempunks, "story:edit_handout", handout, nature="genuine")
    handout.refresh_from_db()
    assert (handout.deception.truth, handout.notes[-15:]) == ("", "The ink is new.")


def test_a_forgery_is_rolled_by_its_maker_and_exposed_by_an_equal_check(gempunks, petra, dice):
    forger = gempunks.character("Vale", skills={"Scripts": 4})
    dice(2, 4)
    handout = write_handout(gempunks, nature="forged", maker=forger.id, truth="The ink is new.")
    submit(gempunks, "story:edit_handout", handout, title="A farewell")  # rolls nothing again
    show(gempunks, handout, petra)
    examine(gempunks, petra)
    assert told(petra)[-1] == "That is a forgery.\nThe ink is new."
    assert "Vale" not in soup(journal(gempunks, gempunks.player)).select_one("#entries").text
    assert "Has said, forged or faked A farewell" in words(
        gempunks.get(gempunks.gm, "story:page", forger)
    )


def test_a_code_can_be_tried_until_it_is_broken(gempunks, petra, dice):
    terms = {"nature": "code", "total": 5, "truth": "By the north cart.", "minutes": 20}
    show(gempunks, write_handout(gempunks, text="IIII N", **terms), petra)
    dice(5, 6)
    examine(gempunks, petra)
    examine(gempunks, petra)
    assert told(petra)[-1].endswith("40 min.\nBy the north cart.")


def test_once_examined_it_cannot_become_a_forgery_and_the_typing_is_kept(gempunks, petra, dice):
    handout = write_handout(gempunks)
    show(gempunks, handout, petra)
    dice(6)
    examine(gempunks, petra)
    reply = submit(gempunks, "story:edit_handout", handout, text="New", nature="forged", total=9)
    assert "Someone has examined this" in words(reply)
    assert soup(reply).select_one("[name=text]").text.strip() == "New"


def test_a_forgery_with_no_maker_is_refused_whole(gempunks):
    reply = submit(
        gempunks, "story:new_handout", title="A", nature="forged", picture=picture_file()
    )
    assert "Choose who made it" in words(reply)
    assert soup(reply).select_one("[hx-preserve] [type=file]")
    assert not any(model.objects.exists() for model in (Handout, Picture, Deception))


def test_a_stale_edit_is_refused(gempunks):
    handout = write_handout(gempunks, text="First")
    stale = form_on(gempunks, gempunks.gm, "story:edit_handout", handout)
    submit(gempunks, "story:edit_handout", handout, text="Second")
    reply = gempunks.post(gempunks.gm, "story:edit_handout", handout, **stale | {"title": "Mine"})
    assert "Text is now “Second”" in words(reply)
    assert soup(reply).select_one("[name=title]")["value"] == "Mine"


def test_a_double_click_makes_one(gempunks):
    form = form_on(gempunks, gempunks.gm, "story:new_handout") | {"once": "token"}
    for _ in range(2):
        gempunks.post(gempunks.gm, "story:new_handout", **form, picture=picture_file())
    assert (Handout.objects.count(), Picture.objects.count()) == (1, 1)


def test_deleting_one_that_was_never_shown_leaves_nothing(gempunks):
    gempunks.post(
        gempunks.gm, "story:delete_handout", write_handout(gempunks, picture=picture_file())
    )
    assert not any(model.objects.exists() for model in (Picture, Deception))
