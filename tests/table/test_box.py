"""What the GM's box offers for some words, and what comes of it."""

import pytest

from campaign.models import Act
from campaign.services.acts import undo_act
from characters.models import Character
from characters.services.sheets import load_sheet
from rolls.models import Fact, Offer
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.journal import tell
from rolls.services.knowledge.scopes import Scope
from story.models import Improvisation, NoteToSelf, Scene
from story.services.pages import NewPage, create_pages
from story.services.scenes import create_scene, mark_played, next_unplayed_scene, pin_scene
from tests.helpers import soup, texts, words
from tests.table.evening import QUESTION, TEXTS, prepare, set_the_evening


@pytest.fixture
def table(gempunks):
    return set_the_evening(gempunks)


def box(table, typed, **chosen):
    return soup(table.get(table.gm, "table:box", words=typed, **chosen))


def test_it_offers_what_the_words_are_and_enter_never_tells(table):
    for typed, on_enter in {
        "Quill owes Grue twenty crowns": ["Note to self"],
        "2d6 + 1d4 arrows": ["Roll 2d6+1d4 arrows"],
        "2d6 3": [],
        "Mother Quince, apothecary, Nature +4": ["New NPC: Mother Quince apothecary · Nature +4"],
        "Mother Quince, Natuer +4": [],
        "Pim, a boy aged 9": ["Note to self"],
        "Quill, Nature +4": ["Note to self"],
        "grue": [],
        "Dragons?": [],
        "...": ["Note to self"],
    }.items():
        assert texts(box(table, typed), "[data-default]") == on_enter, typed
    assert texts(box(table, "It rains."), "button") == [
        *("Note to self", "Tell everyone", "Ask as a question…")
    ]
    assert "Did you mean Nature?" in box(table, "Mother Quince, Natuer +4").text
    assert box(table, "It rains.", as_question="on").select("#question")


def test_it_finds_each_kind_of_thing_but_only_two_at_a_time(table):
    create_scene(table.gm, "The ninth shaft")
    for typed, button in (
        ("TALLY", "Show: The tally sheet"),
        ("gallery shore", "Call: Shore up the gallery"),
        ("ninth", "Pin: The ninth shaft"),
        ("sealed", f"Roll: {QUESTION}"),
    ):
        assert box(table, typed).find("button", attrs={"aria-label": button}), typed
    options = box(table, "the")
    assert len(options.select("#matches > li")) == 2
    assert "Search everything" in options.text


def test_it_offers_three_things_at_most_before_one_is_chosen(table):
    for question in ("Why was the ninth shaft dug?", "When was the ninth shaft sealed?"):
        prepare(table, question)
    things = "#found-skills button, #matches > li, #new-npc, .box-choice, #plain-words"
    for typed in ("a", "in", "The", "Who sealed the ninth shaft?"):
        assert len(box(table, typed).select(things)) == 3, typed


def test_a_name_shows_a_card_with_the_best_skills_and_the_rest_a_tap_away(table):
    table.character("Mother Quince", None, {"Nature": 4}, description="Stooped.", gm_notes="Lies.")
    card = box(table, "quince")
    assert "Stooped." in card.text
    assert "Lies." in card.text
    assert texts(card, ".npc-rolls > .chips > button") == ["Nature +4"]
    assert "Insight +0" in texts(card, "details button")
    assert not card.select("#tell-words")


def test_a_place_has_a_card_under_any_of_its_names_and_is_shown_to_those_chosen(table):
    lane = NewPage("Tar Lane", "place", gm_notes="Wreckers live here.", other_names=["The Stink"])
    (page,) = create_pages(table.gm, [lane])
    for typed in ("tar lane", "the stink", "Tar"):
        assert "Wreckers live here." in box(table, typed).text, typed
    show = box(table, "Tar").select_one("[id^=show-page]")["action"]
    table.send(table.gm, show, {"characters": [table.tam.id, table.wren.id]})
    assert {showing.character for showing in page.showings.all()} == {table.tam, table.wren}
    table.send(table.gm, show, {"characters": "everyone"})
    page.refresh_from_db()
    assert not page.hidden


