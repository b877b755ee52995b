"""Seats: adding, naming, emptying and handing them over."""

from django.db import IntegrityError, transaction
from django.db.models import ForeignObjectRel, Model, QuerySet

from campaign.models import EVERYONE, CampaignRow, Departure, Member, new_invite_token
from campaign.services import live
from campaign.services.permissions import (
    acting,
    acting_as_gm,
    require_gm,
    require_own_campaign,
)
from campaign.services.writing import publish
from campaign.signals import seat_vacated, seats_joined
from campaign.text import fold
from rulebook.refusal import Refusal


def add_player(gm: Member, name: str) -> Member:
    """A seat for someone with no account, whose sheets the GM keeps."""
    with acting_as_gm(gm):
        player = Member(campaign=gm.campaign, name=name)
        _refuse_if_name_taken(player)
        player.save()
        publish(gm, EVERYONE)
    return player


def rename_member(gm: Member, member: Member, name: str) -> None:
    with acting_as_gm(gm):
        require_own_campaign(gm, member)
        member.name = name
        _refuse_if_name_taken(member)
        member.save(update_fields=["name"])
        publish(gm, EVERYONE)


def set_role(gm: Member, member: Member, role: str) -> None:
    with acting_as_gm(gm):
        require_own_campaign(gm, member)
        member.refresh_from_db(fields=["user", "role"])
        if role != Member.Role.GM:
            _refuse_if_last_gm(member)
        elif member.user_id is None:
            raise Refusal(f"{member} has no account. Invite them to their seat first.")
        member.role = role
        member.save(update_fields=["role"])
        publish(gm, EVERYONE)
        live.disconnect(member)


def leave(member: Member) -> None:
    """Even an archived campaign can be left. Any invite for new players brings the seat back."""
    with acting(member, even_if_archived=True):
        _vacate(member, barred=False)


def remove_member(gm: Member, member: Member) -> None:
    """Their account gets in again only by “Invite back”, even in an archived campaign.

    They could use any link that they have seen under a new account, so every link is replaced.
    """
    require_gm(gm)
    require_own_campaign(gm, member)
    if member == gm:
        raise Refusal("To remove yourself, use Leave this campaign.")
    with acting_as_gm(gm, even_if_archived=True):
        member.refresh_from_db(fields=["user"])
        if has_account_to_bar(member):
            gm.campaign.departures.filter(seat=member).update(barred=True)
            invites = list(gm.campaign.invites.all())
            for invite in invites:
                invite.token = new_invite_token()
            gm.campaign.invites.bulk_update(invites, ["token"])
        _vacate(member, barred=True)


def has_account_to_bar(seat: Member) -> bool:
    """Whether an account holds the seat, or left it and could come back by any invite."""
    return bool(seat.user_id) or Departure.objects.filter(seat=seat, barred=False).exists()


def restore_seat(gm: Member, seat: Member) -> None:
    """Brings an emptied seat back to the table, as a player with no account."""
    with acting_as_gm(gm):
        require_own_campaign(gm, seat)
        seat.removed, seat.name = False, free_name(seat)
        seat.save(update_fields=["removed", "name"])
        publish(gm, EVERYONE)


def lift_bar(gm: Member, departure: Departure) -> None:
    """Lets a removed account whose seat has gone to someone else use invites again."""
    with acting_as_gm(gm):
        gm.campaign.departures.filter(id=departure.id).delete()
        publish(gm, EVERYONE)


def give_seat(gm: Member, seat: Member, member: Member) -> None:
    """Moves a member to a seat that no account holds. They keep their role, and all they have."""
    with acting_as_gm(gm):
        require_own_campaign(gm, seat, member)
        seat.refresh_from_db()
        if seat.user_id:
            raise Refusal(f"Someone has already taken the seat of {seat}.")
        holder = gm.campaign.members.exclude(user=None).filter(id=member.id).first()
        if holder is None:
            raise Refusal(f"{member} is no longer here.")
        seat.role = holder.role
        move_into(seat, holder)
        seat.invites.all().delete()


