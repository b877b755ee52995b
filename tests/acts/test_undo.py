"""The Undo in the GM's feed, and what it says."""

from io import BytesIO

import pytest

from campaign.models import Act, Event, Notice
from campaign.services.acts import undo_act
from campaign.services.sessions import end_session, start_session
from campaign.services.unread import mark_read
from characters.services.lifecycle import copy_character
from characters.services.rules.house_rules import set_house_rules
from rolls.models import Attempt, Deception, Fact, JournalEntry, Offer, Research, Treatment
from rolls.services.calls import roll_outstanding
from rolls.services.knowledge import journal
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.deceptions import make_deception
from rolls.services.knowledge.facts import link_facts
from rolls.services.knowledge.improvising import make_statement
from rolls.services.knowledge.offers import ask, decline
from rulebook.refusal import Refusal
from story.services.handouts import show_handout
from tests.cast import account
from tests.characters.planning import create, plan
from tests.helpers import at_once, soup, words
from tests.rolls.playing import act, attempt, call, last_roll, roll, told
from tests.site.visiting import content_of
from tests.story.preparing import submit
from tests.table.evening import QUESTION, TEXTS, prepare
from transfer.services.archives.unpacking import import_archive


def feed(table):
    return soup(table.get(table.gm, "table:log"))


def text_of(element):
    return " ".join(element.get_text(" ").split())


def tap_undo(table):
    """The topmost in the feed."""
    return table.send(table.gm, feed(table).select_one(".undo")["action"], {}, htmx=True)


def test_a_roll_for_four_is_undone_in_one_tap_and_can_be_made_again(evening):
    party = [evening.petra, evening.quill, evening.tam, evening.wren]
    roll_for(evening.gm, evening.fact, party)
    tap_undo(evening)
    assert (Attempt.objects.count(), JournalEntry.objects.count()) == (0, 0)
    assert not Offer.objects.exists()
    assert QUESTION not in words(evening.get(evening.player, "rolls:history"))
    assert words(evening.get(evening.gm, "rolls:history")).count("Void: Undone by gm") == 4
    assert "Undone" in words(evening.get(evening.gm, "rolls:acts", undone=1))

    roll_for(evening.gm, evening.fact, party)
    again, undone = feed(evening).select("#log > *")
    assert (len(again.select(".line")), len(again.select(".undo"))) == (4, 1)
    assert "is-undone" in undone["class"]
    assert not undone.select(".undo")


def test_it_says_who_had_read_it_and_only_they_get_a_notice(evening):
    journal.tell(evening.gm, [evening.petra, evening.quill], "The cable was cut.")
    mark_read(evening.player, ["told"])
    assert words(tap_undo(evening)) == "Undone. Petra Voss had read it."
    notice = "The GM has taken back Petra Voss’s journal entry “The cable was cut.”"
    assert Notice.objects.get().words == notice
    for page in ("table:table", "rolls:journal"):
        assert notice in words(evening.get(evening.player, page))
        assert "cable" not in words(evening.get(evening.other, page))
    assert not evening.other.unread.exists()
    stranger = evening.post(evening.other, "rolls:dismiss_notice", Notice.objects.get())
    assert stranger.status_code == 404
    evening.post(evening.player, "rolls:dismiss_notice", Notice.objects.get())
    assert "cable" not in words(evening.get(evening.player, "table:table"))


def test_what_a_player_retold_stays_and_is_flagged_for_the_gm(evening):
    (entry,) = journal.tell(evening.gm, [evening.petra], "It was cut.", secret=evening.fact)
    journal.retell(evening.player, entry, [evening.quill], "It snapped.")
    heard = words(evening.get(evening.other, "rolls:journal"))
    assert "Petra Voss had passed it on to Quill, and that stays." in words(tap_undo(evening))
    assert words(evening.get(evening.other, "rolls:journal")) == heard
    assert "retold from words that you have taken back" in text_of(feed(evening))
    assert "of words that you have taken back" in words(
        evening.get(evening.gm, "rolls:fact", evening.fact)
    )


