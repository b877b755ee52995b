"""What a sheet must not tell another player."""

import pytest
from django.core.exceptions import PermissionDenied

from characters.models import Character, SkillLink
from characters.services import editing, lifecycle
from characters.services.advancement import approvals
from characters.services.advancement.plans import Change
from characters.services.advancement.practice import mark_practised
from characters.services.advancement.purchases import save_plan
from characters.services.awards import award_points
from characters.services.play import accept
from characters.services.rules import catalogue
from characters.services.rules.house_rules import set_house_rules
from characters.services.sheets import load_sheet
from rolls.models import Fact, Offer
from rolls.services.calls import named_by
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.scopes import Scope
from story.models import PreparedCheck, PreparedOption
from story.services.checks import call_prepared_check, save_check
from tests.characters.planning import create, edit, in_play, left, levels, plan, waiting
from tests.helpers import words
from tests.rolls.playing import offer_of, roll
from tests.story.preparing import submit
from tests.transfer.bringing import bring


def test_each_sheet_keeps_its_own_spelling_of_a_subject(xina):
    sheets = {"VELMARK": create(xina, xina.other, "Odo"), "Velmark": create(xina)}
    for spelling, draft in sheets.items():
        rows = {
            "Area Lore": {"amount": 2, "new_subject": spelling},
            "History": {"amount": 4, "first0": spelling},
        }
        plan(xina, draft.player, draft, rows)
    for spelling, draft in sheets.items():
        area, history = load_sheet(draft).trained
        assert (area.name, history.training.topics) == (f"Area Lore [{spelling}]", (spelling,))
    assert len({load_sheet(draft).trained[0].subject_id for draft in sheets.values()}) == 1


def test_a_request_and_a_suggestion_keep_their_own_spellings(xina):
    row = {"amount": 2, "new_subject": "VELMARK", "study": "Maps"}
    plan(xina, xina.other, create(xina, xina.other, "Odo"), {"Area Lore": row})
    wren = in_play(xina)
    plan(xina, xina.player, wren, {"Area Lore": row | {"new_subject": "Velmark"}})
    edit(xina, xina.gm, "characters:edit_skill", xina.skill("Area Lore"), suggestions="velmark")()
    pages = [("characters:plan", wren), ("characters:rules",)]
    assert all(b"VELMARK" not in xina.get(xina.player, *page).content for page in pages)
    xina.post(xina.gm, "characters:approve", waiting())
    assert levels(wren) == {"Area Lore [Velmark]": 10}


@pytest.mark.parametrize("opened", ["before the roll", "after it"])
def test_a_hidden_roll_leaves_an_open_sheet_a_draft(xina, opened):
    set_house_rules(xina.gm, open_sheets=opened == "before the roll")
    draft = create(xina)
    plan(xina, xina.player, draft, {"Bow": 4})
    xina.start_session()
    roll(xina, xina.player, draft, "DX", visibility="private")
    if opened == "after it":
        set_house_rules(xina.gm, open_sheets=True)
    before = left(draft)
    plan(xina, xina.player, draft, {"Bow": 0})
    assert left(draft) == before + 4
    set_house_rules(xina.gm, points=xina.campaign.points + 10)
    assert left(draft) == before + 4 + 10


@pytest.mark.parametrize("open_sheets", [True, False])
def test_an_open_roll_brings_a_draft_into_play_for_good(xina, open_sheets):
    set_house_rules(xina.gm, open_sheets=open_sheets)
    draft = create(xina)
    xina.start_session()
    for visibility in ("private", "open"):
        roll(xina, xina.player, draft, "DX", visibility=visibility)
    set_house_rules(xina.gm, open_sheets=True)
    assert Character.objects.get().status == "in_play"


def test_a_hidden_roll_on_an_open_sheet_is_no_way_round_the_gm(xina):
    xina.configure(open_sheets=True)
    create(xina)
    second = create(xina, name="Second")
    xina.start_session()
    assert "Ask the GM" in words(roll(xina, xina.player, second, "DX", visibility="private"))


def test_the_list_s_search_reads_only_what_the_viewer_may_know(xina):
    xina.character("Élodie", role="Runs the ferry", gm_notes="A smuggler")
    xina.character("Grue", role="Ferry thief", hidden=True)

    def found(who, query):
        groups = xina.get(who, "characters:list", q=query).context["groups"]
        return [row.name for _, rows in groups for row in rows]

    assert (found(xina.player, "ferry"), found(xina.gm, "ferry")) == (
        ["Élodie"],
        ["Élodie", "Grue"],
    )
    assert (found(xina.player, "smuggler"), found(xina.gm, "elodie smuggler")) == ([], ["Élodie"])


def test_a_status_line_is_for_those_who_read_the_sheet(xina):
    wren = in_play(xina)
    xina.post(xina.player, "characters:set_status", wren, status_line="3 HP,  poisoned")
    assert "3 HP, poisoned" in words(xina.get(xina.gm, "characters:list"))
    assert "poisoned" not in words(xina.get(xina.other, "characters:list"))


