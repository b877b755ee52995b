"""The twins' secrets in a defined game, whose dice can be any: they all fall high, or all low."""

from characters.services.lifecycle import create_character
from rolls.models import Callee, Deception
from tests.rolls.playing import act, attempt, last_roll, offer, roll, write_fact
from tests.site.visiting import HTMX

BANDS = ("answer", "clue", "lead", "falsehood", "no_idea")


def throw(twin, *, well):
    is_high = well != (twin.campaign.game.definition.dice.comparison == "under")
    twin.dice.otherwise = max if is_high else min


def throw_at_secret(twin):
    """Where the dice are open they are no secret, so both twins throw alike."""
    throw(twin, well=twin.campaign.open_dice or twin.second)


def hardest(twin):
    return {"dc": max(dcs)} if (dcs := twin.campaign.game.usual_dcs) else {}


def a_fact_s_difficulty_and_degree(twin):
    terms = twin.either({}, hardest(twin)) | dict.fromkeys(BANDS, "Elves built it.")
    fact = write_fact(twin, skills=[twin.lore], **terms)
    offer(twin, fact, twin.hero)
    yield twin.get(twin.player, "table:table")
    throw_at_secret(twin)
    yield attempt(twin, fact, twin.hero, twin.lore)


def whether_a_blind_roll_earned_a_push_or_a_tick(twin):
    throw(twin, well=twin.second)
    if twin.campaign.game.improvement and not twin.second:
        twin.dice(80)  # a failure, and no fumble
    usual = {"dc": twin.campaign.game.usual_dc or ""}
    yield roll(twin, twin.player, twin.hero, twin.lore, visibility="blind", **usual)
    yield twin.client(twin.player).post(twin.url("rolls:push", last_roll()), headers=HTMX)
    cell = f"{twin.hero.id}:{twin.key(twin.lore)}"
    twin.post(twin.gm, "table:call", cells=cell, visibility="blind", edge=1, **usual)
    callee = Callee.objects.get()
    choice = f"{callee.call.options.get().id}:{twin.key(twin.lore)}:0"
    yield twin.post(twin.player, "rolls:answer_call", callee, htmx=True, roll_with=choice)


def hidden_rolls_after_an_open_failure(twin):
    """The failure can be pushed in both twins, whatever has been rolled unseen since."""
    throw(twin, well=False)
    if twin.campaign.game.improvement:
        twin.dice(80)
    yield roll(twin, twin.player, twin.hero, twin.lore, **hardest(twin))
    if twin.second:
        throw(twin, well=True)
        roll(twin, twin.gm, twin.hero, twin.talk, visibility="gm")
        roll(twin, twin.other, twin.rival, twin.talk, visibility="private")


def an_npc_s_numbers(twin):
    npc = create_character(twin.gm, "Dray", None, hidden=False)
    twin.train(npc, twin.lore, twin.usual_level + twin.either(1, 2))
    throw(twin, well=False)
    roll(twin, twin.gm, npc, twin.lore, visibility="open", **hardest(twin))


def whether_it_is_a_lie(twin):
    if not twin.campaign.game.contests:
        return
    unbeatable = 99 if twin.campaign.game.has_targets else 4
    terms = twin.either({"honest": "on"}, {"total": unbeatable, "truth": "Zanzibar"})
    twin.post(twin.gm, "rolls:new_deception", kind="statement", question="All is well.", **terms)
    offer(twin, Deception.objects.first(), twin.hero)
    throw(twin, well=True)
    if twin.campaign.game.improvement:
        twin.dice(2)  # an extreme success, and no critical
    yield attempt(twin, Deception.objects.first(), twin.hero, "Insight")
    throw(twin, well=twin.second)
    yield act(twin, twin.player, twin.hero, "statement", twin.talk, question="I am the inspector.")


SECRETS = (
    a_fact_s_difficulty_and_degree,
    whether_a_blind_roll_earned_a_push_or_a_tick,
    whether_it_is_a_lie,
    hidden_rolls_after_an_open_failure,
    an_npc_s_numbers,
)
