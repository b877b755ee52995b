"""Preparing facts, and what a roll at one tells."""

import pytest

from rolls.models import Fact, JournalEntry, Research
from tests.helpers import soup, words
from tests.knowledge.reading import TEXTS
from tests.rolls.playing import (
    attempt,
    edit_fact,
    last_roll,
    offer,
    offer_of,
    told,
    version_of,
    word,
    write_fact,
)

NO_IDEA = "You have no idea."


@pytest.fixture
def roll_at(dice):
    def roll(table, fact, character, *faces, skill="History"):
        offer(table, fact, character)
        dice(*faces)
        return attempt(table, fact, character, skill)

    return roll


class TestUsefulFacts:
    @pytest.mark.parametrize(
        ("foreign", "terms", "expected"),
        [
            (False, {}, "The answer."),
            (True, {}, "The clue."),
            (True, {"legendary": "on"}, "The answer."),
            (False, {"deduced": "on"}, NO_IDEA),
            (True, {"deduced": "on"}, "The falsehood."),
        ],
    )
    def test_plus_4_and_a_die_of_4(self, gempunks, quill, roll_at, foreign, terms, expected):
        fact = write_fact(gempunks, **TEXTS, **terms, foreign_for=[quill.id] * foreign)
        roll_at(gempunks, fact, quill, 4)
        assert told(quill) == [expected]

    def test_each_total_has_its_band(self, gempunks, tam, roll_at):
        for die in range(1, 7):
            roll_at(gempunks, write_fact(gempunks, **TEXTS), tam, die)
        assert told(tam) == [*["The falsehood."] * 2, NO_IDEA, *["The lead."] * 2, "The clue."]

    def test_a_subfield_counts_silently(self, gempunks, roll_at):
        doctor = gempunks.character("Doctor", gempunks.player)
        curing = gempunks.train(doctor, "Nature", 3, topics=["curing"]).topics.get().subfield
        fact = write_fact(gempunks, skills=["Nature"], subfields=curing.id, **TEXTS)
        offer(gempunks, fact, doctor)
        table = soup(gempunks.get(gempunks.player, "table:table"))
        assert [button.text for button in table.select("[id^=ask] [name=roll_with]")] == [
            "Roll Nature +3"
        ]
        roll_at(gempunks, fact, doctor, 3, skill="Nature")
        assert told(doctor) == ["The answer."]


@pytest.mark.parametrize(
    ("terms", "skill", "dc"),
    [
        ({"kind": "plot_hook"}, "Arcana", 7),
        ({"kind": "critical_detail", "dc": 5}, "Arcana", 5),
        ({"kind": "sabotage"}, "Items", 7),
        ({"kind": "cause_of_death"}, "Nature", 7),
        ({"kind": "gem"}, "Supernatural Philosophy", 4),
        ({"kind": "multicoloured_gem"}, "Supernatural Philosophy", 7),
    ],
)
def test_other_kinds_pass_at_their_dc_and_never_mislead(gempunks, roll_at, terms, skill, dc):
    scholar = gempunks.character("Scholar", gempunks.player, {skill: 2})
    for total in (dc - 1, dc):
        roll_at(gempunks, write_fact(gempunks, **terms, **TEXTS), scholar, total - 2, skill=skill)
    assert told(scholar) == [NO_IDEA, "The answer."]


def test_a_preset_allows_only_its_own_skill(gempunks, quill, roll_at):
    fact = write_fact(gempunks, kind="sabotage")
    assert "skills on offer" in words(roll_at(gempunks, fact, quill))
    assert attempt(gempunks, fact, quill, "Items", decline="").status_code == 204


def test_a_critical_detail_is_never_above_dc_14(gempunks):
    reply = gempunks.post(
        gempunks.gm, "rolls:new_fact", question="?", kind="critical_detail", dc=15
    )
    assert "never above 14" in words(reply)
    assert not Fact.objects.exists()


@pytest.mark.parametrize(
    ("faces", "written", "unwritten"),
    [
        ((3, 3, 4), "The answer.", "The answer."),
        ((3, 4, 4), "The clue.", NO_IDEA),
        ((4, 4, 4), "The lead.", NO_IDEA),
        ((5, 5, 5), NO_IDEA, NO_IDEA),
        ((6, 6, 5), "The falsehood.", NO_IDEA),
    ],
)
def test_a_xina_fact_grades_the_miss_if_the_text_is_there(xina, roll_at, faces, written, unwritten):
    odo = xina.character("Odo", xina.player, {"History": 12})
    for texts in (TEXTS, {"answer": "The answer."}):
        roll_at(xina, write_fact(xina, modifier="−2", **texts), odo, *faces)
    assert told(odo) == [written, unwritten]


