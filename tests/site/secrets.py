"""Each kind of secret, played so that the twins differ in it and in nothing public.

Those in which the player acts yield the replies that the player gets.
"""

from campaign.services.sessions import edit_recap
from characters.models import Subfield, Subject, TopicChoice
from characters.services.advancement.plans import Change
from characters.services.advancement.purchases import save_plan
from characters.services.awards import award_points
from characters.services.editing import edit_character, propose_skill
from characters.services.lifecycle import copy_character, create_character
from characters.services.sheets import ability_key
from rolls.models import Attempt, Callee, Deception, JournalEntry, Research
from tests.rolls.playing import (
    act,
    attempt,
    edit_fact,
    last_roll,
    offer,
    offer_of,
    roll,
    word,
    write_fact,
)
from tests.site import (
    aftermath_secrets,
    knowledge_secrets,
    story_secrets,
    tracking_secrets,
    undo_secrets,
    witness_secrets,
)

TEXTS = ("answer", "clue", "lead", "falsehood")


def fact_telling(twin, band, words, **terms):
    texts = {text: f"Zanzibar {text} {twin.second}" for text in TEXTS} | {band: words}
    fact = write_fact(twin, skills=["History"], **texts | terms)
    offer(twin, fact, twin.hero)
    return fact


def hopeless(twin):
    return {"modifier": -9} if twin.is_xina else {"deduced": "on", "foreign_for": twin.hero.id}


def call(twin, character, **terms):
    twin.post(twin.gm, "table:call", cells=f"{character.id}:{twin.key('History')}", **terms)
    return Callee.objects.last()


def answer(twin, callee):
    way = f"{callee.call.options.get().id}:{twin.key('History')}:0"
    return twin.post(callee.character.player, "rolls:answer_call", callee, htmx=True, roll_with=way)


def facts_not_offered(twin):
    if twin.second:
        fact = write_fact(twin, "Zanzibar?", new_subjects="Zanzibar", answer="Zanzibar")
        edit_fact(twin, fact, question="Zanzibar, really?")


def an_offered_fact_s_terms(twin):
    other_kind = {"modifier": -30} if twin.is_xina else {"kind": "critical_detail", "dc": 14}
    terms = twin.either({}, {**other_kind, "notes": "Zanzibar", "new_subjects": "Zanzibar Bay"})
    fact = fact_telling(twin, "answer", "Unheard", always_held="on", **terms)
    if twin.second:
        edit_fact(twin, fact, question=fact.question, skills=twin.key("History"), always_held="on")


def whether_it_is_true(twin):
    band, terms = twin.either(("answer", {}), ("falsehood", hopeless(twin)))
    fact = fact_telling(twin, band, "Elves built it.", **terms)
    twin.throw_at_secret(4, 5)
    yield attempt(twin, fact, twin.hero, "History")
    # Not through `twin.send`, which takes a refusal for a mistake in the test.
    again = twin.url("rolls:offer", offer_of(fact, twin.hero))
    yield twin.client(twin.player).post(again, headers={"HX-Request": "true"})
    yield twin.post(twin.player, "rolls:research", JournalEntry.objects.first(), htmx=True)
    twin.post(twin.gm, "rolls:answer_research", Research.objects.get(), text="Or was it dwarves?")


def why_they_have_no_idea(twin):
    if twin.is_xina:
        terms = {"modifier": twin.either(-6, -7)}
    else:
        terms = twin.either({"kind": "critical_detail", "dc": 12}, {"kind": "plot_hook"})
    fact = fact_telling(twin, "answer", "Unheard", **terms | twin.either({}, {"falsehood": ""}))
    twin.throw_at_secret(*(3, 6) if twin.is_xina else (2, 1))
    yield attempt(twin, fact, twin.hero, "History")
    if twin.second:
        twin.post(twin.gm, "rolls:tell", fact, characters=twin.rival.id, text="Zanzibar")


def held_results(twin):
    for release in (True, False):
        fact = write_fact(twin, skills=["History"], **twin.either({}, hopeless(twin)))
        offer(twin, fact, twin.hero)
        twin.throw_at_secret(4, 5)
        yield attempt(twin, fact, twin.hero, "History")
        if release:
            band = Attempt.objects.get(fact=fact).get_band_display()
            word(twin, fact, {f"{band} for Hero": "A rumour."})


