"""Both games in our own words, with our readings kept apart from what the games say."""

from typing import NamedTuple


class Chapter(NamedTuple):
    title: str
    rules: tuple[str, ...]
    rulings: tuple[str, ...]  # ours, where a game is silent or contradicts itself


_NEW_CHARACTERS = Chapter(
    "New characters",
    rules=(),
    rulings=(
        "A new sheet is a draft, which its player changes freely until the GM accepts it.",
        "A player's first character, if within budget, enters play by itself with its first roll "
        "in a session or at a fact. Later ones wait for the GM.",
        "A copy is a new draft with a new character's points, and has its original's locks.",
        "In play, taking points out of a skill, or giving up a topic, needs the GM's approval.",
    ),
)

_XINA = (
    Chapter(
        "Points",
        rules=(
            "Skills are bought with character points, at creation and then between sessions. "
            "After creation, only a skill that was studied or practised can rise.",
            "Another class's trademark skills cost double.",
        ),
        rulings=(
            "ST, DX, IQ and HT are typed in, start at 10 and cost no points.",
            "A character has one pool: the starting points, plus the GM's awards.",
            "A skill is practised if it was knowingly rolled in a session since it last rose, "
            "whatever the outcome, or if the GM marks it. Study needs the GM's approval.",
            "A price doubles once at most, and never for a trademark that the character's own "
            "class shares, or for a character with no class. The GM writes the trademark lists.",
            "Past the end of a chart, each rank costs what the last step did.",
            "A rank includes its attribute, and moves with it. Raising a skill costs the "
            "difference, and points short of the next rank stay banked in it.",
            "Hiking rests on HT and is priced like an average physical skill.",
            "Where the game names a skill without a type, we chose one, which the GM can change.",
        ),
    ),
    _NEW_CHARACTERS,
    Chapter(
        "Specialization",
        rules=(
            "Where a subject is required, each subject is a separate skill.",
            "An optional specialization gives +3 on its topic and −1 off it.",
            "With the GM's approval, any other skill can specialize, for +1 on topic and −2 off.",
        ),
        rulings=("The last two kinds are free, and a skill takes one. Any subject can be typed.",),
    ),
    Chapter(
        "Checks",
        rules=(
            "The target is the rank plus every modifier. Roll 3d6: the target or less succeeds, "
            "and the margin names the result.",
            "In desperation, the GM may allow a related skill that is at least as complex as the "
            "proper one, at a heavy penalty.",
        ),
        rulings=(
            "A natural 3 or 18 is not special, and a target can be any number.",
            "A margin beyond 6, either way, is still a critical.",
            "Complexity compares across the physical and mental charts. The GM sets a related "
            "skill's penalty; we offer −4.",
            "The better of a bought rank and a default counts. Defaults come only from attributes "
            "and bought ranks. Jumping defaults to DX.",
            "A cap applies after specialization and before difficulty.",
            "With no rank and no default a skill cannot be rolled. An attribute always can.",
        ),
    ),
    Chapter(
        "Skills with mechanics",
        rules=(
            "Acrobatics can replace DX in a jump, takes 5 yards off a fall and allows "
            "Acrobatic Dodge.",
            "Fighting blind uses the lower of Blindfighting and the weapon skill, or by default "
            "the weapon skill at −8.",
            "Boxing adds a fifth of its rank to hand-to-hand damage. It adds a tenth to dodging "
            "bare hands and thrusts, and to Slam, Grapple, Pin, Choke and Break Free. "
            "Both round down.",
            "Fast Arm dons armour 20% faster per success, in no less than a round a piece.",
            "Fencing parries at two thirds of its rank, with a sword that can thrust.",
            "Hiking adds 20% to a day's travel.",
            "Lore replaces Savoir Faire at −1 in company concerned with its topic.",
            "Mounted Archery is never above Bow or Crossbow. It defaults to Bow at −3, or at −6 "
            "if the mount is moving.",
            "Throwing defaults to DX at −5 or the weapon skill at −6, and a thrown weapon is "
            "capped at its own skill.",
        ),
        rulings=(
            "Fighting blind and mounted archery need a weapon skill that can be rolled.",
            "Mounted Archery is capped by the weapon being fired, and defaults to Crossbow as it "
            "does to Bow.",
            "Fast Arm saves 20% for each point of margin, a bare success counting as one. "
            "The time rounds up.",
            "Parry rounds down.",
            "A thrown weapon is capped only if the character has its skill.",
        ),
    ),
    Chapter(
        "Healing",
        rules=(
            "Detailed: First Aid heals 1 HP, or 2 on a critical. Physician heals 1d6/3 rounded "
            "up, or 3 on a critical, and a success adds 1 to the daily recovery roll, or 2 on a "
            "critical. It takes a minute for each point of damage.",
            "Flat: each heals 1 HP, and a critical Physician 2. Physician always adds 1 to the "
            "recovery roll. It takes 30 minutes.",
            "Each skill heals a patient once a battle, with its first success.",
            "First Aid defaults to Physician. Only Physician stops the bleeding of a lost limb "
            "or a critical hit to an organ.",
        ),
        rulings=(
            "The game prints both versions, so a campaign picks one. It starts with detailed.",
            "First Aid's default has no penalty.",
            "A failure can be tried again. The later skill adds only what it heals beyond the "
            "earlier, and nothing heals more than the damage taken.",
        ),
    ),
    Chapter(
        "Facts and contests",
        rules=(),
        rulings=(
            "Xina has no rules for knowing things, so we lend it Gempunks' facts: a character "
            "rolls for each one once, ever, at a difficulty that the GM keeps hidden.",
            "Success gives the answer. A miss by 1 gives the clue, a miss by 2 the lead and a "
            "critical failure the falsehood, if the GM wrote them. Anything else is “no idea”.",
            "When two characters roll against each other the better margin wins, and the GM "
            "settles a tie.",
        ),
    ),
)

_GEMPUNKS = (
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
            "A retired character's points go back to the pool.",
            "Anyone can roll the ten skills at +0.",
            "A regiment is one sheet with a size. It can roll for every member at once, but has "
            "one attempt at a fact. A new size keeps its bonuses and changes their price.",
        ),
    ),
    _NEW_CHARACTERS,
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

CHAPTERS = {"xina": _XINA, "gempunks": _GEMPUNKS}
