import pytest
from django.db import IntegrityError
from django.test import Client

from characters.models import Character
from characters.services.lifecycle import copy_character
from rolls.models import Attempt, Fact, Roll
from tests.helpers import at_once, words
from tests.rolls.playing import attempt, offer, offer_of, told, write_fact


@pytest.fixture
def fact(gempunks, quill):
    fact = write_fact(gempunks, kind="critical_detail", dc=2, answer="Dwarf sappers.")
    offer(gempunks, fact, quill)
    return fact


@pytest.fixture
def lock(gempunks, quill, fact):
    gempunks.start_session()
    attempt(gempunks, fact, quill, "History")
    return Attempt.objects.get()


def test_a_second_try_by_any_skill_shows_when_they_rolled_and_what_they_were_told(
    gempunks, quill, fact, lock
):
    refusal = words(attempt(gempunks, fact, quill, "People"))
    assert "Quill has already rolled for this" in refusal
    assert "That was in Session 1. Dwarf sappers." in refusal
    assert Roll.objects.count() == 1


def test_the_database_itself_refuses_a_second_lock(gempunks, quill, fact, lock):
    with pytest.raises(IntegrityError):
        Attempt.objects.create(
            campaign=gempunks.campaign, character=quill, fact=fact, detail=fact.detail
        )


def test_of_twenty_parallel_attempts_one_rolls(transactional_db, gempunks, quill, fact):
    url, way = gempunks.url("rolls:offer", offer_of(fact, quill)), gempunks.key("History")
    tabs = [Client(headers={"HX-Request": "true"}) for _ in range(20)]
    for tab in tabs:
        tab.cookies = gempunks.client(gempunks.player).cookies
    replies = at_once(*(lambda tab=tab: tab.post(url, {"roll_with": way}) for tab in tabs))
    assert sum("already rolled" in words(reply) for reply in replies) == 19
    assert (Roll.objects.count(), told(quill)) == (1, ["Dwarf sappers."])
    assert Attempt.objects.get().refused_retries == 19


def test_the_gm_sees_who_is_locked_since_when_by_which_roll_and_their_retries(
    gempunks, quill, fact, lock
):
    attempt(gempunks, fact, quill, "History")
    page = words(gempunks.get(gempunks.gm, "rolls:fact", fact))
    assert "Quill Locked Answer" in page
    assert f"by Quill's History roll of {lock.roll.total} · Session 1" in page
    assert "Refused 1 retry" in page


def test_the_lock_stays_with_the_character_whoever_plays_it(gempunks, quill, fact, lock):
    Character.objects.filter(id=quill.id).update(player=gempunks.other)
    quill.refresh_from_db()
    assert "already rolled" in words(attempt(gempunks, fact, quill, "History"))


def test_a_player_s_other_character_may_roll(gempunks, fact, lock):
    second = gempunks.character("Second", gempunks.player, {"History": 1})
    offer(gempunks, fact, second)
    attempt(gempunks, fact, second, "History")
    assert told(second) == ["Dwarf sappers."]


def test_a_copy_inherits_the_lock(gempunks, quill, fact, lock):
    copy = copy_character(gempunks.gm, quill)
    assert "rolled for this already" in words(offer(gempunks, fact, copy))


def test_a_player_s_later_draft_cannot_roll_and_is_not_locked_by_trying(gempunks, fact):
    draft = gempunks.character("Fresh", gempunks.player, status="draft")
    offer(gempunks, fact, draft)
    assert "Ask the GM to accept it" in words(attempt(gempunks, fact, draft, "History"))
    assert not Attempt.objects.exists()


def test_the_gm_records_a_roll_made_away_from_the_app(gempunks, quill, fact):
    gempunks.post(
        gempunks.gm, "rolls:lock_fact", fact, characters=quill.id, text="Elves, you think."
    )
    assert "Elves, you think." in words(attempt(gempunks, fact, quill, "History"))
    assert not Roll.objects.exists()


def test_a_lifted_lock_is_logged_and_allows_one_more_roll(gempunks, quill, fact, lock):
    assert gempunks.post(gempunks.gm, "rolls:lift", lock, reason="").status_code == 409
    gempunks.post(gempunks.gm, "rolls:lift", lock, reason="Wrong skill")
    page = words(gempunks.get(gempunks.gm, "rolls:fact", fact))
    assert "Lifted by gm" in page
    assert "Wrong skill" in page
    for _ in range(2):
        attempt(gempunks, fact, quill, "History")
    assert Roll.objects.count() == 2


class TestRewording:
    def test_similar_facts_are_suggested_with_who_rolled(self, gempunks, lock):
        def suggested(question):
            return words(gempunks.get(gempunks.gm, "rolls:similar_facts", question=question))

        assert "Who built the tower? Rolled by Quill" in suggested("Who were the tower's builders?")
        assert suggested("Who is the mayor?") == ""

    def test_a_question_asked_as_the_same_detail_shares_the_lock(self, gempunks, quill, fact, lock):
        form = {"question": "Whose tower?", "characters": quill.id, "same_as": fact.id}
        assert "rolled for this already" in words(gempunks.post(gempunks.gm, "rolls:ask", **form))

    def test_linking_shares_locks_until_the_facts_are_unlinked(self, gempunks, quill, fact, lock):
        twin = write_fact(gempunks, "Whose tower?", kind="plot_hook", answer="Theirs.")
        offer(gempunks, twin, quill)
        gempunks.post(gempunks.gm, "rolls:link_fact", twin, same_as=fact.id)
        assert "already rolled" in words(attempt(gempunks, twin, quill, "History"))
        gempunks.post(gempunks.gm, "rolls:link_fact", fact, unlink="")
        offer(gempunks, twin, quill)
        attempt(gempunks, twin, quill, "History")
        assert Attempt.objects.filter(locks=True).count() == 2

    def test_facts_that_were_both_rolled_can_be_linked_and_unlinked(
        self, gempunks, quill, fact, lock
    ):
        twin = write_fact(gempunks, "Whose tower?", skills=["History"])
        offer(gempunks, twin, quill, roll_now="")
        gempunks.post(gempunks.gm, "rolls:link_fact", twin, same_as=fact.id)
        assert Attempt.objects.get(locks=True) == lock
        gempunks.post(gempunks.gm, "rolls:link_fact", fact, unlink="")
        assert {lock.fact for lock in Attempt.objects.filter(locks=True)} == {*Fact.objects.all()}
