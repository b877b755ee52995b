from fractions import Fraction
from itertools import product
from uuid import uuid4

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.services.sessions import end_session, start_session
from characters.services.advancement.plans import Change
from characters.services.advancement.purchases import save_plan
from characters.services.play import accept
from rolls.models import Deception, Fact, JournalEntry
from rolls.services.knowledge.attempts import record_away_rolls, roll_for
from rolls.services.knowledge.deceptions import make_deception
from rolls.services.knowledge.journal import retell, tell
from rolls.services.knowledge.offers import ask, lift_lock
from rolls.services.knowledge.wording import say_aloud
from rolls.services.undoing import correct_entry, take_back_entry
from story.models import Mystery, Way
from story.presenters.mysteries import at_the_table
from story.services import mysteries, scenes
from story.services.handouts import Authenticity, create_handout, show_handout
from story.services.mysteries import create_mystery
from story.services.mystery_odds import Progress, WayProgress, progress_of
from tests.helpers import soup, words
from tests.story.preparing import fact, submit, write_handout


def progress(table, mystery):
    return progress_of(table.campaign, [mystery])[0]


def page(table, mystery):
    return words(table.get(table.gm, "story:mystery", mystery))


@pytest.fixture
def party(gempunks):
    return [
        gempunks.character("Novice", gempunks.player),
        gempunks.character("Scholar", gempunks.other, {"History": 3}),
    ]


@pytest.fixture
def detail(gempunks):
    return fact(gempunks, "Who signed it?", "History", kind="critical_detail", dc=7)


@pytest.fixture
def useful(gempunks):
    return fact(gempunks, "Who sealed it?", "History", kind="useful_fact")


def test_the_chance_falls_as_the_party_fails_until_no_way_is_left(
    gempunks, party, detail, useful, dice
):
    submit(gempunks, "story:new_mystery", conclusion="The duke did it", needed=1)
    mystery = Mystery.objects.get()
    for way in (detail, useful):
        gempunks.post(gempunks.gm, "story:add_way", mystery, fact=way.id)
    assert "66.7% chance that they get enough (2 in 3), with 2 ways" in page(gempunks, mystery)
    assert "hangs on one roll" not in page(gempunks, mystery)

    dice(1, 1)
    roll_for(gempunks.gm, detail, party[1:])
    assert progress(gempunks, mystery).chance == Fraction(1, 3)
    assert "This hangs on one roll." in page(gempunks, mystery)
    assert at_the_table(gempunks.campaign, None) == []

    roll_for(gempunks.gm, useful, party[1:])
    assert "No way left" in page(gempunks, mystery)
    assert [row.stranded for row in at_the_table(gempunks.campaign, None)] == [True]

    gempunks.post(gempunks.gm, "story:close_mystery", mystery)
    assert at_the_table(gempunks.campaign, None) == []


def test_lifting_a_lock_opens_the_way_again(gempunks, party, detail, dice):
    mystery = mysteries.create_mystery(gempunks.gm, "The duke did it", [detail])
    dice(1)
    (attempt,) = roll_for(gempunks.gm, detail, party[1:]).attempts
    lift_lock(gempunks.gm, attempt, "The die was cocked")
    assert progress(gempunks, mystery).chance == Fraction(1, 2)


def test_linked_facts_are_one_way_and_one_roll(gempunks, party, useful):
    reworded = fact(
        gempunks, "Whose seal?", "History", kind="critical_detail", dc=7, same_as=useful
    )
    odds = progress(gempunks, mysteries.create_mystery(gempunks.gm, "It", [useful, reworded]))
    assert (odds.ways_left, odds.chance, odds.hangs_on_one_roll) == (1, Fraction(1, 2), True)


def test_it_is_reached_by_a_roll_and_by_a_faithful_retelling_only(gempunks, party, detail, dice):
    novice, scholar = party
    mystery = mysteries.create_mystery(gempunks.gm, "The duke did it", [detail])
    dice(6)
    roll_for(gempunks.gm, detail, [scholar])
    entry = JournalEntry.objects.get()
    retell(gempunks.other, entry, [novice], "It was the butler.")
    assert progress(gempunks, mystery).held_by == {scholar: 1}
    retell(gempunks.other, entry, [novice], entry.text)
    assert "1 of the 1 needed . Novice has 1 Scholar has 1" in page(gempunks, mystery)


