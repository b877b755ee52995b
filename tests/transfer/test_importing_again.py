"""A later draft of an adventure shows what differs, and changes only what the GM takes."""

import pytest

from characters.models import Character
from rolls.models import Deception, Fact, JournalEntry, Roll
from rolls.services.knowledge.facts import link_facts
from story.models import Adventure, Handout, Mystery, PreparedOption, Scene, SceneItem
from story.services.handouts import show_handout
from story.services.revelations import tell_revelation
from tests.cast import Table
from tests.characters.planning import levels
from tests.helpers import soup, words
from tests.transfer.bringing import bring, export, planned, press, preview
from tests.transfer.test_adventures import FERRY

EVERYTHING = "Use the file's version of all that differs"
EDITS = {
    "a **cut** rope.": "a **cut** rope. A heron waits.",
    "Who cut the rope?": "Who cut the old rope?",
    "Bluff +3 (frightening), Scripts +2": "Bluff +5 (frightening)",
    "held the lantern": "held the knife",
    "DC: 6": "DC: 7",
    "one crossing": "two crossings",
    "## The toll house": "## The reeds\nWet.\n\n## The tollhouse",
}


def edited():
    text = FERRY
    for old, new in EDITS.items():
        text = text.replace(old, new)
    return text


def what_was_played():
    return [*JournalEntry.objects.values("character", "question", "text"), *Roll.objects.values()]


def changes(page):
    return [(change.name, change.text.strip()) for change in soup(page).select("del, ins")]


def test_each_edit_is_shown_and_taken_and_what_was_told_stands(gempunks):
    bring(gempunks, "adventure", FERRY)
    show_handout(gempunks.gm, Handout.objects.get(), [gempunks.character("Petra", gempunks.player)])
    played = what_was_played()
    page = preview(gempunks, "adventure", edited())
    assert {("del", "lantern."), ("ins", "knife."), ("ins", "old"), ("del", "6;")} < {
        *changes(page)
    }
    assert words(page).count("renamed. Say whether") == 2
    press(gempunks, press(gempunks, page, EVERYTHING), "Import")

    assert [*map(str, Scene.objects.all())] == ["The landing", "The reeds", "The tollhouse"]
    assert Scene.objects.first().notes.endswith("A heron waits.")
    assert Fact.objects.get().question == "Who cut the old rope?"
    assert levels(Character.objects.get(player=None)) == {"Bluff": 5}
    assert Deception.objects.get(question="I heard nothing.").truth == "She held the knife."
    assert [option.dc for option in PreparedOption.objects.all()] == [7, 8]
    assert Handout.objects.get().text.endswith("two crossings.")
    assert (SceneItem.objects.count(), Mystery.objects.get().ways.count()) == (7, 3)
    assert what_was_played() == played
    assert "nothing new" in words(preview(gempunks, "adventure", edited()))


def test_one_difference_is_taken_and_another_left(gempunks):
    bring(gempunks, "adventure", FERRY)
    text = FERRY.replace("Reeds", "Rushes").replace("lantern", "knife")
    page = preview(gempunks, "adventure", text)
    assert "The file differs" in words(page)
    press(gempunks, press(gempunks, page, "Use the file's version"), "Import")
    assert Scene.objects.first().notes.startswith("Rushes")
    assert Deception.objects.filter(truth="She held the lantern.").exists()


@pytest.mark.parametrize(("answer", "count"), [("Rename it", 1), ("It is another", 2)])
def test_an_adventure_with_another_title_may_be_renamed(gempunks, answer, count):
    text = "## Gate\nShut.\n## Yard\nMud."
    bring(gempunks, "adventure", f"# Keep\n{text}")
    page = preview(gempunks, "adventure", f"# Castle\n{text}")
    press(gempunks, press(gempunks, page, answer), "Import")
    assert (Adventure.objects.count(), str(Adventure.objects.last())) == (count, "Castle")
    assert Scene.objects.count() == 2 * count