def what_others_were_told(twin):
    if twin.second:
        fact = write_fact(twin, "Zanzibar?", **dict.fromkeys(TEXTS, "Zanzibar"))
        offer(twin, fact, twin.rival)
        twin.throw(1)
        attempt(twin, fact, twin.rival, "History")
        twin.post(twin.other, "rolls:research", JournalEntry.objects.first(), how="Zanzibar")
        twin.post(twin.gm, "rolls:lift", Attempt.objects.last(), reason="Zanzibar")


def their_own_blind_rolls(twin):
    for _ in range(3):
        twin.throw(twin.either(1, 6))
    yield roll(twin, twin.player, twin.hero, "History", visibility="blind", dc=7)
    twin.post(twin.gm, "rolls:void", last_roll(), reason="Too early")
    yield answer(twin, call(twin, twin.hero, visibility="blind", dc=7))
    notation = str(twin.campaign.game.dice)
    yield twin.post(twin.player, "rolls:dice", htmx=True, notation=notation, visibility="blind")


def gm_only_rolls(twin):
    if twin.second:
        twin.dice(*[1] * (2 * twin.campaign.game.dice.count + 1))
        roll(twin, twin.gm, twin.hero, "Throwing" if twin.is_xina else "Items", visibility="gm")
        twin.post(twin.gm, "rolls:void", last_roll(), reason="Zanzibar")
        call(twin, twin.hero, visibility="gm", task="Zanzibar", dc=2)
        twin.post(twin.gm, "rolls:dice", notation="d20", label="Zanzibar", visibility="gm")


def another_player_s_hidden_rolls(twin):
    if twin.second:
        for visibility in ("private", "blind"):
            twin.dice(*[1] * 2 * twin.campaign.game.dice.count)
            skill = "Jumping" if twin.is_xina else "Bluff"
            roll(twin, twin.other, twin.rival, skill, visibility=visibility)
            answer(twin, call(twin, twin.rival, visibility=visibility, task="Zanzibar"))
        twin.post(twin.gm, "rolls:void", last_roll(), reason="Zanzibar")


def hidden_npcs(twin):
    if twin.second:
        npc = create_character(twin.gm, "Zanzibar", None)
        bracketed = [Change(twin.skill("Lore"), "Zanzibar Docks", 12)] if twin.is_xina else []
        save_plan(twin.gm, npc, [Change(twin.skill("History"), level=9), *bracketed])
        copy_character(twin.gm, npc)
        twin.throw(1)
        roll(twin, twin.gm, npc, "History", visibility="open")


def a_shown_npc_s_numbers(twin):
    npc = create_character(twin.gm, "Dray", None, hidden=False)
    save_plan(twin.gm, npc, [Change(twin.skill("History"), level=twin.either(4, 7))])
    if twin.second:
        edit_character(twin.gm, npc, gm_notes="Zanzibar", **{"st": 18} if twin.is_xina else {})
    twin.throw(twin.either(1, 2) if twin.is_xina else twin.either(4, 2))
    roll(twin, twin.gm, npc, "History", visibility="open", dc=7)
    twin.throw(1 if twin.is_xina else 6)
    twin.throw(twin.either(3, 2))
    sides = {"first": twin.hero.id, "second": npc.id}
    twin.post(twin.gm, "rolls:opposed", first_skill=twin.key("History"), **sides)


def gm_notes(twin):
    if twin.second:
        for character in (twin.hero, twin.rival):
            edit_character(twin.gm, character, gm_notes="Zanzibar")
        last = twin.campaign.sessions.first()
        edit_recap(twin.gm, last, title=last.title, summary=last.summary, gm_notes="Zanzibar")


def another_player_s_sheet(twin):
    if twin.second and not twin.campaign.open_sheets:
        award_points(twin.gm, 30, [twin.rival if twin.is_xina else twin.other])
        save_plan(twin.gm, twin.rival, [Change(twin.skill("History"), level=twin.usual_level + 1)])
        edit_character(twin.other, twin.rival, notes="Zanzibar")
        useless = {"type": "ME"} if twin.is_xina else {"useless": True}
        propose_skill(twin.other, twin.rival, "Zanzibar Dancing", **useless)


def how_another_player_spells_a_subject(twin):
    def name_it(character, spelling):
        nation = Subfield.objects.filter(campaign=twin.campaign, name="a nation").first()
        change = Change(twin.skill("History"), topics=(TopicChoice(nation, (spelling,)),))
        save_plan(twin.gm, character, [change])

    if twin.second and not twin.campaign.open_sheets:
        name_it(twin.rival, "VELMARK")
    name_it(twin.hero, "Velmark")


