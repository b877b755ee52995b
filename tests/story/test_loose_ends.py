"""What an evening leaves open, and the one step that closes each."""

import pytest

from characters.models import Counter
from characters.services.lifecycle import set_hidden
from rolls.models import Deception, JournalEntry
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.deceptions import make_deception
from rolls.services.knowledge.journal import retell, tell
from rolls.services.knowledge.wording import say_aloud
from story.presenters.loose_ends.unused import brought_along
from story.services.improvising import go_off_script, invent_npc, write_note_to_self
from story.services.mysteries import create_mystery
from story.services.revelations import revelation_of, tell_revelation
from story.services.scenes import create_scene, mark_played
from tests.helpers import soup, words
from tests.table.evening import QUESTION, TEXTS, prepare, set_the_evening


@pytest.fixture
def table(gempunks):
    return set_the_evening(gempunks)


def listed(table, kind, **query):
    page = soup(table.get(table.gm, "story:loose_ends", **query))
    return [" ".join(end.text.split()) for end in page.select(f"#loose-{kind} .loose-end-words")]


def press(table, button, query=None, **typed):
    """Sends the form of the first button whose label or words start so."""
    page = soup(table.get(table.gm, "story:loose_ends", **query or {}))
    pressed = next(b for b in page("button") if b.get("aria-label", b.text).startswith(button))
    data = {pressed["name"]: pressed.get("value", "")} if pressed.has_attr("name") else {}
    form = pressed.find_parent("form")
    for field in form.select("[type=hidden]"):
        data.setdefault(field["name"], []).append(field["value"])
    for box in form.select("textarea"):
        data[box["name"]] = typed.get("text", box.text)
    reply = table.send(table.gm, form["action"], data, htmx=True)
    assert reply.status_code < 300, reply.text


def test_a_note_is_open_until_it_is_done_and_can_be_reopened(table):
    write_note_to_self(table.gm, "Name the clerk")
    assert listed(table, "note") == ["Name the clerk Session 1, The winding house"]
    press(table, "Done")
    assert listed(table, "note") == []
    press(table, "Reopen", {"dismissed": ""})
    assert len(listed(table, "note")) == 1


def test_what_was_said_aloud_is_written_down_in_place(table, dice):
    fact = prepare(table, "Who has a key?")
    dice(6)
    roll_for(table.gm, fact, [table.quill])
    say_aloud(table.gm, fact)
    entry = JournalEntry.objects.get()
    table.post(table.other, "rolls:annotate", entry, remark="the priest")
    assert listed(table, "said_aloud") == [
        "Who has a key? Answer for Quill. Quill wrote: “the priest”"
    ]
    press(table, "Write it in their journals", text="Only the priest.")
    assert JournalEntry.objects.get().text == "Only the priest."
    assert listed(table, "said_aloud") == []


def test_a_falsehood_is_listed_with_whoever_heard_it_until_they_are_told_the_truth(table, dice):
    dice(1, 6)
    told = roll_for(table.gm, table.fact, [table.petra, table.quill]).attempts[0].entry
    tell(table.gm, [table.wren], "Words about no fact.", band="falsehood")
    press(table, "Dismiss: Why was")
    assert listed(table, "false_belief") == []

    retell(table.player, told, [table.quill, table.tam], told.text)
    assert listed(table, "false_belief") == [f"{QUESTION} “It flooded.” Tam, since session 1"]
    press(table, "Restore", {"dismissed": ""})
    assert "Petra Voss and Tam" in listed(table, "false_belief")[0]
    press(table, "Tell Petra Voss and Tam")
    assert listed(table, "false_belief") == []
    assert JournalEntry.objects.filter(text=TEXTS["answer"]).count() == 3


def test_the_truth_about_a_lie_says_that_it_was_one(table, dice):
    lie = Deception(campaign=table.campaign, kind="statement", maker=table.grue)
    lie.question, lie.truth = "I was at home.", "His boots are wet."
    dice(6, 1)
    make_deception(table.gm, lie)
    roll_for(table.gm, lie, [table.tam])
    press(table, "Tell Tam")
    assert JournalEntry.objects.first().text == "That is a lie.\nHis boots are wet."


def test_an_npc_finds_out_a_player_s_lie_and_no_player_hears_of_it(table, dice):
    lie = Deception(campaign=table.campaign, kind="statement", maker=table.petra)
    lie.question = "We are from the insurers."
    dice(6, 1)
    make_deception(table.gm, lie)
    roll_for(table.gm, lie, [table.grue])
    assert listed(table, "false_belief") == [
        "“We are from the insurers.” Foreman Grue, from Petra Voss, since session 1"
    ]
    press(table, "Found out")
    assert listed(table, "false_belief") == []
    assert not JournalEntry.objects.exclude(character=table.grue).exists()


def test_what_went_unused_in_a_played_scene_is_brought_along_to_the_next(table):
    table.post(table.gm, "story:show_handout", table.handout, characters="everyone")
    set_hidden(table.gm, table.grue, hidden=True)
    assert listed(table, "unused") == []
    table.post(table.gm, "characters:end_session", table.session, points=0)
    assert listed(table, "unused") == [
        f"{QUESTION} The winding house · leads to The collapse was arranged",
        "Foreman Grue The winding house",
        "Shore up the gallery The winding house",
    ]
    item = table.scene.items.get(fact=table.fact)
    assert "No scene is waiting" in table.post(table.gm, "story:bring_along", item, htmx=True).text

    following = create_scene(table.gm, "The assay office")
    press(table, f"Bring along: {QUESTION}")
    press(table, "Dismiss: Foreman Grue")
    table.post(table.gm, "story:call_check", table.check, characters="everyone")
    assert listed(table, "unused") == []
    assert [item.content for item in following.items.all()] == [table.fact]
    between = words(table.get(table.gm, "table:table"))
    assert f"Brought along {QUESTION}" in between
    assert "Carry on with The winding house" in between


