"""The buttons in a GM's own text, and what is made from its words."""

import pytest

from campaign.models import Act
from campaign.services.acts import undo_act
from campaign.services.pictures import read_picture
from characters.models import Character
from characters.services.npcs import create_npc
from rolls.models import Call, Deception, Fact, JournalEntry, Roll
from rolls.services.knowledge.journal import retell
from story.models import Handout, NoteToSelf, PreparedCheck, Scene
from story.services.attachments import attach
from story.services.mysteries import create_mystery
from story.services.permissions import preparing
from story.services.scenes import create_scene, pin_scene
from tests.helpers import soup, words
from tests.rolls.playing import told
from tests.site.visiting import forms_in
from tests.story.preparing import picture_file

NOTES = """> [!read-aloud] At the top
> Two cups stand on the **table**. %%One is poisoned.%%

The gallery is slick: **DC 5** Nature or fall for 1d6. There are 112 steps.

- [ ] The lamp was put out on purpose. %%By Odile.%%
- [ ] **Secret:** [[Odile|The nurse]] has the other key.
- [ ] GM: remember the tide
"""


@pytest.fixture
def table(gempunks):
    gempunks.ann = gempunks.character("Ann", gempunks.player)
    gempunks.bo = gempunks.character("Bo", gempunks.other)
    gempunks.start_session()
    gempunks.scene = create_scene(gempunks.gm, "The lighthouse", NOTES)
    pin_scene(gempunks.gm, gempunks.scene)
    return gempunks


def notes_on(table, name="table:table", *rows):
    return soup(table.get(table.gm, name, *rows)).select_one(".prose-form")


def tap(table, label, *characters, place=0):
    button = [candidate for candidate in notes_on(table)("button") if candidate.text == label][
        place
    ]
    who = ["everyone", *(character.id for character in characters)]
    data = {button["name"]: button["value"], "characters": who}
    return table.post(table.gm, "story:play_prose", htmx=True, **data)


def rewrite(table, notes):
    with preparing(table.gm):
        table.scene.notes = notes
        table.scene.save(update_fields=["notes"])


def holders(table):
    return [line.select_one(".prose-aside").text for line in notes_on(table).select(".tick-line")]


def test_the_table_leads_with_the_whole_notes_and_nothing_is_written_into_them(table):
    notes = notes_on(table)
    assert [button.text for button in notes.select(".prose-button")] == ["DC 5 Nature", "1d6"]
    assert "remember the tide" in notes.text
    assert holders(table) == ["Tell", "Tell"]
    tap(table, "Tell")
    assert Scene.objects.get().notes == NOTES
    assert notes_on(table, "story:scene", table.scene).text == notes_on(table).text


def test_a_check_is_called_and_dice_are_rolled_for_the_gm_alone(table):
    tap(table, "DC 5 Nature", table.bo)
    call = Call.objects.get()
    assert [(str(option), option.dc) for option in call.options.all()] == [("Nature", 5)]
    assert (call.task, call.callees.get().character) == ("", table.bo)
    reply = tap(table, "1d6")
    roll = Roll.objects.get()
    assert (roll.visibility, f"1d6 = {roll.total}" in words(reply)) == ("gm", True)


def test_a_xina_check_keeps_its_difficulty_and_its_subject(xina):
    xina.character("Ann", xina.player)
    scene = create_scene(xina.gm, "The vault", "Area Lore [Elves] (Complex), then DX at −2.")
    pin_scene(xina.gm, scene)
    for label in ("Area Lore [Elves] (Complex)", "DX at −2"):
        tap(xina, label)
    options = [call.options.get() for call in Call.objects.reverse()]
    assert [(str(option), option.difficulty, option.modifier) for option in options] == [
        ("Area Lore [Elves]", "Complex", 0),
        ("DX", "", -2),
    ]


