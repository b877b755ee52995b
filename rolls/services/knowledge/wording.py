"""Results that wait for the GM, who says them aloud or writes them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.models import GMS, Member
from campaign.services.acts import continuing
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from rolls.models import Attempt, Fact
from rolls.services.knowledge.journal import entry_for, rewrite_entry, write_entries
from rolls.services.knowledge.secret_resolution import text_of
from rulebook.knowledge import Band
from rulebook.refusal import Refusal

SAID_ALOUD = "The GM told you this aloud."
NOTHING_WAITS = "Those results have been told already."


class Wording(NamedTuple):
    """Words for the results that the GM saw named, and for no result that has come in since."""

    attempt_ids: Collection[UUID]
    text: str = ""  # if empty, a held result gets the fact's own text for its band
    keep: bool = False  # as the fact's text for that band, for whoever rolls next


def say_aloud(gm: Member, fact: Fact, attempt_ids: Iterable[UUID] | None = None) -> None:
    """Every band gets the same entry. Given no ids, it settles all that wait."""
    require_own_campaign(gm, fact)
    with acting_as_gm(gm):
        held = _unworded(fact).filter(awaits_wording=True)
        named = list(held if attempt_ids is None else held.filter(id__in=attempt_ids))
        if not named:
            raise Refusal(NOTHING_WAITS)
        _release(gm, dict.fromkeys(named, SAID_ALOUD), aloud=True)


def word_results(gm: Member, fact: Fact, wordings: Sequence[Wording]) -> None:
    """Tells held results, and writes down those that were said aloud."""
    require_own_campaign(gm, fact)
    with acting_as_gm(gm):
        fact.refresh_from_db(fields=[band.value for band in Band])
        by_id = {attempt_id: wording for wording in wordings for attempt_id in wording.attempt_ids}
        named = {attempt: by_id[attempt.id] for attempt in _unworded(fact) if attempt.id in by_id}
        if not named:
            raise Refusal(NOTHING_WAITS)
        kept = {
            attempt.band: words.text
            for attempt, words in named.items()
            if words.keep and words.text
        }
        kept.pop("", None)  # of a roll made elsewhere, whose result was not recorded
        for band, text in kept.items():
            setattr(fact, band, text)
        fact.save(update_fields=list(kept))
        held, aloud = {}, {}
        for attempt, words in named.items():
            if attempt.awaits_wording:
                held[attempt] = words.text or text_of(fact, attempt.band)
            elif words.text:
                aloud[attempt] = words.text
        # All are told together: a player who was left waiting would learn that their band differs.
        if missing := next((attempt for attempt, text in held.items() if not text), None):
            raise Refusal(f"Word the {missing.band} for {missing.character} first.")
        _release(gm, held)
        for attempt, text in aloud.items():
            rewrite_entry(gm, attempt.entry, text)
        publish(gm, GMS)


def _unworded(fact: Fact) -> QuerySet[Attempt]:
    attempts = fact.attempt_set.filter(Q(awaits_wording=True) | Q(entry__said_aloud=True))
    return attempts.select_related("character", "roll", "entry", "act")


def _release(gm: Member, texts: dict[Attempt, str], *, aloud: bool = False) -> None:
    entries = [entry_for(attempt, text) for attempt, text in texts.items()]
    for entry in entries:
        entry.said_aloud = aloud
    for act, told in groupby(entries, key=lambda entry: entry.attempt and entry.attempt.act):
        with continuing(act):
            write_entries(gm, list(told))
    Attempt.objects.filter(id__in=[attempt.id for attempt in texts]).update(awaits_wording=False)
