"""Knowledge travels: from the GM, from handouts and from one character to another."""

import pytest

from campaign.models import Event, Picture
from rolls.models import Attempt, Deception, JournalEntry, Offer
from rolls.services.knowledge.deceptions import make_deception
from rolls.services.knowledge.journal import show_handout, tell
from rolls.services.undoing import correct_entry
from tests.helpers import soup, words
from tests.knowledge.reading import TEXTS, listed, marks
from tests.rolls.playing import offer, told, write_fact


def latest(character):
    return JournalEntry.objects.filter(character=character).first()


def retell(table, teller, hearer, text, **ticks):
    terms = {"characters": hearer.id, "text": text, **ticks}
    return table.post(teller.player, "rolls:retell", latest(teller), htmx=True, **terms)


def journal(table, member, **query):
    return " ".join(
        soup(table.get(member, "rolls:journal", **query)).find(id="entries").text.split()
    )


@pytest.fixture
def fact(gempunks, quill, dice):
    fact = write_fact(gempunks, skills=["History"], **TEXTS)
    dice(6)
    offer(gempunks, fact, quill, roll_now="")
    return fact


def test_a_hearer_gets_the_teller_s_words_and_name_only(gempunks, fact, quill, tam):
    reply = retell(gempunks, quill, tam, "Giants did.")
    assert "Quill told Tam." in words(gempunks.client(quill.player).get(reply["HX-Redirect"]))
    heard = journal(gempunks, gempunks.other)
    assert "Giants did. Heard from Quill" in heard
    assert "tower" not in heard
    assert "Passed on to Tam" in journal(gempunks, gempunks.player)
    assert marks(gempunks)[1] == "Tam: Told, heard from Quill in changed words"
    event = Event.objects.get(kind="told", subject_id=latest(tam).id)
    assert event.audience.players == {gempunks.other.id}


def test_the_question_goes_along_if_the_teller_includes_it(gempunks, fact, quill, tam):
    retell(gempunks, quill, tam, "the answer", with_question="on")
    assert "Who built the tower?" in journal(gempunks, gempunks.other, q="TOWER quill")
    assert marks(gempunks)[1] == "Tam: Answer, heard from Quill"


def test_a_verdict_on_a_statement_is_retold_with_the_statement_by_default(gempunks, quill, tam):
    truth = Deception(campaign=gempunks.campaign, kind="statement", question="I saw", honest=True)
    make_deception(gempunks.gm, truth)
    (entry,) = tell(gempunks.gm, [quill], "You notice no sign of a lie.", secret=truth)
    page = soup(gempunks.get(quill.player, "rolls:entry", entry))
    assert page.find(id="retell-question").has_attr("checked")


def test_hearing_is_not_a_roll_and_locks_nobody(gempunks, fact, quill, tam, dice):
    retell(gempunks, quill, tam, "The answer.")
    dice(4)
    offer(gempunks, fact, tam, roll_now="")
    assert marks(gempunks)[1] == "Tam: Lead, and heard from Quill"


def test_a_change_is_remembered_down_the_chain(gempunks, fact, quill, tam):
    wren = gempunks.character("Wren", gempunks.player)
    retell(gempunks, quill, tam, "Giants did.")
    retell(gempunks, tam, wren, "Giants did.")
    assert marks(gempunks)[2] == "Wren: Told, heard from Tam in changed words"


@pytest.mark.parametrize(
    ("text", "band"), [("The answer, spelt right.", ""), ("The clue.", "clue")]
)
def test_correcting_the_teller_s_entry_leaves_what_was_heard(
    gempunks, fact, quill, tam, text, band
):
    wren = gempunks.character("Wren", gempunks.player)
    retell(gempunks, quill, tam, "The answer.")
    correct_entry(gempunks.gm, latest(quill), text, band)
    retell(gempunks, tam, wren, "The answer.")
    assert marks(gempunks)[1:] == ["Tam: Answer, heard from Quill", "Wren: Answer, heard from Tam"]


@pytest.mark.parametrize(
    ("retold", "corrected", "band", "mark"),
    [
        ("The answer.", "The answer, spelt right.", "", "Answer, heard from Quill"),
        ("The answer.", "Giants did.", "falsehood", "Falsehood, heard from Quill"),
        ("The anwser.", "The answer.", "", "Answer, heard from Quill"),
        ("Giants did.", "Ogres did.", "", "Told, heard from Quill in changed words"),
    ],
)
def test_a_gm_s_correction_is_not_the_teller_s_change(
    gempunks, fact, quill, tam, retold, corrected, band, mark
):
    retell(gempunks, quill, tam, retold)
    correct_entry(gempunks.gm, latest(tam), corrected, band)
    assert marks(gempunks)[1] == f"Tam: {mark}"


def test_a_falsehood_that_is_passed_on_is_believed_at_second_hand(gempunks, quill, tam):
    fact = write_fact(gempunks, **TEXTS)
    gempunks.post(gempunks.gm, "rolls:tell", fact, characters=quill.id, text="The falsehood.")
    retell(gempunks, quill, tam, "The falsehood.")
    gempunks.post(gempunks.gm, "rolls:tell", fact, characters=quill.id, text="The answer.")
    assert listed(gempunks, show="false") == [fact.question]