class TestQuestion:
    def test_the_same_words_are_the_same_fact_unless_the_gm_says_not(self, table):
        options = box(table, QUESTION.lower())
        assert options.select_one("[name=same_as][checked]")["value"] == str(table.fact.id)
        assert TEXTS["answer"] in options.text
        options = box(table, QUESTION, picked="new")
        assert options.select_one("[name=same_as][checked]")["value"] == "new"
        assert TEXTS["answer"] not in options.text

    def test_with_no_skill_ticked_every_subfield_can_still_be_counted(self, table):
        counted = texts(box(table, "Who lives in the woods?"), "#any-topic label")
        assert counted == ["Quill: forests +2?"]
        assert not box(table, "Who lives there?", skills=table.key("Bluff")).select("[name=topics]")

    def test_a_skill_that_is_ticked_for_an_any_skill_fact_is_the_only_one_offered(self, table):
        fact = Fact(campaign=table.campaign, question="What is that smell?", kind=table.fact.kind)
        save_fact(table.gm, fact, Scope())
        asked = {"question": fact.question, "same_as": fact.id, "skills": table.key("Nature")}
        table.post(table.gm, "rolls:ask", characters=table.petra.id, **asked)
        card = soup(table.get(table.player, "rolls:offer", Offer.objects.get()))
        assert texts(card, "[name=roll_with]") == ["Roll Nature +0"]
        undo_act(table.gm, Act.objects.get(kind=Act.Kind.ASK))
        assert not fact.skills.exists()

    def test_words_too_long_for_one_can_still_be_told(self, table):
        options = box(table, "On and on? " * 40)
        assert options.select("#tell-words")
        assert not options.select("#question")

    def test_another_campaign_s_fact_cannot_be_picked(self, table, xina):
        secret = prepare(set_the_evening(xina), "Who is the heir?", answer="The cook.")
        assert "heir" not in box(table, "anything", picked=secret.id).text

    def test_skills_that_are_rolled_by_default_come_after_those_that_are_held(self, xina):
        offered = texts(box(set_the_evening(xina), "Who hid here?"), "#question-skills label")
        assert offered[:3] == ["History", "Naturalist", "Storytelling"]
        assert "Jumping" in offered
        assert "Thaumaturgy" not in offered


def test_a_note_is_filed_under_the_session_and_scene_and_is_open_until_ticked(table):
    table.post(table.gm, "table:note", words="Name the clerk")
    note = NoteToSelf.objects.get()
    assert (note.session, note.scene, note.done) == (table.session, table.scene, False)
    assert "Name the clerk" in words(table.get(table.gm, "table:table"))
    assert "Notes to self" in words(table.get(table.gm, "story:search", q="clerk"))
    table.post(table.gm, "table:tick_note", note, done="")
    assert NoteToSelf.objects.get().done


def test_an_invented_npc_has_their_numbers_and_joins_the_scene_unseen(xina):
    table = set_the_evening(xina)
    table.post(table.gm, "table:invent", words="Old Bess, ostler, aged 70, Riding [mules] 14, dx 9")
    bess = Character.objects.get(name="Old Bess")
    assert (bess.role, bess.hidden, bess.scores["DX"]) == ("ostler, aged 70", True, 9)
    assert [(a.name, a.level.value) for a in load_sheet(bess).trained] == [("Riding [mules]", 14)]
    assert table.scene.items.filter(npc=bess).exists()
    made_up = Improvisation.objects.get()
    assert (made_up.npc, made_up.session, made_up.scene) == (bess, table.session, table.scene)


@pytest.mark.parametrize("private", ["Haggling 12", "hp 7/9, bite 1d6", "%%a spy%%"])
def test_what_players_must_not_read_of_an_invented_npc_goes_to_the_notes(xina, private):
    table = set_the_evening(xina)
    table.post(table.gm, "table:invent", words=f"Widow Crake, DX 9, eel seller, {private}")
    crake = Character.objects.get(name="Widow Crake")
    assert crake.role.rstrip(",") == "eel seller"
    assert private.strip("%") in crake.gm_notes
    undo_act(table.gm, Act.objects.first())
    assert not Character.objects.filter(name="Widow Crake").exists()


def test_an_invented_npc_is_not_undone_once_they_have_been_written_for(table):
    table.post(table.gm, "table:invent", words="Pim, Nature +2")
    Character.objects.filter(name="Pim").update(gm_notes="Owes Grue money.")
    reply = table.post(table.gm, "rolls:undo", Act.objects.first(), htmx=True)
    assert "since added to Pim’s page" in words(reply)
    assert Character.objects.filter(name="Pim").exists()


