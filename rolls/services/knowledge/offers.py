"""Who is asked about a secret, and who is locked out of it because they have had their roll."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from campaign.models import Act, Audience, Event, Member
from campaign.models.acts import id_of_act_in_progress
from campaign.services.acts import recording
from campaign.services.permissions import acting, acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from campaign.text import names_in_words, sorted_names
from characters.models import Character
from characters.services.permissions import require_control
from rolls.models import Attempt, Deception, Fact, Offer
from rolls.services.knowledge.secret_resolution import (
    allowed_by,
    names_of,
    sheets_for,
    usable,
)
from rulebook.refusal import Refusal

LOCKED = "rolled for this already"


@dataclass
class Participation:
    """What came of asking or rolling a secret for several characters."""

    secret: Fact | Deception
    offers: list[Offer] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    skipped: list[tuple[Character, str]] = field(default_factory=list)  # each with the reason

    @property
    def notice(self) -> str:
        """`Left out: Quill and Tam (rolled for this already).`"""
        by_reason = defaultdict(list)
        for character, reason in self.skipped:
            by_reason[reason].append(character.name)
        groups = [f"{names_in_words(names)} ({reason})" for reason, names in by_reason.items()]
        return f"Left out: {'; '.join(groups)}." if groups else ""

    def refuse_if_nobody(self, left: Sequence[object]) -> None:
        if not left:
            raise Refusal(
                f"Nobody chosen can roll. {self.notice}" if self.skipped else "Choose who."
            )


def pointing_to(secret: Fact | Deception | None) -> dict[str, Any]:
    """The foreign key by which an offer, an attempt or a journal entry names this secret."""
    return {"fact" if isinstance(secret, Fact) else "deception": secret}


def locks_on(secret: Fact | Deception) -> QuerySet[Attempt]:
    return Attempt.objects.filter(campaign=secret.campaign_id, detail=secret.detail, locks=True)


def made_by(secret: Fact | Deception, character: Character) -> bool:
    return isinstance(secret, Deception) and secret.maker_id == character.id


def free_to_roll(outcome: Participation, characters: Iterable[Character]) -> list[Character]:
    """Every way to ask or roll passes through here. The others are noted as skipped."""
    secret, free = outcome.secret, []
    secret.refresh_from_db(fields=["detail"])  # it may have been linked since it was read
    locked = set(locks_on(secret).values_list("character", flat=True))
    for character in dict.fromkeys(characters):
        if made_by(secret, character):
            outcome.skipped.append((character, "made it"))
        elif character.id in locked:
            outcome.skipped.append((character, LOCKED))
        elif character.status == Character.Status.RETIRED:
            outcome.skipped.append((character, "retired"))
        else:
            free.append(character)
    return free


def ask(gm: Member, secret: Fact | Deception, characters: Iterable[Character]) -> Participation:
    """Offers the roll to whoever is free to make it, and has a skill to make it with."""
    characters, outcome = list(characters), Participation(secret)
    require_own_campaign(gm, secret, *characters)
    with acting_as_gm(gm):
        able, allowed = free_to_roll(outcome, characters), allowed_by(secret)
        for sheet in sheets_for(gm.campaign, able, allowed) if allowed else ():
            if not usable(sheet, allowed):
                able.remove(sheet.character)
                outcome.skipped.append((sheet.character, f"cannot roll {names_of(allowed)}"))
        waiting = secret.offer_set.filter(character__in=able, state=Offer.State.OPEN)
        for offer in waiting.select_related("character"):
            able.remove(offer.character)
            outcome.skipped.append((offer.character, "asked already"))
        outcome.refuse_if_nobody(able)
        with recording_at(gm, Act.Kind.ASK, "You asked", secret, able):
            outcome.offers = open_offers(gm, secret, able)
    return outcome


def open_offers(gm: Member, secret: Fact | Deception, characters: list[Character]) -> list[Offer]:
    """A character has one offer of a secret, which is opened again if they had closed it."""
    earlier = secret.offer_set.filter(character__in=characters)
    reopened = earlier.exclude(state=Offer.State.OPEN)
    reopened.update(state=Offer.State.OPEN, act=id_of_act_in_progress())
    known = {offer.character_id: offer for offer in earlier}
    offers = []
    for character in characters:
        offer = known.get(character.id) or Offer(campaign=gm.campaign, **pointing_to(secret))
        offer.character = character
        offers.append(offer)
        publish(gm, Audience.gms_and(character.player_id), Event.Kind.OFFERED, offer)
    Offer.objects.bulk_create(offer for offer in offers if offer.character_id not in known)
    return offers


def close_offers(member: Member, secret: Fact | Deception) -> None:
    """Closes the offers, of any wording of this detail, to characters who have had their try."""
    same = {"fact__detail": secret.detail} if isinstance(secret, Fact) else {"deception": secret}
    offers = Offer.objects.filter(
        campaign=member.campaign_id, character__in=locks_on(secret).values("character"), **same
    ).filter(state=Offer.State.OPEN)
    publish(member, Audience.gms_and(*offers.values_list("character__player", flat=True)))
    offers.update(state=Offer.State.ROLLED)


def decline(member: Member, offer: Offer) -> None:
    """Declining is not rolling, so the GM may ask again."""
    require_control(member, offer.character)
    with acting(member):
        if not _still_open(offer).update(state=Offer.State.DECLINED):
            raise Refusal("That has been answered already.")
        publish(member, Audience.gms_and(offer.character.player_id))


def withdraw(gm: Member, *offers: Offer) -> None:
    """An offer that has been answered meanwhile stays as it is."""
    require_own_campaign(gm, *offers)
    with acting_as_gm(gm):
        unanswered = _still_open(*offers)
        publish(gm, Audience.gms_and(*unanswered.values_list("character__player", flat=True)))
        unanswered.delete()


def lift_lock(gm: Member, lock: Attempt, reason: str) -> None:
    """Lets one character roll once more, and asks them again."""
    require_own_campaign(gm, lock)
    with acting_as_gm(gm):
        if not Attempt.objects.filter(id=lock.id, locks=True).exists():
            raise Refusal("That lock is lifted already.")
        not_lifted = Attempt.objects.filter(
            character=lock.character, detail=lock.detail, lifted_at=None
        )
        # A result that was still waiting for its words is dropped: the new roll replaces it.
        not_lifted.update(
            locks=False,
            awaits_wording=False,
            lifted_at=timezone.now(),
            lifted_by=gm,
            lift_reason=reason,
        )
        handouts = lock.secret.journalentry_set.filter(character=lock.character, is_handout=True)
        can_roll = Character.objects.active().filter(id=lock.character_id).exists()
        if handouts.exists() or not can_roll:  # a handout's Examine button comes back by itself
            publish(gm, Audience.gms_and(lock.character.player_id))
        else:
            open_offers(gm, lock.secret, [lock.character])


def copy_locks(original: Character, copy: Character, **kwargs: Any) -> None:
    """A copy is no way round Rolling Again. What the original was told stays theirs."""
    kept = (
        "campaign_id",
        "created_at",
        "fact_id",
        "deception_id",
        "detail",
        "session_id",
        "roll_id",
        "act_id",
    )
    locks = Attempt.objects.filter(character=original, locks=True).values(*kept)
    Attempt.objects.bulk_create(Attempt(character=copy, **lock) for lock in locks)
    for fact in Fact.objects.filter(foreign_for=original):
        fact.foreign_for.add(copy)


def deciding(secret: Fact | Deception) -> Audience:
    """The GMs, and the players who have the secret before them."""
    offers = secret.offer_set.filter(state=Offer.State.OPEN)
    return Audience.gms_and(*offers.values_list("character__player", flat=True))


def recording_at(
    gm: Member, kind: str, verb: str, secret: Fact | Deception, characters: list[Character]
) -> AbstractContextManager[object]:
    """An act that the GM's feed words as "You asked Tam and Quill"."""
    words = f"{verb} {sorted_names(characters)}"
    return recording(gm, kind, words, text=secret.question, subject=secret)


def _still_open(*offers: Offer) -> QuerySet[Offer]:
    return Offer.objects.filter(id__in=[offer.id for offer in offers], state=Offer.State.OPEN)