def test_a_tick_box_that_was_never_told_is_brought_along_or_dismissed(table):
    notes = (
        "- [ ] The lamp was put out.\n- [ ] The **clerk** has a key.\n- [ ] Joss lied.\n- [x] Old."
    )
    mark_played(table.gm, create_scene(table.gm, "The lighthouse", notes))
    tell_revelation(table.gm, "The lamp was put out.", [table.tam])
    assert listed(table, "unused") == [
        "The clerk has a key. The lighthouse · a secret",
        "Joss lied. The lighthouse · a secret",
    ]
    press(table, "Bring along: The clerk")
    press(table, "Dismiss: Joss")
    assert listed(table, "unused") == []
    table.scene.refresh_from_db()
    assert table.scene.notes == "Smoke, and a snapped cable.\n\n- [ ] The **clerk** has a key."
    assert brought_along(table.scene) == ["The clerk has a key."]
    press(table, "Restore", {"dismissed": ""})
    assert len(listed(table, "unused")) == 1


@pytest.mark.parametrize(
    "box", ["Secret: Joss lied.", "**joss** lied", "Joss lied. %%Twice.%%", "Joss\n  lied."]
)
def test_a_tick_box_is_known_in_the_next_scene_however_it_is_written(table, box):
    table.scene.notes = "- [ ] Joss lied."
    table.scene.save()
    mark_played(table.gm, create_scene(table.gm, "The lighthouse", f"- [ ] {box}"))
    assert listed(table, "unused") == []
    assert brought_along(table.scene) == ["Joss lied."]


@pytest.mark.parametrize("ahead", ["Joss lied.\n\n- [ ] Rain.", "- [ ] Nobody thinks Joss lied."])
def test_a_tick_box_is_loose_though_its_words_are_part_of_the_next_scene(table, ahead):
    table.scene.notes = ahead
    table.scene.save()
    mark_played(table.gm, create_scene(table.gm, "The lighthouse", "- [ ] Joss lied."))
    press(table, "Bring along: Joss")
    assert listed(table, "unused") == []


def test_a_tick_box_is_brought_along_to_a_scene_with_long_notes(table):
    table.scene.notes = "Smoke. " * 10_000
    table.scene.save()
    mark_played(table.gm, create_scene(table.gm, "The lighthouse", "- [ ] Joss lied."))
    press(table, "Bring along: Joss")
    table.scene.refresh_from_db()
    assert table.scene.notes.endswith("- [ ] Joss lied.")


def test_what_was_made_up_is_listed_until_it_has_notes(table):
    go_off_script(table.gm, "Tar Lane")
    pim = invent_npc(table.gm, "Pim", role="A boy with a lantern")
    assert listed(table, "improvised") == [
        "Pim A boy with a lantern · Session 1, Tar Lane",
        "Tar Lane A scene",
    ]
    press(table, "Keep", text="Works for the wreckers.")
    press(table, "Keep", text="It smells of pitch.")
    pim.refresh_from_db()
    assert (pim.gm_notes, pim.description) == ("Works for the wreckers.", "")
    assert listed(table, "improvised") == []


def test_a_clock_runs_until_it_is_full(table):
    Counter.objects.create(campaign=table.campaign, name="The tide turns", value=2, maximum=3)
    assert listed(table, "clock") == ["The tide turns 2 of 3"]
    press(table, "Advance")
    assert listed(table, "clock") == []


def test_a_mystery_is_listed_once_it_is_in_danger(table, dice):
    dice(3, 1, 3, 3)
    roll_for(table.gm, table.fact, [table.petra, table.quill, table.tam, table.wren])
    assert listed(table, "mystery") == [
        "The collapse was arranged Holds 0 of the 1 needed. No way is left."
    ]


def test_a_long_list_opens_on_the_newest_and_has_a_page_of_its_own(table):
    for number in range(9):
        write_note_to_self(table.gm, f"Note {number}")
    assert [line[:6] for line in listed(table, "note")] == [f"Note {n}" for n in range(8, 2, -1)]
    more = soup(table.get(table.gm, "story:loose_ends")).find("a", string="More")["href"]
    assert len(soup(table.client(table.gm).get(more)).select(".loose-end")) == 9


def test_a_note_is_brought_along_to_the_next_scene(table):
    write_note_to_self(table.gm, "Name the clerk")
    press(table, "Bring along: Name")
    table.scene.refresh_from_db()
    assert table.scene.notes.endswith("\n\n> [!note] To self\n> Name the clerk")
    assert listed(table, "note") == []


def test_old_scenes_and_mysteries_are_a_tap_away(table, dice):
    mark_played(table.gm, create_scene(table.gm, "The quay", "- [ ] Joss lied."))
    dice(3, 1, 3, 3)
    roll_for(table.gm, table.fact, [table.petra, table.quill, table.tam, table.wren])
    for number in range(10):
        mark_played(table.gm, create_scene(table.gm, f"Scene {number}", "- [ ] Told."))
    tell_revelation(table.gm, "Told.", [table.tam])
    for number in range(20):
        create_mystery(table.gm, f"Mystery {number}", [revelation_of(table.gm, "Told.")])
    page = soup(table.get(table.gm, "story:loose_ends"))
    for kind, oldest in (("unused", "Joss lied."), ("mystery", "The collapse was arranged")):
        link = page.find(id=f"loose-{kind}").find("a", string="Check older ones")
        assert oldest in words(table.client(table.gm).get(link["href"]))
