from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q

from campaign import limits as field_limits
from campaign.services.quotas import check_room_for_characters
from campaign.text import fold
from characters.models import Character
from characters.services.subjects import subject_named
from rolls.models import Deception
from rolls.services.knowledge.deceptions import make_deception
from rulebook.dice import LARGEST_MODIFIER
from rulebook.game import Feature
from rulebook.refusal import Refusal
from story import limits as story_limits
from story.models import Adventure, Handout, Mystery, PreparedCheck, Scene
from story.services.checks import save_check
from story.services.handouts import Authenticity, create_handout
from story.services.mysteries import add_way, create_mystery
from story.services.scenes import add_to_scene, create_adventure, create_scene
from transfer import limits
from transfer.services.adventures.checks import check_record, read_check
from transfer.services.adventures.outline import (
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
    Outline,
    Part,
    type_label,
)
from transfer.services.facts.importing import FactPlanner
from transfer.services.importing import Importer, counted, in_words
from transfer.services.reading.names import Names
from transfer.services.reading.report import Row, quoted
from transfer.services.reading.skill_names import SkillNames
from transfer.services.sheets.importing import store_npcs
from transfer.services.sheets.planning import NewCharacter, SheetPlanner
from transfer.services.sheets.stat_blocks import StatBlocks

MOST_MINUTES = 1_000_000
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
        self.stat_rows: dict[Part, list[Row]] = {}
        for npc in (part for part in self.parts if part.type == NPC and not part.row.left_out):
            block = StatBlocks(self.report, self.game, self.skills)
            for text in npc.row["skills"].split("\n"):
                block.add_cell(npc.row.cell_lines.get("skills", npc.row.line), text)
            self.stat_rows[npc] = [row for row in block.block.rows if not row.left_out]
        return [part.row for part in self.parts]

    def plan(self) -> None:
        self.parts = [part for part in self.parts if not part.row.left_out]
        self.facts, self.npcs = FactPlanner(self.author, self.skills), list[NewCharacter]()
        self.things: dict[Part, Thing] = {}
        self.adventure, self.mysteries = Thing(), dict[str, Thing]()
        self.conclusions: dict[Thing, str] = {}
        self._load_stored()
        # NPCs come first, since a lie may be told by one who is described further down.
        self._plan_parts(part for part in self.parts if part.type == NPC)
        SheetPlanner(self.author, self.skills).plan(self.npcs)
        makers = [*self.stored_npcs, *(new.character for new in self.npcs)]
        self.makers = Names("an NPC", ((npc.name, npc) for npc in makers))
        self._plan_parts(part for part in self.parts if part.type != NPC)
        for part in self.parts:
            self._record(part)
        self._check_links()
        held = Character.objects.filter(campaign=self.campaign).count()
        if self.npcs:
            check_room_for_characters(self.author, held + len(self.npcs))

    def store(self) -> None:
        gm = self.author
        store_npcs(gm, self.npcs)
        self.facts.store()
        for part, thing in sorted(self.things.items(), key=lambda each: each[0].row.line):
            content = thing.get()
            if part.scene and part.type not in (SCENE, MYSTERY):
                add_to_scene(gm, self.things[part.scene].get(), content)
            for conclusion in thing.mysteries:
                add_way(gm, self.mysteries[fold(conclusion)].get(), content)
        if adventure := self.adventure.get():
            self.result_url = adventure.get_absolute_url()

    def _load_stored(self) -> None:
        """A check or a letter of the same title in some other adventure is another thing."""
        own = Q(campaign=self.campaign)
        adventures = _by_title(Adventure.objects.filter(own))
        titled = [fold(part.title) for part in self.parts if part.type == ADVENTURE]
        adventure = next((found for title in titled for found in adventures.get(title, ())), None)
        scenes = Scene.objects.filter(own, adventure=adventure)
        self.scenes = scenes.none() if titled and not adventure else scenes
        here = own & (Q(scene_items__scene__in=self.scenes) | Q(scene_items=None))
        self.stored_npcs = list(Character.objects.filter(own, player=None).order_by("created_at"))
        deceptions = Deception.objects.filter(here, handout=None).order_by("created_at").distinct()
        self.stored = {
            ADVENTURE: adventures,
            SCENE: _by_title(self.scenes),
            NPC: _by_title(self.stored_npcs),
            CHECK: _by_title(PreparedCheck.objects.filter(here).distinct()),
            HANDOUT: _by_title(Handout.objects.filter(here).distinct()),
            MYSTERY: _by_title(Mystery.objects.filter(own)),
            **{
                name: _by_title(d for d in deceptions if (d.kind, d.honest) == kind)
                for name, kind in DECEPTIONS.items()
            },
        }

    def _plan_parts(self, parts: Iterable[Part]) -> None:
        """A heading with nothing new below it puts the same thing in another scene."""
        earlier: dict[object, Part] = {}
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

    def _plan_part(self, part: Part, thing: Thing) -> None:
        row, title = part.row, part.row.name("title", field_limits.LINE)
        thing.mysteries = [self._mystery(row, name) for name in row[MYSTERY].split("\n") if name]
        if part.type == ADVENTURE:
            self.adventure = thing
        if part.type == FACT:
            row.cells["question"] = title
            thing.stored = self.facts.plan(row)
        elif part.type == MYSTERY:
            thing.make = self.mysteries[fold(self._mystery(row, title))].get
            row.skip("it is there already" * (fold(title) in self.stored[MYSTERY]))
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

    def _maker_of(self, part: Part, title: str) -> Callable[[], Any]:
        gm, row = self.author, part.row
        text = row.text(TEXT, story_limits.LONG_TEXT)
        row.result = in_words(dict(row.cells), (c for c in row.cells if c != "title"))
        if part.type == ADVENTURE:
            return lambda: create_adventure(gm, title, text)
        if part.type == SCENE:
            return lambda: create_scene(gm, title, text, self.adventure.get())
        if part.type == CHECK:
            check, options = read_check(row, self.game, self.skills)
            row.result = in_words(record := check_record(check, options), record)
            return lambda: self._save_check(check, options)
        terms = self._terms(row, *(DECEPTIONS.get(part.type) or _authenticity(row)))
        notes = row.text("notes")
        if part.type == HANDOUT:
            if notes:
                row.problem("A handout has no notes. Put them in the scene's.", "notes")
            return lambda: create_handout(gm, title, text, authenticity=terms)
        if not self.game.has(Feature.DECEPTIONS) and terms.honest:
            row.problem(f"{self.game.name} has no rules for this. Put it in the scene's notes.")
        fields = {name: value for name, value in vars(terms).items() if name != "total"}
        deception = Deception(campaign=self.campaign, question=title, notes=notes, **fields)
        return lambda: make_deception(gm, deception, total=terms.total).deception

    def _save_check(self, check: PreparedCheck, options: list[Any]) -> PreparedCheck:
        for option in (option for option in options if option.spelling):
            option.subject = subject_named(self.campaign, option.spelling, secret=True)
        return save_check(self.author, check, options)

    def _terms(self, row: Row, kind: str, honest: bool) -> Authenticity:
        column = next((c for c in ("maker", "forged_by", "coded_by") if row.word(c)), "")
        total = row.number("total", -LARGEST_MODIFIER, LARGEST_MODIFIER)
        if not honest and not self.game.has(Feature.DECEPTIONS):
            row.problem(f"{self.game.name} has no rules for lies, forgeries or codes.", column)
        elif not honest and not column and total is None:
            row.problem("Say who made it, as in “Said by: Orrin”, or give their “Total: 7”.")
        elif not honest or self.game.has(Feature.DECEPTIONS):
            self._check_skills(row, kind)
        if row[TRUTH] and not self.game.has(Feature.DECEPTIONS) and honest:
            row.problem(f"In {self.game.name} nothing can be seen through.", TRUTH)
        return Authenticity(
            kind=kind,
            honest=honest,
            maker=row.find(self.makers, row[column], column) if column else None,
            truth=row.text(TRUTH),
            minutes=row.number("minutes", 0, MOST_MINUTES) or 0,
            total=total,
        )

    def _check_skills(self, row: Row, kind: str) -> None:
        contest = self.game.contests[kind]
        keys = {skill.key for skill in self.skills.exact.values()}
        for key in {contest.maker_skill, contest.examiner_skill} - keys:
            row.problem(f"This needs {key.title()}, which is no longer in the catalogue.")

    def _mystery(self, row: Row, conclusion: str) -> str:
        if len(conclusion) > field_limits.LINE:
            row.problem(f"{quoted(conclusion)} is too long for a mystery's conclusion.", MYSTERY)
        if fold(conclusion) not in self.mysteries:
            stored = self.stored[MYSTERY].get(fold(conclusion), [None])[0]
            thing = Thing(stored, lambda: create_mystery(self.author, conclusion))
            self.mysteries[fold(conclusion)] = thing
            self.conclusions[thing] = conclusion
        return conclusion

    def _record(self, part: Part) -> None:
        row = part.row
        if row.skipped or part.type == MYSTERY:
            row.result = row.result or f"Mystery: {part.title}" * (not row.skipped)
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


def _authenticity(handout: Row) -> tuple[str, bool]:
    if handout.word("coded_by") or handout.flag("in_code"):
        return "code", False
    return "document", not (handout.word("forged_by") or handout.flag("forged"))


def _by_title(rows: Iterable[Any]) -> dict[str, list[Any]]:
    titled: dict[str, list[Any]] = {}
    for row in rows:
        titled.setdefault(fold(str(row)), []).append(row)
    return titled