class TestOffScript:
    def test_no_two_scenes_get_the_same_title(self, table):
        for title in ("", "", "", "Tar Lane", "tar lane"):
            table.post(table.gm, "table:off_script", title=title)
        assert sorted(scene.title for scene in Scene.objects.filter(off_script=True)) == [
            *("Off script", "Off script (2)", "Off script after The winding house"),
            *("Tar Lane", "tar lane (2)"),
        ]

    def test_it_is_undone_only_while_nothing_stands_in_it(self, table):
        tell(table.gm, [table.petra], "The cable was cut.")
        table.post(table.gm, "table:off_script", title="Tar Lane")
        going = Act.objects.get(kind=Act.Kind.OFF_SCRIPT)
        tell(table.gm, [table.petra], "It smells of tar.")
        assert "Play has gone on" in words(table.post(table.gm, "rolls:undo", going, htmx=True))
        undo_act(table.gm, Act.objects.first())
        undo_act(table.gm, going)
        assert list(Scene.objects.values_list("title", "pinned", "played")) == [
            ("The winding house", True, False)
        ]

    def test_what_is_improvised_joins_it_and_the_story_goes_on_afterwards(self, table):
        following = create_scene(table.gm, "The assay office")
        table.post(table.gm, "rolls:offer_fact", table.fact, characters="everyone", roll_now="on")
        table.post(table.gm, "table:off_script", title="Tar Lane")
        table.post(table.gm, "rolls:ask", question="Who lives here?", characters="everyone")
        lane = Scene.objects.get(pinned=True)
        assert [str(item) for item in lane.items.all()] == ["Who lives here?"]
        assert list(Scene.objects.values_list("title", "played")) == [
            *(("The winding house", True), ("Tar Lane", False), ("The assay office", False))
        ]
        mark_played(table.gm, lane)
        assert next_unplayed_scene(table.campaign) == following

    def test_a_scene_in_which_nothing_happened_is_still_to_come(self, table):
        table.post(table.gm, "table:off_script")
        mark_played(table.gm, Scene.objects.get(pinned=True))
        assert next_unplayed_scene(table.campaign) == table.scene

    def test_one_that_the_party_has_left_is_never_next_even_if_they_only_talked(self, table):
        following = create_scene(table.gm, "The assay office")
        mark_played(table.gm, table.scene)
        table.post(table.gm, "table:off_script", title="Tar Lane")
        pin_scene(table.gm, table.scene)
        assert next_unplayed_scene(table.campaign) == following


def test_the_next_scene_is_the_one_after_the_last_that_was_played(xina):
    first, second, third, fourth = (create_scene(xina.gm, f"Room {n}") for n in range(4))
    mark_played(xina.gm, third)
    assert next_unplayed_scene(xina.campaign) == fourth
    mark_played(xina.gm, first)
    assert next_unplayed_scene(xina.campaign) == second
    pin_scene(xina.gm, fourth)
    assert next_unplayed_scene(xina.campaign) == fourth
    mark_played(xina.gm, fourth)
    assert next_unplayed_scene(xina.campaign) == second


def test_the_waiting_card_has_the_words_to_read_out_and_the_gm_sees_what_was_heard(table, dice):
    fact = prepare(table, "Who has a key?", answer="Only the priest.")
    dice(6)
    table.post(table.gm, "rolls:offer_fact", fact, characters=table.quill.id, roll_now="on")
    page = soup(table.get(table.gm, "table:table"))
    assert texts(page, ".results li") == ["Answer for Quill Only the priest."]

    table.post(table.gm, "rolls:release", fact, aloud="", named=fact.attempt_set.get().id)
    card = soup(table.get(table.other, "table:table")).select_one("[placeholder='What you heard']")
    table.send(table.other, card.find_parent("form")["action"], {"remark": "The priest, I think"})
    assert "Quill wrote: “The priest, I think”" in words(table.get(table.gm, "rolls:fact", fact))


def test_the_feed_shows_what_the_players_were_told_without_the_gm_s_aside(table):
    tell(table.gm, [table.quill], "You feel watched. (GM: by Grue)")
    assert texts(soup(table.get(table.gm, "table:table")), ".act-text") == ["You feel watched."]
