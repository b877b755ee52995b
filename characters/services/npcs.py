from collections.abc import Iterable
from typing import Any

from campaign.models import Member
from campaign.services.permissions import acting_as_gm
from campaign.text import fold
from characters.models import Character, Skill
from characters.services.advancement.plans import Change
from characters.services.advancement.purchases import save_plan
from characters.services.lifecycle import create_character
from rulebook.skills import NpcPreset


def create_npc(gm: Member, name: str, levels: Iterable[Change] = (), **fields: Any) -> Character:
    """Of two levels for one skill, the later counts."""
    with acting_as_gm(gm):
        npc = create_character(gm, name, None, **fields)
        save_plan(
            gm, npc, list({(level.skill, fold(level.subject)): level for level in levels}.values())
        )
        return npc


def preset_levels(preset: NpcPreset, known_for: Skill) -> list[Change]:
    others = dict(preset.others)
    skills = Skill.objects.filter(campaign=known_for.campaign_id, key__in=others)
    levels = [(known_for, preset.bonus), *((skill, others[skill.key]) for skill in skills)]
    return [Change(skill, level=level) for skill, level in levels]
