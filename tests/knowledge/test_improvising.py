"""A question made up at the table has all the rules of one that was prepared."""

import pytest

from characters.models import Subfield, Topic
from characters.services.subjects import subject_named
from rolls.models import Attempt, Fact, JournalEntry, Roll
from rolls.presenters.knowledge.questions import suggestions, topic_toggles
from tests.helpers import soup, words
from tests.knowledge.reading import TEXTS, listed
from tests.rolls.playing import attempt, offer, told, word, wording_card, write_fact


def ask(table, question, *characters, skill="History", **terms):
    terms = {"skills": table.key(skill), "roll_now": "on", **terms}
    ids = [character.id for character in characters]
    return table.post(table.gm, "rolls:ask", htmx=True, question=question, characters=ids, **terms)


class TestAnExistingFact:
    @pytest.fixture
    def fact(self, gempunks):
        terms = {"kind": "critical_detail", "dc": 14, "no_idea": "It is lost to time."}
        return write_fact(gempunks, "Who is Élodie’s heir?", ["History"], answer="Odo.", **terms)

    def test_once_picked_it_is_rolled_with_its_own_rules_and_texts(
        self, gempunks, quill, fact, dice
    ):
        dice(4)
        ask(gempunks, "Who inherits?", quill, skill="People", same_as=fact.id)
        assert list(Fact.objects.all()) == [fact]
        assert (Roll.objects.get().total, told(quill)) == (8, ["It is lost to time."])

    def test_the_same_words_are_the_same_fact(self, gempunks, quill, fact):
        offer(gempunks, fact, quill, roll_now="")
        assert "rolled for this already" in words(ask(gempunks, "who is elodie's  heir", quill))
        assert (Fact.objects.count(), Roll.objects.count()) == (1, 1)

    def test_unless_the_gm_says_that_it_is_another_detail(self, gempunks, quill, fact):
        offer(gempunks, fact, quill, roll_now="")
        ask(gempunks, fact.question, quill, same_as="new")
        assert Attempt.objects.filter(locks=True).count() == 2

    def test_the_long_form_shares_the_lock_of_the_same_words(self, gempunks, fact):
        assert write_fact(gempunks, fact.question.upper(), same_as="").detail == fact.detail

    def test_the_choice_stays_whatever_is_typed_next(self, gempunks, fact):
        query = {"question": "Something else", "same_as": fact.id}
        page = soup(gempunks.get(gempunks.gm, "rolls:similar_facts", **query))
        assert page.select_one("[checked]")["value"] == str(fact.id)


class TestSuggestions:
    def found(self, table, typed):
        return [suggestion.question for suggestion in suggestions(table.campaign, typed)]

    def test_a_rare_shared_word_is_enough_and_a_common_one_is_not(self, gempunks):
        write_fact(gempunks, "Who built the old chapel?")
        long = "Who founded the chapel that stands above the town square?"
        assert self.found(gempunks, long) == ["Who built the old chapel?"]
        assert self.found(gempunks, "Who runs the old mine?") == []

    def test_rare_words_count_most(self, gempunks):
        write_fact(gempunks, "Where is the reliquary?")
        for number in range(6):
            write_fact(gempunks, f"Who guards the town gate of ward {number}?")
        assert self.found(gempunks, "Who guards the reliquary?")[0] == "Where is the reliquary?"

    def test_any_fact_can_be_found_by_any_of_its_texts(self, gempunks):
        write_fact(gempunks, "Who?", clue="He keeps bees.")
        assert self.found(gempunks, "bees") == ["Who?"]


class TestWhatHelpsOrHinders:
    @pytest.fixture
    def toggle(self, gempunks, quill):
        Topic.objects.create(
            campaign=gempunks.campaign,
            sheet_skill=quill.skills.get(),
            subfield=Subfield.objects.get(campaign=gempunks.campaign, name="a nation"),
            subject=subject_named(gempunks.campaign, "Velmark"),
        )
        (toggle,) = topic_toggles(gempunks.campaign, [quill], [(gempunks.skill("History"), "")])
        return toggle

    def test_each_is_settled_by_name_before_the_die(self, gempunks, quill, tam, toggle, dice):
        assert toggle.label == "Quill: Velmark +2?"
        dice(3, 3)
        terms = {"topics": toggle.key, "foreign_for": tam.id, "deduced": "on"}
        ask(gempunks, "Who rules Velmark?", quill, tam, **terms)
        totals = dict(Roll.objects.values_list("who", "total"))
        assert totals == {"Quill": 3 + 4 + 2 - 5, "Tam": 3 - 2 - 5}

    def test_they_are_added_to_a_fact_that_exists(self, gempunks, quill, toggle, dice):
        fact = write_fact(gempunks, skills=["History"])
        dice(3)
        ask(gempunks, fact.question, quill, topics=toggle.key)
        assert Roll.objects.get().total == 3 + 4 + 2


