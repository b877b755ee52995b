"""The GM edits the campaign's game. Sheets are carried over, and past rolls stay as they were."""

from collections.abc import Iterator, Mapping

import msgspec
from django.db.models import RestrictedError

from campaign.markdown.secrecy import for_players
from campaign.models import Campaign, Member
from campaign.services.permissions import acting_as_gm
from campaign.text import fold, sort_key
from characters.models import Character, LedgerLine, Practice, Request, SheetSkill, Skill
from characters.services.advancement.requests import lapse
from characters.services.consequences import Changes, require_agreement
from characters.services.ledger import new_line, write_lines
from characters.services.rules.catalogue import restamping
from characters.services.rules.house_rules import set_house_rules
from characters.services.rules.repricing import differences, players_first, shown_levels
from characters.services.sheets import Sheet, load_sheets
from characters.signals import game_changed
from rulebook.defined.definition import Definition, SkillEntry
from rulebook.defined.files import PRESET_KEYS, game_from, preset, text_to_store
from rulebook.defined.game import DefinedGame
from rulebook.defined.reference import changes_between
from rulebook.refusal import Refusal
from rulebook.skills import key_for


def current_definition(campaign: Campaign) -> Definition:
    """The stored rules, with the skills and starting points that the campaign has now."""
    campaign = Campaign.objects.get(id=campaign.id)
    stored, change = game_from(campaign.definition).definition, msgspec.structs.replace
    named = {key_for(skill.name): skill for skill in stored.skills}  # by the rule for lies
    skills = {}
    for skill in sorted(Skill.objects.filter(campaign=campaign), key=sort_key):
        entry = SkillEntry(skill.name, skill.type, skill.base, skill.description)
        if skill.key in named:
            named[skill.key] = entry
        if not skill.retired:
            skills[skill.name] = entry
    lies = stored.lies and change(
        stored.lies,
        liar=named[key_for(stored.lies.liar)].name,
        listener=named[key_for(stored.lies.listener)].name,
    )
    return change(
        stored,
        skills=tuple((skills | {skill.name: skill for skill in named.values()}).values()),
        lies=lies,
        advancement=change(
            stored.advancement, points=campaign.points if stored.advancement.costs else 0
        ),
    )


def change_game(
    gm: Member,
    definition: Definition,
    renamed: Mapping[str, str] | None = None,
    *,
    agreed: str | None = None,
) -> None:
    """`renamed` holds attributes' new names by their old ones.

    With `agreed` it raises Unconfirmed, undoing the edit, unless that is the changes' token.
    """
    campaign, renamed = gm.campaign, renamed or {}
    with acting_as_gm(gm):
        campaign.refresh_from_db()
        if not campaign.game.is_editable:
            raise Refusal(f"The rules of {campaign.game.name} cannot be edited.")
        if for_players(definition.summary) != definition.summary:
            raise Refusal("Players read the game's sentence, so take your own notes out of it.")
        before = DefinedGame(current_definition(campaign))
        after = DefinedGame(definition)
        characters = sorted(Character.objects.filter(campaign=campaign), key=players_first)
        # Their own copy of the campaign keeps the old game, by which they are compared.
        sheets = load_sheets(Campaign.objects.get(id=campaign.id), characters)
        notes = changes_between(before, after)
        affected = list(_lost_descriptions(campaign, definition))
        with restamping(campaign):
            campaign.definition = text_to_store(definition)
            campaign.save(update_fields=["definition"])
            if before.growth.kind != after.growth.kind:
                Practice.objects.filter(campaign=campaign).delete()
            set_house_rules(gm, points=after.default_points)
            notes += _lapse_requests(gm, before, after)
            notes += _store_skills(campaign, definition, renamed)
        moved = _carry_over(gm, sheets, renamed)
        game_changed.send(Campaign, gm=gm, before=before, renamed=renamed, notes=affected)
        if characters or affected:
            require_agreement({"The game": notes + affected, **moved}, agreed)


def _lapse_requests(gm: Member, before: DefinedGame, after: DefinedGame) -> list[str]:
    parts = ("levels", "attributes", "advancement")
    if all(getattr(before.definition, part) == getattr(after.definition, part) for part in parts):
        return []
    waiting = Request.objects.filter(campaign=gm.campaign).waiting()
    requests = list(waiting.exclude(kind=Request.Kind.PLAY).select_related("character"))
    lapse(gm, requests, "The game's rules changed. Ask again.")
    return [f"{request.character}’s request is withdrawn: {request}" for request in requests]


def _lost_descriptions(campaign: Campaign, definition: Definition) -> Iterator[str]:
    """Those in the GM's own words, in full, so that they can be copied before they go."""
    stock = {skill.description for key in PRESET_KEYS for skill in preset(key).definition.skills}
    offered = {fold(entry.name): entry.description for entry in definition.skills}
    for skill in Skill.objects.filter(campaign=campaign).exclude(description__in=["", *stock]):
        if fold(skill.name) not in offered and not skill.retired:
            yield f"{skill} leaves the list, with your description: “{skill.description}”"
        elif offered.get(fold(skill.name)) not in (None, "", skill.description):
            yield f"This replaces your description of {skill}: “{skill.description}”"


