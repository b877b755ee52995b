"""The preview is where things get fixed, and what it shows is what is stored."""

import pytest

from characters.models import Character, Skill
from rolls.models import Fact
from rulebook.refusal import Refusal
from tests.characters.planning import levels
from tests.helpers import soup, words
from tests.transfer.bringing import bring, planned, press, preview, read
from transfer import limits


def test_each_line_stands_beside_what_it_became_with_problems_first(xina):
    page = words(preview(xina, "skills", "Our list\n\n- Glaive (PA)\n- Pike (PX)"))
    shown = ("1 problem to settle", "Pike (PX) “PX”", "Our list Skipped", "(PA) Glaive Type: PA")
    assert sorted(shown, key=page.index) == list(shown)


def test_a_problem_stops_it_all_and_keeps_the_text(xina):
    reply = preview(xina, "skills", "Glaive (PA)\nPike (PX)", confirm="")
    assert reply.context["form"]["text"].value() == "Glaive (PA)\nPike (PX)"
    assert not Skill.objects.filter(name="Glaive").exists()


def test_a_sheet_s_problems_are_fixed_in_place(xina):
    page = preview(xina, "sheet", "Dray\nBoww 12, Whip 13, Sanity 50, Gambling 9")
    page = press(xina, page, "Use Bow")
    page = press(xina, page, xina.campaign.game.skill_types["PA"])
    page = press(xina, page, "Keep it in the notes")
    page = press(xina, page, "Leave it out")
    press(xina, page, "Import")
    dray = Character.objects.get()
    assert (levels(dray), dray.notes) == ({"Bow": 12, "Whip": 13}, "Sanity 50")


def test_a_player_cannot_add_a_skill(xina):
    page = preview(xina, "sheet", "Dray\nWhip 13", who=xina.player)
    assert "to the rules" not in words(page)
    assert press(xina, page, "Preview again", xina.player, add_skill="PA=Whip").status_code == 403


def test_the_person_says_what_a_column_means_and_can_change_their_mind(gempunks):
    page = preview(gempunks, "facts", "Question,Solution,Page\nWho?,Ann,12")
    page = press(gempunks, page, "Solution holds clue")
    page = press(gempunks, page, "Undo: Solution holds clue")
    page = press(gempunks, page, "Solution holds answer")
    press(gempunks, press(gempunks, page, "Leave out column Page"), "Import")
    assert [(f.answer, f.clue, f.notes) for f in Fact.objects.all()] == [("Ann", "", "")]


def test_a_fact_that_is_left_out_takes_its_labels_with_it(gempunks):
    text = "Who?\nClue: Ann\n\nWhy?\nSkills: Whittling\nAnswer: Spite\n\nHow?\nDC: x"
    page = press(gempunks, preview(gempunks, "facts", text), "Leave them all out")
    press(gempunks, page, "Import")
    assert [(f.question, f.answer) for f in Fact.objects.all()] == [("Who?", "")]


def test_a_name_and_a_player_chosen_after_the_preview_are_stored(xina):
    page = preview(xina, "sheet", "Bow 12")
    press(xina, page, "Import", name="Odo", player=xina.other.id)
    assert [(c.name, c.player) for c in Character.objects.all()] == [("Odo", xina.other)]


def test_words_written_since_the_preview_are_not_replaced_unseen(gempunks):
    bring(gempunks, "facts", "Who?\nAnswer: Ann")
    page = press(gempunks, preview(gempunks, "facts", "Who?\nAnswer: Bo"), "Use the file's version")
    Fact.objects.update(notes="She had help.")
    page = press(gempunks, page, "Import")
    assert "not what was previewed" in words(page)
    assert "She had help." in words(page)
    assert Fact.objects.get().notes == "She had help."


def test_a_sheet_s_preview_says_which_notes_will_be_the_gm_s(xina):
    page = preview(xina, "sheet", "Odo\nBow 12\nNotes: Likes tea %%poisoned%%")
    assert "moved to the GM notes: “poisoned”" in words(page)


