"""Recording what is done at the table, and undoing it.

A service makes its rows inside `recording`, and any that have an `act_field` point to the act.
Its app receives the signal `act_undone`, and then takes back its rows that point to that act.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import UUID

from django.utils import timezone
from django.utils.text import Truncator

from campaign import limits
from campaign.markdown import for_players
from campaign.models import GMS, Act, Audience, CampaignRow, Event, Member, Notice
from campaign.models.acts import act_in_progress
from campaign.services.permissions import (
    acting,
    acting_as_gm,
    refuse_if_preview,
    require_own_campaign,
)
from campaign.services.writing import publish, writing
from campaign.signals import act_undone
from rulebook.refusal import Refusal


@contextmanager
def recording(
    member: Member,
    kind: str = "",
    words: str = "",
    *,
    text: str = "",
    subject: CampaignRow | None = None,
) -> Iterator[Act]:
    """`acting`, for a change that the GM's feed shows.

    A block inside another is part of the same act. It names the act if the outer one did not.
    """
    with acting(member):
        outer = act_in_progress.get()
        act = outer or Act(
            campaign=member.campaign, author=member, session=member.campaign.open_session()
        )
        if not act.kind:
            if member.is_gm and kind not in Act.RECORD_ONLY:
                # What the GM marks as their own is not told, so the feed must not say it was.
                text = for_players(text)
            act.kind, act.words, act.text = kind, _one_line(words), text
            act.subject_id = subject.id if subject else None
        with continuing(act):
            yield act
        if outer is None:
            act.save(force_insert=True)


@contextmanager
def continuing(act: Act | None) -> Iterator[None]:
    """For what answers an earlier act, and is to be undone with it."""
    token = act_in_progress.set(act or act_in_progress.get())
    try:
        yield
    finally:
        act_in_progress.reset(token)


@dataclass
class Undo:
    """What the receivers of `act_undone` are given, and add to."""

    gm: Member
    act: Act
    remarks: list[str] = field(default_factory=list)  # sentences for the GM
    notices: dict[UUID, str] = field(default_factory=dict)  # by player
    given_back: dict[UUID, list[str]] = field(default_factory=lambda: defaultdict(list))

    def notify(self, player_id: UUID, what: str) -> None:
        """For a player who had read it. `what` may hold only words that they were given."""
        stop = "" if what.endswith((".”", "?”", "!”", "…”")) else "."
        self.notices.setdefault(player_id, _one_line(f"The GM has taken back {what}{stop}"))

    def give_back(self, player_id: UUID, words: str) -> None:
        """What a player had written on the thing that they are notified of."""
        self.given_back[player_id].append(f"You had written: “{words}”")

    def send_notices(self) -> None:
        players = self.gm.campaign.members.filter(id__in=self.notices, role=Member.Role.PLAYER)
        Notice.objects.bulk_create(
            Notice(
                campaign=self.gm.campaign,
                member=player,
                words=" ".join([self.notices[player.id], *self.given_back[player.id]]),
            )
            for player in players
        )
        publish(self.gm, Audience.gms_and(*self.notices))


def undo_act(gm: Member, act: Act) -> Act:
    """Returns the act, with its remark. If a receiver refuses, nothing is taken back."""
    with acting_as_gm(gm):
        require_own_campaign(gm, act)
        act = Act.objects.with_lateness().select_related("author", "undone_by").get(id=act.id)
        if obstacle := obstacle_to_undoing(act):
            raise Refusal(obstacle)
        undo = Undo(gm, act)
        act_undone.send(Act, undo=undo)
        undo.send_notices()
        # Push and Discord go by an event's kind, so they pass over any that they have not reached.
        events = Event.objects.filter(campaign=gm.campaign, act_id=act.id)
        events.update(kind=Event.Kind.CHANGED)
        act.undone_at, act.undone_by, act.remark = timezone.now(), gm, " ".join(undo.remarks)
        act.save(update_fields=["undone_at", "undone_by", "remark"])
        publish(gm, GMS)
    return act


def obstacle_to_undoing(act: Act) -> str:
    """Why it cannot be undone, if it cannot. Takes a row of `Act.objects.with_lateness()`."""
    if act.undone_at:
        return f"{act.undone_by} has undone that already."
    if act.kind in Act.RECORD_ONLY or not act.author.is_gm:
        return "Only what a GM did at the table can be undone."
    if act.is_too_late:  # type: ignore[attr-defined]
        return "A session has started since. You can still void a roll, or take back an entry."
    return ""


def dismiss_notice(member: Member, notice: Notice) -> None:
    refuse_if_preview(member)
    with writing(member.campaign):
        member.notices.filter(id=notice.id).delete()
        publish(member, Audience.gms_and(member.id))


def _one_line(words: str) -> str:
    return Truncator(" ".join(words.split())).chars(limits.LINE)
