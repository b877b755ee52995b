"""The game in our own words, with our rulings kept apart from what it says, and its charts."""

from rulebook.game import Game
from rulebook.numbers import percent
from rulebook.reference import NEW_CHARACTERS, Chapter, Chart
from rulebook.skills import Build, SkillRule, Training

CHAPTERS = (
    Chapter(
        "Points",
        rules=(
            "A player has one pool of points, which all their characters share.",
            "A bonus of +1 costs 2 points, and each further +1 doubles the total.",
            "A regiment of identical minions pays for its first four.",
            "NPCs need no points.",
        ),
        rulings=(
            "The GM sets a point limit for the campaign, or for one player, and awards add to it. "
            "Lowering it flags a player who has overspent, and removes nothing.",
            "A retired character's points go back to the pool. The GM may bring one back, or hand "
            "one over, beyond what the pool can pay.",
            "Anyone can roll the ten skills at +0.",
            "A regiment is one sheet with a size. It can roll for every member at once, but has "
            "one attempt at a fact. A new size keeps its bonuses and changes their price.",
        ),
    ),
    NEW_CHARACTERS,
    Chapter(
        "Subfields and useless skills",
        rules=(
            "A skill gains a subfield at +3, +6 and +9. One that bears directly on a check adds "
            "+2, and several add no more. A specific subfield names its subject when taken.",
            "A player may invent a very narrow skill. If the GM finds it useless enough, its "
            "checks gain half its bonus again, rounded up.",
        ),
        rulings=(
            "A specific subfield can be taken again for another subject.",
            "Cybergems is a campaign setting, which opens the technology subfield of Items.",
            "A useless skill cannot be rolled until it is bought. Its player invents its "
            "subfields, which open with the bought bonus and add their +2 after the half.",
        ),
    ),
    Chapter(
        "Checks",
        rules=(
            "Roll a d6 and add the bonus. DCs run from 2, almost trivial, to 9, almost "
            "superhuman. A 6 is not special.",
            "For a task outside the rules the GM picks the skills, DCs and action cost, and "
            "players hear the DCs before they decide to try.",
        ),
        rulings=("Meeting the DC succeeds, and the GM may set one outside 2 to 9.",),
    ),
    Chapter(
        "Contests and special actions",
        rules=(
            "A lie or a disguise keeps its one Bluff check, and Insight must beat it, in one try. "
            "Both sides may use a fitting knowledge skill instead, but a listener cannot try both.",
            "Frighten is one Bluff check. A target is unaffected if their Insight bonus is above "
            "the check less 3. Only the highest scare since the target's last turn counts.",
            "Legerdemain, unless noticed at once, must equal or beat the observer's Insight.",
            "A forgery keeps its Scripts check, and an equal or higher one exposes it.",
            "A code's DC is one and a half times its maker's Scripts check, rounded up. "
            "Decoding can be tried again, and each try takes the reading time.",
            "Spotting sabotage is Items at DC 7, and recognising death by poison or disease is "
            "Nature at DC 7. Naming a gem's spell is Supernatural Philosophy at DC 4, or DC 7 "
            "if the gem is multicoloured.",
            "Caring for the sick is Nature at DC 4, and lowers one save's DC or GD Attack by 2.",
        ),
        rulings=(
            "Each listener has one try at a lie, and each examiner one at a forgery.",
            "Knowledge skills apply only to statements. The GM names the skill, and the liar "
            "keeps a check for each.",
            "One creature's repeated scares do not add up either.",
            "Against Legerdemain, each observer's Insight is a check, rolled silently.",
            "Care can be repeated, but does not stack.",
            "Perception, saves and combat belong to rules that we do not have, so the GM "
            "supplies them.",
        ),
    ),
    Chapter(
        "Rolling to know things",
        rules=(
            "A plot hook is DC 7. If nobody makes it, the GM may tell the highest rollers or "
            "deliver it another way.",
            "A critical detail has the GM's DC, which is never above 14.",
            "A useful fact gives a falsehood on a total of 2 or less, no idea on 3, a lead on "
            "4 or 5, a clue on 6 or 7 and the answer on 8 or more. It is at −2 if foreign and "
            "not legendary, and at −5 if it must be deduced.",
            "Rolling Again: a character who has rolled for a detail never rolls for it again. "
            "Only research or experiment remains.",
        ),
        rulings=(
            "Sabotage, causes of death and gems are pass or fail, and Rolling Again covers them.",
            "A topic is foreign to some characters and not to others. Both penalties can apply.",
            "Only a useful fact gives a falsehood. Any other failure is “no idea”.",
            "The lock is on the character and the fact, whatever the skill, wording, player or "
            "later improvement. The same player's other character may roll.",
            "Research is granted by the GM, and leaves the lock in place.",
        ),
    ),
)


def charts(game: Game) -> list[Chart]:
    presets = [[preset.name] for preset in game.npc_presets.values()]
    return [_costs(game), _odds(game), Chart("NPC presets", ["NpcPreset"], presets)]


def _costs(game: Game) -> Chart:
    plain, useless, build = SkillRule(0, ""), SkillRule(1, "", useless=True), Build()
    rows = []
    for bonus in range(1, 11):
        boosted = game.level(build, Training(useless, typed_level=bonus))
        rolls_at = game.show(boosted.value if boosted else 0)
        rows.append(
            [game.show(bonus), game.cost(build, plain, bonus), game.topic_slots(bonus), rolls_at]
        )
    return Chart("Costs", ["Bonus", "Total points", "Subfields", "If useless"], rows)


def _odds(game: Game) -> Chart:
    rows = [
        [game.show(bonus), *(percent(game.chance(bonus, dc) or 0) for dc in game.usual_dcs)]
        for bonus in range(9)
    ]
    return Chart("Odds of meeting a DC", ["Bonus", *(f"DC {dc}" for dc in game.usual_dcs)], rows)