def test_the_form_gives_the_odds_and_warns_when_nobody_can_reach_the_dc(gempunks, quill):
    def odds(dc):
        terms = {"kind": "critical_detail", "dc": dc, "skills": gempunks.key("History")}
        return words(gempunks.get(gempunks.gm, "rolls:fact_odds", **terms))

    assert odds(10).startswith("Quill History +4 Answer 16.7% · No idea 83.3%")
    assert odds(11).startswith("Nobody in the party can reach the answer")


def test_the_player_is_warned_and_may_decline_without_a_lock(gempunks, quill, roll_at):
    fact = write_fact(gempunks, **TEXTS)
    offer(gempunks, fact, quill)
    assert "One attempt, ever" in words(gempunks.get(gempunks.player, "table:table"))
    gempunks.post(gempunks.player, "rolls:offer", offer_of(fact, quill), decline="")
    assert attempt(gempunks, fact, quill, "History").status_code == 409
    roll_at(gempunks, fact, quill, 6)
    assert told(quill) == ["The answer."]


def test_open_dice_show_the_die_but_nothing_hidden(gempunks, quill, roll_at):
    gempunks.configure(open_dice=True)
    roll_at(gempunks, write_fact(gempunks, deduced="on", **TEXTS), quill, 3)
    page = words(gempunks.get(gempunks.player, "rolls:roll", last_roll()))
    assert "Rolled 3, History +4 = 7, before anything hidden" in page
    assert "deduced" not in page
    assert "Falsehood" not in page


class TestHeldResults:
    def test_a_missing_text_holds_every_result(self, gempunks, quill, tam, roll_at):
        fact = write_fact(gempunks, answer="The answer.")
        roll_at(gempunks, fact, quill, 6)
        assert "The GM is wording" in words(gempunks.get(gempunks.player, "rolls:journal"))
        roll_at(gempunks, fact, tam, 4)
        assert "Word the lead for Tam" in words(word(gempunks, fact, {}))
        assert told(quill) == []
        word(gempunks, fact, {"Lead for Tam": "Ask the widow."})
        assert (told(quill), told(tam)) == (["The answer."], ["Ask the widow."])

    def test_an_unprepared_question_is_rolled_in_one_form(self, gempunks, quill, dice):
        dice(5)
        form = {"question": "Who?", "skills": gempunks.key("History"), "characters": quill.id}
        gempunks.post(gempunks.gm, "rolls:ask", roll_now="on", **form)
        assert "Answer for Quill" in words(gempunks.get(gempunks.gm, "table:table"))
        word(gempunks, Fact.objects.get(), {"Answer for Quill": "The mayor."})
        assert told(quill) == ["The mayor."]

    def test_a_refused_question_leaves_no_fact_behind(self, gempunks, quill):
        form = {"question": "Who?", "characters": quill.id, "roll_now": "on"}
        assert "Choose a skill" in words(gempunks.post(gempunks.gm, "rolls:ask", **form))
        assert not Fact.objects.exists()


class TestPlotHooks:
    @pytest.fixture
    def hook(self, gempunks, dice):
        party = [gempunks.character(name, gempunks.player, {"History": 2}) for name in "ABC"]
        fact = write_fact(gempunks, kind="plot_hook", skills=["History"], answer="The mayor.")

        def roll(*totals):
            dice(*(total - 2 for total in totals))
            offer(gempunks, fact, *party, roll_now="")
            chosen = soup(gempunks.get(gempunks.gm, "table:table")).select("[id^=hook] label")
            return fact, party, [label.text for label in chosen]

        return roll

    def test_when_nobody_makes_it_the_gm_is_offered_the_highest(self, gempunks, hook):
        fact, (first, *_), offered = hook(6, 6, 4)
        assert offered == ["The highest", "A", "B"]
        gempunks.post(
            gempunks.gm, "rolls:deliver_hook", fact, characters=first.id, text="The mayor."
        )
        assert told(first) == [NO_IDEA, "The mayor."]
        assert "Nobody made" not in words(gempunks.get(gempunks.gm, "table:table"))

    def test_the_highest_are_told_and_nobody_else(self, gempunks, hook):
        fact, party, _ = hook(6, 6, 4)
        gempunks.post(gempunks.gm, "rolls:deliver_hook", fact, characters="everyone", text="Him.")
        assert ["Him." in told(character) for character in party] == [True, True, False]

    def test_or_another_way(self, gempunks, hook):
        fact, _, _ = hook(6, 6, 4)
        gempunks.post(gempunks.gm, "rolls:deliver_hook", fact, another_way="")
        assert "Nobody made" not in words(gempunks.get(gempunks.gm, "table:table"))

    def test_when_someone_makes_it_only_they_know(self, hook):
        _, party, offered = hook(7, 6, 6)
        assert offered == []
        assert [told(character) for character in party] == [["The mayor."], [NO_IDEA], [NO_IDEA]]


