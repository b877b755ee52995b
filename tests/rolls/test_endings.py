"""Nothing goes on waiting for someone who cannot answer, or outlasts its session."""

import pytest

from campaign.services import members
from campaign.services.sessions import end_session, start_session
from rolls.models import Callee, Offer, Scare
from rolls.services.corrections import void_roll
from tests.helpers import words
from tests.rolls.playing import act, call, last_roll, offer, write_fact


@pytest.fixture
def tam(gempunks):
    return gempunks.character("Tam", gempunks.player)


def gm_table(table):
    return words(table.get(table.gm, "table:table", play="")).lower()


def test_a_patient_can_be_healed_again_next_session(xina, dice):
    ann = xina.character("Ann", xina.player, {"First Aid": 12})
    for _ in range(2):
        session = start_session(xina.gm)
        dice(3, 4, 5)
        act(xina, xina.player, ann, "heal", "First Aid", patient=ann.id, damage=5)
        assert last_roll().effect.startswith("Heals 1 HP")
        end_session(xina.gm, session)


def test_scares_and_unanswered_questions_end_with_the_session(gempunks, tam):
    session, bob = start_session(gempunks.gm), gempunks.character("Bob")
    act(gempunks, gempunks.player, tam, "frighten", "Bluff", targets=[bob.id])
    offer(gempunks, write_fact(gempunks), tam)
    assert (Scare.objects.count(), Offer.objects.count()) == (1, 1)
    end_session(gempunks.gm, session)
    assert (Scare.objects.count(), Offer.objects.count()) == (0, 0)


def test_a_removed_player_s_character_is_no_longer_deciding(gempunks, tam):
    call(gempunks, tam)
    offer(gempunks, write_fact(gempunks), tam)
    assert gm_table(gempunks).count("deciding") == 2
    members.remove_member(gempunks.gm, gempunks.player)
    assert "deciding" not in gm_table(gempunks)


def test_whoever_can_roll_none_of_a_question_s_skills_is_not_asked(xina):
    ann, bo = (
        xina.character("Ann", xina.player, {"Physician": 12}),
        xina.character("Bo", xina.other),
    )
    fact = write_fact(xina, skills=["Physician"])
    reply = xina.post(xina.gm, "rolls:offer_fact", fact, htmx=True, characters=[ann.id, bo.id])
    assert "Left out: Bo (cannot roll Physician)" in words(reply)
    assert Offer.objects.get().character == ann


@pytest.mark.parametrize("visibility", ["open", "gm"])
def test_a_void_does_not_bring_back_a_call_that_was_answered(gempunks, tam, visibility):
    call(gempunks, tam, roll_now=True, visibility=visibility)
    void_roll(gempunks.gm, last_roll(), "Cocked die")
    assert not Callee.objects.waiting(gempunks.campaign.id)
    assert "deciding" not in gm_table(gempunks)