def test_a_player_retells_only_their_own_entries_and_only_to_the_party(gempunks, fact, quill, tam):
    terms = {"characters": quill.id, "text": "Hm."}
    assert gempunks.post(gempunks.other, "rolls:retell", latest(quill), **terms).status_code == 404
    spy = gempunks.character("Spy", None, hidden=True)
    assert retell(gempunks, quill, spy, "Hm.").status_code == 409
    assert "Write what Quill tells" in words(retell(gempunks, quill, tam, " "))
    assert JournalEntry.objects.count() == 1


def test_the_gm_tells_anyone_anything_and_the_feed_has_it_once(xina):
    party = [xina.character(name, xina.player) for name in ("Odo", "Ilsa")]
    ids = [character.id for character in party]
    xina.post(xina.gm, "rolls:tell_anything", characters=ids, text="You are followed.")
    assert [told(character) for character in party] == [["You are followed."]] * 2
    (telling,) = soup(xina.get(xina.gm, "table:log")).select(".act")
    assert [p.text for p in telling.select("p")] == ["You told Ilsa and Odo", "You are followed."]


class TestHandouts:
    @pytest.fixture
    def show(self, gempunks, quill):
        def shown(kind, total, **terms):
            paper = Deception(campaign=gempunks.campaign, kind=kind, question="Paper", **terms)
            make_deception(gempunks.gm, paper, total=total)
            picture = Picture.objects.create(
                campaign=gempunks.campaign, content=b"", width=1, height=1
            )
            return show_handout(gempunks.gm, [quill], "A deed", "**Mine**", picture, paper)[0]

        return shown

    def examine(self, table, entry):
        return words(table.post(entry.character.player, "rolls:examine", entry, htmx=True))

    def test_it_is_examined_once_when_the_player_chooses(self, gempunks, quill, show, dice):
        entry = show("document", 4)
        page = soup(gempunks.get(gempunks.player, "rolls:journal"))
        assert page.select_one(".told-text strong").text == "Mine"
        assert str(entry.picture_id) in page.select_one(".told-picture img")["src"]
        assert page.select("[id^=examine]")
        assert not Offer.objects.exists()
        dice(4)
        assert self.examine(gempunks, entry) == "That is a forgery."
        assert latest(quill).question == "A deed"
        assert "already rolled" in self.examine(gempunks, entry)
        assert not soup(gempunks.get(gempunks.player, "rolls:journal")).select("[id^=examine]")

    def test_a_lifted_lock_brings_the_button_back_with_no_offer(self, gempunks, show):
        self.examine(gempunks, show("document", 4))
        gempunks.post(gempunks.gm, "rolls:lift", Attempt.objects.get(), reason="A lens")
        assert soup(gempunks.get(gempunks.player, "rolls:journal")).select("[id^=examine]")
        assert not Offer.objects.exists()

    def test_a_code_is_tried_until_it_is_read(self, gempunks, show, dice):
        entry = show("code", 4, minutes=5, truth="At dawn.")
        dice(5, 6)
        assert self.examine(gempunks, entry) == "You cannot read it yet. Time spent in all: 5 min."
        assert self.examine(gempunks, entry).endswith("10 min. At dawn.")

    def test_whoever_it_is_passed_to_can_examine_it(self, gempunks, quill, tam, show, dice):
        entry = show("document", 4)
        retell(gempunks, quill, tam, entry.text, with_picture="on")
        copy = latest(tam)
        assert (copy.picture, copy.original, copy.question) == (entry.picture, entry, "")
        assert marks(gempunks) == [
            "Quill: Has it, unexamined",
            "Tam: Has it, unexamined, heard from Quill",
        ]
        dice(3)
        assert self.examine(gempunks, copy) == "You find nothing amiss."
        assert marks(gempunks)[1] == "Tam: Fooled, and heard from Quill"
        assert "Paper" not in journal(gempunks, gempunks.other)

    def test_a_long_one_is_cut_short_in_the_list_and_whole_on_its_page(self, gempunks, quill):
        (entry,) = show_handout(gempunks.gm, [quill], "A saga", "Once more. " * 2000 + "Finis")
        assert "Finis" not in journal(gempunks, gempunks.player, q="finis")
        assert "Read it all" in journal(gempunks, gempunks.player, q="finis")
        assert "Finis" in words(gempunks.get(gempunks.player, "rolls:entry", entry))

    def test_a_very_long_one_is_not_passed_to_a_crowd_at_once(self, gempunks, quill):
        (entry,) = show_handout(gempunks.gm, [quill], "A saga", "x" * JournalEntry.LONGEST)
        for number in range(11):
            gempunks.character(f"Miner {number}", gempunks.other)
        terms = {"text": entry.text, "characters": "everyone"}
        reply = gempunks.post(gempunks.player, "rolls:retell", entry, htmx=True, **terms)
        assert words(reply) == "A text this long can be passed to 10 characters at a time."

    def test_nothing_else_can_be_examined(self, gempunks, fact, quill):
        assert "Only a handout" in self.examine(gempunks, latest(quill))


def test_a_hidden_npc_is_not_named_by_a_retelling(gempunks, tam):
    spy = gempunks.character("The Assayer", hidden=True)
    (entry,) = tell(gempunks.gm, [spy], "The seam sings.")
    reply = gempunks.post(gempunks.gm, "rolls:retell", entry, characters=tam.id, text="It sings.")
    assert "Show The Assayer to the players first" in words(reply)
    assert told(tam) == []