def test_an_ask_goes_with_its_answers(evening):
    ask(evening.gm, evening.fact, [evening.petra, evening.quill])
    attempt(evening, evening.fact, evening.petra, "History")
    assert len(feed(evening).select(".undo")) == 1
    assert "Petra Voss had rolled." in words(tap_undo(evening))
    assert (Offer.objects.count(), Attempt.objects.count()) == (0, 0)
    assert [notice.member for notice in Notice.objects.all()] == [evening.player]


def test_asking_again_takes_in_only_those_who_are_new(evening):
    ask(evening.gm, evening.fact, [evening.petra])
    again = ask(evening.gm, evening.fact, [evening.petra, evening.quill])
    assert again.notice == "Left out: Petra Voss (asked already)."
    tap_undo(evening)
    assert Offer.objects.get().character == evening.petra


def test_whoever_had_passed_before_has_passed_still(evening):
    decline(evening.player, *ask(evening.gm, evening.fact, [evening.petra]).offers)
    for again in (ask, roll_for):
        again(evening.gm, evening.fact, [evening.petra])
        tap_undo(evening)
        assert Offer.objects.get().state == Offer.State.DECLINED


def test_a_player_can_undo_nothing_and_their_own_rolls_have_no_undo(evening):
    roll(evening, evening.player, evening.petra, "History")
    assert not feed(evening).select(".undo")
    (entry,) = roll_for(evening.gm, evening.fact, [evening.petra]).attempts
    assert evening.post(evening.player, "rolls:undo", entry.act_id).status_code == 403
    journal.retell(evening.player, entry.entry, [evening.quill], "So I hear.")
    with pytest.raises(Refusal, match="Only what a GM did"):
        undo_act(evening.gm, Act.objects.first())


def test_it_lasts_until_the_next_session_starts(evening):
    call(evening, evening.petra)
    end_session(evening.gm, evening.session)
    url = soup(evening.get(evening.gm, "rolls:acts")).select_one(".undo")["action"]
    start_session(evening.gm)
    assert not soup(evening.get(evening.gm, "rolls:acts")).select(".undo")
    assert "A session has started since" in words(evening.send(evening.gm, url, {}, htmx=True))


def test_two_tabs_undo_it_once(transactional_db, evening):
    journal.tell(evening.gm, [evening.petra], "It was cut.")
    mark_read(evening.player, ["told"])
    told_act = Act.objects.first()
    results = at_once(*[lambda: undo_act(evening.gm, told_act)] * 2)
    assert sorted(map(str, results)) == ["You told Petra Voss", "gm has undone that already."]
    assert Notice.objects.count() == 1


def test_an_archive_carries_acts_and_notices_and_they_can_still_be_undone(evening):
    journal.tell(evening.gm, [evening.petra], "It was cut.")
    mark_read(evening.player, ["told"])
    tap_undo(evening)
    make_statement(
        evening.gm, evening.grue, "Hm.", honest=False, listeners=[evening.tam], roll_now=True
    )
    archive = content_of(evening.get(evening.gm, "transfer:export_archive"))
    gm = import_archive(account("newcomer"), BytesIO(archive))
    lie, telling, _ = Act.objects.filter(campaign=gm.campaign)
    assert telling.remark == "Petra Voss had read it."
    assert Notice.objects.filter(campaign=gm.campaign).count() == 1
    undo_act(gm, lie)
    for model in (Attempt, JournalEntry):
        assert [row.campaign for row in model.objects.all()] == [evening.campaign]
    assert Deception.objects.get(question="Hm.").campaign == evening.campaign