def test_text_corrected_after_the_preview_is_previewed_before_it_is_stored(xina):
    page = press(xina, preview(xina, "sheet", "Odo\nBow 12"), "Import", text="Odo\r\nBow 15")
    assert "not what was previewed" in soup(page).find(id="preview").text
    assert words(page).count("not what was previewed") == 1
    assert not Character.objects.exists()
    press(xina, page, "Import")
    assert levels(Character.objects.get()) == {"Bow": 15}


def test_a_double_click_imports_once(xina):
    page = preview(xina, "sheet", "Odo\nBow 12")
    assert press(xina, page, "Import")["Location"] == press(xina, page, "Import")["Location"]
    assert Character.objects.count() == 1


@pytest.mark.parametrize("text", ["Rolls near it are at −2.", "Zoë", "½ – “é”"])
def test_short_utf_8_is_never_garbled(xina, text):
    assert read(xina, "facts", f"Who?\nAnswer: {text}".encode(), "answer") == [(text,)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x" * (limits.FILE_BYTES + 1), "5 MB"),
        (b"Bow 12" + b"\r" * 100_000 + b"x", "50,000 lines"),
        ("question,notes\n" + "".join(f"{n}?,\n" for n in range(limits.ROWS + 1)), "10,000 rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text, CSV, TSV or xlsx"),
        (b"PK\x03\x04 broken", "not text, CSV, TSV or xlsx"),
        (" \n", "Choose a file"),
    ],
    ids=["too large", "too long", "too many rows", "a picture", "a broken workbook", "nothing"],
)
def test_what_cannot_be_read_is_refused_with_the_cause(xina, content, cause):
    assert cause in words(preview(xina, "facts", content))


def test_a_plan_is_not_stored_if_the_campaign_has_changed_since_it_was_made(xina):
    first, second = (planned(xina, "skills", "Glaive (PA)") for _ in range(2))
    assert first.run()
    with pytest.raises(Refusal, match="changed just then"):
        second.run()


def test_a_missing_type_or_subject_is_given_in_place(xina):
    page = preview(xina, "skills", "Glaive\nPike (PA)")
    press(xina, press(xina, page, xina.campaign.game.skill_types["PH"]), "Import")
    assert Skill.objects.get(name="Glaive").type == "PH"

    page = preview(xina, "sheet", "Dray\nSurvival 12")
    box = soup(page).find("input", placeholder="Subject of Survival")
    press(xina, press(xina, page, "Apply", **{box["name"]: "desert"}), "Import")
    assert levels(Character.objects.get()) == {"Survival [desert]": 12}


def test_a_first_line_that_was_taken_for_a_title_can_be_a_skill(gempunks):
    page = preview(gempunks, "skills", "Sailing\n\nMining: Ore.")
    press(gempunks, press(gempunks, page, "It is a skill"), "Import")
    assert Skill.objects.filter(name="Sailing").exists()


def test_each_unknown_column_s_menu_is_labelled(gempunks):
    page = soup(preview(gempunks, "facts", "Question,Solution,Page\nWho?,Ann,12"))
    assert {menu.option.text for menu in page.select("#preview select")} == {
        "Column Solution…",
        "Column Page…",
    }


def test_a_suggestion_that_is_taken_shows_in_the_result(gempunks):
    text = "## Inn\n### NPC: Maud\n### Lie: No.\nSaid by: Maudd"
    page = soup(press(gempunks, preview(gempunks, "adventure", text), "Use Maud"))
    assert page.select(".import-result")[0].text == "Lie: No.\nSaid by: Maud"


def test_a_list_in_brackets_is_a_skill_s_subfields(gempunks):
    text = "Smithing (weapons, armour, tools)\nBrewing (ale, mead), Mining"
    assert read(gempunks, "skills", text, "name", "subfields") == [
        ("Smithing", "weapons; armour; tools"),
        ("Brewing", "ale; mead"),
        ("Mining", ""),
    ]


@pytest.mark.parametrize("label", ["", "Skills: "])
def test_a_sentence_in_a_stat_block_is_a_note(xina, label):
    sentence = "Served 12 years, lost 2 fingers, and owes 40 crowns."
    bring(xina, "sheet", f"Dray\n{label}Bow 12\n{sentence}")
    assert Character.objects.get().notes == sentence