def test_one_clue_does_not_solve_it_and_the_gm_says_when_it_is(gempunks, party, detail, useful):
    (novice, scholar), gm = party, gempunks.gm
    submit(gempunks, "story:new_mystery", conclusion="The duke did it")
    mystery = Mystery.objects.get()
    mysteries.add_way(gm, mystery, detail)
    assert "Too few ways left" in page(gempunks, mystery)
    mysteries.add_way(gm, mystery, useful)
    tell(gm, [novice], detail.answer, secret=detail)
    assert "holds 1 of the 2 needed" in page(gempunks, mystery)
    assert progress(gempunks, mystery).chance == Fraction(1, 3)

    tell(gm, [scholar], useful.answer, secret=useful)
    assert "They have not told each other" in page(gempunks, mystery)
    retell(gempunks.other, JournalEntry.objects.get(character=scholar), [novice], "In short, him.")
    assert "It is solved when you say so" in page(gempunks, mystery)

    gempunks.post(gm, "story:close_mystery", mystery, solved="")
    assert "✓ Solved" in words(gempunks.get(gm, "story:mysteries"))
    gempunks.post(gm, "story:close_mystery", mystery, reopen="")
    assert "Holds 2 of 2 needed" in words(gempunks.get(gm, "story:mysteries"))


def test_an_answer_said_aloud_and_retold_has_been_told_to_the_others(gempunks, party, detail, dice):
    (novice, scholar), gm = party, gempunks.gm
    unwritten = fact(gempunks, "Who paid?", "History", kind="critical_detail", dc=7, answer="")
    mystery = mysteries.create_mystery(gm, "The duke did it", [detail, unwritten], needed=2)
    tell(gm, [novice], detail.answer, secret=detail)
    dice(6)
    roll_for(gm, unwritten, [scholar])
    say_aloud(gm, unwritten)
    assert "They have not told each other" in page(gempunks, mystery)
    retell(gempunks.other, JournalEntry.objects.get(character=scholar), [novice], "The duke paid.")
    assert "It is solved when you say so" in page(gempunks, mystery)


def test_two_of_three_independent_ways(gempunks):
    ways = [Way(fact=Fact(detail=uuid4())) for _ in range(3)]
    hero = gempunks.character("Hero", gempunks.player)
    odds = [WayProgress(way, [], [], {hero.id: Fraction(1, n)}) for n, way in enumerate(ways, 2)]
    assert Progress(Mystery(needed=2), [hero], odds).chance == Fraction(7, 24)


def test_being_told_the_answer_rescues_it(gempunks, party, detail):
    mystery = mysteries.create_mystery(gempunks.gm, "The duke did it", [detail])
    record_away_rolls(gempunks.gm, detail, party, "no_idea")
    assert progress(gempunks, mystery).stranded
    tell(gempunks.gm, party[:1], detail.answer, secret=detail)
    assert progress(gempunks, mystery).held_by == {party[0]: 1}


def test_a_plain_handout_needs_only_showing_and_a_forged_one_needs_exposing(gempunks, party):
    gm = gempunks.gm
    plain = create_handout(gm, "A map")
    forged = create_handout(gm, "A will", authenticity=Authenticity(honest=False, total=5))
    by_map, by_will = (mysteries.create_mystery(gm, "It", [handout]) for handout in (plain, forged))
    assert (progress(gempunks, by_map).chance, progress(gempunks, by_map).held) == (1, 0)
    for handout in (plain, forged):
        show_handout(gm, handout, party[:1])
    assert progress(gempunks, by_map).held_by == {party[0]: 1}
    odds = progress(gempunks, by_will)
    assert (odds.held, odds.chance) == (0, 1 - Fraction(4, 6) ** 2)