class TestWhatDependsOnIt:
    def test_a_lie_that_others_were_since_asked_about_waits_for_that_undo(self, evening):
        terms = {"honest": False, "listeners": [evening.petra], "roll_now": True}
        lie = make_statement(evening.gm, evening.grue, "I was asleep.", **terms).secret
        first = Act.objects.first()
        roll_for(evening.gm, lie, [evening.quill])
        assert "Undo that first" in words(evening.post(evening.gm, "rolls:undo", first, htmx=True))
        assert len(told(evening.petra)) == 1
        tap_undo(evening)
        tap_undo(evening)
        assert not Deception.objects.filter(id=lie.id).exists()

    def test_a_copy_s_lock_goes_too(self, evening):
        roll_for(evening.gm, evening.fact, [evening.tam])
        copy_character(evening.gm, evening.tam, agreed=None)
        assert Attempt.objects.count() == 2
        tap_undo(evening)
        assert not Attempt.objects.exists()

    def test_the_lock_passes_to_a_roll_at_a_linked_fact(self, evening):
        other = prepare(evening, "Why is it shut?", **TEXTS)
        first, second = (
            roll_for(evening.gm, f, [evening.tam]).attempts[0] for f in (evening.fact, other)
        )
        link_facts(evening.gm, other, evening.fact)
        undo_act(evening.gm, first.act)
        assert Attempt.objects.get(locks=True) == second

    def test_a_showing_goes_with_what_was_learned_by_examining_it(self, evening):
        (entry,) = show_handout(evening.gm, evening.handout, [evening.petra])
        evening.post(evening.player, "rolls:examine", entry)
        assert len(told(evening.petra)) == 2
        tap_undo(evening)
        assert (told(evening.petra), Attempt.objects.count()) == ([], 0)

    def test_a_fact_that_was_made_up_stays_once_it_has_been_written_for(self, evening):
        asked = {"words": "Who?", "question": "Who?", "characters": evening.tam.id}
        evening.post(evening.gm, "rolls:ask", kind=evening.fact.kind, **asked)
        Fact.objects.filter(question="Who?").update(answer="The lampman.")
        tap_undo(evening)
        assert not Fact.objects.get(question="Who?").offer_set.exists()

    def test_an_earlier_failure_at_a_code_comes_back(self, evening):
        code = Deception(campaign=evening.campaign, kind="code", question="Runes", minutes=5)
        make_deception(evening.gm, code, total=30)
        for _ in range(2):
            roll_for(evening.gm, code, [evening.tam])
        tap_undo(evening)
        assert told(evening.tam) == ["You cannot read it yet. Time spent in all: 5 min."]

    def test_research_waits_for_its_answer_again(self, evening):
        (entry,) = journal.tell(evening.gm, [evening.petra], "It was cut.")
        journal.ask_to_research(evening.player, entry, "Asking the smith")
        journal.answer_research(evening.gm, Research.objects.get(), "With a file.")
        assert JournalEntry.objects.first().how == "Asking the smith"
        tap_undo(evening)
        assert (Research.objects.get().how, told(evening.petra)) == (
            "Asking the smith",
            ["It was cut."],
        )

    def test_legerdemain_waits_to_be_settled_again(self, evening):
        act(
            evening,
            evening.player,
            evening.petra,
            "legerdemain",
            "Legerdemain",
            observers=[evening.grue.id],
        )
        sleight = last_roll()
        evening.post(evening.gm, "rolls:settle_legerdemain", sleight)
        tap_undo(evening)
        sleight.refresh_from_db()
        assert sleight.effect == ""
        assert evening.post(evening.gm, "rolls:settle_legerdemain", sleight).status_code == 302

    def test_an_npc_s_healing_is_taken_back(self, xina, dice):
        medic, ann = (
            xina.character("Medic", None, {"First Aid": 12}),
            xina.character("Ann", xina.player),
        )
        dice(3, 4, 5)
        act(xina, xina.gm, medic, "heal", "First Aid", patient=ann.id, damage=5, visibility="open")
        assert Treatment.objects.exists()
        tap_undo(xina)
        assert not Treatment.objects.exists()


