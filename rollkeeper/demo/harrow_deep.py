"""A mining-town mystery, for Gempunks."""

from campaign.services.acts import undo_act
from characters.services.editing import propose_skill, set_status_line
from characters.services.rules.catalogue import add_skill
from rollkeeper.demo import harrow_deep_adventure
from rollkeeper.demo.stage import Stage
from rolls.models import Deception, Fact, Visibility
from rolls.services.knowledge.attempts import record_away_rolls, roll_for
from rolls.services.knowledge.deceptions import allow_knowledge, make_deception
from rolls.services.knowledge.improvising import improvise
from rolls.services.knowledge.journal import annotate_entry, retell, tell
from rolls.services.knowledge.offers import ask
from rolls.services.knowledge.scopes import Scope
from rolls.services.knowledge.wording import say_aloud
from story.models import Dismissal
from story.services.checks import call_prepared_check
from story.services.handouts import show_handout
from story.services.improvising import invent_npc, write_note_to_self
from story.services.loose_ends import dismiss
from story.services.mysteries import add_way
from story.services.notes import save_note, save_page_note
from story.services.pages import show_page
from story.services.revelations import tell_revelation
from story.services.scenes import add_to_pinned_scene
from table.services.turns import next_turn, start_turns

NAME, GAME = "Harrow Deep", "gempunks"

PARTY_PAGE = """\
## To ask
- Who pays Grue?
- Why does a mine with **eight** levels have a ninth shaft?

## Owed
Two lamps, to the widow."""


def prepare(stage: Stage) -> None:
    at, (first, second, third) = stage.at, stage.players
    add_skill(stage.gm, "Judging Lamp Oil by Smell", useless=True)
    stage.add(
        "Petra Voss",
        first,
        *(at("Bluff", 5, "frightening"), at("People", 4, "criminals"), at("Insight", 3, "lies")),
        at("Legerdemain", 4, "foiling searches"),
        notes="Came to Harrow Deep under her sister's name.",
    )
    stage.add(
        "Doctor Quill",
        second,
        *(at("Nature", 5, "curing"), at("History", 4, "a nation: Velmark"), at("Scripts", 3)),
        *(at("Supernatural Philosophy", 4, "a colour: green"), at("Judging Lamp Oil by Smell", 3)),
    )
    tam = stage.add(
        "Tam Underhill", third, at("Items", 5, "vehicles"), at("Arcana", 2), at("History", 1)
    )
    stage.add("The Pit Crew", third, at("Items", 2), at("Nature", 3, "mountains"), regiment_size=8)
    stage.add(
        "Foreman Grue",
        None,
        *(at("Bluff", 4), at("Insight", 2)),
        hidden=False,
        role="Runs the night shift",
        description="A big man in a clean coat, who looks at the ground when he talks.",
        gm_notes="Loosened the winch on the Assayer's orders, believing the shaft to be empty.",
    )
    stage.add(
        "The Assayer",
        None,
        at("Scripts", 7),
        role="Weighs what comes up",
        description="Grey gloves, and a habit of humming one note.",
        gm_notes="Forged the safety certificate.",
    )
    propose_skill(third, tam, "Whistling Through Teeth", useless=True)
    set_status_line(third, tam, "Coughing, one hand bandaged")
    harrow_deep_adventure.write(stage)


def last_time(stage: Stage) -> None:
    petra, quill, tam = stage.party[:3]
    tell(stage.gm, stage.party, "Six men are under the rock, and the wheel is still turning.")
    question = "Who rang the alarm?"
    (heard,) = tell(stage.gm, [petra], "The widow, before the roof fell.", question, band="answer")
    tell(stage.gm, [tam], "The foreman, as soon as he heard.", question, band="falsehood")
    retell(stage.players[0], heard, [quill], "Somebody knew that it was coming.")
    (mistake,) = tell(stage.gm, [tam], "The Assayer was there that night.")
    assert mistake.act
    undo_act(stage.gm, mistake.act)
    summary = "You reached Harrow Deep at dusk, an hour after the eighth level fell in."
    stage.sum_up("Six men down", summary, "They like the widow. Bring her back.")


