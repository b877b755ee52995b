"""A prepared check's skills and terms: `Skills: Items DC 6; Nature`, with `DC: 8` for the rest."""

import re
from dataclasses import replace
from typing import NamedTuple

from campaign import limits
from campaign.models import Member
from characters.services.subjects import subject_named
from rolls.models import Visibility
from rulebook.dice import LARGEST_MODIFIER
from rulebook.game import Game
from rulebook.numbers import plain_dashes
from rulebook.skills import REQUIRED
from story.models import PreparedCheck, PreparedOption
from story.services.checks import save_check
from transfer.services.importing import Record
from transfer.services.reading.cells import listed, short_name
from transfer.services.reading.difficulties import read_dc
from transfer.services.reading.names import Names, attribute_names
from transfer.services.reading.report import Row, quoted
from transfer.services.reading.skill_names import SkillNames, ask_subject

MOST_OPTIONS = 10
VISIBILITIES = Names(
    "a visibility",
    [
        (str(visibility.label), visibility.value)
        for visibility in Visibility
        if visibility != Visibility.DICE
    ],
)


class NewCheck(NamedTuple):
    check: PreparedCheck
    options: list[PreparedOption]  # whose subjects are spelt, but are not yet rows


def read_check(row: Row, game: Game, skills: SkillNames) -> NewCheck:
    check = PreparedCheck(task=row.name("title", limits.LINE), action_cost=row.name("action_cost"))
    if row.word("visibility"):
        check.visibility = row.find(VISIBILITIES, row["visibility"], "visibility") or ""
    items = skills.listed_in(row, "skills")
    if not 1 <= len(items) <= MOST_OPTIONS:
        row.problem(f"A check needs 1 to {MOST_OPTIONS} skills. Name them after “Skills:”.")
    usual = _terms(row, game)
    return NewCheck(
        check, [_option(row, game, skills, item, usual) for item in items[:MOST_OPTIONS]]
    )


def store_check(gm: Member, new: NewCheck) -> PreparedCheck:
    for option in new.options:
        if option.spelling:
            option.subject = subject_named(gm.campaign, option.spelling, secret=True)
    return save_check(gm, *new)


def check_record(game: Game, check: PreparedCheck, options: list[PreparedOption]) -> Record:
    terms = [(*_dc_and_difficulty(game, option), option.modifier) for option in options]
    is_shared = len(set(terms)) == 1
    dc, difficulty, modifier = terms[0] if is_shared else (None, "", 0)
    return {
        "skills": listed(_with_terms(game, option, is_shared=is_shared) for option in options),
        "dc": dc,
        "difficulty": difficulty,
        "modifier": f"{modifier:+}" if modifier else "",
        "action_cost": check.action_cost,
        "visibility": "" if check.visibility == Visibility.OPEN else check.get_visibility_display(),
    }


def _dc_and_difficulty(game: Game, option: PreparedOption) -> tuple[int | None, str]:
    """A DC that is no target is written as the degree that it stands for."""
    if option.dc is None or game.has_targets:
        return option.dc, option.difficulty
    return None, game.dc_words(option.dc)


def _with_terms(game: Game, option: PreparedOption, *, is_shared: bool) -> str:
    dc, difficulty = _dc_and_difficulty(game, option)
    modifier = f"{option.modifier:+}" if option.modifier else ""
    own = [] if is_shared else ["" if dc is None else f"DC {dc}", difficulty, modifier]
    edge = f"with {game.edge_words(option.edge)}" if option.edge else ""
    return " ".join(filter(None, [str(option), *own, edge]))


def _terms(row: Row, game: Game) -> dict[str, object]:
    terms: dict[str, object] = {}
    if row.word("dc") and not game.usual_dcs:
        other = "a Difficulty or a Modifier" if game.difficulties else "a Modifier"
        row.problem(f"{game.name} has no DCs. Give {other}.", "dc")
    elif row.word("dc"):
        terms["dc"] = read_dc(row, game, "dc")
    if row.word("difficulty") and game.named_dcs:
        terms["dc"] = read_dc(row, game, "difficulty")
    elif row.word("difficulty"):
        names = Names(f"a difficulty of {game.name}", ((n, n) for n, _ in game.difficulties))
        terms["difficulty"] = row.find(names, row["difficulty"], "difficulty") or ""
    if row.word("modifier"):
        terms["modifier"] = row.number("modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER) or 0
    return terms


def _option(
    row: Row, game: Game, skills: SkillNames, item: str, usual: dict[str, object]
) -> PreparedOption:
    for steps, words in game.edges:
        if item.casefold().endswith(ending := f" with {words}".casefold()):
            item, usual = item[: -len(ending)], usual | {"edge": steps}
    difficulties = "|".join(map(re.escape, (*dict(game.difficulties), *game.named_dcs))) or "(?!)"
    own = re.fullmatch(
        rf"(.+?)(?: \(?(?:DC )?(?P<dc>(?<=DC )-\d+|\d+)| \(?(?P<difficulty>{difficulties}))?"
        r"(?:,? \(?(?P<modifier>[+-]\d+))?\)?",
        plain_dashes(item[: limits.LINE]),
        re.IGNORECASE,
    )
    option = PreparedOption(**usual)
    if own and any(own.groupdict().values()) and item not in skills.exact:
        item, cells = item[: own.end(1)], own.groupdict("")
        option = PreparedOption(**usual | _terms(replace(row, cells=cells), game))
    if (
        item not in skills
        and (attribute := attribute_names(game).get(item)) in game.rolled_attributes
    ):
        option.attribute = attribute or ""
    elif mention := skills.read(row, item, "skills"):
        option.skill, subject = mention
        if mention.skill.specialization == REQUIRED:
            subject = subject or ask_subject(row, mention.skill, "skills")
        elif subject:
            row.problem(f"{mention.skill} takes no subject, such as {quoted(subject)}.", "skills")
        if subject:
            option.spelling = short_name(subject)
    return option
