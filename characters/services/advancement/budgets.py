"""What a character has to spend: its own points, or its player's shared pool."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet, Sum

from campaign.models import Campaign, Member
from campaign.models.statements import prepared
from characters.models import Character, LedgerLine, Request, SheetSkill
from characters.services.consequences import require_agreement
from rulebook.game import Feature
from rulebook.refusal import Refusal


@dataclass(frozen=True)
class Budget:
    earned: int
    spent: int
    reserved: int  # by requests that wait for the GM

    @property
    def left(self) -> int:
        return self.earned - self.spent - self.reserved

    @property
    def overspent(self) -> int:
        return max(0, self.spent - self.earned)

    def is_worse_than(self, before: "Budget") -> bool:
        """Whether it is further over. A change that leaves it less far over may stand."""
        return self.left < min(0, before.left) or self.overspent > before.overspent

    @property
    def sum_in_words(self) -> str:
        held = f", counting {self.reserved} in requests" if self.reserved else ""
        return f"{self.spent + self.reserved} points of {self.earned}{held}"


def budget_of(character: Character) -> Budget:
    pool = pool_of(character)
    return budgets(character.campaign, [pool])[pool]


def pool_of(character: Character) -> UUID:
    """The id of whoever owns the points that a character spends."""
    shared = character.campaign.game.has(Feature.SHARED_POOL)
    return (shared and character.player_id) or character.id


def budgets(campaign: Campaign, pools: Iterable[UUID]) -> dict[UUID, Budget]:
    """Takes the same few queries for any number of pools."""
    pools = list(pools)
    is_shared = campaign.game.has(Feature.SHARED_POOL)
    owner = "character__player" if is_shared else "character"
    earned = Counter(dict(_earned(pools, owner="player" if is_shared else "character")))
    if is_shared:
        earned.update({key: usual if own is None else own for key, own, usual in _limits(pools)})
    spent = Counter(dict(_spent(pools, owner=owner)))
    reserved = Counter(dict(_reserved(pools, owner=owner)))
    return {pool: Budget(earned[pool], spent[pool], reserved[pool]) for pool in pools}


def ledger_totals(character: Character) -> list[tuple[str, int]]:
    """How the ledger comes to the points left."""
    if not character.buys_skills:
        return []
    budget, lines = budget_of(character), LedgerLine.objects.behind(character)
    earned = lines.earnings().aggregate(points=Sum("points", default=0))["points"]
    spent = earned - lines.aggregate(points=Sum("points", default=0))["points"]
    released = character.status == Character.Status.RETIRED and pool_of(character) != character.id
    returned = spent if released else 0
    sums = [
        ("Point limit", budget.earned - earned),
        ("Points received", earned),
        ("Spent on this sheet", -spent),
        ("Returned to the pool on retiring", returned),
        ("Spent on the player's other sheets", spent - returned - budget.spent),
        ("Held for requests", -budget.reserved),
    ]
    return [*((label, points) for label, points in sums if points), ("Points left", budget.left)]


@contextmanager
def within_budget(character: Character) -> Iterator[None]:
    """Refuses, inside a transaction, a change that overspends."""
    before = budget_of(character)
    yield
    if (after := budget_of(character)).is_worse_than(before):
        raise Refusal(
            f"That would spend {after.sum_in_words}. "
            f"It needs {-after.left} more from the GM, or that much less spent."
        )


@contextmanager
def overruling_budgets(characters: list[Character], agreed: str | None) -> Iterator[None]:
    """For a GM's act, which may leave a pool overspent once the GM has seen the sum."""
    spenders = {pool_of(character): character for character in characters if character.buys_skills}
    if not spenders or agreed is None:
        yield
        return
    campaign = characters[0].campaign
    before = budgets(campaign, spenders)
    yield
    changes = {
        spenders[pool]: [overspending(spenders[pool], after)]
        for pool, after in budgets(campaign, spenders).items()
        if after.is_worse_than(before[pool])
    }
    require_agreement(changes, agreed)


def overspending(character: Character, budget: Budget) -> str:
    owner = character if pool_of(character) == character.id else character.player
    return f"{owner} would have spent {budget.sum_in_words}: over budget by {-budget.left}."


@prepared
def _earned(pools: list[UUID], *, owner: str) -> QuerySet[Any, tuple[UUID, int]]:
    return _sums(LedgerLine.objects.earnings(), owner, pools, "points")


@prepared
def _spent(pools: list[UUID], *, owner: str) -> QuerySet[Any, tuple[UUID, int]]:
    skills = SheetSkill.objects.all()
    if owner != "character":  # a retired character's points go back to their player's pool
        skills = skills.exclude(character__status=Character.Status.RETIRED)
    return _sums(skills, owner, pools, "points")


@prepared
def _reserved(pools: list[UUID], *, owner: str) -> QuerySet[Any, tuple[UUID, int]]:
    return _sums(Request.objects.waiting(), owner, pools, "reserved")


def _sums(rows: QuerySet[Any], owner: str, pools: list[UUID], field: str) -> QuerySet[Any, Any]:
    owned = rows.filter(**{f"{owner}__in": pools}).order_by()
    return owned.values_list(owner).annotate(Sum(field))


@prepared
def _limits(players: list[UUID]) -> QuerySet[Member, tuple[UUID, int | None, int]]:
    seats = Member.objects.filter(id__in=players)
    return seats.values_list("id", "point_limit", "campaign__points")
