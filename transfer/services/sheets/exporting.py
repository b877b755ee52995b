import re
from collections.abc import Iterable

from campaign.markdown import for_players
from campaign.models import Member
from campaign.text import sort_key
from characters.models import Character, TopicChoice
from characters.services.sheets import Sheet, load_sheets
from rulebook.game import Feature
from rulebook.skills import Training
from transfer.services.importing import Record
from transfer.services.reading.cells import listed, yes

SKILL_COLUMNS = {
    "skill": ("skills", "skill name", "ability"),
    "level": ("rank", "bonus", "score", "value", "lvl", "SL", "skill level"),
    "points": ("cost", "pts", "points spent", "CP"),
    "specialization": (
        *("specialisation", "specializations", "specialisations", "specialty", "speciality"),
        *("subfield", "subfields", "subject", "topic"),
    ),
}
# About the whole character, and written on its first row.
DETAILS = {
    "character": ("character name", "NPC"),
    "class": (),
    "regiment_size": ("regiment",),
    "character_notes": ("notes", "note"),
    "gm_notes": (),
    "role": (),
    "description": (),
}
# Only in a file of many characters. The number keeps two of one name apart.
ROSTER = {"player": (), "shown": (), "sheet_number": ()}
AND = re.compile(r" (?:and|&|\+) ", re.IGNORECASE)


def sheet_columns(viewer: Member, *, many: bool = False) -> list[str]:
    game = viewer.campaign.game
    has = {
        "class": game.classes,
        "regiment_size": game.has(Feature.REGIMENTS),
        **dict.fromkeys(("gm_notes", "player", "shown"), viewer.is_gm),
    }
    return [c for c in (*SKILL_COLUMNS, *DETAILS, *(ROSTER if many else ())) if has.get(c, True)]


def roster_records(viewer: Member) -> list[Record]:
    """Every sheet that the viewer may read, but those that are retired."""
    characters = Character.objects.readable_by(viewer).active().select_related("player")
    ordered = sorted(characters.select_related("character_class"), key=sort_key)
    sheets = enumerate(load_sheets(viewer.campaign, ordered), start=1)
    return [record for number, sheet in sheets for record in stored_records(viewer, sheet, number)]


def stored_records(viewer: Member, sheet: Sheet, number: int = 1) -> list[Record]:
    lines = sorted(sheet.lines.values(), key=lambda line: sort_key(line.training.name))
    return sheet_records(viewer, sheet, ((line.training, line.topics) for line in lines), number)


def sheet_records(
    viewer: Member,
    sheet: Sheet,
    skills: Iterable[tuple[Training, Iterable[TopicChoice]]],
    number: int,
) -> list[Record]:
    attributes: list[Record] = [
        {"skill": name, "level": value} for name, value in sheet.build.attributes.items()
    ]
    first, *others = [*attributes, *(skill_record(sheet, *skill) for skill in skills)] or [{}]
    return [{**first, **_details(viewer, sheet.character), "sheet_number": number}, *others]


def skill_record(sheet: Sheet, training: Training, topics: Iterable[TopicChoice]) -> Record:
    return {
        "skill": training.name,
        "level": sheet.game.written_level(sheet.build, training),
        "points": training.points if sheet.character.buys_skills else None,
        "specialization": listed(map(_topic, topics)),
    }


def _topic(topic: TopicChoice) -> str:
    """A subject that holds the word `and` is kept apart from its partner by brackets."""
    if len(topic.subjects) > 1 and any(AND.search(f" {name} ") for name in topic.subjects):
        return f"{topic.subfield}: " + " and ".join(f"[{name}]" for name in topic.subjects)
    return topic.name_in(cybergems=False)


def _details(viewer: Member, character: Character) -> Record:
    return {
        "character": character.name,
        "class": character.character_class and character.character_class.name,
        "regiment_size": character.regiment_size,
        "character_notes": character.notes,
        "gm_notes": character.gm_notes if viewer.is_gm else "",
        "role": character.role,
        "description": character.description
        if viewer.is_gm
        else for_players(character.description),
        "player": character.player and character.player.name,
        "shown": yes(character.is_npc and not character.hidden),
    }
