"""A sheet as rows to roll from."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

from campaign.models import Member
from campaign.text import search_words, searchable, sort_key
from campaign.web.pages import url_in
from characters.models import Character
from characters.services.sheets import Ability, Sheet
from rolls.forms.actions import actions_in
from rolls.forms.actions.action import Action
from rolls.forms.circumstances import visibilities
from rolls.models import Visibility
from rolls.presenters import log
from rolls.services.checks import PLAINLY, Circumstances
from rulebook.game import Feature, Game
from rulebook.levels import Level
from rulebook.numbers import percent, signed
from rulebook.skills import SkillRule

# A catalogue that is no longer than this is shown whole. The rest of a longer one is searched.
SHORT_CATALOGUE = 20
MOST_UNTRAINED = 20
# An action that many skills share is named once, under the rows.
MOST_ROWS_FOR_AN_ACTION = 2
FURTHER_DCS = 16  # above the highest usual one


class ActionLink(NamedTuple):
    label: str
    url: str


class RollerRow(NamedTuple):
    key: str
    name: str
    level: str
    odds: str
    note: str
    topic: str
    topic_level: str
    topic_odds: str
    actions: tuple[ActionLink, ...]


def choices_for(viewer: Member, visibility: str = Visibility.OPEN) -> dict[str, Any]:
    """What can be chosen before a roll. The last of each tuple says whether it is the usual."""
    game = viewer.campaign.game
    names = {dc: name for name, dc in game.named_dcs.items()} if game.has_targets else {}
    return {
        "difficulties": [
            (name, signed(step) if step else "", not step) for name, step in game.difficulties
        ],
        "dcs": game.usual_dcs,
        "dc_name": game.dc_name,
        "usual_dcs": tuple(
            (dc, chip, game.dc_words(dc), names.get(dc), dc == game.assumed_dc)
            for dc, chip in game.dc_choices
        ),
        "other_dcs": tuple((dc, game.dc_words(dc)) for dc in _other_dcs(game)),
        "needs_dc": game.assumed_dc is not None,
        "edges": game.edges,
        "visibilities": [(v.value, v.label, v == visibility) for v in visibilities(viewer)],
        "physical_dice": viewer.campaign.physical_dice,
    }


def _other_dcs(game: Game) -> list[int]:
    if not game.has_targets:
        return []
    highest = max(game.usual_dcs) + (2 if game.has_dice_pool else FURTHER_DCS)
    return [dc for dc in range(int(game.has_dice_pool), highest + 1) if dc not in game.usual_dcs]


def choices_of(viewer: Member, character: Character) -> dict[str, Any]:
    """What can be chosen before one character's roll."""
    usual = Visibility.GM if character.is_npc else Visibility.OPEN
    return choices_for(viewer, usual) | {"regiment_size": character.regiment_size}


def roller_context(viewer: Member, sheet: Sheet) -> dict[str, Any]:
    character = sheet.character
    return {
        "id": character.id,
        "check_url": url_in(viewer, "rolls:check", character.id),
        "odds_url": url_in(viewer, "rolls:odds", character.id),
        "choices": choices_of(viewer, character),
    }


def rows_context(viewer: Member, sheet: Sheet) -> dict[str, Any]:
    character = sheet.character
    untrained = _untrained(sheet, _built_in_first(sheet))
    on_rows, elsewhere = _action_links(viewer, sheet, untrained)
    return {
        "id": character.id,
        "skills_url": len(untrained) > MOST_UNTRAINED
        and url_in(viewer, "rolls:untrained", character.id),
        "attributes": tuple(_row(sheet, ability) for ability in sheet.attributes),
        "rows": tuple(
            _row(sheet, ability, on_rows.get(ability.key, ())) for ability in sheet.trained
        ),
        "other_actions": tuple(elsewhere),
        **_untrained_rows(sheet, untrained[:MOST_UNTRAINED]),
    }


def untrained_named(sheet: Sheet, words: str) -> dict[str, Any]:
    rules = skills_named(sheet.rules.open_to_all, words) if words else _built_in_first(sheet)
    return _untrained_rows(sheet, _untrained(sheet, rules)[:MOST_UNTRAINED])


def skills_named(rules: Iterable[SkillRule], words: str) -> list[SkillRule]:
    """Those whose name holds every word, the shortest first."""
    wanted = search_words(words)
    matches = (rule for rule in rules if all(word in _searchable(rule.name) for word in wanted))
    return sorted(
        (rule for rule in matches if wanted and not rule.retired), key=lambda r: len(r.name)
    )