class TestJournals:
    @pytest.fixture
    def fact(self, gempunks, quill, tam, roll_at):
        fact = write_fact(gempunks, **TEXTS)
        roll_at(gempunks, fact, quill, 6)
        roll_at(gempunks, fact, tam, 1)
        return fact

    def test_a_player_reads_and_searches_only_their_own(self, gempunks, fact):
        def found(text):
            page = soup(gempunks.get(gempunks.player, "rolls:journal", q=text))
            return [entry.text for entry in page.select(".told-text")]

        assert found("") == found("ANSWER") == found("tower") == ["The answer."]
        assert found("falsehood") == []

    def test_editing_the_fact_or_voiding_the_roll_changes_no_journal(self, gempunks, fact, tam):
        assert edit_fact(gempunks, fact, question="What?", falsehood="New.").status_code == 302
        gempunks.post(gempunks.gm, "rolls:void", last_roll(), reason="Cocked die")
        page = words(gempunks.get(gempunks.other, "rolls:journal"))
        assert "Who built the tower? The falsehood." in page
        assert "already rolled" in words(attempt(gempunks, fact, tam, "History"))

    def test_research_adds_an_entry_and_leaves_the_lock(self, gempunks, fact, tam):
        entry = JournalEntry.objects.get(character=tam)
        gempunks.post(gempunks.other, "rolls:research", entry, how="In the archive")
        assert "In the archive" in words(gempunks.get(gempunks.gm, "table:table"))
        gempunks.post(gempunks.gm, "rolls:answer_research", Research.objects.get(), text="Dwarves.")
        assert told(tam) == ["The falsehood.", "Dwarves."]
        assert "already rolled" in words(attempt(gempunks, fact, tam, "History"))

    def test_the_gm_s_grid_marks_falsehoods(self, gempunks, fact):
        marks = soup(gempunks.get(gempunks.gm, "rolls:facts")).select(".holdings .mark")
        assert [(mark["title"], mark["class"][1]) for mark in marks] == [
            ("Quill: Answer", "mark-answer"),
            ("Tam: Falsehood", "mark-falsehood"),
        ]

    def test_the_gm_can_look_as_a_player(self, gempunks, fact, quill):
        as_player = f"/as/{gempunks.player.id}{gempunks.url('rolls:journal')}"
        journal = words(gempunks.client(gempunks.gm).get(as_player))
        assert "The answer." in journal
        assert "The falsehood." not in journal


def test_a_stale_edit_is_refused_with_what_changed_and_the_typing_kept(gempunks):
    fact = write_fact(gempunks)
    opened = version_of(gempunks, fact)
    edit_fact(gempunks, fact, opened, question="Who?", answer="Elves")
    stale = edit_fact(gempunks, fact, opened, question="Who?", answer="Dwarves")
    assert "Answer is now “Elves”" in words(stale)
    assert soup(stale).select_one("[name=answer]").text.strip() == "Dwarves"
    assert not soup(stale).select_one("[name=new_subjects]").get("value")
    assert Fact.objects.get().answer == "Elves"
    current = soup(stale).select_one("[name=version]")["value"]
    edit_fact(gempunks, fact, current, question="Who?", answer="Dwarves")
    assert Fact.objects.get().answer == "Dwarves"


def test_a_fact_that_is_edited_into_another_s_words_shares_its_locks(gempunks):
    first, second = write_fact(gempunks, "Who dug it?"), write_fact(gempunks, "Later")
    edit_fact(gempunks, second, version_of(gempunks, second), question="who dug it")
    assert set(Fact.objects.values_list("detail", flat=True)) == {first.detail}


def test_words_that_the_next_save_would_replace_are_quoted_whole(gempunks):
    fact, theirs = write_fact(gempunks), "A long story. " * 40 + "The end."
    opened = version_of(gempunks, fact)
    edit_fact(gempunks, fact, opened, question="Who?", answer=theirs)
    stale = edit_fact(gempunks, fact, opened, question="Who?", answer="Dwarves")
    assert f"“{theirs}”, which yours would replace" in words(stale)


def test_a_fact_can_be_deleted_until_someone_has_rolled(gempunks, quill, roll_at):
    rolled, offered = write_fact(gempunks, **TEXTS), write_fact(gempunks)
    roll_at(gempunks, rolled, quill, 1)
    offer(gempunks, offered, quill)
    for fact in (rolled, offered):
        gempunks.post(gempunks.gm, "rolls:delete_fact", fact)
    assert list(Fact.objects.all()) == [rolled]
