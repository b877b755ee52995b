"""An undo is heard only by those who had been given what it takes back."""

from campaign.models import Act
from rolls.models import JournalEntry
from rolls.services.knowledge.journal import annotate_entry
from tests.rolls.playing import offer, write_fact


def undo(twin):
    twin.post(twin.gm, "rolls:undo", Act.objects.filter(campaign=twin.campaign).first())


def undoing_what_another_was_given(twin):
    if twin.second:
        fact = write_fact(twin, "Zanzibar, undone?", skills=["History"], answer="Zanzibar")
        twin.throw(4)
        offer(twin, fact, twin.rival, roll_now="")
        undo(twin)
        twin.post(twin.gm, "rolls:tell", fact, characters=twin.rival.id, text="Zanzibar")
        twin.post(twin.gm, "rolls:take_back_entry", JournalEntry.objects.first())


def whether_what_they_heard_was_taken_back(twin):
    twin.post(twin.gm, "rolls:tell_anything", characters=twin.rival.id, text="Zanzibar")
    source = JournalEntry.objects.first()
    twin.post(twin.other, "rolls:retell", source, characters=twin.hero.id, text="It is far.")
    if twin.second:
        twin.post(twin.gm, "rolls:undo", source.act_id)


def who_else_was_told_what_was_undone(twin):
    told = [twin.hero.id, *twin.either([], [twin.rival.id])]
    twin.post(twin.gm, "rolls:tell_anything", characters=told, text="The bridge is down.")
    for player in (twin.player, twin.other):
        twin.post(player, "campaign:mark_read")
    undo(twin)


def what_another_had_written_on_what_was_undone(twin):
    told = [twin.hero.id, twin.rival.id]
    twin.post(twin.gm, "rolls:tell_anything", characters=told, text="The ford is dry.")
    if twin.second:
        theirs = JournalEntry.objects.get(character=twin.rival, text="The ford is dry.")
        annotate_entry(twin.other, theirs, stance="believed", starred=False, remark="Zanzibar")
    for player in (twin.player, twin.other):
        twin.post(player, "campaign:mark_read")
    undo(twin)


IN_BOTH_GAMES = (
    what_another_had_written_on_what_was_undone,
    undoing_what_another_was_given,
    whether_what_they_heard_was_taken_back,
    who_else_was_told_what_was_undone,
)