def move_into(seat: Member, holder: Member) -> None:
    """Makes two seats one: `seat` takes the account, characters, points and rolls of `holder`."""
    for relation in _relations_to_seats():
        _repoint(_rows_of(holder, relation), relation.field.name, seat)
    if seat.point_limit is None:
        seat.point_limit = holder.point_limit
    live.disconnect(holder)
    user_id = holder.user_id
    holder.delete()
    take_seat(seat, user_id)
    seats_joined.send(Member, seat=seat)


def take_seat(seat: Member, user_id: int | None) -> None:
    seat.user_id, seat.removed, seat.name = user_id, False, free_name(seat)
    seat.save()
    departures = seat.campaign.departures
    departures.filter(user=user_id).delete()
    departures.filter(seat=seat).update(seat=None)  # whoever had it before no longer has a claim
    publish(seat, EVERYONE)


def has_played(member: Member) -> bool:
    """Whether any character, roll or other part of the campaign is theirs."""
    relations = (r for r in _relations_to_seats() if issubclass(r.related_model, CampaignRow))
    return any(_rows_of(member, relation).exists() for relation in relations)


def free_name(member: Member) -> str:
    """Their name, with a number if someone else at the table has it."""
    taken, name, number = _others_names(member), member.name, 1
    while fold(name) in taken:
        number += 1
        name = f"{member.name[:90]} ({number})"
    return name


def _vacate(member: Member, *, barred: bool) -> None:
    """The seat stays, so its characters and rolls keep their owner and it can be handed back."""
    member.refresh_from_db(fields=["user", "role"])
    _refuse_if_last_gm(member)
    if member.user_id:
        member.campaign.departures.create(user_id=member.user_id, seat=member, barred=barred)
    member.user, member.removed, member.role = None, True, Member.Role.PLAYER
    member.save(update_fields=["user", "removed", "role"])
    member.invites.all().delete()
    seat_vacated.send(Member, seat=member)
    publish(member.campaign, EVERYONE)
    live.disconnect(member)


def _relations_to_seats() -> list[ForeignObjectRel]:
    """Every foreign key to a member, in any app, so that a new kind of row cannot be missed."""
    fields = Member._meta.get_fields(include_hidden=True)
    return [f for f in fields if isinstance(f, ForeignObjectRel) and not f.many_to_many]


def _rows_of(member: Member, relation: ForeignObjectRel) -> QuerySet[Model]:
    everything: QuerySet[Model] = QuerySet(relation.related_model)
    rows = everything.filter(**{relation.field.name: member})
    # Not every such key is indexed, but the campaign always is.
    return rows.filter(campaign=member.campaign_id) if hasattr(rows.model, "campaign") else rows


def _repoint(rows: QuerySet[Model], field: str, seat: Member) -> None:
    try:
        with transaction.atomic():
            rows.update(**{field: seat})
    except IntegrityError:  # a seat has only one of these, so its own is kept where both have one
        keys = list(rows.values_list("pk", flat=True))
        if len(keys) == 1:
            rows.delete()
            return
        for key in keys:
            _repoint(rows.filter(pk=key), field, seat)


def _refuse_if_last_gm(member: Member) -> None:
    gms = member.campaign.members.filter(role=Member.Role.GM).exclude(user=None)
    if member.is_gm and not gms.exclude(id=member.id).exists():
        raise Refusal(f"{member} is the only GM. Make someone else a GM first.")


def _refuse_if_name_taken(member: Member) -> None:
    if fold(member.name) in _others_names(member):
        raise Refusal(f"Someone here is already called {member}. Choose another name.")


def _others_names(member: Member) -> set[str]:
    others = member.campaign.members.filter(removed=False).exclude(id=member.id)
    return set(map(fold, others.values_list("name", flat=True)))
