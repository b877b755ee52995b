"""Between sessions, each ticked skill gets one roll to improve."""

from campaign.models import Member
from characters.models import Character, Skill
from characters.services.advancement.apply_plan import take_step
from characters.services.advancement.plans import Change, step_for
from characters.services.advancement.practice import ticked_skills
from characters.services.ledger import note
from characters.services.permissions import changing_as, refuse_if_retired
from characters.services.sheets import Ability, Sheet, load_sheet
from rolls.services.checks import faces_of
from rulebook.dice import Dice
from rulebook.refusal import Refusal


def roll_to_improve(member: Member, character: Character) -> list[str]:
    """Returns what came of each tick. The ledger keeps the dice, and every tick is cleared."""
    with changing_as(member, character):
        refuse_if_retired(character)
        if session := member.campaign.open_session():
            raise Refusal(f"Skills improve between sessions. Wait until {session} ends.")
        sheet = load_sheet(character)
        if not (ticked := ticked_skills(sheet)):
            raise Refusal(f"{character} has no ticked skill to roll for.")
        results = [_improve(member, sheet, ability) for ability in ticked]
        character.practice.all().delete()
        return results


def _improve(member: Member, sheet: Sheet, ability: Ability) -> str:
    game, campaign, training = sheet.game, member.campaign, ability.training
    assert game.improvement
    assert training
    level, rolled = ability.rolled_at().value, game.dice.total(faces_of(campaign, game.dice))
    trained = game.bought_level(sheet.build, training)
    trained = training.skill.base if trained is None else trained
    room = game.highest_trained(sheet.build) - trained
    if room <= 0 or not game.improvement.is_earned(level, rolled):
        words = f"{ability.name}: stays at {game.show(level)} (rolled {rolled} to improve)"
        note(member, sheet.character, words)
        return words
    (gain,) = faces_of(campaign, Dice(1, game.improvement.gain_die))
    gain = min(gain, room)
    change = Change(Skill.objects.get(id=training.skill.id), level=trained + gain)
    remark = f"rolled {rolled} to improve, and gained {gain}"
    take_step(member, sheet, step_for(sheet, change), remark=remark)
    return f"{ability.name}: {game.show(level)} → {game.show(level + gain)} ({remark})"