def _store_skills(
    campaign: Campaign, definition: Definition, renamed: Mapping[str, str]
) -> Iterator[str]:
    stored = {fold(skill.name): skill for skill in Skill.objects.filter(campaign=campaign)}
    lies = (definition.lies.liar, definition.lies.listener) if definition.lies else ()
    keys = {key_for(name): name for name in lies}
    listed, added = [], []
    for entry in definition.skills:
        skill = stored.pop(fold(entry.name), None) or Skill(campaign=campaign)
        if skill._state.adding or skill.retired:
            added.append(entry.name)
        skill.name, skill.type, skill.base = entry.name, entry.attribute, entry.base
        skill.description, skill.retired = entry.description or skill.description, False
        listed.append(skill)
    for skill in (*listed, *stored.values()):
        if skill.name in lies:
            skill.key = key_for(skill.name)
        elif skill.key in keys:
            skill.key = ""
    fates: dict[str, list[str]] = {"New skills": added, "Deleted": [], "Retired, being in use": []}
    for skill in stored.values():
        if not skill.retired and _delete_if_unused(skill):
            fates["Deleted"].append(skill.name)
            continue
        if not skill.retired:
            fates["Retired, being in use"].append(skill.name)
        skill.retired, skill.type = True, renamed.get(skill.type, skill.type)
        listed.append(skill)
    changing = ["name", "key", "type", "base", "description", "retired", "search_text"]
    Skill.objects.bulk_create(
        listed, update_conflicts=True, unique_fields=["id"], update_fields=changing
    )
    yield from (f"{fate}: {', '.join(names)}." for fate, names in fates.items() if names)


def _delete_if_unused(skill: Skill) -> bool:
    if Request.objects.waiting().filter(skill=skill).exists():
        return False
    try:
        Skill.objects.filter(id=skill.id).delete()
    except RestrictedError:
        return False
    return True


def _carry_over(gm: Member, before: list[Sheet], renamed: Mapping[str, str]) -> Changes:
    """Each keeps its scores and levels as far as the game allows. Its ledger says what moved."""
    campaign = gm.campaign
    characters = Character.objects.in_bulk([sheet.character.id for sheet in before])
    changes: dict[Character, list[str]] = {}
    for sheet in before:
        character = characters[sheet.character.id]
        changes[character] = _fit_scores(campaign, character, sheet.build.attributes, renamed)
    Character.objects.bulk_update(changes, ["attributes"])
    lines = []
    for old, new in zip(before, load_sheets(campaign, changes), strict=True):
        lines += _fit_levels(old, new)
    write_lines(gm, lines)
    for old, new in zip(before, load_sheets(campaign, changes), strict=True):
        # What anyone can roll untrained is on every sheet, so an NPC lists only its own skills.
        own = [line.training.skill.id for line in new.lines.values()]
        skills = own if new.character.is_npc else None
        changes[new.character] += differences(shown_levels(old, skills), shown_levels(new, skills))
    kind, moved = LedgerLine.Kind.CHANGE, {c: words for c, words in changes.items() if words}
    write_lines(
        gm, [new_line(c, kind, f"The game was edited. {'; '.join(moved[c])}") for c in moved]
    )
    return moved


def _fit_scores(
    campaign: Campaign, character: Character, held: Mapping[str, int], renamed: Mapping[str, str]
) -> list[str]:
    held, attributes = (
        {renamed.get(name, name): score for name, score in held.items()},
        campaign.game.attributes,
    )
    character.attributes = {
        name: max(rule.lowest, min(rule.highest, held.get(name, rule.usual)))
        for name, rule in attributes.items()
    }
    return [
        f"{name}: {score} → {character.attributes.get(name, 'gone')}"
        for name, score in held.items()
        if character.attributes.get(name) != score
    ]


def _fit_levels(old: Sheet, new: Sheet) -> list[LedgerLine]:
    """Each level stays, and a grant covers any change in its price. Banked points are returned."""
    character, game, lines, banked = new.character, new.game, [], 0
    for key, line in old.lines.items():
        training, level = new.lines[key].training, old.game.bought_level(old.build, line.training)
        level = level if level is None else _level_kept(level, old, new)
        price = (
            game.cost(new.build, training.skill, level) if level and character.buys_skills else 0
        )
        amounts = {"points": price or 0, "typed_level": None if character.buys_skills else level}
        spare = old.game.banked(old.build, line.training)
        as_stored = {"points": training.points - spare, "typed_level": training.typed_level}
        if amounts == as_stored and game.bought_level(new.build, training) == level:
            continue
        banked += spare
        row = SheetSkill.objects.filter(character=character, skill=training.skill.id)
        if price or amounts["typed_level"] is not None:
            row.update(**amounts)
        else:
            row.delete()
        if spent := (price or 0) - training.points:
            kind = LedgerLine.Kind.PURCHASE if spent > 0 else LedgerLine.Kind.REFUND
            words = f"{training.name}: priced by the edited game"
            lines.append(
                new_line(character, kind, words, points=-spent, skill_id=training.skill.id)
            )
    if granted := banked - sum(line.points for line in lines):
        words = "Adjusted to the edited game's prices"
        lines.append(new_line(character, LedgerLine.Kind.START, words, points=granted))
    return lines


def _level_kept(level: int, old: Sheet, new: Sheet) -> int | None:
    """A rank is stored as its place, which moves when another is put in or taken out before it."""
    before, after = old.game.rank_names, new.game.rank_names
    if new.character.is_npc or not (before and after):
        return min(level, new.game.highest_trained(new.build))
    # A rank that is gone gives way to the one typed over it, or else to the next one down.
    for index, name in reversed(list(enumerate(before[:level]))):
        if name in after:
            return after.index(name) + 1
        if index < len(after) and after[index] not in before:
            return index + 1
    return None
