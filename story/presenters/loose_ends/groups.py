"""Loose ends: what play has left open, worked out from the records. For GMs.

Each kind is found newest first, and only as far as is shown, so a long campaign costs no more.
"""

from collections.abc import Callable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from campaign.models import Member
from campaign.text import in_quotes, sorted_names
from campaign.web.pages import url_in
from characters.models import Character, Counter
from rolls.models import Deception, JournalEntry
from rolls.presenters.knowledge.waiting import said_aloud
from rulebook.numbers import percent
from story.models import (
    Dismissal,
    Improvisation,
    Mystery,
    NoteToSelf,
    Scene,
)
from story.models.loose_ends import FromPlay
from story.presenters.loose_ends.beliefs import FalseBelief, false_beliefs
from story.presenters.loose_ends.search import UNEXAMINED, LooseEnd, Search, prepared_search
from story.presenters.loose_ends.unused import unused
from story.presenters.mysteries import MysteryRow, mystery_rows

NOTE = "note"
MOST_MYSTERIES = 20  # at a time, since their odds are slow to work out


class LooseEndGroup(NamedTuple):
    kind: str
    heading: str
    ends: list[LooseEnd]
    has_more: bool
    has_unexamined: bool


def loose_ends(
    gm: Member, most: int, only: str = "", *, dismissed: bool = False
) -> list[LooseEndGroup]:
    """Something that is loose in two ways is listed under the first, until that is dealt with."""
    groups, listed = [], set[UUID]()
    for kind, (heading, find) in KINDS.items():
        if only in ("", kind):
            listing = find(Search(gm, kind, most + 1, dismissed, is_thorough=bool(only)))
            ends = [end for end in listing if end is not UNEXAMINED]
            shown = [end for end in ends[:most] if dismissed or end.about not in listed]
            listed |= {end.about for end in shown}
            groups.append(
                LooseEndGroup(kind, heading, shown, len(ends) > most, len(listing) > len(ends))
            )
    return [group for group in groups if group.ends or group.has_more or group.has_unexamined]


def _notes(search: Search) -> list[LooseEnd]:
    return [LooseEnd(note.id, note.text, _when(note)) for note in _newest_notes(search)]


@prepared_search
def _newest_notes(search: Search) -> QuerySet[NoteToSelf]:
    notes = NoteToSelf.objects.filter(campaign=search.gm.campaign_id, done=search.dismissed)
    newest = notes.select_related("session", "scene").defer("scene__notes", "scene__search_text")
    return newest[: search.most]


def _said_aloud(search: Search) -> list[LooseEnd]:
    facts = list(dict.fromkeys(_facts_said_aloud(search)))[: search.most]
    return [
        LooseEnd(
            held.fact_id,
            held.question,
            " ".join(
                [
                    *(f"{box.label} for {box.who}." for box in held.boxes),
                    *(f"{name} wrote: “{line}”" for box in held.boxes for name, line in box.heard),
                ]
            ),
            url_in(search.gm, "rolls:fact", held.fact_id),
            held,
        )
        for held in (said_aloud(facts) if facts else ())
    ]


@prepared_search
def _facts_said_aloud(search: Search) -> QuerySet[JournalEntry, UUID]:
    entries = JournalEntry.objects.filter(said_aloud=True, attempt__fact__isnull=False)
    return search.among(entries, "fact", anew=True).values_list("fact", flat=True)


def _false_beliefs(search: Search) -> list[LooseEnd]:
    return [_false_belief(search.gm, belief) for belief in false_beliefs(search)]


def _false_belief(gm: Member, belief: FalseBelief) -> LooseEnd:
    secret = belief.secret
    names = [
        f"{believer} (who doubts it)" if believer in belief.doubters else believer.name
        for believer in belief.believers
    ]
    details = [sorted_names(names)]
    if isinstance(secret, Deception):
        title = in_quotes(secret.question) if secret.rules.is_spoken else secret.question
        details += [f"from {secret.maker}"] if secret.maker else []
        truth = f"{secret.rules.seen_through}\n{secret.truth}".strip()
        tell = "rolls:tell_deception"
    else:
        title = f"{secret.question} {in_quotes(belief.words)}" if belief.words else secret.question
        truth, tell = secret.answer, "rolls:tell"
    details += [f"since session {belief.session}"] if belief.session else []
    players = [believer for believer in belief.believers if not believer.is_npc]
    step = {
        "url": url_in(gm, tell, secret.id),
        "truth": truth,
        "to_players": bool(players),
        "ids": [believer.id for believer in players or belief.believers],
        "who": sorted_names(players or belief.believers),
    }
    return LooseEnd(secret.id, title, ", ".join(details), secret.get_absolute_url(), step)


