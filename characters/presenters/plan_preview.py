"""The planner's running commentary: levels and odds before and after, and what needs the GM."""

from typing import Any

from campaign.models import Member
from characters.forms.plans import PlanReader
from characters.models import Request
from characters.services.advancement.plans import Permissions, Step, sheet_after, step_for
from characters.services.rules.repricing import differences, shown_levels
from characters.services.sheets import Sheet
from rulebook.game import Game
from rulebook.levels import Level
from rulebook.numbers import percent
from rulebook.refusal import Refusal
from rulebook.skills import Training

NEEDS = {
    Request.Kind.STUDY: "Not practised since it last rose, so it needs study.",
    Request.Kind.LEVEL: "In play, the GM approves each change.",
    Request.Kind.REFUND: "In play, a refund needs the GM's approval.",
    Request.Kind.TOPIC: "The GM approves that choice; the points need not wait.",
}


def outlook(sheet: Sheet, training: Training) -> str:
    """`12 (74.1%), on topic 15 (95.4%)`, or nothing if the skill cannot be rolled."""
    game = sheet.game
    level = game.level(sheet.build, training)
    on_topic = training.topics and game.level(sheet.build, training, on_topic=True)
    words = _with_odds(game, level) if level else ""
    return f"{words}, on topic {_with_odds(game, on_topic)}" if on_topic else words


def why_not(sheet: Sheet, training: Training) -> str:
    """Why a skill with points in it cannot be rolled, if it cannot."""
    if not training.is_trained or sheet.game.level(sheet.build, training):
        return ""
    return sheet.game.why_not_rollable(sheet.build, training)


def preview(author: Member, sheet: Sheet, reader: PlanReader) -> dict[str, Any]:
    """What the planner's script shows beside each touched row, and for the skills that follow."""
    permissions = Permissions(sheet)
    steps: dict[str, Step] = {}
    rows: dict[str, dict[str, Any]] = {}
    for key in reader.keys:
        try:
            steps[key] = step = step_for(sheet, reader.change(key))
            kind = permissions.request_for(author, step)
            rows[key] = {"note": NEEDS[kind] if kind else "", "request": kind}
        except Refusal as refusal:
            rows[key] = {"note": str(refusal), "request": None, "refused": key not in steps}
    after = sheet_after(sheet, steps.values())
    for key, step in steps.items():
        rows[key]["outlook"] = _before_and_after(sheet, after, step)
        rows[key]["note"] = rows[key]["note"] or why_not(after, step.after)
    moving = sheet.rules.with_dependants(step.after.skill.id for step in steps.values())
    untouched = {key: now for key, now in shown_levels(sheet, moving).items() if key not in rows}
    return {"rows": rows, "also": differences(untouched, shown_levels(after, moving))}


def _before_and_after(sheet: Sheet, after: Sheet, step: Step) -> str:
    was, now = outlook(sheet, step.before.training), outlook(after, step.after)
    return now if not was or was == now else f"{was} → {now or '–'}"


def _with_odds(game: Game, level: Level) -> str:
    return f"{game.show(level.value)} ({percent(game.chance(level.value, game.usual_dc) or 0)})"
