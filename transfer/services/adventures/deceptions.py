"""Whether a handout or a statement is what it seems, and who made it."""

from characters.models import Character
from rulebook.dice import LARGEST_MODIFIER
from rulebook.game import Game
from story.services.handouts import Authenticity
from transfer.services.adventures.outline import Section
from transfer.services.adventures.vocabulary import DECEPTIONS, HANDOUT, TRUTH
from transfer.services.reading.names import Names
from transfer.services.reading.report import Row
from transfer.services.reading.skill_names import SkillNames

MOST_MINUTES = 1_000_000


def read_authenticity(
    part: Section, game: Game, skills: SkillNames, npcs: Names[Character]
) -> Authenticity:
    row = part.row
    kind, honest = _kind_of_handout(row) if part.type == HANDOUT else DECEPTIONS[part.type]
    column = next((c for c in ("maker", "forged_by", "coded_by") if row.word(c)), "")
    total = row.number("total", -LARGEST_MODIFIER, LARGEST_MODIFIER)
    if kind not in game.contests:
        lacked = "disguises" if game.contests else "lies"
        if not honest:
            row.problem(f"{game.name} has no rules for {lacked}, forgeries or codes.", column)
        elif part.type != HANDOUT:
            row.problem(f"{game.name} has no rules for this. Put it in the scene's notes.")
        elif row[TRUTH]:
            row.problem(f"In {game.name} a handout cannot be seen through.", TRUTH)
    elif not honest and not column and total is None:
        row.problem("Say who made it, as in “Said by: Orrin”, or give their “Total: 7”.")
    else:
        contest, keys = game.contests[kind], {skill.key for skill in skills.exact.values()}
        for key in {contest.maker_skill, contest.examiner_skill} - keys:
            row.problem(f"This needs {key.title()}, which is no longer in the catalogue.")
    return Authenticity(
        kind=kind,
        honest=honest,
        maker=row.find(npcs, row[column], column) if column else None,
        truth=row.text(TRUTH),
        minutes=row.number("minutes", 0, MOST_MINUTES) or 0,
        total=total,
    )


def _kind_of_handout(row: Row) -> tuple[str, bool]:
    """As in `DECEPTIONS`: the kind, and whether it is honest."""
    if row.word("coded_by") or row.flag("in_code"):
        return "code", False
    return "document", not (row.word("forged_by") or row.flag("forged"))