def common_skills(sheet: Sheet) -> list[Ability]:
    """In a game where anyone can roll any skill, those that are worth a place on every sheet."""
    if sheet.game.has(Feature.DEFAULTS):
        return []
    rules = sheet.rules.open_to_all
    abilities = (sheet.skill(rule) for rule in rules if rule.key or len(rules) <= SHORT_CATALOGUE)
    return [ability for ability in abilities if ability.level]


def odds_of(sheet: Sheet, circumstances: Circumstances) -> list[tuple[str, str]]:
    """Each ability's odds, by the id of the element that shows them."""
    return [
        (f"{prefix}odds-{ability.key}", odds_in_words(sheet.game, level, circumstances))
        for ability in (
            *sheet.attributes,
            *sheet.trained,
            *_untrained(sheet, _built_in_first(sheet)),
        )
        for prefix, level in (("", ability.level), ("topic-", ability.on_topic))
        if level
    ]


def odds_in_words(game: Game, level: Level | None, circumstances: Circumstances) -> str:
    if level is None:
        return ""
    value = level.value + sum(part.value for part in circumstances.modifiers)
    chance = game.chance(value, circumstances.dc, circumstances.edge)
    return "" if chance is None else percent(chance)


def rows_for(action: Action, sheet: Sheet, chosen: Ability) -> list[tuple[str, str]]:
    """The skills among which an action that has no row of its own can choose."""
    rows = (
        ability for ability in sheet.trained if ability.level and action.applies(sheet, ability)
    )
    return list({ability.key: ability.name for ability in (*rows, chosen)}.items())


def latest_roll_of(viewer: Member, character: Character) -> log.Entry | None:
    return log.latest_entry(viewer, by="character", row_id=character.id)


_searchable = lru_cache(maxsize=8192)(searchable)  # a catalogue is searched at every keystroke


def _built_in_first(sheet: Sheet) -> list[SkillRule]:
    return sorted(sheet.rules.open_to_all, key=lambda rule: not rule.key)


def _untrained(sheet: Sheet, rules: Iterable[SkillRule]) -> list[Ability]:
    """Untrained skills that can be rolled. One more than is shown says that there are others."""
    abilities = (sheet.skill(rule) for rule in rules if not sheet.build.trainings_in(rule.id))
    return list(islice((ability for ability in abilities if ability.level), MOST_UNTRAINED + 1))


def _untrained_rows(sheet: Sheet, untrained: list[Ability]) -> dict[str, Any]:
    """If they all roll at one level, the heading says it. A default needs a row to explain it."""
    rows = tuple(
        _row(sheet, ability) for ability in sorted(untrained, key=lambda a: sort_key(a.name))
    )
    levels = {row.level for row in rows}
    shared = not sheet.game.has(Feature.DEFAULTS) and len(levels) == 1
    return {"untrained": rows, "untrained_level": levels.pop() if shared else ""}


def _action_links(
    viewer: Member, sheet: Sheet, untrained: list[Ability]
) -> tuple[dict[str, list[ActionLink]], list[ActionLink]]:
    """The links on each trained skill's row, and those that are on no row."""
    on_rows: dict[str, list[ActionLink]] = {}
    elsewhere = []
    for slug, action in actions_in(sheet.game).items():
        url_of = partial(url_in, viewer, "rolls:action", sheet.character.id, slug)
        rows = [
            ability for ability in sheet.trained if ability.level and action.applies(sheet, ability)
        ]
        if 0 < len(rows) <= MOST_ROWS_FOR_AN_ACTION:
            for ability in rows:
                link = ActionLink(action.short, url_of(ability=ability.key))
                on_rows.setdefault(ability.key, []).append(link)
        elif rows or any(action.applies(sheet, ability) for ability in untrained):
            elsewhere.append(ActionLink(action.short, url_of()))
    return on_rows, elsewhere


def _row(sheet: Sheet, ability: Ability, actions: Iterable[ActionLink] = ()) -> RollerRow:
    game, level, on_topic = sheet.game, ability.level, ability.on_topic
    return RollerRow(
        key=ability.key,
        name=ability.name,
        level=game.show(level.value) if level else "",
        odds=odds_in_words(game, level, PLAINLY),
        note=" · ".join(_notes(sheet, ability)),
        topic=", ".join(ability.training.topics) if ability.training and on_topic else "",
        topic_level=game.show(on_topic.value) if on_topic else "",
        topic_odds=odds_in_words(game, on_topic, PLAINLY),
        actions=tuple(actions),
    )


def _notes(sheet: Sheet, ability: Ability) -> list[str]:
    if ability.training is None:
        return []
    if ability.level is None:
        return [ability.why_not]
    plain = [part.label for part in ability.level.parts] == [ability.name]
    reasons = [] if plain else [sheet.game.explain(ability.level)]
    return reasons + sheet.game.effects(sheet.build, ability.training)
