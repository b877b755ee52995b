import pytest

from campaign.models import Event
from campaign.text import in_quotes
from rolls.models import Attempt, Deception, JournalEntry, MakerCheck, Offer, Roll
from rolls.presenters.knowledge.waiting import unsettled_deceptions
from rolls.services.knowledge.deceptions import edit_deception, make_deception
from tests.helpers import soup, words
from tests.rolls.playing import act, attempt, last_roll, offer, told, version_of

NO_SIGN = "You notice no sign of a lie."


@pytest.fixture
def make(gempunks):
    def deception(kind, **terms):
        data = {"kind": kind, "question": "Nobody goes below.", **terms}
        assert gempunks.post(gempunks.gm, "rolls:new_deception", **data).status_code == 302
        return Deception.objects.first()

    return deception


@pytest.fixture
def examine(gempunks, dice):
    """A new character examines it, with a check of the given total."""

    def once(deception, skill, total):
        examiner = gempunks.character("Examiner", gempunks.player, {skill: 5})
        offer(gempunks, deception, examiner)
        dice(total - 5)
        attempt(gempunks, deception, examiner, skill)
        return examiner

    return once


@pytest.mark.parametrize(
    ("kind", "skill", "needed", "failure", "success"),
    [
        ("statement", "Insight", 8, NO_SIGN, "That is a lie."),
        ("disguise", "Insight", 8, "They seem to be who they say they are.", "That is a disguise."),
        ("document", "Scripts", 7, "You find nothing amiss.", "That is a forgery."),
    ],
)
def test_the_ties_differ_against_a_check_of_7(make, examine, kind, skill, needed, failure, success):
    deception = make(kind, total=7)
    assert told(examine(deception, skill, needed - 1)) == [failure]
    assert told(examine(deception, skill, needed)) == [success]


def test_the_truth_reads_like_an_undetected_lie(make, examine):
    assert told(examine(make("statement", honest="on"), "Insight", 11)) == [NO_SIGN]


def test_the_maker_s_check_is_rolled_once_and_kept(gempunks, make, examine, dice):
    grue = gempunks.character("Grue", None, {"Bluff": 4})
    dice(3)
    lie = make("statement", maker=grue.id)
    for total in (7, 8):
        examine(lie, "Insight", total)
    assert MakerCheck.objects.get().total == Roll.objects.get(character=grue).total == 7


def test_a_listener_uses_insight_or_knowledge_never_both(gempunks, make, examine):
    lie = make("statement", total=9)
    gempunks.post(gempunks.gm, "rolls:name_skill", lie, skill=gempunks.key("People"), total=6)
    listener = examine(lie, "Insight", 7)
    assert "already rolled" in words(attempt(gempunks, lie, listener, "People"))
    assert told(examine(lie, "People", 7)) == ["That is a lie."]


def test_only_a_statement_can_be_checked_with_knowledge(gempunks, make):
    mask, people = make("disguise", total=9), gempunks.key("People")
    reply = gempunks.post(gempunks.gm, "rolls:name_skill", mask, skill=people, total=6)
    assert "Only a statement" in words(reply)


@pytest.mark.parametrize(("check", "dc"), [(5, 8), (6, 9), (7, 11)])
def test_a_code_needs_half_again_its_maker_s_check(make, check, dc):
    assert make("code", total=check).checks.get().dc == dc


def test_decoding_is_retried_and_the_time_adds_up(gempunks, make, examine, dice):
    code = make("code", total=5, minutes=20, truth="By the north cart.")
    reader = examine(code, "Scripts", 7)
    dice(3)
    for _ in range(2):
        attempt(gempunks, code, reader, "Scripts")
    assert told(reader) == [
        "You cannot read it yet. Time spent in all: 20 min.",
        "You break the code. Time spent in all: 40 min.\nBy the north cart.",
    ]


def test_a_player_lies_blind_and_never_learns_who_checked(gempunks, dice):
    petra = gempunks.character("Petra", gempunks.other, {"Bluff": 3})
    listener = gempunks.character("Listener", gempunks.player)
    dice(2, 6)
    act(gempunks, gempunks.other, petra, "statement", "Bluff", question="I am the inspector.")
    assert not soup(gempunks.get(gempunks.other, "rolls:roll", last_roll())).select(".die")
    assert "A lie, from Petra" in words(gempunks.get(gempunks.gm, "table:table"))
    offer(gempunks, Deception.objects.get(), listener, roll_now="")
    assert told(listener) == ["That is a lie."]
    assert "Listener" not in words(gempunks.get(gempunks.other, "table:log"))


def test_the_gm_s_grid_marks_who_was_fooled(gempunks, make, examine):
    examine(make("document", total=9), "Scripts", 6)
    grid = soup(gempunks.get(gempunks.gm, "rolls:facts"))
    assert grid.select_one("td .mark-falsehood")["title"] == "Examiner: Fooled"


def test_a_lie_needs_a_maker_or_a_total(gempunks):
    reply = gempunks.post(gempunks.gm, "rolls:new_deception", kind="statement", question="Hm.")
    assert "Choose who made it" in words(reply)
    assert not Deception.objects.exists()


def test_xina_has_no_deceptions(xina):
    assert xina.get(xina.gm, "rolls:new_deception").status_code == 404


def test_a_failed_try_at_a_code_made_elsewhere_locks_nobody(gempunks, make, tam):
    code = make("code", total=5, minutes=20)
    for _ in range(2):
        gempunks.post(gempunks.gm, "rolls:lock_deception", code, characters=tam.id, band="no_idea")
    assert told(tam)[-1] == "You cannot read it yet. Time spent in all: 40 min."
    assert not Attempt.objects.filter(locks=True).exists()


