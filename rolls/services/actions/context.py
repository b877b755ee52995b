from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from campaign.models import GMS, Member
from characters.models import Character
from characters.services.sheets import Ability, Sheet
from rolls.models import Deception, Roll, Visibility
from rolls.services.checks import Check, Circumstances, record, throw
from rolls.services.knowledge.deceptions import make_deception, making
from rolls.services.witnesses import Wording
from rulebook.levels import Level
from rulebook.refusal import Refusal
from rulebook.skills import SkillRule


@dataclass(frozen=True)
class ActionContext:
    """Who acts, from which row of their sheet, in what circumstances."""

    author: Member
    sheet: Sheet
    ability: Ability
    circumstances: Circumstances = Circumstances()  # noqa: RUF009 (it is frozen)

    @property
    def character(self) -> Character:
        return self.sheet.character

    def level(self, ability: Ability | None = None) -> Level:
        return (ability or self.ability).rolled_at(on_topic=self.circumstances.on_topic)

    def throw(self, level: Level | None = None, ability: Ability | None = None) -> Check:
        """At a level that the action has worked out, or else at the row's own."""
        rolled = (ability or self.ability)._replace(level=level or self.level(), on_topic=None)
        return throw(self.character, rolled, self.circumstances)

    def record(self, check: Check, about: Wording, effect: Wording = "") -> Roll:
        return record(self.author, check, Roll.Kind.ACTION, about=about, effect=effect)


def rule_of(ability: Ability) -> SkillRule:
    assert ability.skill, "no action is offered on a bare attribute"
    return ability.skill


def require_open(context: ActionContext, what: str) -> None:
    """For an action that changes what others' rolls will do, which would give it away."""
    if context.character.acquaintances == GMS:
        raise Refusal(f"{what} happens in the open. Show {context.character} to the players first.")
    if context.circumstances.visibility != Visibility.OPEN:
        raise Refusal(f"{what} happens in the open, so it cannot be a hidden roll.")


def deceive(
    kind: str, context: ActionContext, addressed_to: Sequence[Character] = (), **fields: object
) -> Roll:
    deception = Deception(
        campaign=context.author.campaign, kind=kind, maker=context.character, **fields
    )
    author = context.author
    with making(author, deception) if author.is_gm else nullcontext():
        kept = make_deception(
            author, deception, circumstances=context.circumstances, addressed_to=addressed_to
        )
    assert kept.roll
    return kept.roll