def test_a_true_statement_needs_only_to_be_heard(gempunks, party):
    truth = Deception(campaign=gempunks.campaign, kind="statement", question="I saw", honest=True)
    make_deception(gempunks.gm, truth)
    mystery = mysteries.create_mystery(gempunks.gm, "It", [truth])
    assert (progress(gempunks, mystery).chance, progress(gempunks, mystery).held) == (1, 0)
    ask(gempunks.gm, truth, party[:1])
    assert progress(gempunks, mystery).held_by == {party[0]: 1}


def test_a_statement_stays_heard_if_the_session_ends_before_it_is_weighed(gempunks, party):
    session = gempunks.campaign.open_session() or start_session(gempunks.gm)
    truth = Deception(campaign=gempunks.campaign, kind="statement", question="I saw", honest=True)
    make_deception(gempunks.gm, truth)
    mystery = mysteries.create_mystery(gempunks.gm, "It", [truth])
    ask(gempunks.gm, truth, party[:1])
    end_session(gempunks.gm, session)
    assert progress(gempunks, mystery).held_by == {party[0]: 1}
    assert "I saw" not in words(gempunks.get(gempunks.player, "rolls:journal"))
    assert ask(gempunks.gm, truth, party[:1]).offers


def test_a_retelling_that_has_lost_its_source_holds_until_the_gm_rules_otherwise(
    gempunks, party, detail
):
    (novice, scholar), gm = party, gempunks.gm
    mystery = mysteries.create_mystery(gm, "It", [detail])
    (source,) = tell(gm, [scholar], detail.answer, secret=detail)
    (heard,) = retell(gempunks.other, source, [novice], detail.answer)
    take_back_entry(gm, source)
    correct_entry(gm, heard, detail.answer.upper())
    assert progress(gempunks, mystery).held_by == {novice: 1}
    correct_entry(gm, heard, "It was the butler.", "falsehood")
    assert progress(gempunks, mystery).held_by == {}


def test_a_fact_s_page_gives_no_odds_for_whoever_has_rolled(gempunks, party, detail, dice):
    dice(6)
    roll_for(gempunks.gm, detail, party[1:])
    shown = words(gempunks.get(gempunks.gm, "rolls:fact", detail))
    assert "Rolled for it already: Scholar." in shown
    assert "Novice History +0" in shown
    assert "Scholar History +3" not in shown
    assert "Nobody in the party can reach" not in shown


def test_a_mystery_that_is_still_being_written_is_not_called_stranded(gempunks, detail):
    without_ways = mysteries.create_mystery(gempunks.gm, "Empty")
    without_party = mysteries.create_mystery(gempunks.gm, "Early", [detail])
    assert "No way left" not in page(gempunks, without_ways) + page(gempunks, without_party)
    assert "This hangs on one roll." in page(gempunks, without_party)


def test_the_table_lists_the_mysteries_of_the_pinned_scene(gempunks, party, detail, useful):
    gm = gempunks.gm
    scene = scenes.create_scene(gm, "The study")
    scenes.add_to_scene(gm, scene, detail)
    mysteries.create_mystery(gm, "Here", [detail])
    mysteries.create_mystery(gm, "Elsewhere", [useful])
    assert [row.conclusion for row in at_the_table(gempunks.campaign, scene)] == ["Here"]


def test_a_near_certainty_is_not_rounded_to_certain(gempunks):
    for number in range(5):
        gempunks.character(f"Sage {number}", gempunks.player, {"History": 5})
    mystery = mysteries.create_mystery(
        gempunks.gm, "It", [fact(gempunks, "Why?", "History", kind="plot_hook")]
    )
    assert ">99.9% chance" in page(gempunks, mystery)


def test_in_xina_it_counts_three_dice_and_only_those_who_have_the_skill(xina):
    xina.character("Odo", xina.player, {"Science": 10})
    xina.character("Wren", xina.other)
    mystery = mysteries.create_mystery(xina.gm, "It", [fact(xina, "Why?", "Science", modifier=-1)])
    at_most_nine = sum(sum(faces) <= 9 for faces in product(range(1, 7), repeat=3))
    assert progress(xina, mystery).chance == Fraction(at_most_nine, 216)


SKILLS = ("History", "Insight", "Scripts")
sheets = st.fixed_dictionaries({name: st.integers(0, 2) for name in SKILLS})
ways = st.tuples(
    st.sampled_from(["critical_detail", "useful_fact", "statement", "document"]),
    st.integers(4, 9),
    st.sets(st.sampled_from(SKILLS), min_size=1, max_size=2),
    st.sets(st.integers(0, 1), max_size=1),
)


