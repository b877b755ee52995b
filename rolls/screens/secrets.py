"""The GM's record of secrets: who could learn what, who is locked, and who believes what."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from campaign.models import Campaign
from characters.models import Character
from characters.sheets import load_sheets
from characters.subjects import fold
from rolls.models import Attempt, Deception, Fact, JournalEntry
from rolls.trials import Trial, usable
from rulebook.knowledge import Band
from rulebook.numbers import percent

COMMON_WORDS = frozenset(
    [
        "a",
        "about",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "by",
        "can",
        "did",
        "do",
        "does",
        "for",
        "from",
        "has",
        "have",
        "how",
        "in",
        "is",
        "it",
        "its",
        "know",
        "of",
        "on",
        "or",
        "that",
        "the",
        "their",
        "there",
        "this",
        "to",
        "was",
        "were",
        "what",
        "when",
        "where",
        "which",
        "who",
        "whom",
        "whose",
        "why",
        "with",
    ]
)


@dataclass(frozen=True)
class OddsRow:
    who: str
    level: str
    odds: list[tuple[str, str]]
    can_learn: bool


class Odds(NamedTuple):
    rows: list[OddsRow]
    out_of_reach: bool


class Belief(NamedTuple):
    words: str
    is_false: bool = False


def party_odds(secret: Fact | Deception, trial: Trial, party: Iterable[Character]) -> Odds:
    """Each character with their best skill, and everything hidden counted in."""
    rows = []
    for sheet in load_sheets(secret.campaign, party):
        levels = {
            ability.key: (trial.circumstances(sheet.character, ability).level_of(ability), ability)
            for ability in usable(sheet, trial.allowed)
        }
        if not levels:
            rows.append(OddsRow(sheet.character.name, "Cannot roll it", [], can_learn=False))
            continue
        level, ability = max(levels.values(), key=lambda pair: pair[0].value)
        odds = trial.odds(sheet, ability)
        worded = [(secret.label_of(band), percent(chance)) for band, chance in odds.items()]
        rows.append(
            OddsRow(sheet.character.name, sheet.game.explain(level), worded, Band.ANSWER in odds)
        )
    honest = isinstance(secret, Deception) and secret.honest
    return Odds(rows, not honest and not any(row.can_learn for row in rows))


def beliefs(
    secrets: Sequence[Fact | Deception], party: Sequence[Character]
) -> list[tuple[Fact | Deception, list[Belief | None]]]:
    attempts = Attempt.objects.filter(character__in=party, detail__in=[s.detail for s in secrets])
    latest = {(each.detail, each.character_id): each for each in attempts}
    unrolled = JournalEntry.objects.filter(fact__in=[s.id for s in secrets], attempt=None)
    told = set(unrolled.values_list("fact", "character"))
    return [
        (s, [_belief(s, latest.get((s.detail, c.id)), (s.id, c.id) in told) for c in party])
        for s in secrets
    ]


def _belief(secret: Fact | Deception, attempt: Attempt | None, told_more: bool) -> Belief | None:
    if attempt is None:
        return Belief("Told") if told_more else None
    if attempt.awaits_wording:
        return Belief("Held")
    if not attempt.band:
        return Belief("Locked")
    fooled = isinstance(secret, Deception) and not (secret.honest or secret.rules.repeatable)
    if fooled and attempt.band == Band.NO_IDEA:
        return Belief("Fooled", is_false=True)
    words = secret.label_of(attempt.band) + ", then told more" * told_more
    return Belief(words, is_false=attempt.band == Band.FALSEHOOD)


def similar_facts(campaign: Campaign, question: str) -> list[tuple[Fact, str]]:
    """Facts that may be this question reworded, each with who has rolled for it."""
    wanted = _stems(question)
    questions = Fact.objects.filter(campaign=campaign).values_list("id", "question")
    scores = {fact_id: _overlap(wanted, _stems(text)) for fact_id, text in questions}
    closest = sorted((i for i in scores if scores[i] >= 1 / 3), key=lambda i: -scores[i])[:4]
    facts = sorted(Fact.objects.filter(id__in=closest), key=lambda fact: closest.index(fact.id))
    locks = Attempt.objects.filter(
        campaign=campaign, detail__in=[f.detail for f in facts], locks=True
    )
    rolled = list(locks.values_list("detail", "character__name"))
    return [(f, ", ".join(name for detail, name in rolled if detail == f.detail)) for f in facts]


def _stems(question: str) -> set[str]:
    """Four letters are enough to make "built" meet "builders"."""
    words = re.findall(r"\w{2,}", fold(question))
    return {word[:4] for word in words if word not in COMMON_WORDS}


def _overlap(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
