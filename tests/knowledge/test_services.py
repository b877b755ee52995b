"""What other apps rely on: permissions, exact chances, events and cost."""

from fractions import Fraction

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.models import Event
from rolls.models import Attempt, Deception, Fact, JournalEntry, Research
from rolls.services.knowledge import (
    attempts,
    deceptions,
    facts,
    improvising,
    journal,
    offers,
    wording,
)
from rolls.services.knowledge.odds import answer_chances
from rolls.services.knowledge.scopes import Scope
from tests.knowledge.reading import TEXTS
from tests.rolls.playing import write_fact


def deception(table, kind, total=None, **terms):
    unsaved = Deception(campaign=table.campaign, kind=kind, question="Hm.", **terms)
    deceptions.make_deception(table.gm, unsaved, total=total)
    return unsaved


def test_only_a_gm_of_the_campaign_may_do_a_gm_s_acts(gempunks, xina, quill, tam):
    fact, lie = write_fact(gempunks, skills=["History"], **TEXTS), deception(gempunks, "code", 3)
    (offer,) = offers.ask(gempunks.gm, fact, [tam]).offers
    (lock,) = attempts.roll_for(gempunks.gm, fact, [quill]).attempts
    journal.ask_to_research(gempunks.player, lock.entry, "")
    research = Research.objects.get()
    acts = [
        (facts.save_fact, fact, Scope()),
        (facts.widen_scope, fact, Scope()),
        (facts.link_facts, fact, fact),
        (facts.unlink_fact, fact),
        (facts.delete_fact, fact),
        (facts.mark_delivered, fact),
        (deceptions.make_deception, lie, (), 9),
        (deceptions.edit_deception, lie),
        (deceptions.delete_deception, lie),
        (offers.ask, fact, [quill]),
        (offers.withdraw, offer),
        (offers.decline, offer),
        (attempts.attempt, offer, gempunks.key("History")),
        (attempts.roll_for, fact, [quill]),
        (attempts.record_away_rolls, fact, [quill]),
        (offers.lift_lock, lock, "Please"),
        (improvising.settle_deception, lie, [quill]),
        (improvising.set_aside, lie),
        (wording.say_aloud, fact),
        (wording.word_results, fact, []),
        (journal.tell, [quill], "Psst."),
        (journal.show_handout, [quill], "A map", ""),
        (journal.answer_research, research, "Yes."),
        (journal.decline_research, research),
    ]
    for member in (gempunks.player, xina.gm):
        for act, *arguments in acts:
            with pytest.raises(PermissionDenied):
                act(member, *arguments)
    for act, *arguments in [
        (journal.retell, lock.entry, [tam], "Psst."),
        (journal.ask_to_research, lock.entry, ""),
        (journal.withdraw_research, research),
        (attempts.examine, lock.entry),
    ]:
        with pytest.raises(PermissionDenied):
            act(gempunks.other, *arguments)


def test_each_act_publishes_its_kind_to_those_concerned(gempunks, quill):
    def latest(kind):
        event = Event.objects.filter(kind=kind).last()
        return event.subject_id, event.audience.includes(gempunks.player), event.actor_id

    gm, player, fact = gempunks.gm, gempunks.player, write_fact(gempunks)
    (offer,) = offers.ask(gm, fact, [quill]).offers
    assert latest("offered") == (offer.id, True, gm.id)
    attempts.attempt(player, offer, gempunks.key("History"))
    assert latest("needs_wording") == (fact.id, False, player.id)
    wording.say_aloud(gm, fact)
    assert latest("told") == (JournalEntry.objects.get().id, True, gm.id)
    journal.ask_to_research(player, JournalEntry.objects.get(), "")
    assert latest("requested") == (Research.objects.get().id, True, player.id)


class TestChances:
    def test_they_follow_sheets_and_locks(self, gempunks, quill, tam):
        detail = write_fact(gempunks, skills=["History"], kind="critical_detail", dc=6)

        def chances():
            return answer_chances(gempunks.campaign, [detail], [quill, tam])[detail.id]

        assert chances() == {quill.id: Fraction(5, 6), tam.id: Fraction(1, 6)}
        attempts.roll_for(gempunks.gm, detail, [quill])
        assert chances() == {quill.id: 0, tam.id: Fraction(1, 6)}

    def test_with_deceptions(self, gempunks, tam):
        secrets = [
            deception(gempunks, "statement", 4),
            deception(gempunks, "statement", 4, honest=True),
            deception(gempunks, "statement", 4, maker=tam),
            deception(gempunks, "code", 4),
            deception(gempunks, "code", 5),
        ]
        chances = answer_chances(gempunks.campaign, secrets, [tam])
        assert [chances[secret.id][tam.id] for secret in secrets] == [Fraction(1, 3), 0, 0, 1, 0]


@pytest.mark.parametrize("roll_now", [False, True])
def test_a_crowd_takes_no_more_queries_than_a_few(gempunks, roll_now):
    gempunks.start_session()
    party = [gempunks.character(f"Miner {n}", gempunks.player) for n in range(12)]

    def queries(question, characters):
        fact = Fact(campaign=gempunks.campaign, kind="useful_fact", question=question, **TEXTS)
        scope = Scope(skills=[(gempunks.skill("History"), "")])
        with CaptureQueriesContext(connection) as captured:
            improvising.improvise(gempunks.gm, fact, scope, characters, roll_now=roll_now)
        return len(captured)

    queries("Warming up?", party)
    assert queries("Few?", party[:2]) == queries("Many?", party)
    assert Attempt.objects.count() == (26 if roll_now else 0)
