"""Finds what the campaign has already that a section stands for: by title, or by likeness."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from django.db.models import Q

from campaign.models import Campaign
from campaign.text import fold
from characters.models import Character
from rolls.models import Deception, Fact
from story.models import Adventure, Handout, Mystery, PreparedCheck, Scene, SceneItem
from story.models.scenes import CONTENT_FIELDS
from transfer.services.adventures.outline import Section
from transfer.services.adventures.records import stored_records
from transfer.services.adventures.vocabulary import (
    ADVENTURE,
    CHECK,
    DECEPTIONS,
    FACT,
    HANDOUT,
    MYSTERY,
    NPC,
    SCENE,
    TEXT,
    TRUTH,
)
from transfer.services.importing import Record
from transfer.services.reading.report import Row, differences, quoted

SAME, ANOTHER = "same", "another"
# With this answer the import asks nothing more: only the same title means the same thing.
BY_TITLE = "by title"
# Enough alike to ask about: two titles letter by letter, or two texts by the words that they share.
TITLE_LIKENESS, TEXT_LIKENESS, FEWEST_WORDS = 0.8, 0.6, 3
MOST_RENAMINGS_SOUGHT = 100


class StoredThings:
    """A scene, a check or a letter of the same title in some other adventure is another thing.

    An NPC or a fact may well be in several adventures, so there the GM is asked.
    """

    def __init__(self, campaign: Campaign, sections: Sequence[Section]) -> None:
        own = Q(campaign=campaign)
        self.titles = {(section.type, fold(section.title)) for section in sections}
        titled = next((section for section in sections if section.type == ADVENTURE), None)
        self.adventure = self._adventure(campaign, titled) if titled else None
        scenes = Scene.objects.filter(own, adventure=self.adventure)
        scenes = scenes.none() if titled and not self.adventure else scenes
        items = SceneItem.objects.filter(scene__in=scenes).values_list(*CONTENT_FIELDS.values())
        ids = {scene.id for scene in scenes} | {row_id for item in items for row_id in item}
        here = own & (Q(scene_items__scene__in=scenes) | Q(scene_items=None))
        deceptions = Deception.objects.filter(here, handout=None).order_by("created_at").distinct()
        by_type: dict[str, Iterable[Any]] = {
            SCENE: scenes,
            NPC: Character.objects.filter(own, player=None).order_by("created_at"),
            FACT: Fact.objects.filter(own)
            .only("campaign", "question", "detail")
            .order_by("created_at"),
            CHECK: PreparedCheck.objects.filter(here).distinct(),
            HANDOUT: Handout.objects.filter(here).distinct(),
            MYSTERY: Mystery.objects.filter(own),
            **{
                name: [
                    deception
                    for deception in deceptions
                    if (deception.kind, deception.honest) == kind
                ]
                for name, kind in DECEPTIONS.items()
            },
        }
        self.npcs = list(by_type[NPC])
        self.mysteries = {fold(str(mystery)): mystery for mystery in by_type[MYSTERY]}
        # Stored things that no section has claimed yet, by their type and folded title.
        self.free: dict[tuple[str, str], list[Any]] = {}
        for kind, rows in by_type.items():
            for row in rows:
                if (key := (kind, fold(str(row)))) in self.titles or row.id in ids:
                    self.free.setdefault(key, []).append(row)
        things = [thing for namesakes in self.free.values() for thing in namesakes]
        self.in_adventure = {thing for thing in things if thing.id in ids}
        self.records = stored_records(campaign, [*filter(None, [self.adventure]), *things])
        self.sought = 0

    @property
    def unclaimed(self) -> list[Any]:
        """What the adventure holds and no section has stood for."""
        return [
            thing for things in self.free.values() for thing in things if thing in self.in_adventure
        ]

    def has_title(self, section: Section) -> bool:
        return bool(self.free.get((section.type, fold(section.title))))

    def claim(self, section: Section, record: Record) -> Any:
        """The stored thing that the section stands for, or None."""
        if section.type == ADVENTURE:
            return self.adventure
        find = self._namesake if self.has_title(section) else self._renamed
        if thing := find(section, record):
            self.free[section.type, fold(str(thing))].remove(thing)
        return thing

    def _namesake(self, section: Section, record: Record) -> Any:
        row, given = section.row, {label: value for label, value in record.items() if value}
        thing = min(
            self.free[section.type, fold(section.title)],
            key=lambda t: (t not in self.in_adventure, bool(differences(self.records[t], given))),
        )
        unlike = differences(self.records[thing], given)
        if thing in self.in_adventure or section.type == MYSTERY or not unlike:
            return thing
        problem = f"The campaign has {quoted(str(thing))} already, and the file's differs."
        options = {SAME: "It is that one", ANOTHER: "It is another"}
        answer = SAME if _goes_by_title(row) else row.ask(f"same {row.key}", problem, options)
        row.differences = [] if answer else unlike
        return None if answer == ANOTHER else thing

    def _renamed(self, section: Section, record: Record) -> Any:
        gone = {
            title: things[0]
            for (kind, title), things in self.free.items()
            if kind == section.type and things and (kind, title) not in self.titles
        }
        if not gone or self.sought == MOST_RENAMINGS_SOUGHT:
            return None
        self.sought += 1
        title, words = fold(section.title), _words_in(record)
        likeness = {t: _share(words, _words_in(self.records[t])) for t in gone.values()}
        thing = max(likeness, key=likeness.__getitem__)
        if likeness[thing] < TEXT_LIKENESS:
            # “Room 12” is spelt much as “Room 11” is, and is another room.
            spelt = (t for t in gone if re.findall(r"\d+", t) == re.findall(r"\d+", title))
            if not (closest := get_close_matches(title, spelt, n=1, cutoff=TITLE_LIKENESS)):
                return None
            thing = gone[closest[0]]
        return thing if _is_renaming(section, thing) else None

    def _adventure(self, campaign: Campaign, section: Section) -> Adventure | None:
        adventures = Adventure.objects.filter(campaign=campaign)
        if namesakes := [row for row in adventures if fold(row.title) == fold(section.title)]:
            return namesakes[0]
        scenes = Scene.objects.filter(adventure__in=adventures).values_list("adventure", "title")
        shared = Counter(
            held_by for held_by, title in scenes if (SCENE, fold(title)) in self.titles
        )
        for adventure_id, count in shared.most_common(1):
            if count >= max(2, sum(kind == SCENE for kind, _ in self.titles) * TEXT_LIKENESS):
                adventure = adventures.get(id=adventure_id)
                return adventure if _is_renaming(section, adventure) else None
        return None


def _is_renaming(section: Section, thing: Any) -> bool:
    """Until the GM says, it is planned as one, so that the preview shows what would change."""
    row, old = section.row, quoted(str(thing))
    if row.report.takes_every_difference:
        return True
    if _goes_by_title(row):
        row.note(f"{quoted(section.title)} is added, though it may be {old} renamed.")
        return False
    problem = f"This may be {old}, renamed. Say whether it is."
    answer = row.ask(f"renamed {row.key}", problem, {SAME: "Rename it", ANOTHER: "It is another"})
    return answer != ANOTHER


def _goes_by_title(row: Row) -> bool:
    return bool(row.report.answer_about(BY_TITLE))


def _words_in(record: Record) -> set[str]:
    texts = (record.get(label) or "" for label in (TEXT, TRUTH, "answer", "description", "notes"))
    return set(re.findall(r"\w+", " ".join(map(str, texts))[:2000].casefold()))


def _share(ours: set[str], theirs: set[str]) -> float:
    shared = len(ours & theirs)
    return shared / len(ours | theirs) if shared >= FEWEST_WORDS else 0
