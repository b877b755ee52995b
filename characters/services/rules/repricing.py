"""Shows what an edit to the rules does to sheets, by making it and comparing."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import UUID

from django.db.models import Q

from campaign.models import Campaign, Member
from campaign.services.permissions import acting_as_gm
from campaign.text import sort_key
from characters.models import Character, LedgerLine, Request, SheetSkill
from characters.services.advancement.budgets import budgets, pool_of
from characters.services.advancement.requests import restate_requests
from characters.services.consequences import require_agreement
from characters.services.ledger import new_line, write_lines
from characters.services.rules.loading import Rules, load_rules
from characters.services.sheets import Ability, Sheet, load_sheets
from rulebook.numbers import figure

ShownLevels = dict[str, tuple[str, str]]  # by ability key: its name, and its level in words
UNROLLABLE = "cannot be rolled"


@contextmanager
def repricing(gm: Member, what: str, agreed: str | None = None) -> Iterator[None]:
    """Wraps an edit. Each sheet that it changes gets a ledger line that says how.

    With `agreed` it raises Unconfirmed, undoing the edit, unless that is the changes' token.
    """
    campaign = gm.campaign
    with acting_as_gm(gm):
        spenders = _spenders(campaign)
        rules, points = load_rules(campaign), _points_left(campaign, spenders)
        yield
        changes = _levels_moved(campaign, rules, load_rules(campaign))
        for character, left in _points_left(campaign, spenders).items():
            if left != points[character]:
                changes.setdefault(character, []).append(
                    f"Points left: {figure(points[character])} → {figure(left)}"
                )
        changes = dict(sorted(changes.items(), key=lambda change: players_first(change[0])))
        require_agreement(changes, agreed)
        lines = [
            new_line(character, LedgerLine.Kind.CHANGE, f"{what}. {'; '.join(moved)}")
            for character, moved in changes.items()
        ]
        write_lines(gm, lines)
        restate_requests(campaign, Request.objects.filter(campaign=campaign))


def shown_levels(sheet: Sheet, skill_ids: Iterable[Hashable] | None = None) -> ShownLevels:
    """How the character stands in those skills, or else in all that it has or might roll."""
    if skill_ids is None:
        rules, trained = sheet.rules.open_to_all, sheet.trained
    else:
        wanted = set(skill_ids)
        rules = [sheet.catalogue[skill] for skill in wanted if skill in sheet.catalogue]
        rules.sort(key=lambda rule: sort_key(rule.name))
        held = (key for key, line in sheet.lines.items() if line.training.skill.id in wanted)
        trained = sorted(map(sheet.ability, held), key=lambda ability: sort_key(ability.name))
    levels = {ability.key: (ability.name, _shown_level(sheet, ability)) for ability in trained}
    for rule in rules:
        if (key := str(rule.id)) not in levels:
            is_open = sheet.rules.is_open_to_all(rule)
            levels[key] = (
                rule.name,
                _shown_level(sheet, sheet.skill(rule)) if is_open else UNROLLABLE,
            )
    return levels


def differences(before: ShownLevels, after: ShownLevels) -> list[str]:
    return [
        f"{name}: {before[key][1]} → {now}"
        for key, (name, now) in after.items()
        if key in before and before[key][1] != now
    ]


def _shown_level(sheet: Sheet, ability: Ability) -> str:
    game = sheet.game
    words = game.show(ability.level.value) if ability.level else UNROLLABLE
    if ability.on_topic:
        words += f" ({game.show(ability.on_topic.value)} on topic)"
    if banked := ability.training and game.banked(sheet.build, ability.training):
        words += f" with {banked} banked"
    return words


def _levels_moved(campaign: Campaign, before: Rules, after: Rules) -> dict[Character, list[str]]:
    """Looks only at the skills that the edit touched, on the sheets that could roll them."""
    touched = _touched_skills(before, after)
    if not touched:
        return {}
    needed = before.with_sources(touched) | after.with_sources(touched)
    holding = Q(id__in=SheetSkill.objects.filter(skill__in=needed).values("character"))
    # What anyone can roll untrained is on every player's sheet. Hundreds of NPCs would add nothing.
    is_open = any(r.is_open_to_all(r.skills[skill]) for r in (before, after) for skill in touched)
    affected = holding | Q(player__isnull=False) if is_open else holding
    characters = Character.objects.filter(affected, campaign=campaign)
    sheets = load_sheets(campaign, characters, needed)
    moved = (
        differences(shown_levels(_under(before, s), touched), shown_levels(s, touched))
        for s in sheets
    )
    return {sheet.character: words for sheet, words in zip(sheets, moved, strict=True) if words}


def _touched_skills(before: Rules, after: Rules) -> set[Hashable]:
    if before is after:
        return set()
    kept = before.skills.keys() & after.skills.keys()
    edited = {
        skill
        for skill in kept
        if (old := before.skills[skill]) != (new := after.skills[skill])
        and old._replace(name=new.name) != new
    }
    for owner in before.trademarks.keys() | after.trademarks.keys():
        edited |= before.trademarks.get(owner, set()) ^ after.trademarks.get(owner, set())
    return (before.with_dependants(edited) | after.with_dependants(edited)) & kept


def _under(rules: Rules, sheet: Sheet) -> Sheet:
    """The same points in the same skills, under other rules."""
    lines = {
        key: line._replace(training=line.training._replace(skill=rule))
        for key, line in sheet.lines.items()
        if (rule := rules.skills.get(line.training.skill.id))
    }
    return replace(sheet, rules=rules, lines=lines)


def _spenders(campaign: Campaign) -> dict[Character, UUID]:
    """The players' characters, each with the pool that it spends from."""
    characters = list(Character.objects.filter(campaign=campaign).exclude(player=None))
    for character in characters:
        character.campaign = campaign
    return {character: pool_of(character) for character in characters}


def _points_left(campaign: Campaign, spenders: dict[Character, UUID]) -> dict[Character, int]:
    pools = budgets(campaign, set(spenders.values()))
    return {character: pools[pool].left for character, pool in spenders.items()}


def players_first(character: Character) -> tuple:
    return character.is_npc, sort_key(character.name), character.created_at
