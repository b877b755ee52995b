"""What an edit to the campaign's game means for its calls, facts and lies."""

from typing import Any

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
    dcs = facts.values_list("dc", flat=True).order_by("dc").distinct()
    for dc in [dc for dc in dcs if dc is not None and not still_means(dc, before, game)]:
        count = facts.filter(dc=dc).update(dc=None)
        now = "none" if kind.usual_dc is None else game.dc_words(kind.usual_dc)
        notes.append(f"Facts that had {before.dc_words(dc)} now have {now}: {count}.")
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


def still_means(dc: int, before: Game, after: Game) -> bool:
    """Whether a stored DC asks for the same in the edited game."""
    if before.has_targets or after.has_targets:
        return before.has_targets and after.has_targets
    return dc in after.usual_dcs and before.dc_words(dc) == after.dc_words(dc)


def _fit_lies(gm: Member, before: Game, notes: list[str]) -> None:
    game = gm.campaign.game
    if not (count := Deception.objects.filter(campaign=gm.campaign).count()):
        return
    if not game.contests:
        raise Refusal(f"This campaign has statements to see through ({count}), so lies must stay.")
    compared = (game.has_targets, game.dice_stamp, game.has_targets or game.outcomes)
    if compared != (before.has_targets, before.dice_stamp, before.has_targets or before.outcomes):
        kept = MakerCheck.objects.filter(campaign=gm.campaign, deception__honest=False)
        if lies := kept.count():
            notes.append(f"Lies that keep a check from the old rules, until you retype it: {lies}.")
