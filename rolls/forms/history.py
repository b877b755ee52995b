"""The history's filters. Each looks only at what the viewer may know of a roll."""

from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils import timezone
from django.utils.formats import date_format

from campaign import limits
from campaign.models import Member
from campaign.text import sort_key
from characters.models import Character
from characters.services.rules.loading import load_rules
from rolls.forms.pickers import PickOne, character_labels
from rolls.models import Reveal, Roll, Visibility, Void, Witness
from rolls.models.rolls import NOT_A_CHECK, NOT_OPEN, RollQuerySet
from rolls.models.search import matching, search_rolls
from rolls.models.visibility import Known, knows, seen_by
from rulebook.game import Game
from rulebook.resolution import Tone

REVEALED, VOID, NPCS = "revealed", "void", "npcs"
LONG_MENUS = ("character", "skill")
# Older sessions are reached from the Sessions page.
LATEST_SESSIONS = 50
BROAD_OUTCOMES = {
    "success": ("Any success", Q(tone=Tone.SUCCESS)),
    "partial": ("Any partial success", Q(tone=Tone.PARTIAL)),
    "failure": ("Any failure", Q(tone=Tone.FAILURE)),
    "critical": ("Any critical", Q(critical=True)),
}


class DayField(forms.DateField):
    # The calendar's own ends would overflow when moved between time zones.
    default_validators = [MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9000, 1, 1))]


class ScopeForm(forms.Form):
    """A session, a character, both or neither, as the URL gives them."""

    menus: tuple[str, ...] = ("session", "character")

    def __init__(self, viewer: Member, query: QueryDict, *, folded: bool = False) -> None:
        """While the menus are `folded` away, only those in use need their choices read."""
        super().__init__(query)
        self.viewer, self.folded = viewer, folded
        self.labels = {
            name: {"": "All", **self._choices(name)}
            for name in self.menus
            if query.get(name) or not folded
        }
        for name, labels in self.labels.items():
            self.fields[name] = PickOne(labels, label=name.capitalize(), required=False)

    def _choices(self, menu: str) -> dict[str, str]:
        """Only those that the viewer may know of."""
        viewer, campaign = self.viewer, self.viewer.campaign
        match menu:
            case "session":
                return _sessions(viewer, self.data.get("session", ""))
            case "character":
                known = Character.objects.known_to(viewer)
                return character_labels(known.filter(id=self._id(menu)) if self.folded else known)
            case "skill" if self.folded:
                skill = load_rules(campaign).skills.get(self._id(menu))
                return {str(skill.id): skill.name} if skill else {}
            case "skill":
                return {key: rule.name for key, rule in load_rules(campaign).by_ability_key.items()}
            case "player":
                members = campaign.members.values_list("id", "name")
                by_name = sorted(members, key=lambda member: sort_key(member[1]))
                return {str(id_): name for id_, name in by_name} | {NPCS: "Nobody (NPCs)"}
            case "outcome":
                return _outcomes(campaign.game)
            case "kind":
                return dict(Roll.Kind.choices)
        return _visibilities(viewer)

    def _id(self, menu: str) -> UUID:
        """What is no id at all becomes one that nothing has, and the menu's field refuses it."""
        try:
            return UUID(self.data[menu])
        except ValueError:
            return UUID(int=0)

    @property
    def short_menus(self) -> list[forms.BoundField]:
        return [self[name] for name in self.menus if name not in LONG_MENUS]

    @property
    def long_menus(self) -> list[forms.BoundField]:
        return [self[name] for name in self.menus if name in LONG_MENUS]

    @cached_property
    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    @property
    def query_string(self) -> str:
        return urlencode(self.chosen)

    @property
    def scope_string(self) -> str:
        """What History and Statistics carry over to each other."""
        return urlencode({k: v for k, v in self.chosen.items() if k in ("session", "character")})

    @property
    def problems(self) -> list[str]:
        return [f"{self[name].label}: {errors[0]}" for name, errors in self.errors.items()]