class TestWhoIsLeftOut:
    def test_the_gm_is_told_who_lacks_the_skill(self, xina):
        party = [xina.character(name, xina.player) for name in ("Ilsa", "Odo", "Wren")]
        xina.train(party[0], "Science", 12)
        reply = ask(xina, "What is this fern?", *party, skill="Science")
        assert words(reply) == "Left out: Odo and Wren (cannot roll Science)."
        assert Roll.objects.get().who == "Ilsa"

    def test_one_waiting_draft_does_not_stop_the_others(self, gempunks, quill):
        draft = gempunks.character("Fresh", gempunks.player, status="draft")
        assert "Fresh (a draft" in words(ask(gempunks, "Who?", quill, draft))
        assert Attempt.objects.get().character == quill


class TestWording:
    @pytest.fixture
    def fact(self, gempunks, quill, tam, dice):
        """Quill has rolled a clue, which is unwritten, and Tam is deciding."""
        fact = write_fact(gempunks, skills=["History"])
        offer(gempunks, fact, quill, tam)
        dice(2)
        attempt(gempunks, fact, quill, "History")
        return fact

    @pytest.fixture
    def tam_rolls_a_clue(self, gempunks, fact, tam, dice):
        dice(6)
        return lambda: attempt(gempunks, fact, tam, "History")

    def test_only_those_named_are_told(self, gempunks, fact, quill, tam, tam_rolls_a_clue):
        card = wording_card(gempunks, fact)
        tam_rolls_a_clue()
        word(gempunks, fact, {"Clue for Quill": "Your aunt knew."}, card)
        assert (told(quill), told(tam)) == (["Your aunt knew."], [])
        assert Fact.objects.get().clue == ""

    def test_a_later_roller_gets_a_box_of_their_own(self, gempunks, fact, tam_rolls_a_clue):
        tam_rolls_a_clue()
        assert list(wording_card(gempunks, fact)[1]) == ["Clue for Quill", "Clue for Tam"]

    def test_reuse_is_a_choice(self, gempunks, fact, tam, tam_rolls_a_clue):
        tam_rolls_a_clue()
        word(gempunks, fact, {"Clue for Quill": "Ask at the mill."}, keep=["Clue for Quill"])
        assert told(tam) == [Fact.objects.get().clue] == ["Ask at the mill."]

    def test_a_card_sent_twice_tells_once(self, gempunks, fact, quill):
        card = wording_card(gempunks, fact)
        word(gempunks, fact, {"Clue for Quill": "One."}, card)
        assert "told already" in words(word(gempunks, fact, {"Clue for Quill": "Two."}, card))
        assert told(quill) == ["One."]

    def test_a_held_result_whose_lock_is_lifted_is_never_told(self, gempunks, tam, dice):
        fact = write_fact(gempunks, skills=["History"], always_held="on", **TEXTS)
        dice(1, 6)
        offer(gempunks, fact, tam, roll_now="")
        gempunks.post(gempunks.gm, "rolls:lift", Attempt.objects.get(), reason="Wrong skill")
        attempt(gempunks, fact, tam, "History")
        word(gempunks, fact, {})
        assert told(tam) == ["The clue."]

    def test_said_aloud_reads_alike_locks_and_can_be_worded_later(self, gempunks, quill, tam, dice):
        dice(6, 1)
        ask(gempunks, "Who runs the eel shop?", quill, tam)
        fact = Fact.objects.get()
        word(gempunks, fact, {}, aloud="")
        assert told(quill) == told(tam) == ["The GM told you this aloud."]
        assert Attempt.objects.filter(locks=True, awaits_wording=False).count() == 2
        assert listed(gempunks, show="aloud") == [fact.question]

        word(gempunks, fact, {"Answer for Quill": "Old Marl."})
        assert (told(quill), told(tam)) == (["Old Marl."], ["The GM told you this aloud."])
        assert JournalEntry.objects.matching("marl").get().character == quill

    def test_said_aloud_leaves_a_result_that_the_gm_has_not_seen(
        self, gempunks, fact, tam, tam_rolls_a_clue
    ):
        card = wording_card(gempunks, fact)
        tam_rolls_a_clue()
        word(gempunks, fact, {}, card, aloud="")
        assert Attempt.objects.get(awaits_wording=True).character == tam
