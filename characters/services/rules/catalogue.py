"""The GM's edits to a campaign's skills, subfields and classes.

Skills change only here, because `load_rules` keeps what it read until `restamping` says so.
Wrap an edit that may change levels in `repricing`, so that nothing changes silently.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from django.db.models import Q, QuerySet, RestrictedError

from campaign.models import EVERYONE, Campaign, Member
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish, writing
from campaign.text import fold
from characters.models import (
    CharacterClass,
    Request,
    RequestedTopic,
    SheetSkill,
    Skill,
    SkillLink,
    Subfield,
    Topic,
)
from characters.services.rules.loading import load_rules
from characters.services.rules.seed_catalogue import add_entries
from characters.services.subjects import subject_named
from rulebook.game import Feature
from rulebook.refusal import Refusal
from rulebook.skills import REQUIRED, CatalogueEntry

Source = Skill | str  # a skill, or an attribute's name


def add_skill(gm: Member, name: str, **fields: Any) -> Skill:
    """Takes what `store_skill` takes."""
    skill = Skill(campaign=gm.campaign)
    edit_skill(gm, skill, name=name, **fields)
    return skill


def edit_skill(gm: Member, skill: Skill, **fields: Any) -> None:
    """Takes what `store_skill` takes."""
    with _editing(gm, skill):
        store_skill(skill, **fields)


def store_skill(
    skill: Skill,
    *,
    defaults: Iterable[tuple[Source, int]] | None = None,
    caps: Iterable[Skill] | None = None,
    suggestions: Iterable[str] | None = None,
    **fields: Any,
) -> None:
    """Whatever is not given stays as it is. The caller answers for the GM's agreement."""
    with restamping(skill.campaign):
        _refuse_to_regroup(skill, fields.get("specialization", skill.specialization))
        game = skill.campaign.game
        if game.skill_types and fields.get("type", skill.type) not in game.skill_types:
            raise Refusal(f"A skill needs its {game.type_name}: {', '.join(game.skill_types)}.")
        if fields.get("type", skill.type) != skill.type and skill.type_is_ruling:
            fields["type_is_ruling"] = False  # it is the GM's choice now
        _save(skill, Skill.objects.filter(campaign=skill.campaign), fields)
        if defaults is not None:
            _set_links(skill, SkillLink.Kind.DEFAULT, defaults)
        if caps is not None:
            _set_links(skill, SkillLink.Kind.CAP, ((cap, 0) for cap in caps))
        if suggestions is not None:
            _set_suggestions(skill, suggestions)


def common_skills_on_offer(campaign: Campaign) -> list[CatalogueEntry]:
    """The game's pack, less any whose name is taken. Once it is added, what is deleted stays so."""
    pack, rules = campaign.game.common_skills, load_rules(campaign)
    if not pack or any(entry.key in rules.by_mechanics for entry in pack):
        return []
    taken = {fold(rule.name) for rule in rules.skills.values()}
    return [entry for entry in pack if fold(entry.name) not in taken]


def add_common_skills(gm: Member) -> int:
    """Returns how many were added. The GM's own skills stay as they are."""
    with acting_as_gm(gm), restamping(gm.campaign):
        entries = common_skills_on_offer(gm.campaign)
        add_entries(gm.campaign, entries)
        return len(entries)


def add_subfield(gm: Member, skill: Skill, name: str, **fields: Any) -> Subfield:
    subfield = Subfield(campaign=skill.campaign, skill=skill)
    edit_subfield(gm, subfield, name=name, **fields)
    return subfield


def edit_subfield(gm: Member, subfield: Subfield, **fields: Any) -> None:
    with _editing(gm, subfield):
        if not gm.campaign.game.has(Feature.SUBFIELDS):
            raise Refusal(f"{gm.campaign.game.name} has no subfields.")
        reshaped = fields.get("subjects", subfield.subjects) != subfield.subjects
        if reshaped and Topic.objects.filter(subfield=subfield.id).exists():
            raise Refusal(
                f"“{subfield}” is on a sheet, so it must keep its number of subjects. "
                "Retire it and add another."
            )
        _save(subfield, Subfield.objects.filter(skill=subfield.skill_id), fields)


