"""The bonuses that the game suggests for an NPC."""

from rulebook.skills import NpcPreset


def _well_placed_master(skill: str) -> NpcPreset:
    return NpcPreset(f"Appointed master: +4, with {skill} +7", 4, ((skill.lower(), 7),))


PRESETS = {
    "dabbler": NpcPreset("Dabbler: +2", 2),
    "professional": NpcPreset("Professional: +4", 4),
    "famous": NpcPreset("Famous, or deserves to be: +7", 7),
    "master": NpcPreset("Appointed master: +7", 7),
    "master_people": _well_placed_master("People"),
    "master_bluff": _well_placed_master("Bluff"),
    "master_arcana": _well_placed_master("Arcana"),
}
