"""The GM's grid and each secret's page show all that every character holds."""

import pytest

from rolls.models import Attempt, Deception, Fact, JournalEntry, Offer, Research
from rolls.presenters.knowledge.holdings import holdings
from rolls.presenters.knowledge.waiting import missed_hooks
from tests.helpers import soup, words
from tests.knowledge.reading import TEXTS, listed, marks
from tests.rolls.playing import attempt, offer, offer_of, told, word, write_fact


@pytest.fixture
def fact(gempunks):
    return write_fact(gempunks, skills=["History"], **TEXTS)


@pytest.fixture
def misled(gempunks, fact, tam, dice):
    dice(1)
    offer(gempunks, fact, tam, roll_now="")
    return JournalEntry.objects.get()


def test_what_is_told_with_no_roll_is_in_the_record(gempunks, fact, tam):
    gempunks.post(gempunks.gm, "rolls:tell", fact, characters=tam.id, text="The clue.")
    assert marks(gempunks) == ["Tam: Clue"]
    page = soup(gempunks.get(gempunks.gm, "rolls:fact", fact)).select_one(".record").text
    assert "Told with no roll" in page
    assert "The clue." in page


def test_further_words_of_unknown_worth_leave_the_mark(gempunks, fact, tam):
    for text in ("The clue.", "And it rained."):
        gempunks.post(gempunks.gm, "rolls:tell", fact, characters=tam.id, text=text)
    assert holdings([fact], [tam])[fact.id][0].mark == "clue"


def test_someone_who_is_told_of_a_lie_is_fooled_no_longer(gempunks, tam):
    gempunks.post(gempunks.gm, "rolls:new_deception", kind="statement", question="Hm.", total=9)
    lie = Deception.objects.get()
    offer(gempunks, lie, tam, roll_now="")
    assert listed(gempunks, show="false") == ["Hm."]
    terms = {"characters": tam.id, "text": "He lied.", "band": "answer"}
    gempunks.post(gempunks.gm, "rolls:tell_deception", lie, **terms)
    assert marks(gempunks) == ["Tam: Saw through it, told later"]


def test_facts_and_lies_are_one_list_newest_first(gempunks, fact):
    gempunks.post(gempunks.gm, "rolls:new_deception", kind="statement", question="Hm.", total=9)
    later = write_fact(gempunks, "Who came later?")
    assert listed(gempunks) == [later.question, "Hm.", fact.question]
    assert listed(gempunks, show="lies") == listed(gempunks, q="hm") == ["Hm."]
    assert listed(gempunks, show="facts") == [later.question, fact.question]


def test_a_roll_made_elsewhere_has_a_band_and_its_words(gempunks, fact, tam):
    gempunks.post(gempunks.gm, "rolls:lock_fact", fact, characters=tam.id, band="lead")
    assert (marks(gempunks), told(tam)) == (["Tam: Lead"], ["The lead."])


def test_facts_are_filtered_and_searched(gempunks, fact, misled, quill):
    write_fact(gempunks, "Where is O’Rourke?", notes="Élodie hid him.")
    offer(gempunks, write_fact(gempunks, "Asked only"), quill)
    assert listed(gempunks, show="unused") == ["Where is O’Rourke?"]
    assert listed(gempunks, show="rolled") == [fact.question]
    assert listed(gempunks, q="elodie o'rourke") == ["Where is O’Rourke?"]


def test_delete_is_offered_only_where_it_would_work(gempunks, fact, tam):
    def offered():
        return (
            "Delete" in soup(gempunks.get(gempunks.gm, "rolls:fact", fact)).find(id="delete").text
        )

    assert offered()
    gempunks.post(gempunks.gm, "rolls:tell", fact, characters=tam.id, text="Psst.")
    assert not offered()


def test_a_link_closes_the_offers_of_those_whom_it_locks(gempunks, fact, misled, tam):
    twin = write_fact(gempunks, "Whose tower?")
    offer(gempunks, twin, tam)
    gempunks.post(gempunks.gm, "rolls:link_fact", twin, same_as=fact.id)
    assert "is deciding" not in words(gempunks.get(gempunks.gm, "rolls:fact", twin))
    assert not Offer.objects.filter(state="open").exists()


def test_a_withdrawn_offer_says_so_and_clears_its_buttons(gempunks, fact, quill):
    offer(gempunks, fact, quill)
    asked = offer_of(fact, quill)
    gempunks.post(gempunks.gm, "rolls:withdraw", asked)
    reply = gempunks.post(gempunks.player, "rolls:offer", asked, htmx=True)
    assert words(reply) == "The GM has taken that question back."
    assert "changed" in reply["HX-Trigger"]
    assert "taken that question back" in words(gempunks.get(gempunks.player, "rolls:offer", asked))


def test_a_refused_retry_clears_its_buttons(gempunks, fact, quill):
    offer(gempunks, fact, quill)
    attempt(gempunks, fact, quill, "History")
    assert "changed" in attempt(gempunks, fact, quill, "History")["HX-Trigger"]
    page = gempunks.get(gempunks.player, "rolls:offer", offer_of(fact, quill))
    assert not soup(page).select("[name=roll_with]")


class TestResearch:
    @pytest.fixture
    def research(self, gempunks, misled):
        gempunks.post(gempunks.other, "rolls:research", misled, how="In the archive")
        return Research.objects.get()

    def test_the_gm_declines_and_the_belief_stands(self, gempunks, research, tam):
        gempunks.post(gempunks.gm, "rolls:answer_research", research, decline="")
        assert told(tam)[-1] == "You cannot look into this further for now."
        assert (Research.objects.count(), marks(gempunks)) == (0, ["Tam: Falsehood"])

    def test_the_player_withdraws(self, gempunks, research, misled):
        gempunks.post(gempunks.other, "rolls:research", misled, withdraw="")
        assert not Research.objects.exists()