class TestOneEntry:
    @pytest.fixture
    def entry(self, evening, dice):
        dice(1)
        (rolled,) = roll_for(evening.gm, evening.fact, [evening.petra]).attempts
        mark_read(evening.player, ["told"])
        end_session(evening.gm, evening.session)
        start_session(evening.gm)
        return rolled.entry

    def test_it_can_be_corrected_in_a_later_session(self, evening, entry):
        submit(evening, "rolls:correct_entry", entry, text="Bad air.", band="answer")
        assert (told(evening.petra), Attempt.objects.get().band) == (["Bad air."], "answer")
        assert evening.player.unread.filter(kind="told").count() == 1
        assert "It flooded." in words(evening.get(evening.gm, "rolls:acts", undone=1))

    def test_the_fact_s_own_words_bring_their_verdict(self, evening, entry):
        submit(evening, "rolls:correct_entry", entry, text=evening.fact.answer)
        assert Attempt.objects.get().band == "answer"

    def test_a_new_verdict_on_the_same_words_is_not_heard_by_the_player(self, evening, entry):
        heard = Event.objects.known_to(evening.player).count()
        submit(evening, "rolls:correct_entry", entry, band="clue")
        assert Attempt.objects.get().band == "clue"
        assert Event.objects.known_to(evening.player).count() == heard

    def test_a_player_s_own_line_on_it_is_given_back(self, evening, entry):
        evening.post(evening.player, "rolls:annotate", entry, remark="Ask the widow")
        evening.post(evening.gm, "rolls:take_back_entry", entry)
        assert evening.player.notices.get().words.endswith("You had written: “Ask the widow”")

    def test_it_can_be_taken_back_and_its_lock_stays(self, evening, entry):
        evening.post(evening.gm, "rolls:take_back_entry", entry)
        assert (told(evening.petra), Attempt.objects.get().locks) == ([], True)
        assert "Petra Voss: Locked" in str(soup(evening.get(evening.gm, "rolls:facts")))
        assert "has taken back" in words(evening.get(evening.player, "table:table"))
        assert "It flooded. Petra Voss had read it." in words(evening.get(evening.gm, "rolls:acts"))


class TestWhatARollDidToASheet:
    @pytest.fixture
    def draft(self, xina):
        xina.start_session()
        draft = create(xina)
        plan(xina, xina.player, draft, {"Bow": 2})
        return draft

    def status(self, character):
        character.refresh_from_db()
        return character.status

    @pytest.mark.parametrize("by", ["roll", "answer", "fact"])
    def test_a_draft_that_it_brought_into_play_is_a_draft_again(self, xina, draft, by):
        if by == "roll":
            roll(xina, xina.gm, draft, "Bow")
        elif by == "answer":
            roll_outstanding(xina.gm, call(xina, draft, skill="Bow"))
        else:
            xina.lore = "Bow"
            roll_for(xina.gm, prepare(xina, QUESTION, **TEXTS), [draft])
        assert self.status(draft) == "in_play"
        assert "Wren is a draft again." in words(tap_undo(xina))
        assert self.status(draft) == "draft"

    def test_it_stays_in_play_until_its_later_rolls_are_undone_too(self, xina, draft):
        for _ in range(2):
            roll(xina, xina.gm, draft, "Bow")
        second, first = Act.objects.all()
        assert "they have rolled since" in undo_act(xina.gm, first).remark
        assert self.status(draft) == "in_play"
        undo_act(xina.gm, second)
        assert self.status(draft) == "draft"

    @pytest.mark.parametrize("opened", ["before", "after"])
    def test_an_open_sheet_does_not_stay_in_play_for_a_hidden_roll(self, xina, draft, opened):
        set_house_rules(xina.gm, open_sheets=opened == "before")
        roll(xina, xina.gm, draft, "Bow")
        roll(xina, xina.player, draft, "Bow", visibility="private")
        tap_undo(xina)
        set_house_rules(xina.gm, open_sheets=True)
        assert self.status(draft) == "draft"

    def test_practice_that_was_spent_stays_and_the_gm_is_told(self, xina):
        wren = create(xina)
        plan(xina, xina.player, wren, {"Bow": 2})
        xina.start_session()
        roll(xina, xina.gm, wren, "Bow")
        end_session(xina.gm, xina.campaign.open_session())
        plan(xina, xina.player, wren, {"Bow": 4})
        remark = undo_act(xina.gm, Act.objects.get()).remark
        assert "has since used this roll of Bow to advance" in remark
        assert "their sheet has changed" in remark
        assert self.status(wren) == "in_play"
