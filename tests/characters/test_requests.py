"""No request vanishes without a word, and none gets round a rule by having waited."""

import pytest

from campaign.models import Event
from characters.models import CharacterClass, Request
from tests.characters.planning import (
    confirm,
    create,
    edit,
    in_play,
    left,
    levels,
    plan,
    subfield,
    waiting,
)
from tests.helpers import soup, words

STUDIED = {"amount": 8, "study": "A week at the butts"}
CARAVANS = {"amount": 4, "new_subject": "caravans", "study": "On the road"}


@pytest.fixture
def wren(xina):
    return in_play(xina, {"Bow": 4})


def summaries():
    return [request.summary for request in Request.objects.waiting()]


def test_requests_for_two_attributes_both_wait_and_the_form_shows_them(xina, wren):
    edit(xina, xina.player, "characters:edit", wren, dx=11)()
    edit(xina, xina.player, "characters:edit", wren, iq=11)()
    assert summaries() == ["DX: 10 → 11", "IQ: 10 → 11"]
    form = words(xina.get(xina.player, "characters:edit", wren))
    assert all(f"Waiting for the GM: {summary}" in form for summary in summaries())
    for request in Request.objects.waiting():
        xina.post(xina.gm, "characters:approve", request)
    wren.refresh_from_db()
    assert wren.scores == {"ST": 10, "DX": 11, "IQ": 11, "HT": 10}


def test_a_request_that_a_later_change_replaces_says_so(xina, wren):
    plan(xina, xina.player, wren, {"Bow": STUDIED})
    assert "can replace that request" in words(xina.get(xina.gm, "characters:plan", wren))
    plan(xina, xina.gm, wren, {"Bow": 12})
    sheet = words(xina.get(xina.player, "characters:sheet", wren))
    assert "Bow: 10 → 11 Withdrawn Replaced by a later change to Bow" in sheet


def test_a_waiting_request_names_the_level_that_approving_it_would_give(xina, wren):
    plan(xina, xina.player, wren, {"Bow": STUDIED})
    edit(xina, xina.gm, "characters:edit", wren, dx=12)()
    assert summaries() == ["Bow: 12 → 13"]
    bow = xina.skill("Bow")
    confirm(edit(xina, xina.gm, "characters:edit_skill", bow, name="Longbow", type="PH"))
    assert "Longbow: 11 → 12" in words(xina.get(xina.player, "characters:sheet", wren))
    xina.post(xina.gm, "characters:approve", waiting())
    assert levels(wren) == {"Longbow": 12}
    assert "Longbow: 11 → 12 Approved" in words(xina.get(xina.player, "characters:sheet", wren))


def test_waiting_requests_go_with_a_character_that_is_handed_over(xina, wren):
    plan(xina, xina.player, wren, {"Bow": STUDIED})
    xina.post(xina.gm, "characters:hand_over", wren, player=xina.other.id)
    assert (
        "Bow: 10 → 11"
        in soup(xina.get(xina.other, "characters:sheet", wren)).find(id="waiting").text
    )
    xina.post(xina.gm, "characters:approve", waiting())
    assert levels(wren) == {"Bow": 11}


def test_retiring_names_the_requests_that_it_would_withdraw(xina, wren):
    plan(xina, xina.player, wren, {"Bow": STUDIED})

    def retire(**data):
        return xina.post(xina.player, "characters:retire", wren, **data)

    assert "This request is withdrawn: Bow: 10 → 11" in words(retire())
    assert len(summaries()) == 1
    confirm(retire)
    assert summaries() == []


def test_a_new_subject_that_is_on_the_sheet_already_is_refused(xina):
    draft = create(xina)
    plan(xina, xina.player, draft, {"Lore": CARAVANS | {"amount": 12}})
    again = plan(xina, xina.player, draft, {"Lore": CARAVANS | {"new_subject": "Caravans"}})
    assert "Lore [caravans] is already on the sheet" in words(again)
    assert (levels(draft), left(draft)) == ({"Lore [caravans]": 14}, 28)