def test_a_tick_box_does_not_tell_what_is_struck_out(table):
    rewrite(table, "- [ ] The key is ~~under the mat~~ in the pail.\n- [ ] ~~The cook did it.~~")
    assert holders(table) == ["Tell"]
    tap(table, "Tell")
    assert told(table.ann) == ["The key is in the pail."]


@pytest.mark.parametrize("label", ["Secret -", "**Clue 2** –", "*secret —*", "Secret:"])
def test_a_tick_box_does_not_tell_its_label(table, label):
    rewrite(table, f"- [ ] {label} Secret-keepers meet at dusk.")
    tap(table, "Tell")
    assert told(table.ann) == ["Secret-keepers meet at dusk."]


def test_a_quotation_is_shown_once_without_its_comments(table):
    tap(table, "Show", table.ann)
    tap(table, "Show")
    assert "shown this already" in words(tap(table, "Show"))
    assert told(table.ann) == told(table.bo) == ["Two cups stand on the **table**."]
    assert not NoteToSelf.objects.exists()


def test_a_quotation_is_shown_with_its_pictures_but_not_their_names(table):
    cups, door, _ = (
        attach(table.gm, read_picture(picture_file(colour)), f"wolf-{colour}.png").picture_id
        for colour in ("red", "green", "blue")
    )
    rewrite(table, "> Cups. ![[wolf-red.png]] ![](wolf-green.png) %%![[wolf-blue.png]]%%")
    tap(table, "Show", table.ann)
    shown = JournalEntry.objects.reverse().values_list("text", "picture")
    assert list(shown) == [("Cups.", cups), ("", door)]
    assert table.get(table.player, "story:picture", cups).status_code == 200


def test_a_tick_box_tells_its_words_and_shows_who_has_them(table):
    tap(table, "Tell", table.ann, place=1)
    assert (told(table.ann), told(table.bo)) == (["The nurse has the other key."], [])
    assert holders(table) == ["Tell", "Ann"]
    entry = JournalEntry.objects.get()
    retell(table.player, entry, [table.bo], "She has no key.")
    assert holders(table) == ["Tell", "Ann"]
    retell(table.player, entry, [table.bo], entry.text)
    assert holders(table) == ["Tell", "Ann and Bo"]


def test_undoing_a_telling_unticks_its_box(table):
    tap(table, "Tell")
    assert holders(table) == ["Ann and Bo", "Tell"]
    undo_act(table.gm, Act.objects.get(kind="telling"))
    assert holders(table) == ["Tell", "Tell"]


def test_a_tick_box_keeps_its_holders_when_reworded_moved_or_copied(table):
    tap(table, "Tell", table.ann)
    rewrite(table, "- [ ] Rats.\n- [x] The *great* lamp was doused on purpose!\n\nMore.")
    assert holders(table) == ["Tell", "Ann, in earlier words"]
    assert told(table.ann) == ["The lamp was put out on purpose."]
    rewrite(table, "- [ ] Rats.\n- [ ] The keeper owes money to the guild.")
    assert holders(table) == ["Tell", "Tell"]
    pin_scene(table.gm, create_scene(table.gm, "The quay", NOTES))
    assert holders(table) == ["Ann", "Tell"]


def test_a_tick_box_is_a_way_to_a_mystery(table):
    mystery = create_mystery(table.gm, "It was murder")

    def press(label, **query):
        page = soup(table.get(table.gm, "story:mystery", mystery, **query))
        button = page.find("button", attrs={"aria-label": label})
        data = {button["name"]: button["value"]}
        table.send(table.gm, button.find_parent("form")["action"], data)

    press("Add The lamp was put out on purpose.", q="lamp")
    rewrite(table, NOTES.replace("put out", "doused"))
    assert "It was murder" in soup(table.get(table.gm, "table:table")).find(id="mysteries").text
    tap(table, "Tell", table.bo)
    assert "Known to Bo" in words(table.get(table.gm, "story:mystery", mystery))
    press("The lamp was doused on purpose. does not lead here")
    assert not mystery.ways.exists()