def test_what_the_file_lacks_is_named_and_kept(gempunks):
    bring(gempunks, "adventure", "# Keep\n## Room 11\nMud.")
    page = preview(gempunks, "adventure", "# Keep\n## Room 12\nDust.")
    assert "Not in the file, and kept: “Room 11”" in words(page)
    press(gempunks, page, "Import")
    assert Scene.objects.count() == 2


@pytest.mark.parametrize(("answer", "count"), [("It is that one", 1), ("It is another", 2)])
@pytest.mark.parametrize("thing", ["NPC: Guard\nRole: {}", "Fact: Who rules?\nAnswer: {}"])
def test_a_namesake_in_another_adventure_is_asked_about(gempunks, thing, answer, count):
    bring(gempunks, "adventure", "# One\n## Gate\n### " + thing.format("Ann"))
    second = "# Two\n## Dock\n### " + thing.format("Bo")
    press(gempunks, press(gempunks, preview(gempunks, "adventure", second), answer), "Import")
    assert len({item.content for item in SceneItem.objects.all()}) == count
    assert len({fact.detail for fact in Fact.objects.all()}) in (0, count)
    assert not planned(gempunks, "adventure", second).report.problems


def test_a_handout_that_is_kept_as_it_is_gains_no_mystery(gempunks):
    text = "# Keep\n## Inn\n### NPC: Al\n### Handout: Bill\n{}\nPay."
    bring(gempunks, "adventure", text.format(""))
    later = text.format("Forged by: Al\nMystery: Al cheats\n")
    preview(gempunks, "adventure", later, confirm="")
    assert not Mystery.objects.exists()
    page = press(gempunks, preview(gempunks, "adventure", later), "Use the file's version")
    press(gempunks, page, "Import")
    assert str(Mystery.objects.get().ways.get().handout.secret.maker) == "Al"


def test_one_question_twice_stays_two_facts_through_an_export(gempunks):
    trap = "### Fact: Is it trapped?\nAnswer: Yes.\n"
    text = f"# Keep\n## A\n{trap}## B\n{trap}Namesake: 2\n### Fact: Safe?\n## C\n{trap}"
    bring(gempunks, "adventure", text)
    link_facts(gempunks.gm, *Fact.objects.order_by("-created_at")[:2])
    document = export(gempunks, "adventure", Adventure.objects.get())
    assert "nothing new" in words(preview(gempunks, "adventure", document))

    bring(target := Table("gempunks", "Target"), "adventure", document)
    scenes = Scene.objects.filter(campaign=target.campaign)
    (a,), (b, safe), (c,) = ([item.fact for item in scene.items.all()] for scene in scenes)
    assert a == c != b
    assert a.detail != b.detail == safe.detail


def test_mysteries_tick_boxes_notes_and_links_travel(gempunks):
    text = (
        "# Keep\n## Inn\nAsk [[Al]].\n\n- [ ] The **well** is dry.\n"
        "### NPC: Al\nNotes: Owes [[Bo|the cook]].\n"
        "### Handout: Bill\nNotes: From [[Al]].\nMystery: Al lies\n\nPay.\n"
        "### Mystery: Al lies\nNeeded: 2\nTick box: The well is dry."
    )
    bring(gempunks, "adventure", text)
    tell_revelation(gempunks.gm, "The well is dry.", [gempunks.character("Petra", gempunks.player)])
    document = export(gempunks, "adventure", Adventure.objects.get())
    assert "nothing new" in words(preview(gempunks, "adventure", document))

    bring(target := Table("gempunks", "Target"), "adventure", document)
    mystery = Mystery.objects.get(campaign=target.campaign)
    assert (mystery.needed, [*map(str, mystery.ways.all())]) == (2, ["Bill", "The well is dry."])
    assert Character.objects.get(campaign=target.campaign).gm_notes == "Owes [[Bo|the cook]]."
    assert Handout.objects.get(campaign=target.campaign).notes == "From [[Al]]."
    assert b"verbatim" not in document
