"""What an edit to the campaign's game means for its calls, facts and lies."""

from typing import Any

from django.db.models import Case, Count, IntegerField, When

from campaign.models import Member
from rolls.models import Call, CallOption, Deception, Fact, MakerCheck
from rulebook.game import Game
from rulebook.refusal import Refusal


def fit_to_game(gm: Member, before: Game, notes: list[str], **kwargs: Any) -> None:
    """Receives `game_changed`, whose own event tells everyone."""
    game = gm.campaign.game
    _fit_lies(gm, before, notes)
    is_same = _terms_of(before) == _terms_of(game)
    if not is_same and (calls := Call.objects.waiting_for(gm).update(closed=True)):
        notes.append(f"Calls that still wait for an answer are closed: {calls}.")
    _keep_terms_of_past_calls(gm, before)
    facts, (kind,) = Fact.objects.filter(campaign=gm.campaign), game.fact_kinds.values()
    counts = dict(facts.exclude(dc=None).values_list("dc").annotate(Count("id")).order_by("dc"))
    carried = {dc: carried_dc(dc, before, game) for dc in counts}
    moves = [When(dc=dc, then=now) for dc, now in carried.items() if now is not None]
    facts.update(dc=Case(*moves, output_field=IntegerField()))
    usual = "none" if kind.usual_dc is None else game.dc_words(kind.usual_dc)
    for dc in [dc for dc in counts if carried[dc] is None]:
        notes.append(f"Facts that had {before.dc_words(dc)} now have {usual}: {counts[dc]}.")
    if "modifier" not in kind.fields and (count := facts.exclude(modifier=0).update(modifier=0)):
        notes.append(f"Facts that lose their hidden difficulty: {count}.")
    (old_kind,) = before.fact_kinds.values()
    for band in kind.needed_texts:
        if band not in old_kind.needed_texts and (count := facts.filter(**{band: ""}).count()):
            notes.append(f"Facts with no {band}, whose results will wait for your words: {count}.")


def _terms_of(game: Game) -> tuple[object, ...]:
    """Everything that a call can name."""
    return game.dc_choices, game.difficulties, game.edges, game.rolled_attributes


def _keep_terms_of_past_calls(gm: Member, before: Game) -> None:
    """A DC or an edge that the game would now word otherwise becomes a difficulty's name.

    A name is shown as it is stored. It means nothing to the rules, so the call is closed.
    """
    game = gm.campaign.game
    past = CallOption.objects.filter(campaign=gm.campaign).exclude(
        call__in=Call.objects.waiting_for(gm)
    )
    for difficulty, dc, edge in set(past.values_list("difficulty", "dc", "edge")):
        same_edge = before.edge_words(edge) == game.edge_words(edge)
        if same_edge and (dc is None or before.dc_words(dc) == game.dc_words(dc)):
            continue
        dc_words = "" if dc is None else before.dc_words(dc)
        edge_words = "" if same_edge else before.edge_words(edge)
        words = ", ".join(filter(None, [difficulty, dc_words, edge_words]))
        options = past.filter(difficulty=difficulty, dc=dc, edge=edge)
        Call.objects.filter(id__in=options.values("call")).update(closed=True)
        options.update(difficulty=words, dc=None, edge=edge if same_edge else 0)


def carried_dc(dc: int, before: Game, after: Game) -> int | None:
    """What a stored DC becomes in the edited game, if a check there can ask for the same."""
    same = after.same_dc(dc, before)
    return same if after.has_targets or same in after.usual_dcs else None


def _fit_lies(gm: Member, before: Game, notes: list[str]) -> None:
    game = gm.campaign.game
    if not (count := Deception.objects.filter(campaign=gm.campaign).count()):
        return
    if not game.contests:
        raise Refusal(f"This campaign has statements to see through ({count}), so lies must stay.")
    kept = MakerCheck.objects.filter(campaign=gm.campaign, deception__honest=False)
    if not (game.has_targets or before.has_targets):
        places = range(1, before.successful_outcomes + 1)
        moves = [When(total=place, then=_carried_degree(place, before, game)) for place in places]
        kept.filter(total__in=places).update(total=Case(*moves, output_field=IntegerField()))
    same_dice = (game.has_targets, game.dice_stamp) == (before.has_targets, before.dice_stamp)
    if not same_dice and (lies := kept.count()):
        notes.append(f"Lies that keep a check from the old rules, until you retype it: {lies}.")


def _carried_degree(place: int, before: Game, after: Game) -> int:
    """A liar's degree is kept as its place. One that is gone gives way to the next one down."""
    return next(filter(None, (after.same_dc(lower, before) for lower in range(place, 0, -1))), 1)
