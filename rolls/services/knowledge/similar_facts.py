"""Spots a fact that is being asked again in other words, so that its locks are not dodged."""

from collections import Counter
from math import log

from django.db.models import Q

from campaign.markdown import for_players
from campaign.models import Campaign
from campaign.text import search_words, searchable
from rolls.models import Fact

MOST_SUGGESTED = 4
MOST_STEMS = 20
STEM_LENGTH = 4  # enough to make "built" meet "builders"
# A word is rare if this many questions have it at most, or one in this many.
RARE_COUNT, RARE_ONE_IN = 3, 50
COMMON_WORDS = frozenset(
    """
    about above after all an and any anyone anything are as at be been before below big but by can
    could did do does ever for from great had has have he her here him his how if in into is it its
    know knows little made many me much new no not now of old on one or our out over really she so
    some someone something that the their them there these they this those to under up us was we
    were what whats when where which who whom whos whose why will with would you your
    """.split()  # noqa: SIM905
)


def with_same_words(campaign: Campaign, question: str) -> Fact | None:
    """Case, accents and punctuation aside. Of several, the first that was written."""
    words = searchable(for_players(question))
    same = Fact.objects.filter(campaign=campaign, question_words=words).order_by("created_at")
    return same.first() if words else None


def similar_facts(campaign: Campaign, question: str) -> list[Fact]:
    """Closest first. A shared word counts for more, the fewer questions have it."""
    wanted = set(_stems(search_words(question))[:MOST_STEMS])
    if not wanted:
        return []
    facts = Fact.objects.filter(campaign=campaign)
    sharing = Q(*(Q(question_words__contains=stem) for stem in wanted), _connector=Q.OR)
    questions = facts.filter(sharing).values_list("question_words", flat=True)
    stems = {words: set(_stems(words.split())) for words in questions}
    counts = Counter(stem for own_stems in stems.values() for stem in own_stems & wanted)
    total = facts.count()
    rare = {stem for stem, count in counts.items() if count <= max(RARE_COUNT, total / RARE_ONE_IN)}

    def closeness(words: str) -> tuple[float, int]:
        weight = sum(log(1 + total / counts[stem]) for stem in sorted(stems[words] & wanted))
        return weight, -len(stems[words] - wanted)

    likely = [
        words
        for words, own_stems in stems.items()
        if own_stems & rare or 2 * len(own_stems & wanted) > len(wanted)
    ]
    closest = sorted(likely, key=closeness, reverse=True)[:MOST_SUGGESTED]
    similar = facts.filter(question_words__in=closest)
    return sorted(similar, key=lambda fact: closest.index(fact.question_words))[:MOST_SUGGESTED]


def _stems(words: list[str]) -> list[str]:
    return [word[:STEM_LENGTH] for word in words if len(word) > 1 and word not in COMMON_WORDS]