def _made_up(search: Search) -> list[LooseEnd]:
    ends = [
        *((row.created_at, _improvised(search.gm, row)) for row in _bare_things(search)),
        *(
            (scene.created_at, LooseEnd(scene.id, scene.title, "A scene", scene.get_absolute_url()))
            for scene in _bare_scenes(search)
        ),
    ]
    return [end for _, end in sorted(ends, key=lambda pair: pair[0], reverse=True)]


@prepared_search
def _bare_things(search: Search) -> QuerySet[Improvisation]:
    """An honest statement says all that there is to say, so only a lie needs notes."""
    has_no_notes = (
        Q(npc__description="", npc__gm_notes="", npc__notes="")
        & ~Q(npc__status=Character.Status.RETIRED)
        | Q(fact__answer="", fact__notes="")
        | Q(deception__honest=False, deception__truth="", deception__notes="")
    )
    bare = search.among(Improvisation.objects.with_about().filter(has_no_notes), "about")
    return bare.select_related("fact", "deception", "npc", "session", "scene")[: search.most]


@prepared_search
def _bare_scenes(search: Search) -> QuerySet[Scene]:
    scenes = search.among(Scene.objects.filter(off_script=True, notes=""))
    return scenes.order_by("-created_at")[: search.most]


def _improvised(gm: Member, row: Improvisation) -> LooseEnd:
    content = row.content
    if isinstance(content, Character):
        title, what = content.name, content.role or "A person"
        url = url_in(gm, "story:page", content.id)
    else:
        title = in_quotes(content.question) if row.deception else content.question
        what, url = "A lie" if row.deception else "A question", content.get_absolute_url()
    return LooseEnd(content.id, title, " · ".join(filter(None, [what, _when(row)])), url)


def _clocks(search: Search) -> list[LooseEnd]:
    clocks = _running_clocks(search)
    return [LooseEnd(clock.id, clock.name, f"{clock.value} of {clock.maximum}") for clock in clocks]


@prepared_search
def _running_clocks(search: Search) -> QuerySet[Counter]:
    return search.among(Counter.objects.running_clocks()).reverse()[: search.most]


def _mysteries(search: Search) -> list[LooseEnd]:
    mysteries, ends = _open_mysteries(search), list[LooseEnd]()
    for start in range(0, len(mysteries), MOST_MYSTERIES):
        if start and (len(ends) >= search.most or not search.is_thorough):
            return [*ends, UNEXAMINED]
        ends += (
            LooseEnd(row.id, row.conclusion, _danger_to(row), row.url, row)
            for row in mystery_rows(search.gm.campaign, mysteries[start : start + MOST_MYSTERIES])
            if row.in_danger
        )
    return ends


@prepared_search
def _open_mysteries(search: Search) -> QuerySet[Mystery]:
    mysteries = search.among(Mystery.objects.filter(closed=False))
    return mysteries.order_by("-created_at")[: None if search.is_thorough else MOST_MYSTERIES + 1]


def _danger_to(mystery: MysteryRow) -> str:
    holds = f"Holds {mystery.held} of the {mystery.needed} needed."
    if mystery.stranded:
        return f"{holds} {'Too few ways are' if mystery.ways_left else 'No way is'} left."
    if mystery.is_scattered:
        return f"{holds} {mystery.held_by} have not told each other."
    chance = f": {percent(mystery.chance)}" if mystery.chance else ""
    return f"{holds} It hangs on one roll{chance}."


def _when(row: FromPlay) -> str:
    return ", ".join(str(part) for part in (row.session, row.scene) if part)


KINDS: dict[str, tuple[str, Callable[[Search], list[LooseEnd]]]] = {
    NOTE: ("Your notes", _notes),
    Dismissal.Kind.SAID_ALOUD: ("Said aloud, not written down", _said_aloud),
    Dismissal.Kind.FALSE_BELIEF: ("Believed, and false", _false_beliefs),
    Dismissal.Kind.UNUSED: ("Prepared, never used", unused),
    Dismissal.Kind.IMPROVISED: ("Made up on the spot", _made_up),
    Dismissal.Kind.CLOCK: ("Running clocks", _clocks),
    Dismissal.Kind.MYSTERY: ("Mysteries in danger", _mysteries),
}
