"""In some games a skill rises only if it was practised or studied, or ticked by a success."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import F, QuerySet

from campaign.models import Member
from campaign.services.permissions import require_own_campaign
from characters.models import Character, Practice, Skill
from characters.services.ledger import note
from characters.services.permissions import changing_as_gm
from characters.services.sheets import Ability, Sheet
from characters.services.subjects import subject_named
from rulebook.game import Feature
from rulebook.refusal import Refusal
from rulebook.skills import REQUIRED


def record_practice(
    characters: Sequence[Character], skill_id: UUID, subject_id: UUID | None, rolled_at: datetime
) -> None:
    """Each of these characters has rolled the skill once more."""
    skill = {"skill_id": skill_id, "subject_id": subject_id}
    begun = Practice.objects.filter(character__in=characters, **skill)
    if begun.update(rolls=F("rolls") + 1) < len(characters):
        counted = set(begun.values_list("character", flat=True))
        Practice.objects.bulk_create(
            Practice(
                campaign_id=character.campaign_id,
                character=character,
                created_at=rolled_at,
                rolls=1,
                **skill,
            )
            for character in characters
            if character.id not in counted
        )


def unspent_practice(
    character: Character, skill_id: UUID, subject_id: UUID | None, rolled_at: datetime
) -> QuerySet[Practice]:
    """A row that began after the roll means that the roll's practice is already spent."""
    return Practice.objects.filter(
        character=character, skill=skill_id, subject=subject_id, created_at__lte=rolled_at
    )


def take_back_practice(
    character: Character, skill_id: UUID, subject_id: UUID | None, rolled_at: datetime
) -> None:
    unspent = unspent_practice(character, skill_id, subject_id, rolled_at)
    unspent.filter(rolls__gt=0).update(rolls=F("rolls") - 1)
    unspent.filter(rolls=0, marked=False).delete()


def mark_practised(gm: Member, character: Character, skill: Skill, subject: str = "") -> None:
    """For practice that no roll recorded."""
    if (skill.specialization == REQUIRED) != bool(subject):
        raise Refusal(f"{skill} takes no subject." if subject else f"{skill} needs a subject.")
    require_own_campaign(gm, skill)
    with changing_as_gm(gm, character):
        if not (word := gm.campaign.game.practice_word):
            raise Refusal(f"In {gm.campaign.game.name}, skills rise without practice.")
        Practice.objects.update_or_create(
            campaign=character.campaign,
            character=character,
            skill=skill,
            subject=subject_named(character.campaign, subject) if subject else None,
            defaults={"marked": True},
        )
        name = f"{skill} [{subject}]" if subject else skill.name
        note(gm, character, f"{name}: marked as {word}")


def ticked_skills(sheet: Sheet) -> list[Ability]:
    """Those that wait for an improvement roll."""
    if not sheet.game.has(Feature.TICKS):
        return []
    ticked = set(sheet.character.practice.values_list("skill", flat=True))
    rules = (rule for rule in sheet.catalogue.values() if rule.id in ticked and not rule.retired)
    return [sheet.skill(rule) for rule in rules]
