"""Frighten, Legerdemain and care of the sick."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

from campaign.models import GMS, Act, Event, Member
from campaign.services.acts import Undo, obstacle_to_undoing, recording, undo_act
from campaign.services.permissions import acting, acting_as_gm, require_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Character
from characters.services.sheets import Ability, Sheet, load_sheets
from rolls.models import Observer, Roll, Scare, Visibility
from rolls.services.actions.context import ActionContext, require_open
from rolls.services.checks import UNSEEN, throw, unsaved_roll
from rolls.services.corrections import give_effect
from rolls.services.recording import record_all
from rolls.services.witnesses import Phrase, Wording, naming
from rulebook.gempunks import actions as rules
from rulebook.refusal import Refusal

Verdicts = dict[Character, str]


def frighten(context: ActionContext, targets: Sequence[Character]) -> Roll:
    require_open(context, "Frightening")
    campaign, check = context.author.campaign, context.throw()
    total = check.result.total
    with acting(context.author):
        require_own_campaign(context.author, *targets)
        affected = {
            sheet.character: rules.is_frightened(total, _insight(sheet).rolled_at().value)
            for sheet in load_sheets(campaign, targets)
        }
        verdicts = {
            target: "frightened" if hit else "unaffected" for target, hit in affected.items()
        }
        higher = Scare.objects.filter(target__in=targets, roll__total__gte=total)
        outdone = set(higher.values_list("target", flat=True))
        verdicts |= {
            target: "only an earlier scare counts" for target in targets if target.id in outdone
        }
        roll = context.record(check, "Frighten", _in_words(verdicts))
        Scare.objects.bulk_create(
            Scare(campaign=campaign, roll=roll, target=target, affected=hit)
            for target, hit in affected.items()
        )
        publish(context.author, GMS)
    return roll


def end_scares(gm: Member, target: Character, in_round: int | None = None) -> None:
    """The target has had their turn, so the next scare counts whatever its total."""
    with acting_as_gm(gm):
        require_own_campaign(gm, target)
        scares = Scare.objects.filter(target=target)
        # No two rolls of a campaign have the same time, and an archive keeps it.
        ended = {
            at.isoformat(): hit for at, hit in scares.values_list("roll__created_at", "affected")
        }
        if not ended:
            return
        words = f"{target} had a turn, which ends the scare"
        with recording(gm, Act.Kind.SCARE_ENDED, words, subject=target) as act:
            act.data = {"scares": ended, "round": in_round}
            scares.delete()
            publish(gm, GMS)


def resume_scares(gm: Member, target: Character, in_round: int, since: datetime) -> None:
    """The target's turn in that round is not over after all. `since` is when the order began."""
    endings = Act.objects.with_lateness().filter(
        campaign=gm.campaign,
        kind=Act.Kind.SCARE_ENDED,
        subject_id=target.id,
        created_at__gte=since,
        data__round=in_round,
    )
    if (act := endings.first()) and not obstacle_to_undoing(act):
        undo_act(gm, act)


def restore_scares(undo: Undo, **kwargs: Any) -> None:
    """Receives `act_undone`."""
    act, campaign = undo.act, undo.gm.campaign
    if act.kind != Act.Kind.SCARE_ENDED:
        return
    if act.session and act.session.ended_at:
        undo.remarks.append("The scare has since ended with the session.")
        return
    ended = {datetime.fromisoformat(at): hit for at, hit in act.data["scares"].items()}
    rolls = Roll.objects.filter(campaign=campaign, created_at__in=ended).not_voided()
    Scare.objects.bulk_create(
        Scare(campaign=campaign, roll=roll, target=target, affected=ended[roll.created_at])
        for target in Character.objects.filter(id__in=filter(None, [act.subject_id]))
        for roll in rolls
    )


def use_legerdemain(
    context: ActionContext, observers: Iterable[Character], noticed_by: Sequence[Character] = ()
) -> Roll:
    """A player's waits for the GM, who alone can say whose Perception noticed at once."""
    author, watching = context.author, list(dict.fromkeys([*observers, *noticed_by]))
    other_players = {watcher.player_id for watcher in watching} - {
        None,
        context.character.player_id,
    }
    if other_players and context.circumstances.visibility == Visibility.OPEN:
        # An open roll would tell them the very thing that their characters may have missed.
        private = replace(context.circumstances, visibility=Visibility.PRIVATE)
        context = replace(context, circumstances=private)
    with recording(author) if author.is_gm else acting(author):
        require_own_campaign(author, *watching)
        roll = context.record(context.throw(), "Passing something off as innocent")
        Observer.objects.bulk_create(
            Observer(campaign=author.campaign, roll=roll, character=watcher) for watcher in watching
        )
        if author.is_gm:
            settle_legerdemain(author, roll, {watcher.id for watcher in noticed_by})
        else:
            publish(author, GMS, Event.Kind.REQUESTED, roll)
    return roll


def settle_legerdemain(gm: Member, roll: Roll, noticed_by: Collection[UUID] = ()) -> None:
    """Rolls Insight for each observer who did not notice at once. Their players never know."""
    require_gm(gm)
    with recording(gm, Act.Kind.ROLL, f"You settled {roll.who}’s {roll.what}") as act:
        require_own_campaign(gm, roll)
        observers = Observer.objects.filter(roll=roll, settled_in=None)
        watching = Character.objects.filter(id__in=observers.values("character"))
        sheets = load_sheets(gm.campaign, watching)
        if not sheets:
            raise Refusal("That is settled already.")
        verdicts = {sheet.character: "noticed at once" for sheet in sheets}
        insight = [_watch(gm, s, roll) for s in sheets if s.character.id not in noticed_by]
        for insight_roll in record_all(gm, insight):
            assert insight_roll.character
            verdicts[insight_roll.character] = _verdict(roll, insight_roll.total)
        observers.update(settled_in=act)
        give_effect(gm, roll, _in_words(verdicts))


def care_for(context: ActionContext, patient: Character) -> Roll:
    check = replace(context, circumstances=replace(context.circumstances, dc=rules.CARE_DC)).throw()
    relief = (
        f"The Save DC or GD Attack of one save is {rules.CARE_RELIEF} lower. This does not stack."
    )
    effect = relief if check.result.success else "No relief. The care can be given again."
    return context.record(check, naming("Caring for", patient), effect)


def _insight(sheet: Sheet) -> Ability:
    insight = sheet.special("insight")
    if insight is None:
        raise Refusal("This needs Insight, which is no longer in this campaign's catalogue.")
    return insight


def _watch(gm: Member, observer: Sheet, legerdemain: Roll) -> Roll:
    check = throw(observer.character, _insight(observer), UNSEEN)
    assert legerdemain.character
    return unsaved_roll(
        gm,
        check,
        kind=Roll.Kind.ACTION,
        about=naming("Watching", legerdemain.character),
        effect=f"{_verdict(legerdemain, check.result.total).capitalize()}.",
    )


def _verdict(legerdemain: Roll, insight: int) -> str:
    return "fooled" if rules.is_fooled(legerdemain.total, insight) else "not fooled"


def _in_words(verdicts: Verdicts) -> Wording:
    return [Phrase(who, f"{who}: {verdict}") for who, verdict in verdicts.items()]