class RollFilter(ScopeForm):
    menus = ("session", "player", "outcome", "kind", "visibility", "character", "skill")

    q = forms.CharField(label="Search", max_length=limits.NAME, required=False)
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "That is before the first day. Swap the dates.")

    @property
    def summary(self) -> list[str]:
        """The filters that are folded away, in words."""
        picked = (
            self.labels[name][value] for name, value in self.chosen.items() if name in self.labels
        )
        days = (
            f"{self.fields[name].label} {date_format(day, 'j M Y')}"
            for name in ("since", "until")
            if (day := self.chosen.get(name))
        )
        return [*picked, *days]

    def rolls(self, *, all_at_once: bool = False) -> RollQuerySet:
        """For `entries`, which leaves out those that the viewer does not know of.

        The search index finds a pageful quickly, but is no help to an export of them all.
        """
        if not self.is_valid():
            return Roll.objects.none()
        chosen = dict(self.chosen)
        query = chosen.pop("q", "")
        rolls = Roll.objects.filter(*(self._condition(*choice) for choice in chosen.items()))
        if not query:
            return rolls
        return (matching if all_at_once else search_rolls)(self.viewer, query, rolls)

    def _condition(self, name: str, value: Any) -> Q:
        match name:
            case "since":
                return Q(created_at__gte=_start_of(value))
            case "until":
                return Q(created_at__lt=_start_of(value + timedelta(days=1)))
            case "outcome":
                return _ended_in(self.viewer, value)
            case "visibility":
                return _labelled(self.viewer, value)
            case "kind" if value != Roll.Kind.CHECK:
                return Q(kind=value) & NOT_A_CHECK
            case "player" if value == NPCS:
                return Q(player=None)
        return Q(**{name: value})


def _sessions(viewer: Member, chosen: str) -> dict[str, str]:
    numbers = viewer.campaign.sessions.values_list("id", "number")
    return {
        str(session_id): f"Session {number}"
        for position, (session_id, number) in enumerate(numbers)
        if position < LATEST_SESSIONS or str(session_id) == chosen
    }


def _outcomes(game: Game) -> dict[str, str]:
    """The broad outcomes are offered where they differ from the game's own."""
    offered: set[str] = {*game.tones} if len(game.outcomes) > len(game.tones) else set()
    offered |= {"critical"} if game.has_criticals else set()
    broad = {key: label for key, (label, _) in BROAD_OUTCOMES.items() if key in offered}
    return broad | {outcome: outcome for outcome in game.outcomes} | {VOID: "Void"}


def _visibilities(viewer: Member) -> dict[str, str]:
    labels = dict(Visibility.choices) | {REVEALED: "Revealed"}
    return {key: label for key, label in labels.items() if viewer.is_gm or key != Visibility.GM}


def _ended_in(viewer: Member, outcome: str) -> Q:
    if outcome == VOID:
        return Q(void__isnull=False) & Q(created_at__in=_times_of(viewer, Void))
    ended = BROAD_OUTCOMES[outcome][1] if outcome in BROAD_OUTCOMES else Q(outcome=outcome)
    return ended & knows(viewer, Known.OUTCOME)


def _labelled(viewer: Member, visibility: str) -> Q:
    """Follows the entry's label: a revealed roll no longer says how it was hidden."""
    if visibility == REVEALED:
        revealed = Q(reveal__isnull=False) | seen_by(viewer, revealed_at__isnull=False)
        witnessed = Witness.objects.filter(player=viewer, revealed_at__isnull=False)
        times = _times_of(viewer, Reveal).union(witnessed.values("roll__created_at"))
        return revealed & Q(created_at__in=times)
    labelled = Q(visibility=visibility, reveal__isnull=True)
    if visibility == Visibility.OPEN:
        return labelled | seen_by(viewer, revealed_at__isnull=True)
    return labelled & NOT_OPEN


def _times_of(viewer: Member, amendment: type[Void | Reveal]) -> QuerySet[Any, Any]:
    """Lets the database seek the few amended rolls in its index, in place of trying each roll."""
    amendments = amendment.objects.filter(campaign=viewer.campaign_id)
    return amendments.order_by().values("roll__created_at")


def _start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))
