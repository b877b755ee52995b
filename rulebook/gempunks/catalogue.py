"""The ten skills that every Gempunks campaign starts with."""

from rulebook.skills import CatalogueEntry, SubfieldEntry


def _general(names: str) -> tuple[SubfieldEntry, ...]:
    return tuple(SubfieldEntry(name) for name in names.split("; "))


def _specific(names: str) -> tuple[SubfieldEntry, ...]:
    return tuple(SubfieldEntry(name, subjects=1) for name in names.split("; "))


CATALOGUE = (
    CatalogueEntry(
        "Arcana",
        "Law, bureaucracy and argument. It has nothing to do with magic.",
        subfields=(
            *_specific("a legal system"),
            *_general("identifying fallacies; employing fallacies"),
        ),
    ),
    CatalogueEntry(
        "Bluff",
        "Telling lies, passing as someone else and scaring people.",
        subfields=_general("false emotions; frightening; baldfaced lies; posing as someone else"),
    ),
    CatalogueEntry(
        "History",
        "What happened in the past, and where.",
        subfields=_specific("a nation; a family line; a 100 km region"),
    ),
    CatalogueEntry(
        "Insight",
        "Catching lies and impostors, and judging how to approach a person.",
        subfields=_general(
            "lies; impersonation; what someone would appreciate; what someone wants to protect"
        ),
    ),
    CatalogueEntry(
        "Items",
        "Recognising objects, making them and mending them.",
        subfields=(
            *_specific("a gem colour; a psychic bloodline"),
            SubfieldEntry(
                "neither magical nor psychic",
                cybergems_name="neither magical nor psychic nor needing a technology",
            ),
            *_general("10,000 kg and up; 1,000-10,000 kg; 100-1,000 kg; 10-100 kg; under 10 kg"),
            *_general("armours; weapons; vehicles"),
            SubfieldEntry("a technology", subjects=1, needs_cybergems=True),
        ),
    ),
    CatalogueEntry(
        "Legerdemain",
        "Making a sound or a movement seem innocent, and the Foil Search action.",
        subfields=(*_specific("disguising against a sense"), *_general("foiling searches")),
    ),
    CatalogueEntry(
        "Nature",
        "Plants, animals and weather; foraging, healing, tracking and reading the land.",
        subfields=_general(
            "curing; identifying plants; identifying animals; weather and foraging; "
            "cities; forests; mountains; frozen lands; deserts"
        ),
    ),
    CatalogueEntry(
        "People",
        "Knowing who matters, and how to get to them.",
        subfields=_general(
            "criminals; nobility; merchants; peasantry; craftspeople; warriors; loners; "
            "mages; psychics; scientists; clergy"
        ),
    ),
    CatalogueEntry(
        "Scripts",
        "Reading old or damaged writing; making and catching forgeries and codes.",
        subfields=_general(
            "making codes; deciphering codes of authors decoded before; "
            "ancient and damaged writings; forgeries"
        ),
    ),
    CatalogueEntry(
        "Supernatural Philosophy",
        "Spells, magic items, psychic abilities and what creatures with a colour can do; "
        "noticing that magic was at work; meditating a gem out of your own body.",
        subfields=(
            *_specific("a tier; a colour"),
            SubfieldEntry("two psychic bloodlines", subjects=2),
        ),
    ),
)