def test_a_new_subject_that_waits_has_its_own_row_and_is_not_asked_for_twice(xina, wren):
    plan(xina, xina.player, wren, {"Lore": CARAVANS})
    in_use = soup(xina.get(xina.player, "characters:plan", wren)).find(id="in-use")
    assert "Waiting for the GM: Lore [caravans]" in in_use.text
    again = plan(xina, xina.player, wren, {"Lore": CARAVANS | {"amount": 1}})
    assert "already waiting for the GM" in words(again)
    assert summaries() == ["Lore [caravans]: untrained → 10"]


def test_a_study_of_a_skill_that_has_since_retired_is_marked_and_refused(xina, wren):
    plan(xina, xina.player, wren, {"Bow": STUDIED})
    edit(xina, xina.gm, "characters:edit_skill", xina.skill("Bow"), retired="on")()
    card = words(xina.get(xina.gm, "characters:approvals"))
    assert "This can no longer be approved. Bow is retired" in card
    assert "Bow is retired" in words(xina.post(xina.gm, "characters:approve", waiting()))
    assert levels(wren) == {"Bow": 10}


def test_a_class_that_has_since_retired_cannot_be_joined(xina, wren):
    bard = CharacterClass.objects.get(name="Bard")
    edit(xina, xina.player, "characters:edit", wren, character_class=bard.id)()
    edit(xina, xina.gm, "characters:edit_class", bard, retired="on")()
    assert "can no longer be approved" in words(xina.get(xina.gm, "characters:approvals"))
    assert "Bard is retired" in words(xina.post(xina.gm, "characters:approve", waiting()))


def test_a_proposed_skill_s_card_shows_its_type_and_specialization(xina, wren):
    proposal = {"name": "Heraldry", "type": "MH", "specialization": "optional"}
    xina.post(xina.player, "characters:propose_skill", wren, **proposal)
    card = words(xina.get(xina.gm, "characters:approvals"))
    assert "Heraldry Mental, hard · specialization optional" in card
    again = xina.post(xina.player, "characters:propose_skill", wren, **proposal)
    assert "already waiting" in words(again)


def test_a_refund_names_the_subfield_that_is_lost(gempunks):
    kept, lost = subfield(gempunks, "weapons"), subfield(gempunks, "armours")
    tam = in_play(gempunks, {"Items": {"amount": 64, "subfield0": kept, "subfield1": lost}})
    plan(gempunks, gempunks.player, tam, {"Items": {"amount": 8, "subfield0": kept}})
    assert summaries() == ["Items: +6 → +3; gives up armours"]


def test_asking_answering_and_awarding_are_events_for_those_they_concern(xina, wren):
    xina.configure(open_sheets=True)
    plan(xina, xina.player, wren, {"Bow": STUDIED})
    asked = waiting()
    xina.post(xina.gm, "characters:approve", asked)
    edit(xina, xina.gm, "characters:award", points=2)()

    def heard_by(member):
        events = Event.objects.known_to(member).exclude(kind="changed").order_by("id")
        return list(events.values_list("kind", "subject_id", "actor_id"))

    answered = ("answered", asked.id, xina.gm.id)
    awarded = ("awarded", wren.ledger.awards().get().id, xina.gm.id)
    assert heard_by(xina.gm) == [("requested", asked.id, xina.player.id), answered, awarded]
    assert (heard_by(xina.player), heard_by(xina.other)) == ([answered, awarded], [])


def test_a_card_shows_what_a_larger_regiment_would_cost_today(gempunks):
    crew = in_play(gempunks, {"Items": 1})
    edit(gempunks, gempunks.player, "characters:edit", crew, regiment_size=4, why="Recruits")()
    assert plan(gempunks, gempunks.player, crew, {"Nature": 2}).status_code == 302
    before, card = (
        left(crew) + waiting().reserved,
        words(gempunks.get(gempunks.gm, "characters:approvals")),
    )
    asked = waiting()
    gempunks.post(gempunks.gm, "characters:approve", asked)
    assert before - left(crew) > asked.reserved
    assert f"for {before - left(crew)} points" in card
