"""An evening in any game: four characters, a pinned scene, and one of everything in it."""

from campaign.services.sessions import start_session
from rolls.models import Fact
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.scopes import Scope
from story.models import PreparedCheck, PreparedOption
from story.services.checks import save_check
from story.services.handouts import create_handout
from story.services.mysteries import create_mystery
from story.services.scenes import add_to_scene, create_scene, pin_scene

QUESTION = "Why was the ninth shaft sealed?"
TEXTS = {
    "answer": "Bad air killed a whole shift.",
    "clue": "Nobody from that shift drew their pay.",
    "lead": "The lampman was there.",
    "falsehood": "It flooded.",
}
# Each game's skills for knowing, for talking and for the wild, and its poor and good levels.
SKILLS = {
    "gempunks": ("History", "Bluff", "Nature", 1, 4),
    "xina": ("History", "Storytelling", "Naturalist", 10, 13),
    "d20": ("History", "Deception", "Nature", 1, 2),
    "d20-degrees": ("History", "Deception", "Nature", 1, 2),
    "percentile": ("History", "Deceit", "Science", 30, 60),
    "2d6": ("Recall", "Sway", "Endure", 1, 2),
    "fudge": ("Learning", "Deceit", "Crafts", 1, 4),
    "highest-die": ("Research", "Charm", "Track", 1, 3),
    "sixes": ("Learning", "Deceit", "Survival", 1, 3),
}


def set_the_evening(table):
    gm = table.gm
    table.lore, table.talk, table.wild, poor, good = SKILLS[table.campaign.game_key]
    game = table.campaign.game
    table.third, table.fourth = table.seat("third"), table.seat("fourth")
    table.petra = table.character("Petra Voss", table.player, {table.talk: good, table.lore: poor})
    table.quill = table.character("Quill", table.other, {table.lore: good, table.talk: poor})
    table.tam = table.character("Tam", table.third, {table.lore: poor, table.wild: poor})
    table.wren = table.character("Wren", table.fourth, {table.lore: poor, table.talk: poor})
    table.train(table.quill, table.wild, good, topics=["forests"] * game.has_topics)
    table.grue = table.character(
        "Foreman Grue", None, {table.talk: good, table.wild: poor}, role="Runs the night shift"
    )
    table.session = start_session(gm)

    table.scene = create_scene(gm, "The winding house", "Smoke, and a snapped cable.")
    table.fact = prepare(table, QUESTION, **TEXTS)
    table.handout = create_handout(gm, "The tally sheet", "Nine down, eight up.")
    terms = {"difficulty": "Complex"} if game.difficulties else {"dc": game.usual_dc}
    option = PreparedOption(skill=table.skill(table.wild), **terms)
    table.check = save_check(gm, PreparedCheck(task="Shore up the gallery"), [option])
    for thing in (table.fact, table.grue, table.handout, table.check):
        add_to_scene(gm, table.scene, thing)
    create_mystery(gm, "The collapse was arranged", [table.fact])
    pin_scene(gm, table.scene)
    return table


def prepare(table, question, **fields):
    fields.setdefault("kind", next(iter(table.campaign.game.fact_kinds)))
    fact = Fact(campaign=table.campaign, question=question, **fields)
    return save_fact(table.gm, fact, Scope(skills=[(table.skill(table.lore), "")]))
