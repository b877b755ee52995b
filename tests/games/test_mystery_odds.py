"""A mystery's chance, against really rolling every throw of every game's dice."""

from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import pytest
from django.db import transaction

from characters.services.sheets import load_sheet
from rolls.services.knowledge.attempts import record_away_rolls, roll_for
from rulebook.knowledge import Band
from story.services.mysteries import create_mystery
from story.services.mystery_odds import progress_of
from tests.cast import Table
from tests.story.preparing import fact

# A skill of each game (or None for its first), and a level in it.
GAMES = {
    "xina": ("History", 11),
    "gempunks": ("History", 4),
    "d20": ("Stealth", 1),
    "d20-degrees": ("Stealth", 1),
    "percentile": ("Stealth", 60),
    "2d6": (None, 1),
    "fudge": (None, 2),
    "highest-die": ("Sneak", 2),
    "sixes": ("Insight", 1),
}


def share_that_answers(table, secret, hero, dice):
    """Rolls each throw for real, and takes it back."""

    def roll():
        with transaction.atomic():
            (attempt,) = roll_for(table.gm, secret, [hero]).attempts
            transaction.set_rollback(True)
        return attempt.band

    @cache
    def band_of(faces):
        dice(*faces)
        return roll()

    ranges = []
    dice.randint = lambda low, high: ranges.append(range(low, high + 1)) or low
    roll()
    del dice.randint
    # The order of two dice can matter, as tens and units. Of more, it never does.
    throws = [throw if len(throw) <= 2 else tuple(sorted(throw)) for throw in product(*ranges)]
    return Fraction(sum(band_of(faces) == Band.ANSWER for faces in throws), len(throws))


@pytest.mark.parametrize("game", GAMES)
def test_two_clues_of_four_with_linked_facts_and_a_falsehood(db, dice, game):
    table, (skill, level) = Table(game), GAMES[game]
    skill = skill or next(iter(load_sheet(table.character("Nobody")).catalogue.values())).name
    hero = table.character("Hero", table.player, {skill: level})
    harder = {"deduced": True} if game == "gempunks" else {"modifier": -1}
    usual, other = (fact(table, question, skill) for question in ("Who?", "When?"))
    hard, misled = (fact(table, question, skill, **harder) for question in ("Why?", "How?"))
    reworded = fact(table, "Whose hand?", skill, same_as=usual, **harder)
    record_away_rolls(table.gm, misled, [hero], Band.FALSEHOOD)

    at_usual, at_hard = (share_that_answers(table, fact, hero, dice) for fact in (usual, hard))
    chances = [max(at_usual, at_hard), at_usual, at_hard]
    counted = sum(
        prod(chance if hit else 1 - chance for chance, hit in zip(chances, hits, strict=True))
        for hits in product([False, True], repeat=3)
        if sum(hits) >= 2
    )

    mystery = create_mystery(table.gm, "It", [usual, reworded, other, hard, misled], needed=2)
    (progress,) = progress_of(table.campaign, [mystery])
    assert 0 < counted < 1
    assert (progress.held, progress.chance) == (0, counted)