def how_a_secret_spells_a_subject_that_is_called_for(twin):
    if twin.is_xina:
        write_fact(twin, "Zanzibar Fens?", new_subjects=twin.either("the fens", "THE FENS"))
        fens = Subject.objects.get(campaign=twin.campaign, folded="the fens")
        key = ability_key(twin.skill("Area Lore").id, fens.id)
        twin.post(twin.gm, "table:call", cells=f"{twin.hero.id}:{key}")


def a_draft_entering_play_by_a_private_roll(twin):
    newcomer = twin.seat("newcomer")
    draft = create_character(newcomer, "Pip", newcomer)
    if twin.second:
        twin.throw(1)
        roll(twin, newcomer, draft, "Jumping" if twin.is_xina else "Bluff", visibility="private")
    # On a sheet in play, the ledger would say that the GM overruled the rules for this refund.
    for level in (twin.usual_level, twin.usual_level - 1):
        save_plan(twin.gm, draft, [Change(twin.skill("History"), level=level)])


def whether_it_is_a_lie(twin):
    for kind, skill in (("statement", "Insight"), ("disguise", "Insight"), ("document", "Scripts")):
        terms = twin.either({"honest": "on"}, {"total": 12, "truth": "Zanzibar"})
        twin.post(twin.gm, "rolls:new_deception", kind=kind, question="All is well.", **terms)
        offer(twin, Deception.objects.first(), twin.hero)
        twin.throw_at_secret(6, 1)
        yield attempt(twin, Deception.objects.first(), twin.hero, skill)


def how_hard_a_code_is(twin):
    terms = {"total": twin.either(5, 20), "truth": f"Zanzibar {twin.second}", "minutes": 5}
    twin.post(twin.gm, "rolls:new_deception", kind="code", question="Tallies", **terms)
    offer(twin, Deception.objects.first(), twin.hero)
    twin.throw_at_secret(6, 1)
    yield attempt(twin, Deception.objects.first(), twin.hero, "Scripts")


def their_own_lie_and_who_checked_it(twin):
    twin.throw(twin.either(6, 1))
    yield act(twin, twin.player, twin.hero, "statement", "Bluff", question="I am the inspector.")
    if twin.second:
        twin.dice(1, 6)
        lie = Deception.objects.first()
        twin.post(twin.gm, "rolls:name_skill", lie, skill=twin.key("People"))
        offer(twin, lie, twin.rival, roll_now="")


def another_player_s_lie(twin):
    if twin.second:
        twin.throw(1)
        act(twin, twin.other, twin.rival, "statement", "Bluff", question="Zanzibar")


def silent_observers(twin):
    twin.dice(6, twin.either(1, 5))
    yield act(twin, twin.player, twin.hero, "legerdemain", "Legerdemain", observers=twin.rival.id)
    twin.post(twin.gm, "rolls:settle_legerdemain", last_roll())
    if twin.second:
        twin.dice(1, 6)
        thief = twin.character("Zanzibar the Thief", None, hidden=True)
        act(twin, twin.gm, thief, "legerdemain", "Legerdemain", observers=twin.hero.id)


IN_BOTH_GAMES = (
    facts_not_offered,
    an_offered_fact_s_terms,
    whether_it_is_true,
    why_they_have_no_idea,
    held_results,
    what_others_were_told,
    *knowledge_secrets.IN_BOTH_GAMES,
    their_own_blind_rolls,
    gm_only_rolls,
    another_player_s_hidden_rolls,
    hidden_npcs,
    a_shown_npc_s_numbers,
    gm_notes,
    another_player_s_sheet,
    *story_secrets.IN_BOTH_GAMES,
    *undo_secrets.IN_BOTH_GAMES,
    *tracking_secrets.IN_BOTH_GAMES,
    *aftermath_secrets.IN_BOTH_GAMES,
    how_another_player_spells_a_subject,
    how_a_secret_spells_a_subject_that_is_called_for,
    a_draft_entering_play_by_a_private_roll,
    witness_secrets.who_else_knows_an_npc,
)
SECRETS = {
    "xina": IN_BOTH_GAMES,
    "gempunks": (
        *IN_BOTH_GAMES,
        whether_it_is_a_lie,
        how_hard_a_code_is,
        their_own_lie_and_who_checked_it,
        another_player_s_lie,
        silent_observers,
        *knowledge_secrets.WITH_DECEPTIONS,
        story_secrets.whether_a_handout_is_forged,
    ),
}
