"""What the GM makes up at the table. It goes through the same rules as what was prepared."""

from collections.abc import Iterable

from campaign.models import GMS, Campaign, Member
from campaign.services.acts import recording
from campaign.services.permissions import acting_as_gm, require_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Character
from rolls.models import Deception, Fact
from rolls.services.knowledge import scenes
from rolls.services.knowledge.attempts import ask_or_roll, roll_for
from rolls.services.knowledge.deceptions import make_deception, making
from rolls.services.knowledge.facts import save_fact, widen_scope
from rolls.services.knowledge.offers import Participation
from rolls.services.knowledge.scopes import Scope
from rolls.services.knowledge.similar_facts import with_same_words
from rulebook.knowledge import DECEPTION_KINDS
from rulebook.refusal import Refusal


def improvise(
    gm: Member,
    fact: Fact,
    scope: Scope,
    characters: Iterable[Character],
    *,
    roll_now: bool,
    edge: int = 0,
) -> Participation:
    """Asks a new question, and stores it only if someone can be asked.

    A question that the GM marks as an existing fact, or that has its very words, is that fact,
    with its kind, DC, texts and locks. What the GM has said about who is helped or hindered is
    added to it.
    """
    require_gm(gm)
    with recording(gm) as act:
        existing = scope.same_as
        if not (existing or scope.is_new_detail):
            existing = with_same_words(gm.campaign, fact.question)
        if existing:
            fact = widen_scope(gm, existing, scope, deduced=fact.deduced)
            scenes.add(gm, fact)
        else:
            save_fact(gm, fact, scope)
            scenes.record_improvised(gm, fact)
            act.data["made"] = True
        return ask_or_roll(gm, fact, characters, scope.skills, roll_now=roll_now, edge=edge)


def kind_of_statement(campaign: Campaign) -> str:
    kind = next((key for key in campaign.game.contests if DECEPTION_KINDS[key].is_spoken), None)
    if kind is None:
        raise Refusal("This game has no rules for seeing through lies.")
    return kind


def make_statement(
    gm: Member,
    speaker: Character,
    words: str,
    *,
    honest: bool,
    listeners: Iterable[Character] = (),
    roll_now: bool = False,
) -> Participation:
    """Someone tells a lie or a truth. With no listeners, it is only prepared."""
    kind = kind_of_statement(gm.campaign)
    statement = Deception(
        campaign=gm.campaign, kind=kind, maker=speaker, question=words, honest=honest
    )
    with making(gm, statement):
        make_deception(gm, statement)
        scenes.record_improvised(gm, statement)
        if listeners := list(listeners):
            return ask_or_roll(gm, statement, listeners, roll_now=roll_now)
    return Participation(statement)


def settle_deception(
    gm: Member, deception: Deception, listeners: Iterable[Character] | None = None
) -> Participation:
    """Rolls a player's lie against its listeners: by default, those whom the player named."""
    with acting_as_gm(gm):
        chosen = deception.addressed_to.all() if listeners is None else listeners
        outcome = roll_for(gm, deception, chosen)
        scenes.add(gm, deception)
    return outcome


def set_aside(gm: Member, deception: Deception) -> None:
    """Takes a player's deception off the Table unexamined. It can still be examined later."""
    require_own_campaign(gm, deception)
    with acting_as_gm(gm):
        Deception.objects.filter(id=deception.id).update(set_aside=True)
        publish(gm, GMS)
