"""A caravan story, for The Lands of Xina."""

from characters.models import CharacterClass
from characters.services.advancement.purchases import save_plan
from characters.services.counters import add_counters, change_counters
from characters.services.editing import set_status_line
from characters.services.rules.catalogue import add_skill, edit_class
from rollkeeper.demo import salt_road_adventure
from rollkeeper.demo.stage import Stage
from rolls.models import Visibility
from rolls.services.corrections import reveal_roll, void_roll
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.journal import ask_to_research, retell, tell
from rolls.services.knowledge.offers import ask
from rolls.services.other_rolls import roll_dice, roll_opposed
from story.services.checks import call_prepared_check
from story.services.handouts import show_handout
from story.services.notes import save_note

NAME, GAME = "The Salt Road", "xina"

PARTY_PAGE = """\
## Water
Four barrels, and Wren's flask, which is **not** water.

## To ask Dray
- Who locks a dry well?"""


def prepare(stage: Stage) -> None:
    at, (first, second, third) = stage.at, stage.players
    classes = {c.name: c for c in CharacterClass.objects.filter(campaign=stage.campaign)}
    edit_class(stage.gm, classes["Ranger"], trademarks=map(stage.skill, ("Bow", "Mounted Archery")))
    edit_class(stage.gm, classes["Mystic"], trademarks=[stage.skill("Physician")])
    add_skill(
        stage.gm,
        "Spear",
        type="PA",
        combat=True,
        description="Thrusting with a spear.",
        defaults=[("DX", -5)],
    )
    stage.add(
        "Ilsa Marrow",
        first,
        *(at("Bow", 14), at("Mounted Archery", 11), at("Acrobatics", 12), at("Hiking", 11)),
        *(at("Survival", 12, subject="desert"), at("Riding", 13, subject="equines")),
        *(at("First Aid", 12), at("Naturalist", 10), at("Creature Lore", 10)),
        character_class=classes["Ranger"],
        dx=13,
        iq=11,
        ht=11,
        notes="Guides caravans across the pans. Owes the Salt Guild a horse.",
    )
    stage.add(
        "Brother Odo",
        second,
        *(at("Physician", 14), at("Science", 12, "chemistry"), at("History", 13, "wars")),
        *(at("Spirit Lore", 13), at("Literacy", 13), at("Area Lore", 14, subject="Dwarves")),
        *(at("Mythos Lore", 13), at("Creature Lore", 12)),
        character_class=classes["Mystic"],
        iq=13,
    )
    wren = stage.add(
        "Wren",
        third,
        *(at("Fencing", 13), at("Lockpicking", 12), at("Filch", 13), at("Storytelling", 12)),
        *(at("Lore", 12, subject="caravans"), at("Fast Arm", 12), at("Boxing", 12)),
        at("History", 10),
        character_class=classes["Bard"],
        dx=12,
        iq=12,
    )
    stage.add(
        "Captain Dray",
        None,
        *(at("Fencing", 14), at("Brawling", 13)),
        hidden=False,
        role="Master of the caravan",
        description="Sunburnt and exact. He wears the key of the water wagon round his neck.",
        gm_notes="Has read the Guild's orders, and is ashamed of them.",
    )
    stage.add(
        "The White Rider",
        None,
        at("Bow", 16),
        role="Keeps a mile behind",
        description="Wrapped to the eyes, on a horse crusted with salt.",
        gm_notes="Has followed them since the well.",
    )
    save_plan(third, wren, [at("Climbing", 11, study="A week on the ropes with the riggers.")])
    set_status_line(third, wren, "7 HP, sunburnt")
    salt_road_adventure.write(stage)


def last_time(stage: Stage) -> None:
    ilsa, odo, wren = stage.party[:3]
    tell(stage.gm, stage.party, "Something pale keeps the same pace as the last wagon.")
    question = "Why does Dray count the water twice?"
    (heard,) = tell(stage.gm, [wren], "Two of the casks are full of sand.", question, band="answer")
    retell(stage.players[2], heard, [ilsa, odo], "We have less water than he says.")
    summary = "You joined nine wagons on the salt pans, and something began to follow them."
    stage.sum_up("White ground", summary, "Wren has not said that she opened the casks.")


def on_the_pans(stage: Stage) -> None:
    stage.check("Ilsa Marrow", "Survival [desert]")
    stage.check("Brother Odo", "Science", on_topic=True)
    stage.check("Wren", "Filch", visibility=Visibility.PRIVATE)
    reveal_roll(stage.gm, stage.check("Wren", "Lockpicking", visibility=Visibility.BLIND))
    void_roll(stage.gm, stage.check("Ilsa Marrow", "Hiking"), "She was riding")
    stage.check("The White Rider", "Bow")
    roll_dice(stage.gm, "2d6+1", "Days of water left")
    show_handout(stage.gm, stage.prepared["Dray's map of the road"], stage.party)


def the_ambush(stage: Stage) -> None:
    bow = stage.side("Ilsa Marrow", "Bow")[1]
    stage.act("Ilsa Marrow", "Bow", "mounted", weapon=bow.key, moving=True)
    stage.act("Wren", "Fast Arm", "don-armour", rounds=21, pieces=3)
    roll_opposed(stage.gm, stage.side("Wren", "Fencing"), stage.side("Captain Dray", "Fencing"))
    stage.act("Brother Odo", "Physician", "heal", patient=stage.cast["Wren"], damage=4)


def what_they_know(stage: Stage) -> None:
    ilsa, odo, wren = stage.party[:3]
    tower = stage.prepared["Who raised the tower at Bitter Well?"]
    attempts = roll_for(stage.gm, tower, [odo, wren]).attempts
    told = {attempt.character: attempt.entry for attempt in attempts}
    ask_to_research(stage.gm, told[wren], "Searching the cellar for masons' marks")
    retell(stage.players[1], told[odo], [ilsa], told[odo].text, with_question=True)
    tell(stage.gm, [ilsa], "The padlock on the well bears the Salt Guild's stamp.")


def tonight(stage: Stage) -> None:
    health = add_counters(stage.gm, stage.party, "Hit points", maximum=10)
    change_counters(stage.gm, [health[0].id], -3)
    add_counters(stage.gm, [None], "The storm arrives", value=2, maximum=6, visibility="everyone")
    ask(stage.gm, stage.prepared["What left the three-toed tracks?"], stage.party[:2])
    call_prepared_check(stage.gm, stage.prepared["Keep your feet in the sandstorm"], stage.party)
    save_note(stage.players[1], None, PARTY_PAGE)
    save_note(stage.players[0], stage.party[0], "I have seen that horse before. It was mine.")


SCENES = (on_the_pans, the_ambush, what_they_know, tonight)