def test_an_archived_campaign_has_no_buttons(table):
    table.configure(archived=True)
    page = soup(table.get(table.gm, "story:scene", table.scene))
    assert "DC 5 Nature" in page.text
    assert not page.select(".prose-form, #selection-menu")


def make(table, kind, selected, **typed):
    """Selects the words, picks that kind, types only what is given, and saves."""
    url, query = table.url("story:make_from_prose"), {"kind": kind, "scene": table.scene.id}
    headers = {"HX-Request": "true"}
    page = table.client(table.gm).get(url, query | {"words": selected}, headers=headers)
    (form,) = forms_in(page, as_shown=True)
    reply = table.send(table.gm, soup(page).form["action"], form.data | typed, htmx=True)
    assert "added to the scene" in words(reply)
    return table.scene.items.last().content


def test_a_sentence_about_an_npc_who_exists_brings_them_to_the_scene(table):
    marl = create_npc(table.gm, "Sexton Marl", gm_notes="He drinks.")
    assert make(table, "npc", "Sexton Marl, the thief, hides upstairs.") == marl
    assert make(table, "npc", "Sexton Marl", role="Fence") == marl
    marl.refresh_from_db()
    assert marl.role == ""
    assert marl.gm_notes == "He drinks.\n\nSexton Marl, the thief, hides upstairs.\n\nFence"


@pytest.mark.parametrize("verb", ["is", "takes", "requires", "calls for"])
def test_a_task_leaves_out_the_words_that_lead_up_to_its_check(table, verb):
    check = make(table, "check", f"Crossing the flats {verb} a DC 4 Nature check.")
    assert check.task == "Crossing the flats"


def test_a_lie_needs_no_closing_quotation_mark(table):
    assert make(table, "lie", 'Quince says "I was home.', total=5).question == "I was home."


def test_several_lines_become_one_without_their_marked_text(table):
    selected = "I was in\nbed.\n\n### Secrets\nWas he? He was at the mill."
    assert make(table, "lie", selected, total=5).question == "I was in bed."
    assert make(table, "check", f"DC 5 Nature: {selected}").task == "I was in bed"
    assert make(table, "fact", selected, question="Where?").answer == "I was in\nbed."


@pytest.mark.parametrize("aside", [" (a werewolf)", " who is a werewolf"])
def test_an_npc_s_role_stops_before_what_is_said_about_them(table, aside):
    assert make(table, "npc", f"They meet Brother Ash, a monk{aside}.").role == "Monk"


def test_selected_words_fill_in_each_kind_of_thing(table):
    fact = make(table, "fact", "DC 9 Nature → the cup held nightshade.", question="What was it?")
    assert (fact.answer, fact.dc, str(fact.skills.get())) == (
        "The cup held nightshade.",
        9,
        "Nature",
    )
    fact = make(table, "fact", "Who lit the lamp? Nobody did.")
    assert (fact.question, fact.answer) == ("Who lit the lamp?", "Nobody did.")

    npc = make(table, "npc", "They meet Mother Quince, an apothecary, who limps.")
    assert (npc.name, npc.role, npc.hidden) == ("Mother Quince", "Apothecary", True)
    assert (npc.description, npc.gm_notes[-10:]) == ("", "who limps.")

    lie = make(table, "lie", "Mother Quince says “I was home with Ann.”")
    assert (lie.question, lie.maker, lie.honest) == ("I was home with Ann.", npc, False)

    check = make(table, "check", "Cross the gallery with a DC 5 Nature check.")
    assert (check.task, check.options.get().dc) == ("Cross the gallery", 5)

    handout = make(table, "handout", "Come alone.\n\nJ.", title="A note")
    assert handout.text == "Come alone.\n\nJ."
    kinds = [type(item.content) for item in table.scene.items.all()]
    assert kinds == [Fact, Fact, Character, Deception, PreparedCheck, Handout]