def at_the_pithead(stage: Stage) -> None:
    stage.check("Tam Underhill", "Items", on_topic=True, dc=7)
    stage.check("Doctor Quill", "Judging Lamp Oil by Smell")
    stage.check("Petra Voss", "People", dc=6, visibility=Visibility.BLIND)
    stage.check("The Pit Crew", "Nature", dc=6, whole_regiment=True)
    grue = stage.cast["Foreman Grue"]
    stage.act("Petra Voss", "Bluff", "frighten", targets=[grue])
    stage.act("Petra Voss", "Legerdemain", "legerdemain", observers=[grue])
    stage.act("Doctor Quill", "Nature", "care", patient=stage.cast["Tam Underhill"])
    show_handout(stage.gm, stage.prepared["Map of the eighth level"], stage.party)


def what_they_know(stage: Stage) -> None:
    shaft, (petra, quill, tam, crew) = (
        stage.prepared["Why was the ninth shaft sealed?"],
        stage.party[:4],
    )
    attempts = roll_for(stage.gm, shaft, [petra, quill, tam]).attempts
    record_away_rolls(stage.gm, shaft, [crew], "no_idea", "Their fathers never spoke of it.")
    told = next(attempt.entry for attempt in attempts if attempt.character == petra)
    words = "They sealed it for the gas, I'm sure of it."
    retell(stage.players[0], told, [quill, tam], words, with_question=True)
    roll_for(stage.gm, stage.prepared["Was the winch tampered with?"], [tam])
    tell_revelation(stage.gm, "The night shift was sent home early.", [tam])
    (dust,) = tell(stage.gm, [quill], "The dust on Grue's boots is faintly green.")
    annotate_entry(stage.players[1], dust, starred=True, remark="He has been down there.")
    alibi = stage.prepared["Where was Grue when the cable went?"]
    tell(stage.gm, [quill], alibi.answer, secret=alibi)
    for entry in tell(stage.gm, [petra, tam], alibi.falsehood, secret=alibi):
        stance = "doubted" if entry.character == petra else "believed"
        annotate_entry(entry.character.player or stage.gm, entry, stance=stance)
    show_page(stage.gm, stage.prepared["The Velmark Company"], [petra])


def the_foreman_s_story(stage: Stage) -> None:
    petra, quill, _, _ = stage.party[:4]
    lie = Deception(
        campaign=stage.campaign,
        kind="statement",
        maker=stage.cast["Foreman Grue"],
        question="“Nobody has been below the eighth level in years.”",
    )
    make_deception(stage.gm, lie)
    add_to_pinned_scene(stage.gm, lie)
    add_way(stage.gm, stage.prepared["The collapse was arranged"], lie)
    allow_knowledge(stage.gm, lie, stage.skill("People"))
    roll_for(stage.gm, lie, [petra])
    ask(stage.gm, lie, [quill])
    show_handout(stage.gm, stage.prepared["A page from the foreman's boot"], [petra, quill])
    invent_npc(stage.gm, "Pim", role="Carries the lamps")
    write_note_to_self(stage.gm, "Petra promised Pim a crown for the key to the lamp room.")
    dismiss(stage.gm, Dismissal.Kind.MYSTERY, stage.prepared["The seam can be silenced"].id)
    key = Fact(campaign=stage.campaign, kind="useful_fact", question="Who else has a key?")
    improvise(stage.gm, key, Scope([(stage.skill("People"), "")]), [petra], roll_now=True)
    say_aloud(stage.gm, key)


def tonight(stage: Stage) -> None:
    start_turns(stage.gm)
    next_turn(stage.gm, None)
    ask(stage.gm, stage.prepared["Who really owns the mine?"], stage.party[:3])
    call_prepared_check(stage.gm, stage.prepared["Shore up the gallery"], stage.party[1:])
    save_note(stage.players[1], None, PARTY_PAGE)
    save_note(stage.players[0], stage.party[0], "Nobody here must see my papers.")
    grue = stage.cast["Foreman Grue"].page
    save_page_note(stage.players[0], stage.party[0], grue, "He knew my sister.")


SCENES = (at_the_pithead, what_they_know, the_foreman_s_story, tonight)
