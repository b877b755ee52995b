"""What the GM does next about another player's secrets. None of it may reach the watched player."""

from campaign.models import Act
from campaign.services.acts import undo_act
from campaign.services.invites import create_invite, revoke_invite
from characters.services.advancement.approvals import refuse
from characters.services.editing import propose_skill
from characters.services.lifecycle import create_character, delete_character
from rolls.models import Attempt
from rolls.services import calls
from rolls.services.corrections import void_roll
from rolls.services.knowledge import facts, journal, offers
from rolls.services.undoing import correct_entry, take_back_entry
from story.services import pages
from tests.rolls.playing import call, edit_fact, last_roll, offer, offer_of, write_fact
from tests.site.knowledge_secrets import latest_entry


def what_became_of_another_s_call(twin):
    if not twin.second:
        return
    terms = {"skill": "History", "visibility": "private", "task": "Zanzibar"}
    calls.decline_call(twin.other, call(twin, twin.rival, **terms).callees.get())
    calls.close_call(twin.gm, call(twin, twin.rival, **terms))
    twin.throw(2)
    calls.roll_outstanding(twin.gm, call(twin, twin.rival, **terms))
    void_roll(twin.gm, last_roll(), "Zanzibar")
    call(twin, twin.rival, **terms)
    undo_act(twin.gm, Act.objects.first())


def a_hidden_npc_in_a_call_that_is_revealed(twin):
    called = [twin.hero]
    if twin.second:
        called += [twin.character("Zanzibar", None, {"History": twin.usual_level}, hidden=True)]
    for _ in called:
        twin.throw(2)
    blind = call(twin, *called, skill="History", visibility="blind")
    calls.roll_outstanding(twin.gm, blind)
    calls.reveal_results(twin.gm, blind)


def what_became_of_another_s_question(twin):
    if not twin.second:
        return
    fact, other = (write_fact(twin, f"Zanzibar {n}?", ["History"]) for n in (1, 2))
    offer(twin, fact, twin.rival)
    edit_fact(twin, fact, question="Zanzibar 3?")
    facts.link_facts(twin.gm, fact, other)
    facts.unlink_fact(twin.gm, fact)
    offers.decline(twin.other, offer_of(fact, twin.rival))
    offer(twin, other, twin.rival)
    offers.withdraw(twin.gm, offer_of(other, twin.rival))
    facts.delete_fact(twin.gm, other)
    twin.post(twin.gm, "rolls:lock_fact", fact, characters=twin.rival.id)
    twin.post(twin.gm, "rolls:lift", Attempt.objects.get(fact=fact), reason="Zanzibar")
    twin.post(twin.gm, "rolls:tell", fact, characters=twin.rival.id, text="Zanzibar")
    correct_entry(twin.gm, latest_entry(twin.rival), "Zanzibar, rather")
    take_back_entry(twin.gm, latest_entry(twin.rival))


def that_a_hidden_npc_overheard(twin):
    twin.post(twin.gm, "rolls:tell_anything", characters=twin.hero.id, text="The ford is low.")
    listener = create_character(twin.gm, "A carter", None, hidden=False)
    journal.retell(twin.player, latest_entry(twin.hero), [listener], "The ford is low.")
    pages.hide_page(twin.gm, listener.page)
    if twin.second:
        pages.edit_page(twin.gm, listener.page, name="Zanzibar")
    yield twin.get(twin.player, "rolls:entry", latest_entry(twin.hero))


def the_gm_s_housekeeping(twin):
    if twin.second:
        revoke_invite(twin.gm, create_invite(twin.gm))
        delete_character(twin.gm, create_character(twin.gm, "Zanzibar", None))
        pages.delete_page(twin.gm, pages.create_page(twin.gm, "Zanzibar Bay"))
    if twin.second and not twin.campaign.open_sheets:
        useless = {"type": "ME"} if twin.is_xina else {"useless": True}
        request = propose_skill(twin.other, twin.rival, "Zanzibar Singing", **useless)
        refuse(twin.gm, request, "Zanzibar")


IN_BOTH_GAMES = (
    what_became_of_another_s_call,
    a_hidden_npc_in_a_call_that_is_revealed,
    what_became_of_another_s_question,
    that_a_hidden_npc_overheard,
    the_gm_s_housekeeping,
)
