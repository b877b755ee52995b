"""Plans what each part of an adventure stands for, and stores those that are new."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from campaign import limits as field_limits
from campaign.services.quotas import check_room_for_characters
from campaign.text import fold
from characters.models import Character
from rolls.models import Deception
from rolls.services.knowledge.deceptions import make_deception
from rulebook.refusal import Refusal
from story import limits as story_limits
from story.services.handouts import create_handout
from story.services.mysteries import add_way, create_mystery
from story.services.scenes import add_to_scene, create_adventure, create_scene
from transfer import limits
from transfer.services.adventures.checks import check_record, read_check, store_check
from transfer.services.adventures.deceptions import read_authenticity
from transfer.services.adventures.outline import (
    ADVENTURE,
    CHECK,
    FACT,
    HANDOUT,
    MYSTERY,
    NPC,
    SCENE,
    TEXT,
    TRUTH,
    Outline,
    Section,
    type_label,
)
from transfer.services.adventures.stored import stored_things
from transfer.services.facts.importing import FactPlanner
from transfer.services.importing import Importer, Write, counted, in_words
from transfer.services.reading.names import Names
from transfer.services.reading.report import Row, quoted
from transfer.services.reading.skill_names import SkillNames
from transfer.services.sheets.gathering import Gatherer
from transfer.services.sheets.importing import npc_writes
from transfer.services.sheets.planning import NewCharacter, SheetPlanner

NOUNS = {NPC: ("NPC", "s"), MYSTERY: ("myster", "y,ies"), "forgery": ("forger", "y,ies")}


@dataclass(eq=False)
class Thing:
    """What a part stands for: a stored row, or the way to make one."""

    stored: Any = None
    make: Callable[[], Any] | None = None
    mysteries: list[str] = field(default_factory=list)

    def get(self) -> Any:
        if self.stored is None and self.make:
            self.stored = self.make()
        return self.stored


class AdventureImporter(Importer):
    """Whatever has the title of something that is there already stands for that, unchanged."""

    columns = ("type", "scene", "title", "details")
    list_columns = ("skills", "subfields", "subjects", MYSTERY)

    @property
    def summary(self) -> str:
        counts = Counter(str(record["type"]) for record in self.records)
        words = [counted(n, *NOUNS.get(kind, (kind, "s"))) for kind, n in counts.items()]
        return ", ".join(words) or "things that are there already to its scenes and mysteries"

    @property
    def adds_something(self) -> bool:
        return bool(self.records) or self.links_are_new

    def read(self) -> list[Row]:
        self.parts, self.links_are_new = Outline(self.report).read(), False
        if len(self.parts) > limits.ADVENTURE_PARTS:
            raise Refusal(f"An adventure has {limits.ADVENTURE_PARTS:,} headings at most.")
        for part in self.parts[1:]:
            if part.type == ADVENTURE:
                part.row.problem("This is a second adventure. Import one at a time.")
        self.skills = SkillNames.of(self.campaign)
        self.stat_rows: dict[Section, list[Row]] = {}
        for npc in (part for part in self.parts if part.type == NPC and not part.row.left_out):
            gatherer = Gatherer(self.report, self.game, self.skills)
            for text in npc.row["skills"].split("\n"):
                gatherer.add_cell(npc.row.cell_lines.get("skills", npc.row.line), text)
            self.stat_rows[npc] = [row for row in gatherer.current.rows if not row.left_out]
        return [part.row for part in self.parts]

    def plan(self) -> None:
        self.parts = [part for part in self.parts if not part.row.left_out]
        self.facts, self.npcs = FactPlanner(self.author, self.skills), list[NewCharacter]()
        self.things: dict[Section, Thing] = {}
        self.adventure, self.mysteries = Thing(), dict[str, Thing]()
        self.conclusions: dict[Thing, str] = {}
        self.stored = stored_things(self.campaign, self.parts)
        stored_npcs = [npc for namesakes in self.stored[NPC].values() for npc in namesakes]
        # NPCs come first, since a lie may be told by one who is described further down.
        self._plan_parts(part for part in self.parts if part.type == NPC)
        SheetPlanner(self.author, self.skills).plan(self.npcs)
        makers = [*stored_npcs, *(new.character for new in self.npcs)]
        self.makers = Names("an NPC", ((npc.name, npc) for npc in makers))
        self._plan_parts(part for part in self.parts if part.type != NPC)
        for part in self.parts:
            self._record(part)
        self._check_links()
        held = Character.objects.filter(campaign=self.campaign).count()
        if self.npcs:
            check_room_for_characters(self.author, held + len(self.npcs))

    @property
    def result_url(self) -> str:
        return self.adventure.stored.get_absolute_url() if self.adventure.stored else ""

    def writes(self) -> Iterator[Write]:
        if self.adventure.make:
            yield self.adventure.get
        yield from npc_writes(self.author, self.npcs)
        yield from self.facts.writes()
        yield from (partial(self._store, part) for part in self.parts)

    def _store(self, part: Section) -> None:
        gm, thing = self.author, self.things[part]
        content = thing.get()
        if part.scene and part.type not in (SCENE, MYSTERY):
            add_to_scene(gm, self.things[part.scene].get(), content)
        for conclusion in thing.mysteries:
            add_way(gm, self.mysteries[fold(conclusion)].get(), content)

    def _plan_parts(self, parts: Iterable[Section]) -> None:
        """A heading with nothing new below it puts the same thing in another scene."""
        earlier: dict[object, Section] = {}
        for part in parts:
            row = part.row
            said = tuple(
                sorted(cell for cell in row.cells.items() if cell[1] and cell[0] != "title")
            )
            title = (part.type, fold(part.title))
            first = earlier.get((title, said) if said else title)
            if first and part.type != SCENE:
                self.things[part] = self.things[first]
                row.skip(f"it is the one on line {first.row.line}, which is put here too")
                for stat_row in self.stat_rows.get(part, ()):
                    stat_row.skip(f"it repeats line {first.row.line}")
            else:
                self.things[part] = thing = Thing()
                with row.checking():
                    self._plan_part(part, thing)
            earlier[title] = earlier[title, said] = first or part

    def _plan_part(self, part: Section, thing: Thing) -> None:
        row = part.row
        if part.type not in (ADVENTURE, SCENE, MYSTERY, CHECK):
            row.keep_marked_text("gm_notes" if part.type == NPC else "notes", "title")
            part.title = row.players_read.pop("title", "")
        if not (title := row.name("title", field_limits.LINE)):
            row.problem("All of this heading is marked as the GM's. Give players some words.")
        thing.mysteries = [self._mystery(row, name) for name in row[MYSTERY].split("\n") if name]
        if part.type == ADVENTURE:
            self.adventure = thing
        if part.type == FACT:
            row.cells["question"] = title
            thing.stored = self.facts.plan(row)
        elif part.type == MYSTERY:
            thing.make = self.mysteries[fold(self._mystery(row, title))].get
            if fold(title) in self.stored[MYSTERY]:
                row.skip("it is there already")
        elif stored := self.stored[part.type].get(fold(title)):
            thing.stored = stored.pop(0)
            for each in (row, *self.stat_rows.get(part, ())):
                each.skip("it is there already")
        elif part.type == NPC:
            row.cells["character"] = title
            self.npcs.append(npc := NewCharacter([row, *self.stat_rows[part]], None))
            thing.make = lambda: npc.character
        else:
            thing.make = self._maker_of(part, title)

    def _maker_of(self, part: Section, title: str) -> Callable[[], Any]:
        gm, row = self.author, part.row
        if part.type not in (ADVENTURE, SCENE):
            row.keep_marked_text("notes", TEXT, TRUTH)
        is_handout = part.type == HANDOUT
        text = row.text(TEXT, story_limits.LONG_TEXT if is_handout else field_limits.PAGE_TEXT)
        row.result = in_words(dict(row.cells), (c for c in row.cells if c != "title"))
        if part.type == ADVENTURE:
            return lambda: create_adventure(gm, title, text)
        if part.type == SCENE:
            return lambda: create_scene(gm, title, text, self.adventure.get())
        if part.type == CHECK:
            check = read_check(row, self.game, self.skills)
            row.result = in_words(record := check_record(self.game, *check), record)
            return lambda: store_check(gm, check)
        terms = read_authenticity(part, self.game, self.skills, self.makers)
        longest = story_limits.LONG_TEXT if is_handout else field_limits.TEXT
        notes = row.text("notes", longest)
        if part.type == HANDOUT:
            return lambda: create_handout(gm, title, text, authenticity=terms, notes=notes)
        fields = {name: value for name, value in vars(terms).items() if name != "total"}
        deception = Deception(campaign=self.campaign, question=title, notes=notes, **fields)
        return lambda: make_deception(gm, deception, total=terms.total).deception

    def _mystery(self, row: Row, conclusion: str) -> str:
        if len(conclusion) > field_limits.LINE:
            row.problem(f"{quoted(conclusion)} is too long for a mystery's conclusion.", MYSTERY)
        if fold(conclusion) not in self.mysteries:
            stored = self.stored[MYSTERY].get(fold(conclusion), [None])[0]
            thing = Thing(stored, lambda: create_mystery(self.author, conclusion))
            self.mysteries[fold(conclusion)] = thing
            self.conclusions[thing] = conclusion
        return conclusion

    def _record(self, part: Section) -> None:
        row = part.row
        if row.skipped or part.type == MYSTERY:
            if not (row.skipped or row.result):
                row.result = f"Mystery: {part.title}"
            return
        details = [row.result.partition("\n")[2] if part.type in (FACT, NPC) else row.result]
        for stat_row in self.stat_rows.get(part, ()):
            details.append(stat_row.result)
            if not (stat_row.notes or stat_row.questions):
                stat_row.result = ""  # the preview shows it once, under its NPC
        if part.type in (FACT, CHECK):
            details += [f"Mystery: {name}" for name in self.things[part].mysteries]
        words = "\n".join(filter(None, details))
        row.result = f"{type_label(part.type)}: {part.title}\n{words}".strip()
        scene = part.scene.title if part.scene else ""
        self.records.append(
            {"type": part.type, "scene": scene, "title": part.title, "details": words}
        )

    def _check_links(self) -> None:
        """Counts what would be in each scene and mystery, stored things included."""
        holders: dict[Thing, tuple[Row, set[Thing]]] = {}
        for part, thing in self.things.items():
            within = [self.mysteries[fold(name)] for name in thing.mysteries]
            if part.scene and part.type not in (SCENE, MYSTERY):
                within.append(self.things[part.scene])
            for holder in within:
                holders.setdefault(holder, (part.row, set()))[1].add(thing)
        for holder, (row, things) in holders.items():
            is_mystery = holder in self.conclusions
            links = holder.stored and (holder.stored.ways if is_mystery else holder.stored.items)
            held = {value for link in (links.values_list() if links else ()) for value in link}
            new = [thing for thing in things if not thing.stored or thing.stored.id not in held]
            self.links_are_new |= bool(new)
            most = story_limits.WAYS_TO_A_MYSTERY if is_mystery else story_limits.ITEMS_IN_A_SCENE
            if len(new) + (links.count() if links else 0) > most:
                row.problem(
                    f"Its {'mystery' if is_mystery else 'scene'} holds {most} things at most."
                )
        for thing, conclusion in self.conclusions.items():
            if thing.stored is None:
                ways = counted(len(holders[thing][1]) if thing in holders else 0, "way")
                self.records.append({"type": MYSTERY, "title": conclusion, "details": ways})
