"""Asking characters about a secret, so that their players can choose whether to roll."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from campaign.models import Audience, Event, Member
from campaign.models.acts import id_of_act_in_progress
from campaign.services.permissions import acting, acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from campaign.text import names_in_words
from characters.models import Character
from characters.services.permissions import require_control
from rolls.models import Attempt, Deception, Fact, Offer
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


def deciding(secret: Fact | Deception) -> Audience:
    """The GMs, and the players who have the secret before them."""
    offers = secret.offer_set.filter(state=Offer.State.OPEN)
    return Audience.gms_and(*offers.values_list("character__player", flat=True))


def _still_open(*offers: Offer) -> QuerySet[Offer]:
    return Offer.objects.filter(id__in=[offer.id for offer in offers], state=Offer.State.OPEN)
