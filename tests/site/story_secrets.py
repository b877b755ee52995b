"""The secrets of the story, for the twin test. They are written as those in `secrets` are."""

from characters.services.lifecycle import create_character
from rolls.models import JournalEntry
from story.models import Dismissal, PreparedCheck, PreparedOption
from story.services import checks, improvising, loose_ends, mysteries, scenes
from tests.story.preparing import fact, picture_file, show, submit, write_handout


def scenes_and_mysteries(twin):
    known = [create_character(twin.gm, name, None, hidden=False) for name in ("Abel", "Zed")]
    if twin.second:
        gm = twin.gm
        adventure = scenes.create_adventure(gm, "Zanzibar", "Zanzibar")
        scene = scenes.create_scene(gm, "Zanzibar", "Zanzibar", adventure)
        clue = fact(twin, "Who sailed to Zanzibar?", "History")
        option = PreparedOption(skill=twin.skill("History"))
        check = checks.save_check(gm, PreparedCheck(task="Zanzibar"), [option])
        for content in (clue, check, known[-1]):
            scenes.add_to_scene(gm, scene, content)
        twin.post(gm, "story:pin", scene)
        twin.post(gm, "story:played", scene, played="1")
        mysteries.create_mystery(gm, "Zanzibar", [clue])
        improvising.go_off_script(gm, "Zanzibar")
        improvising.write_note_to_self(gm, "Zanzibar")
        improvising.invent_npc(gm, "Zanzibar Sal", role="Zanzibar")
        loose_ends.dismiss(gm, Dismissal.Kind.UNUSED, clue.id)


def handouts_not_shown_to_them(twin):
    if twin.second:
        write_handout(twin, "Zanzibar", text="Zanzibar", picture=picture_file("blue"))
        theirs = write_handout(twin, "Map of Zanzibar", picture=picture_file("green"))
        show(twin, theirs, twin.rival)


def what_became_of_a_shown_handout(twin):
    handout = write_handout(twin, "A ledger", text="Forty carats.", picture=picture_file())
    show(twin, handout, twin.hero)
    if twin.second:
        edits = {"title": "Zanzibar", "text": "Zanzibar", "picture": picture_file("blue")}
        submit(twin, "story:edit_handout", handout, **edits)
        twin.post(twin.gm, "story:delete_handout", handout)


def a_hidden_npc_s_face_and_role(twin):
    if twin.second:
        npc = create_character(
            twin.gm, "Zanzibar Jo", None, role="Zanzibar", description="Zanzibar"
        )
        twin.post(twin.gm, "story:portrait", npc, picture=picture_file("black"))


def another_player_s_notes(twin):
    twin.post(twin.other, "story:notes", text="We need rope.")
    if twin.second:
        twin.post(twin.other, "story:character_notes", twin.rival, text="Zanzibar")
    yield twin.get(twin.player, "story:search", q="Zanzibar")


def whether_a_handout_is_forged(twin):
    forged = {"nature": "forged", "total": 12, "truth": "Zanzibar"}
    handout = write_handout(twin, "A farewell", text="Forgive me.", **twin.either({}, forged))
    show(twin, handout, twin.hero)
    if twin.second:
        submit(twin, "story:edit_handout", handout, title="The Zanzibar forgery")
    twin.throw_at_secret(6, 1)
    entry = JournalEntry.objects.get(showing__handout=handout)
    yield twin.post(twin.player, "rolls:examine", entry, htmx=True)


IN_BOTH_GAMES = (
    scenes_and_mysteries,
    handouts_not_shown_to_them,
    what_became_of_a_shown_handout,
    a_hidden_npc_s_face_and_role,
    another_player_s_notes,
)