def least_total(kind, number):
    """The rules, stated again here so that the test shares nothing with what it checks."""
    return {"useful_fact": 8, "statement": number + 1}.get(kind, number)


@settings(max_examples=25)
@given(
    st.lists(sheets, min_size=1, max_size=2),
    st.lists(ways, min_size=1, max_size=3),
    st.integers(1, 3),
)
def test_the_chance_agrees_with_counting_every_throw(gempunks, bonuses, drawn, needed):
    with transaction.atomic():
        party = [
            gempunks.character(f"Hero {n}", gempunks.player, {s: b for s, b in bonus.items() if b})
            for n, bonus in enumerate(bonuses)
        ]
        evidence, least_faces = [], []
        for number, (kind, terms, skills, locked) in enumerate(drawn):
            if kind in ("statement", "document"):
                secret = Deception(campaign=gempunks.campaign, kind=kind, question="Trust me.")
                make_deception(gempunks.gm, secret, total=terms)
                skills = ["Insight" if kind == "statement" else "Scripts"]
            else:
                secret = fact(gempunks, f"Riddle {number}?", *skills, kind=kind, dc=terms)
            evidence.append(secret)
            for place, character in enumerate(party):
                if place in locked:
                    record_away_rolls(gempunks.gm, secret, [character], "no_idea")
                else:
                    best = max(bonuses[place][skill] for skill in skills)
                    least_faces.append((number, least_total(kind, terms) - best))
        odds = progress(gempunks, mysteries.create_mystery(gempunks.gm, "It", evidence, needed))
        transaction.set_rollback(True)

    throws = list(product(range(1, 7), repeat=len(least_faces)))
    reaching = sum(
        len({way for face, (way, least) in zip(faces, least_faces, strict=True) if face >= least})
        >= needed
        for faces in throws
    )
    assert odds.chance == Fraction(reaching, len(throws))
    assert odds.stranded == (reaching == 0)


def test_the_table_s_odds_follow_a_raised_skill(gempunks, party, detail):
    gm, scholar = gempunks.gm, party[1]
    scene = scenes.create_scene(gm, "The study")
    scenes.add_to_scene(gm, scene, detail)
    mysteries.create_mystery(gm, "It", [detail])
    assert at_the_table(gempunks.campaign, scene)[0].chance == Fraction(1, 2)
    save_plan(gm, scholar, [Change(gempunks.skill("History"), level=2)])
    assert at_the_table(gempunks.campaign, scene)[0].chance == Fraction(1, 3)


def test_a_draft_counts_only_if_it_may_roll(gempunks, detail):
    gempunks.character("Novice", gempunks.player)
    second = gempunks.character("Scholar", gempunks.player, {"History": 3}, status="draft")
    mystery = mysteries.create_mystery(gempunks.gm, "The duke did it", [detail])
    assert progress(gempunks, mystery).stranded
    assert "Cannot roll it: Scholar" in words(gempunks.get(gempunks.gm, "rolls:fact", detail))
    accept(gempunks.gm, second)
    assert progress(gempunks, mystery).chance == Fraction(1, 2)
    gempunks.character("First", gempunks.other, {"History": 3}, status="draft")
    assert progress(gempunks, mystery).chance == Fraction(3, 4)


def test_deleting_a_mystery_s_only_way_is_warned_of(gempunks):
    shaft, letter = fact(gempunks, "Why was it sealed?"), write_handout(gempunks)
    create_mystery(gempunks.gm, "It was arranged", [shaft])
    create_mystery(gempunks.gm, "Grue was paid", [letter])
    create_mystery(gempunks.gm, "There are two", [shaft, letter])
    for way, conclusion in ((shaft, "It was arranged"), (letter, "Grue was paid")):
        page = soup(gempunks.client(gempunks.gm).get(way.get_absolute_url()))
        question = page.select_one("[data-confirm^=Delete]")["data-confirm"]
        assert question.endswith(f"It is the only way to “{conclusion}”.")