def add_class(gm: Member, name: str, **fields: Any) -> CharacterClass:
    character_class = CharacterClass(campaign=gm.campaign)
    edit_class(gm, character_class, name=name, **fields)
    return character_class


def edit_class(
    gm: Member,
    character_class: CharacterClass,
    *,
    trademarks: Iterable[Skill] | None = None,
    **fields: Any,
) -> None:
    campaign = character_class.campaign
    with _editing(gm, character_class):
        if not campaign.game.classes:
            raise Refusal(f"{campaign.game.name} has no classes.")
        _save(character_class, CharacterClass.objects.filter(campaign=campaign), fields)
        if trademarks is not None:
            skills = list(trademarks)
            require_own_campaign(gm, *skills)
            character_class.trademarks.set(skills)


def delete_unused(gm: Member, row: Skill | Subfield | CharacterClass) -> None:
    in_use = Refusal(f"“{row}” is in use, so it cannot be deleted. Retire it instead.")
    with _editing(gm, row):
        if _is_requested(row):
            raise in_use
        if isinstance(row, CharacterClass) and row.trademarks.exists():
            raise Refusal(f"{row}'s trademarks set other classes' prices. Clear them first.")
        RequestedTopic.objects.filter(Q(subfield=row.id) | Q(subfield__skill=row.id)).delete()
        try:
            _, deleted = type(row).objects.filter(id=row.id).delete()
        except RestrictedError:
            raise in_use from None
        # A fact's list of subfields has no key that restricts, and would just get shorter.
        if any(not label.startswith("characters.") for label in deleted):
            raise in_use


def refuse_taken_name(names: Iterable[str], name: str) -> None:
    folded = fold(name)
    for taken in names:
        if fold(taken) == folded:
            raise Refusal(f"There is already one called “{taken}”. Use that, or another name.")


@contextmanager
def _editing(gm: Member, row: Skill | Subfield | CharacterClass) -> Iterator[None]:
    require_own_campaign(gm, row)
    with acting_as_gm(gm), restamping(gm.campaign):
        yield


@contextmanager
def restamping(campaign: Campaign) -> Iterator[None]:
    """Wraps any write to the catalogue's tables, including an import's, which is made in bulk."""
    with writing(campaign):
        yield
        Campaign.objects.filter(id=campaign.id).update(catalogue_stamp=uuid4())
        publish(campaign, EVERYONE)


def _save(row: Skill | Subfield | CharacterClass, peers: QuerySet[Any], fields: dict) -> None:
    if row._state.adding or fields.get("name", row.name) != row.name:
        others = peers.exclude(id=row.id).order_by().values_list("name", flat=True)
        refuse_taken_name(others, fields.get("name", row.name))
    for name, value in fields.items():
        setattr(row, name, value)
    row.save(update_fields=None if row._state.adding else list(fields))


def _refuse_to_regroup(skill: Skill, specialization: str) -> None:
    if (specialization == REQUIRED) == (skill.specialization == REQUIRED):
        return
    if SheetSkill.objects.filter(skill=skill.id).exists() or _is_requested(skill):
        raise Refusal(
            f"{skill} is on a sheet, so whether it is bought by subject cannot change. "
            "Retire it and add another."
        )


def _is_requested(row: Skill | Subfield | CharacterClass) -> bool:
    field = {Skill: "skill", Subfield: "topics__subfield", CharacterClass: "character_class"}
    return Request.objects.waiting().filter(**{field[type(row)]: row.id}).exists()


def _set_links(skill: Skill, kind: str, links: Iterable[tuple[Source, int]]) -> None:
    skill.links.filter(kind=kind).delete()
    for source, modifier in links:
        if source == skill:
            raise Refusal(f"{skill} cannot be its own {kind}.")
        origin = {"attribute": source} if isinstance(source, str) else {"source": source}
        skill.links.create(campaign=skill.campaign, kind=kind, modifier=modifier, **origin)


def _set_suggestions(skill: Skill, names: Iterable[str]) -> None:
    skill.specializations.all().delete()
    for subject, name in {subject_named(skill.campaign, name): name for name in names}.items():
        skill.specializations.create(campaign=skill.campaign, subject=subject, spelling=name)