@pytest.mark.parametrize(("hidden", "speaker"), [(False, "Grue"), (True, "Someone")])
def test_a_journal_names_a_speaker_whom_the_player_may_know(gempunks, tam, hidden, speaker):
    grue = gempunks.character("Grue", None, hidden=hidden)
    said = {"question": "All is well.", "honest": "on", "characters": tam.id, "roll_now": "on"}
    gempunks.post(gempunks.gm, "rolls:say", grue, **said)
    entry = soup(gempunks.get(gempunks.other, "rolls:journal")).select_one("article p")
    assert entry.text == f"{speaker} said: “All is well.”"


def test_speech_gets_one_pair_of_quotation_marks_and_keeps_its_own():
    assert in_quotes('"All is well."') == "“All is well.”"
    assert in_quotes('He said "no"') == '“He said "no"”'


def test_a_disguise_never_names_its_maker(gempunks, make, tam):
    grue = gempunks.character("Grue", None, hidden=False)
    offer(gempunks, make("disguise", maker=grue.id), tam, roll_now="")
    assert "Grue" not in soup(gempunks.get(gempunks.other, "rolls:journal")).find(id="entries").text


class TestAPlayerSLie:
    @pytest.fixture
    def lie(self, gempunks, quill, dice):
        guard = gempunks.character("Guard", None, {"Insight": 2})
        lie = Deception(campaign=gempunks.campaign, kind="statement", maker=quill, question="Hm.")
        dice(4)
        make_deception(gempunks.player, lie, addressed_to=[guard])
        assert [card.listeners for card in unsettled_deceptions(gempunks.campaign)] == ["Guard"]
        return lie

    def test_is_settled_in_one_act(self, gempunks, lie, dice):
        dice(2)
        assert words(gempunks.post(gempunks.gm, "rolls:settle", lie, htmx=True)) == "Guard: Fooled."
        assert unsettled_deceptions(gempunks.campaign) == []

    def test_or_let_pass(self, gempunks, lie):
        gempunks.post(gempunks.gm, "rolls:settle", lie, set_aside="")
        assert unsettled_deceptions(gempunks.campaign) == []

    @pytest.mark.parametrize("button", [{}, {"roll_now": ""}])
    def test_its_maker_is_never_asked(self, gempunks, lie, quill, tam, dice, button):
        dice(1)
        reply = offer(gempunks, lie, quill, tam, **button)
        assert "Quill (made it)" in words(gempunks.client(gempunks.gm).get(reply.url))
        assert not Offer.objects.filter(character=quill).exists()
        assert not Attempt.objects.filter(character=quill).exists()


class TestEditing:
    def edit(self, table, deception, **fields):
        terms = {"kind": "statement", "question": "Reworded.", **fields}
        version = version_of(table, deception)
        return table.post(table.gm, "rolls:edit_deception", deception, version=version, **terms)

    def test_the_kept_check_survives_new_words(self, gempunks, make, dice):
        grue = gempunks.character("Grue", None)
        dice(3)
        self.edit(gempunks, make("statement", maker=grue.id), maker=grue.id)
        assert (Deception.objects.get().question, MakerCheck.objects.get().total) == (
            "Reworded.",
            3,
        )

    def test_a_truth_that_becomes_a_lie_needs_a_check(self, gempunks, make):
        truth = make("statement", honest="on")
        assert "type the total" in words(self.edit(gempunks, truth))
        assert Deception.objects.get().honest
        self.edit(gempunks, truth, total=6)
        assert MakerCheck.objects.get().dc == 7

    def test_once_examined_only_its_words_can_change(self, gempunks, make, examine):
        lie = make("statement", total=9)
        listener = examine(lie, "Insight", 7)
        assert self.edit(gempunks, lie, honest="on").status_code == 422
        assert self.edit(gempunks, lie).status_code == 302
        assert JournalEntry.objects.get(character=listener).question == "Nobody goes below."


def test_a_player_hears_that_a_question_went_when_their_character_became_its_maker(gempunks, tam):
    forgery = Deception(campaign=gempunks.campaign, kind="document", question="A deed")
    make_deception(gempunks.gm, forgery, total=5)
    offer(gempunks, forgery, tam)
    heard = Event.objects.known_to(tam.player).count()
    forgery.maker = tam
    edit_deception(gempunks.gm, forgery, total=5)
    assert not forgery.offer_set.exists()
    assert Event.objects.known_to(tam.player).count() == heard + 1


@pytest.mark.parametrize(
    "written",
    [{"remark": "X is the shaft?"}, {"starred": True}, {"text": "It looks like a tally."}],
)
def test_a_failure_that_someone_wrote_on_outlasts_the_next(gempunks, make, examine, dice, written):
    code = make("code", total=9, minutes=20)
    reader = examine(code, "Scripts", 6)
    JournalEntry.objects.update(**written)
    dice(1, 1)
    for _ in range(2):
        attempt(gempunks, code, reader, "Scripts")
    assert len(told(reader)) == 2
    assert JournalEntry.objects.filter(**written).exists()


def test_a_failed_try_at_a_code_replaces_the_last_failure(gempunks, make, examine, dice):
    code = make("code", total=9, minutes=20)
    reader = examine(code, "Scripts", 6)
    dice(1, 1)
    for _ in range(2):
        attempt(gempunks, code, reader, "Scripts")
    (card,) = told(reader)
    assert card.endswith("60 min.")
    assert reader.player.unread.count() == 1
