"""Plans what each section of an adventure stands for, and stores what is new or is to change."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from campaign import limits as field_limits
from campaign.services.quotas import check_room_for_characters
from campaign.text import fold, names_in_words
from characters.models import Character
from rulebook.refusal import Refusal
from story.models import Revelation, Scene, SceneItem, Way
from story.models.scenes import CONTENT_FIELDS
from story.services.mysteries import add_way
from story.services.revelations import digest_of, revelation_of, words_told
from story.services.scenes import add_to_scene, move_scene_before
from transfer import limits
from transfer.services.adventures import drafts
from transfer.services.adventures.checks import read_check
from transfer.services.adventures.deceptions import read_authenticity
from transfer.services.adventures.drafts import Draft
from transfer.services.adventures.outline import Outline, Section
from transfer.services.adventures.stored import StoredThings
from transfer.services.adventures.vocabulary import (
    ADVENTURE,
    CHECK,
    FACT,
    HANDOUT,
    MYSTERY,
    NPC,
    SCENE,
    TEXT,
    TICK_BOX,
    TRUTH,
    type_label,
)
from transfer.services.facts.planning import FactPlanner, NewFact
from transfer.services.importing import Importer, Record, Write, counted, in_words
from transfer.services.reading.names import Names
from transfer.services.reading.report import Row, differences, quoted
from transfer.services.reading.skill_names import SkillNames
from transfer.services.sheets.gathering import Gatherer
from transfer.services.sheets.importing import npc_writes
from transfer.services.sheets.planning import NewCharacter, SheetPlanner

NOUNS = {NPC: ("NPC", "s"), MYSTERY: ("myster", "y,ies"), "forgery": ("forger", "y,ies")}
MOST_NAMED = 20


@dataclass(eq=False)
class Thing:
    """What a section stands for: a stored row, or the way to make one."""

    stored: Any = None
    draft: Draft | None = None
    is_updated: bool = False
    mysteries: list[str] = field(default_factory=list)  # those that it is to be a way to
    tick_boxes: list[str] = field(default_factory=list)  # of a mystery, those that are to be ways

    def get(self) -> Any:
        if self.stored is None and self.draft:
            self.stored = self.draft.make()
        return self.stored


class AdventureImporter(Importer):
    """What is there already is left as it is, unless the GM takes the file's version of it."""

    columns = ("type", "scene", "title", "details")
    list_columns = ("skills", "subfields", "subjects", MYSTERY)

    @property
    def summary(self) -> str:
        counts = Counter(str(record["type"]) for record in self.records)
        words = [counted(n, *NOUNS.get(kind, (kind, "s"))) for kind, n in counts.items()]
        if self.updated:
            words.append(f"changes to {counted(self.updated, 'thing')}")
        return ", ".join(words) or "things that are there already to its scenes and mysteries"

    @property
    def adds_something(self) -> bool:
        return bool(self.records or self.updated) or self.links_are_new

    @property
    def result_url(self) -> str:
        return self.adventure.stored.get_absolute_url() if self.adventure.stored else ""

    def read(self) -> list[Row]:
        self.skills, self.adventure = SkillNames.of(self.campaign), Thing()
        self.links_are_new, self.updated = False, 0
        grammar = Gatherer(self.report, self.game, self.skills).grammar
        self.sections = Outline(self.report, grammar).read()
        if len(self.sections) > limits.ADVENTURE_PARTS:
            raise Refusal(f"An adventure has {limits.ADVENTURE_PARTS:,} headings at most.")
        self.stat_rows: dict[Section, list[Row]] = {}
        npcs = (section for section in self.sections if section.type == NPC)
        for npc in (npc for npc in npcs if not npc.row.left_out):
            gatherer = Gatherer(self.report, self.game, self.skills)
            for text in npc.row["skills"].split("\n"):
                gatherer.add_cell(npc.row.cell_lines.get("skills", npc.row.line), text)
            self.stat_rows[npc] = [row for row in gatherer.current.rows if not row.left_out]
        return [section.row for section in self.sections]

    def plan(self) -> None:
        self.sections = [section for section in self.sections if not section.row.left_out]
        self.facts, self.npcs = FactPlanner(self.author, self.skills), list[NewCharacter]()
        self.things: dict[Section, Thing] = {}
        self.mysteries: dict[str, Thing] = {}
        self.read_facts: dict[Section, NewFact | None] = {}
        for section in self.sections:
            self._read_title(section)
        self.stored = StoredThings(self.campaign, self.sections)
        self.held = self._stored_links()
        firsts = list(self._first_mentions())
        # NPCs come first, since a lie may be told by one who is described further down.
        self.sheets = {
            npc: NewCharacter([npc.row, *self.stat_rows[npc]], None)
            for npc in firsts
            if npc.type == NPC
        }
        SheetPlanner(self.author, self.skills).plan(list(self.sheets.values()))
        self.makers = Names("an NPC", ((npc.name, npc) for npc in self.stored.npcs))
        for section in sorted(firsts, key=lambda first: (first.type != NPC, first.type != MYSTERY)):
            with section.row.checking():
                self._plan_section(section, self.things[section])
        for section in firsts:
            self._record(section, self.things[section])
        self._check_links()
        self._name_what_is_left()
        if self.npcs:
            held = Character.objects.filter(campaign=self.campaign).count()
            check_room_for_characters(self.author, held + len(self.npcs))

    def writes(self) -> Iterator[Write]:
        if self.adventure.draft and not self.adventure.stored:
            yield self.adventure.get
        yield from npc_writes(self.author, self.npcs)
        yield from self.facts.writes()
        scenes = [section for section in self.sections if section.type == SCENE]
        next_stored, following = dict[Section, Scene | None](), None
        for scene in reversed(scenes):
            next_stored[scene] = None if self.things[scene].stored else following
            following = self.things[scene].stored or following
        for section in self.sections:
            yield partial(self._store, section, next_stored.get(section))

    def _store(self, section: Section, goes_before: Scene | None) -> None:
        gm, thing = self.author, self.things[section]
        content = thing.get()
        if thing.is_updated and thing.draft:
            thing.draft.update(content)
            thing.is_updated = False  # it may be in another scene too
        if goes_before:
            move_scene_before(gm, content, goes_before.id)
        if section.scene and section.type not in (SCENE, MYSTERY):
            add_to_scene(gm, self.things[section.scene].get(), content)
        for conclusion in thing.mysteries:
            add_way(gm, self.mysteries[fold(conclusion)].get(), content)
        for words in thing.tick_boxes:
            add_way(gm, content, revelation_of(gm, words))

    def _read_title(self, section: Section) -> None:
        row = section.row
        if section.type not in (ADVENTURE, SCENE, MYSTERY, CHECK):
            row.keep_marked_text("gm_notes" if section.type == NPC else "notes", "title")
            row.players_read.pop("title", "")
        section.title = row.name("title", field_limits.LINE)
        if not section.title:
            row.problem("All of this heading is marked as the GM's. Give players some words.")
        if section.type == NPC:
            row.cells["character"] = section.title
        elif section.type == FACT:
            section.title = self.facts.read_question(row, section.title, section.has_brackets)
            section.said += (("bracketed", row["bracketed"]),) if row["bracketed"] else ()

    def _first_mentions(self) -> Iterator[Section]:
        """A heading with nothing new below it puts the same thing in another scene."""
        earlier: dict[object, Section] = {}
        for section in self.sections:
            title, said = (section.type, fold(section.title)), section.said
            first = earlier.get((title, said) if said else title)
            if first and section.type != SCENE:
                self.things[section] = self.things[first]
                section.row.skip(f"it is the one on line {first.row.line}, which is put here too")
                for stat_row in self.stat_rows.get(section, ()):
                    stat_row.skip(f"it repeats line {first.row.line}")
            else:
                self.things[section] = Thing()
                yield section
            earlier[title] = earlier[title, said] = first or section

    def _plan_section(self, section: Section, thing: Thing) -> None:
        row = section.row
        # A heading with nothing below it only names what is stored.
        only_names = not section.said and self.stored.has_title(section)
        thing.draft = None if only_names else self._draft(section)
        record = thing.draft.record if thing.draft else {}
        thing.stored = self.stored.claim(section, record)
        thing.mysteries = self._not_yet_ways(thing, row[MYSTERY].split("\n"))
        thing.tick_boxes = [
            words for box in row[TICK_BOX].split("\n") if (words := words_told(box))
        ]
        if thing.stored:
            self._compare(section, thing, record if section.said else {})
        for conclusion in thing.mysteries:
            self._plan_mystery(row, conclusion)
        if section.type == ADVENTURE:
            self.adventure = thing
        elif section.type == MYSTERY:
            self.mysteries[fold(section.title)] = thing
        elif section.type == NPC:
            self.makers.add(section.title, thing.stored or self.sheets[section].character)
            self.npcs += [] if thing.stored else [self.sheets[section]]
        elif section.type == FACT:
            self.facts.settle(row, thing.stored or self.read_facts.get(section))

    def _draft(self, section: Section) -> Draft | None:
        gm, row, title = self.author, section.row, section.title
        if section.type == ADVENTURE:
            return drafts.adventure_draft(gm, row, title)
        if section.type == SCENE:
            return drafts.scene_draft(gm, row, title, lambda: self.adventure.get())
        if section.type == MYSTERY:
            return drafts.mystery_draft(gm, row, title)
        if section.type == NPC:
            return drafts.npc_draft(gm, self.sheets[section])
        if section.type == FACT:
            self.read_facts[section] = new = self.facts.read(row)
            return drafts.fact_draft(gm, new)
        if section.type == CHECK:
            return drafts.check_draft(gm, read_check(row, self.game, self.skills))
        row.keep_marked_text("notes", TEXT, TRUTH)
        terms = read_authenticity(section, self.game, self.skills, self.makers)
        draft = drafts.handout_draft if section.type == HANDOUT else drafts.deception_draft
        return draft(gm, row, title, terms)

    def _compare(self, section: Section, thing: Thing, record: Record) -> None:
        """A thing takes all of the file's version, with its mysteries, or none of it."""
        row, stored = section.row, thing.stored
        kept = {"title": str(stored), **self.stored.records[stored]}
        cleared = dict.fromkeys(self.stored.records[stored]) if record else {}
        wanted = {"title": section.title if thing.draft else str(stored)} | cleared | record
        is_renamed = fold(section.title) != fold(str(stored))
        if not (changes := differences(kept, wanted)) or not thing.draft:
            row.skip("it is there already")
            return
        row.differences = changes + differences({}, {MYSTERY: "; ".join(thing.mysteries)})
        if thing.draft.contradicts_a_roll(stored):
            row.note("Someone has examined it, so who made it, and how well, cannot change.")
        elif is_renamed or row.is_replaced(f"update {row.key}"):
            thing.is_updated, row.result = True, f"Changes {stored}"
            self.updated += 1
            return
        thing.mysteries, thing.tick_boxes = [], []
        row.skip("it is there already, and is kept as it is")

    def _plan_mystery(self, row: Row, conclusion: str) -> None:
        if len(conclusion) > field_limits.LINE:
            row.problem(f"{quoted(conclusion)} is too long for a mystery's conclusion.", MYSTERY)
        if fold(conclusion) not in self.mysteries:
            draft = drafts.mystery_draft(self.author, self.report.whole, conclusion)
            stored = self.stored.mysteries.get(fold(conclusion))
            self.mysteries[fold(conclusion)] = Thing(stored, draft)

    def _stored_links(self) -> dict[object, set[object]]:
        """By each scene's or mystery's id, the ids of what it holds, and its boxes' digests."""
        items = SceneItem.objects.filter(campaign=self.campaign)
        ways = Way.objects.filter(campaign=self.campaign)
        held: dict[object, set[object]] = {}
        for holder, *ids in (
            *items.values_list("scene", *CONTENT_FIELDS.values()),
            *ways.values_list("mystery", "fact", "deception", "handout", "revelation"),
        ):
            held.setdefault(holder, set()).update(filter(None, ids))
        return held

    def _not_yet_ways(self, thing: Thing, conclusions: Iterable[str]) -> list[str]:
        def is_a_way(conclusion: str) -> bool:
            mystery = self.stored.mysteries.get(fold(conclusion))
            return bool(
                thing.stored and mystery and thing.stored.id in self.held.get(mystery.id, ())
            )

        return [conclusion for conclusion in conclusions if conclusion and not is_a_way(conclusion)]

    def _record(self, section: Section, thing: Thing) -> None:
        row = section.row
        for stat_row in self.stat_rows.get(section, ()):
            if not (stat_row.notes or stat_row.questions):
                stat_row.result = ""  # the preview shows it once, under its NPC
        if row.skipped:
            row.result = ""
        elif section.type in (ADVENTURE, SCENE) and row[TEXT]:
            row.note_missing_pictures(row[TEXT])
        if thing.stored or not thing.draft:
            return
        labels = thing.draft.record | {
            MYSTERY: "; ".join(thing.mysteries),
            TICK_BOX: "; ".join(thing.tick_boxes),
        }
        words = in_words(labels, labels)
        row.result = f"{type_label(section.type)}: {section.title}\n{words}".strip()
        if section.type != MYSTERY:
            scene = section.scene.title if section.scene else ""
            self.records.append(
                {"type": section.type, "scene": scene, "title": section.title, "details": words}
            )

    def _check_links(self) -> None:
        """Counts what would be in each scene and mystery, stored things included."""
        wordings = Revelation.objects.filter(campaign=self.campaign)
        boxes = dict(wordings.values_list("wordings__digest", "id"))
        added: dict[Thing, tuple[Row, set[object]]] = {}
        conclusions: dict[Thing, str] = {}
        for section, thing in self.things.items():
            own = thing.stored.id if thing.stored else thing
            named = [section.title] if section.type == MYSTERY else thing.mysteries
            for name in reversed(named):
                conclusions.setdefault(self.mysteries.get(fold(name), thing), name)
            links = [(self.mysteries[fold(name)], own) for name in thing.mysteries]
            links += [(thing, boxes.get(digest_of(box), box)) for box in thing.tick_boxes]
            if section.scene and section.type not in (SCENE, MYSTERY):
                links.append((self.things[section.scene], own))
            for holder, content in links:
                added.setdefault(holder, (section.row, set()))[1].add(content)
        for holder, (row, contents) in added.items():
            held = self.held.get(holder.stored.id, set()) if holder.stored else set()
            self.links_are_new |= not contents <= held
            is_mystery = holder in conclusions
            most = field_limits.WAYS_TO_A_MYSTERY if is_mystery else field_limits.ITEMS_IN_A_SCENE
            if len(contents | held) > most:
                noun = MYSTERY if is_mystery else SCENE
                row.problem(f"Its {noun} holds {most} things at most.")
        for thing, conclusion in conclusions.items():
            if thing.stored is None:
                ways = counted(len(added[thing][1]) if thing in added else 0, "way")
                self.records.append({"type": MYSTERY, "title": conclusion, "details": ways})

    def _name_what_is_left(self) -> None:
        if left := self.stored.adventure and [
            quoted(str(thing)) for thing in self.stored.unclaimed
        ]:
            if len(left) > MOST_NAMED:
                left[MOST_NAMED:] = [f"{len(left) - MOST_NAMED} more"]
            self.report.whole.note(f"Not in the file, and kept: {names_in_words(left)}.")