def test_services_refuse_whoever_may_not_act(xina, gempunks):
    wren, bow = in_play(xina, {"Bow": 4}), xina.skill("Bow")
    plan(xina, xina.player, wren, {"Bow": 0})
    for_controllers = [
        lambda who: save_plan(who, wren, [Change(bow, points=8)]),
        lambda who: editing.edit_character(who, wren, name="Mine"),
        lambda who: editing.set_playing(who, wren, playing=False),
        lambda who: editing.propose_skill(who, wren, "Axe", type="PA"),
        lambda who: editing.ask_to_play(who, wren),
        lambda who: lifecycle.create_character(who, "Another", xina.player),
        lambda who: lifecycle.copy_character(who, wren),
        lambda who: lifecycle.retire(who, wren),
        lambda who: approvals.withdraw(who, waiting()),
    ]
    for_gms = [
        lambda who: editing.edit_character(who, wren, gm_notes="Mine"),
        lambda who: lifecycle.hand_over(who, wren, xina.other),
        lambda who: lifecycle.delete_character(who, wren),
        lambda who: accept(who, wren),
        lambda who: approvals.approve(who, waiting()),
        lambda who: approvals.refuse(who, waiting(), "No"),
        lambda who: mark_practised(who, wren, bow),
        lambda who: award_points(who, 5, [wren]),
        lambda who: catalogue.edit_skill(who, bow, type="PE"),
        lambda who: catalogue.delete_unused(who, bow),
    ]
    for_any_gm = [
        lambda who: lifecycle.create_character(who, "An NPC", None),
        lambda who: set_house_rules(who, points=1000),
        catalogue.add_common_skills,
    ]
    attempts = [(act, who) for act in for_controllers for who in (xina.other, gempunks.gm)]
    attempts += [(act, who) for act in for_gms for who in (xina.player, gempunks.gm)]
    attempts += [(act, xina.player) for act in for_any_gm]
    for act, who in attempts:
        with pytest.raises(PermissionDenied):
            act(who)


def written(table):
    fact = Fact(campaign=table.campaign, question="Who rules it?", kind="fact")
    return save_fact(table.gm, fact, Scope(skills=[(table.skill("Area Lore"), "Velmark")]))


def edited(table):
    assert submit(table, "rolls:edit_fact", written(table), notes="Later").status_code == 302
    return Fact.objects.get()


def imported(table):
    bring(table, "facts", "Who rules it?\nSkills: Area Lore [Velmark]")
    return Fact.objects.get()


@pytest.mark.parametrize("make", [written, edited, imported])
def test_an_offered_fact_has_the_gm_s_spelling_and_not_another_player_s(xina, make):
    row = {"Area Lore": {"amount": 2, "new_subject": "VELMARK"}}
    plan(xina, xina.other, create(xina, xina.other, "Odo"), row)
    fact = make(xina)
    wren = in_play(xina)
    Offer.objects.create(campaign=xina.campaign, fact=fact, character=wren)
    page = words(xina.get(xina.player, "rolls:offer", offer_of(fact, wren)))
    assert ("[Velmark]" in page, "VELMARK" in page) == (True, False)


def called(table, key, character):
    table.post(table.gm, "table:call", cells=f"{character.id}:{key}")


def prepared_and_called(table, key, character):
    option = PreparedOption(**named_by(table.campaign, key))
    check = save_check(table.gm, PreparedCheck(task="Find the ford"), [option])
    call_prepared_check(table.gm, check, [character])


def asked(table, key, character):
    fields = {"question": "Who rules it?", "skills": key, "characters": character.id}
    table.post(table.gm, "rolls:ask", **fields)


@pytest.mark.parametrize("ask", [called, prepared_and_called, asked])
def test_a_subject_that_the_gm_picks_is_not_spelt_as_another_player_typed_it(xina, ask):
    area = xina.skill("Area Lore")
    SkillLink.objects.create(campaign=xina.campaign, skill=area, kind="default", attribute="IQ")
    row = {"Area Lore": {"amount": 2, "new_subject": "ÉLAN vale"}}
    plan(xina, xina.other, create(xina, xina.other, "Odo"), row)
    ask(xina, xina.key("Area Lore", "élan vale"), in_play(xina))
    page = words(xina.get(xina.player, "table:table"))
    assert ("[Élan Vale]" in page, "ÉLAN" in page) == (True, False)


def test_a_prepared_check_keeps_the_spelling_that_the_gm_typed(xina):
    row = {"Area Lore": {"amount": 2, "new_subject": "THE FENS"}}
    plan(xina, xina.other, create(xina, xina.other, "Odo"), row)
    text = "# Marsh\n## Ford\n### Check: Find the ford\nSkills: Area Lore [the Fens]"
    bring(xina, "adventure", text)
    check = PreparedCheck.objects.get()
    assert submit(xina, "story:edit_check", check, task="Cross it").status_code == 302
    call_prepared_check(xina.gm, check, [in_play(xina)])
    assert "Area Lore [the Fens]" in words(xina.get(xina.player, "table:table"))