class TestAPlotHookThatWasMade:
    @pytest.fixture
    def hook(self, gempunks, tam, dice):
        hook = write_fact(gempunks, skills=["History"], kind="plot_hook", answer="The mayor.")
        dice(1)
        offer(gempunks, hook, tam, roll_now="")
        assert missed_hooks(gempunks.campaign)
        return hook

    def test_away_from_the_app(self, gempunks, hook, quill):
        gempunks.post(gempunks.gm, "rolls:lock_fact", hook, characters=quill.id, band="answer")
        assert not missed_hooks(gempunks.campaign)

    def test_under_a_linked_wording(self, gempunks, hook, quill, dice):
        terms = {"kind": "plot_hook", "answer": "The mayor.", "same_as": hook.id}
        dice(6)
        offer(gempunks, write_fact(gempunks, "Whose?", ["History"], **terms), quill, roll_now="")
        assert Attempt.objects.filter(band="answer").exists()
        assert Fact.objects.count() == 2
        assert not missed_hooks(gempunks.campaign)


@pytest.mark.parametrize(("band", "is_listed"), [("", True), ("answer", False)])
def test_research_puts_a_falsehood_right_only_if_the_gm_says(
    gempunks, fact, misled, band, is_listed
):
    gempunks.post(gempunks.other, "rolls:research", misled, how="At the library")
    gempunks.post(gempunks.gm, "rolls:answer_research", misled.research, text="Dust.", band=band)
    assert listed(gempunks, show="false") == [fact.question] * is_listed
    assert "Dust." in words(gempunks.get(gempunks.gm, "rolls:fact", fact))


def test_an_answer_rolled_after_hearsay_is_credited_to_the_roll(
    gempunks, fact, misled, quill, dice
):
    gempunks.post(gempunks.other, "rolls:retell", misled, characters=quill.id, text="Or so.")
    assert "from Tam, changed" in soup(gempunks.get(gempunks.gm, "rolls:facts")).tbody.text
    dice(6)
    offer(gempunks, fact, quill, roll_now="")
    assert marks(gempunks)[0].startswith("Quill: Answer")
    assert "from Tam" not in soup(gempunks.get(gempunks.gm, "rolls:facts")).tbody.text


@pytest.mark.parametrize(
    ("written", "mark"),
    [
        ("The miller.", "Tam: Answer, heard from Quill"),
        ("The baker.", "Tam: Told, heard from Quill in changed words"),
    ],
)
def test_words_said_aloud_are_compared_once_written(gempunks, quill, tam, dice, written, mark):
    fact = write_fact(gempunks, skills=["History"])
    dice(6)
    offer(gempunks, fact, quill, roll_now="")
    word(gempunks, fact, {}, aloud="")
    heard = JournalEntry.objects.get()
    gempunks.post(gempunks.player, "rolls:retell", heard, characters=tam.id, text="the miller")
    assert marks(gempunks)[1] == "Tam: Told, heard from Quill"
    word(gempunks, fact, {"Answer for Quill": written})
    assert marks(gempunks)[1] == mark


def test_retelling_words_said_aloud_starts_from_what_the_player_wrote(gempunks, fact, quill, tam):
    gempunks.post(gempunks.gm, "rolls:lock_fact", fact, characters=quill.id)
    heard = JournalEntry.objects.get()
    gempunks.post(gempunks.player, "rolls:annotate", heard, remark="It was the miller")
    page = soup(gempunks.get(gempunks.player, "rolls:entry", heard))
    assert page.find(id="retell-text").text == "It was the miller"


@pytest.mark.parametrize("page", ["tell", "lock"])
def test_telling_and_recording_start_with_whoever_was_chosen(gempunks, fact, quill, tam, page):
    reply = offer(gempunks, fact, tam, go_to=page)
    form = soup(gempunks.client(gempunks.gm).get(reply.get("HX-Redirect") or reply.url))
    assert [tick["value"] for tick in form.select("[name=characters][checked]")] == [str(tam.id)]
    assert not Offer.objects.exists()


def test_a_roll_made_elsewhere_can_be_worded_later(gempunks, fact, tam):
    gempunks.post(gempunks.gm, "rolls:lock_fact", fact, characters=tam.id)
    word(gempunks, fact, {"Result for Tam": "It was the miller."}, keep=["Result for Tam"])
    assert told(tam) == ["It was the miller."]


@pytest.mark.parametrize(
    ("told", "mark"),
    [
        (["falsehood", "lead"], "Tam: Falsehood, then a lead"),
        (["answer", "clue"], "Tam: Answer, then a clue"),
        (["falsehood", "clue", "answer"], "Tam: Answer, told later"),
    ],
)
def test_a_hint_neither_takes_an_answer_away_nor_puts_a_falsehood_right(
    gempunks, fact, tam, told, mark
):
    for band in told:
        gempunks.post(gempunks.gm, "rolls:tell", fact, characters=tam.id, text=TEXTS[band])
    assert marks(gempunks) == [mark]
    assert listed(gempunks, show="false") == [fact.question] * ("Falsehood" in mark)


@pytest.mark.parametrize(("band", "is_misled"), [("lead", True), ("answer", False)])
def test_a_retold_falsehood_misleads_anyone_who_lacks_the_answer(
    gempunks, fact, misled, quill, band, is_misled
):
    gempunks.post(gempunks.gm, "rolls:tell", fact, characters=quill.id, text=TEXTS[band])
    gempunks.post(gempunks.other, "rolls:retell", misled, characters=quill.id, text=misled.text)
    assert marks(gempunks)[0].startswith("Quill: Falsehood") == is_misled
