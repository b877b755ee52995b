"""The skills that every Xina campaign starts with."""

from functools import partial

from rulebook.skills import OPTIONAL, REQUIRED, CatalogueEntry, Default

CLASSES = ("Bard", "Mystic", "Ranger", "Shaman", "Warrior", "Wizard")
RACES = ("Humans", "Elves", "Dwarves")

_plain = CatalogueEntry
_combat = partial(CatalogueEntry, combat=True)
_required = partial(CatalogueEntry, specialization=REQUIRED)
_optional = partial(CatalogueEntry, specialization=OPTIONAL)


def _split(subjects: str) -> tuple[str, ...]:
    return tuple(subjects.split(", "))


CATALOGUE = (
    _plain("Acrobatics", "Tumbling and keeping your balance. Can replace DX in a jump.", "PH"),
    _required(
        "Ancient Language",
        "A tongue that one race spoke long ago.",
        "MH",
        subjects=RACES,
        type_is_ruling=True,
    ),
    _plain("Animal Handling", "Looking after tame animals and training them.", "MA"),
    _required(
        "Area Lore",
        "Knowing one place: a people's lands, a country, a region, a city or a neighbourhood. "
        "A smaller place is known in finer detail.",
        "ME",
        subjects=RACES,
    ),
    _plain("Artist", "Drawing, painting and the other visual arts.", "MA"),
    _plain(
        "Blindfighting",
        "Fighting without sight, at the lower of this and the weapon skill. "
        "Untrained, the weapon skill is at -8.",
        "MVH",
    ),
    _combat("Bow", "Shooting any kind of bow.", "PA"),
    _combat("Boxing", "Trained fist fighting, which adds to damage, dodges and holds.", "PA"),
    _combat("Brawling", "Unarmed fighting with no finesse.", "PE"),
    _plain("Climbing", "Getting up walls, ropes and cliffs.", "PA", type_is_ruling=True),
    _optional(
        "Composition",
        "Writing something new.",
        "MH",
        subjects=_split("songs, poems, speeches, chants, prayers, plays, ballads"),
    ),
    _plain("Creature Lore", "Knowing about monsters.", "MA"),
    _combat("Crossbow", "Shooting a crossbow.", "PE", type_is_ruling=True),
    _plain("Dialects", "The dialects of each language that you speak.", "ME"),
    _plain("Fast Arm", "Getting into armour quickly, with no help.", "PE"),
    _combat("Fencing", "One-handed swords. One that can thrust also parries.", "PA"),
    _plain("Filch", "Stealing things, and hiding them about your person.", "MA"),
    _plain(
        "First Aid",
        "Treating wounds, most bleeding, poison and infection, and giving CPR.",
        "ME",
        defaults=(Default("physician", 0),),
    ),
    _plain("Hiking", "Covering more ground in a day.", "HA"),
    _optional(
        "History",
        "The past. A specialization is a race, a century, a region or a category.",
        "MH",
        subjects=(*RACES, "wars"),
        type_is_ruling=True,
    ),
    _plain(
        "Jumping",
        "Leaping far or high.",
        "PE",
        defaults=(Default("DX", 0),),
        type_is_ruling=True,
    ),
    _required(
        "Language, Goblinoid",
        "Speaking one goblinoid tongue, but not reading it.",
        "MA",
        subjects=("Kobolds", "Orcs"),
    ),
    _required(
        "Language, Metahuman",
        "Speaking one metahuman tongue, but not reading it.",
        "MH",
        subjects=("Elves", "Dwarves"),
    ),
    _plain("Literacy", "Reading and writing your native language.", "ME"),
    _plain("Literacy, Metahuman", "Reading and writing each metahuman tongue you speak.", "MA"),
    _plain("Lockpicking", "Opening a lock without its key.", "MA", type_is_ruling=True),
    _required(
        "Lore",
        "Knowing one topic well. In company concerned with it, replaces Savoir Faire at -1.",
        "MA",
        subjects=_split(
            "academy life, military procedure, law enforcement, hunting lodges, caravans"
        ),
    ),
    _plain(
        "Mounted Archery",
        "Shooting from the saddle, never better than you shoot the same weapon on foot.",
        "PH",
        defaults=(Default("bow", -3), Default("crossbow", -3)),
        caps=("bow", "crossbow"),
    ),
    _optional(
        "Mythos Lore",
        "The places, objects, spells and beasts of legend.",
        "MA",
        subjects=_split("mystical sites, relics, artifacts, forgotten spells, magical creatures"),
    ),
    _plain("Naturalist", "Plants, animals and how they live together.", "MH"),
    _optional(
        "Performance",
        "Working a stage and running an event.",
        "MA",
        subjects=_split(
            "ballet, stand-up comedy, opera, parades, formal dances, religious services"
        ),
    ),
    _optional(
        "Physician",
        "All of First Aid, with medicines, physiology, setting bones and simple surgery. "
        "Nothing else stops the bleeding of a lost limb or a critical hit to an organ.",
        "MH",
        subjects=RACES,
    ),
    _required(
        "Riding",
        "Riding one kind of mount.",
        "PA",
        subjects=_split("equines, canines, felines, feathered-wing fliers, webbed-wing fliers"),
        type_is_ruling=True,
    ),
    _required(
        "Savoir Faire",
        "The manners of one group.",
        "ME",
        subjects=_split("human nobility, dwarf mystics, merchant guilds, sailors, men at arms"),
    ),
    _optional(
        "Science",
        "The physical sciences, young as they are.",
        "MH",
        subjects=_split("astronomy, chemistry, metallurgy, physics"),
    ),
    _plain("Social Savvy", "Passing as one of a group.", "MA"),
    _plain("Spell Lore", "Which spells exist, how hard they are and their mana. No casting.", "ME"),
    _plain("Spellcaster's Argot", "The jargon of casters, a code in speech and in writing.", "MH"),
    _plain(
        "Spellthrowing",
        "Aiming a linear-range spell at a hidden or dodging target, making a called shot, "
        "or centring an effect where you cannot see.",
        "PE",
    ),
    _optional(
        "Spirit Lore",
        "Spirits, ghosts and the undead. Also called Spirit & Planar Lore.",
        "MA",
        subjects=_split("sentient spirits, nature spirits, demons, elementals"),
    ),
    _plain("Storytelling", "Moving an audience with a tale.", "MA"),
    _required(
        "Survival",
        "Staying alive in one kind of terrain.",
        "MA",
        subjects=_split("desert, forest, grasslands, jungle, mountain, ocean, rainforest, swamp"),
        type_is_ruling=True,
    ),
    _plain(
        "Thaumaturgy",
        "Recognising paths and spells as they are cast, afterwards or in an item; casting from "
        "a written method; adapting and inventing spells. Needs the sense for magic in full use.",
        "MVH",
    ),
    _optional(
        "Theology",
        "Gods and their worship. A specialization is a race, an era or a region.",
        "MH",
        subjects=RACES,
        type_is_ruling=True,
    ),
    _plain(
        "Throwing",
        "Throwing anything. A weapon is never thrown better than its own skill.",
        "PH",
        defaults=(Default("DX", -5),),
    ),
    _plain("Underworld Argot", "The jargon of criminals, a code in speech and in writing.", "MA"),
    _plain("Veterinary", "Healing animals.", "MH", type_is_ruling=True),
)
