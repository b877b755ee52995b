"""Plans what a file's rows do to the catalogue. `storing` carries that out."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from campaign.text import fold, sort_key
from characters.models import CharacterClass, SheetSkill, Skill
from characters.services.consequences import Unconfirmed
from rulebook.defined.skill_lists import attribute_called
from rulebook.game import Feature
from rulebook.skills import OPTIONAL, REQUIRED
from transfer.services.importing import (
    Importer,
    Write,
    counted,
    in_words,
    without_repeats,
)
from transfer.services.reading.cells import short_name
from transfer.services.reading.documents import read_document
from transfer.services.reading.names import Names, titles
from transfer.services.reading.report import Row, differences, quoted
from transfer.services.reading.skill_names import SkillNames
from transfer.services.reading.tables import Columns
from transfer.services.skills.exporting import FLAGS, WholeSkill, skill_columns, stored_entries
from transfer.services.skills.links import Links
from transfer.services.skills.lists import LISTS, SkillList, type_names
from transfer.services.skills.storing import CatalogueChanges, Update
from transfer.services.skills.subfields import read_subfields, take_from_description

SPECIALIZATIONS = Names(
    "a kind of specialization", [(REQUIRED, REQUIRED), (OPTIONAL, OPTIONAL), ("by approval", "")]
)


class SkillImporter(Importer):
    list_columns = LISTS
    repriced: Unconfirmed | None = None

    @property
    def summary(self) -> str:
        new, updated = len(self.changes.new), len(self.changes.updates)
        changed = f", and changes to {counted(updated, 'skill')}" if updated else ""
        return counted(new, "skill") + changed

    @property
    def effects(self) -> list[str]:
        changes = self.repriced.changes if self.repriced else {}
        return [f"{character}: {'; '.join(moved)}" for character, moved in changes.items()]

    def read(self) -> list[Row]:
        columns = skill_columns(self.game)
        self.columns, self.changes = tuple(columns), CatalogueChanges(self.author)
        extra = {"attribute": ("attr", "stat")} if self.game.skill_types else {}
        column_titles = titles("a column", columns | extra)
        parts = read_document(self.report, Columns(column_titles, self.columns))
        stored = SkillNames(Skill.objects.filter(campaign=self.campaign).only("name"))
        return SkillList(self.report, self.game, column_titles, stored).read(parts)

    def plan(self) -> None:
        self.types, self.stored = type_names(self.game), stored_entries(self.campaign)
        self.printed = {e.key: e for e in (*self.game.catalogue, *self.game.common_skills)}
        self.by_key = {entry.skill.key: entry for entry in self.stored if entry.skill.key}
        self.classes = {
            fold(stored.name): stored
            for stored in CharacterClass.objects.filter(campaign=self.campaign)
        }
        self.holders: dict[object, set[str]] = {}
        bought = SheetSkill.objects.filter(campaign=self.campaign)
        for skill_id, name in bought.values_list("skill", "character__name"):
            self.holders.setdefault(skill_id, set()).add(name)
        matches = self._match(list(without_repeats(self.rows)))
        # A default may name a skill that comes later in the same file.
        skills = (entry.skill for entry in (*self.stored, *(new for _, _, new in matches)))
        links = Links(self.game, SkillNames(skills))
        self._plan_classes(self.rows[0])
        for row, stored, entry in matches:
            with row.checking():
                self._read_details(row, entry, links)
            if not row.problems:
                self._decide(row, stored, entry)
        self._plan_deletions(self.rows[0])
        entries = (*self.changes.new, *(update.entry for update in self.changes.updates))
        self.records = [entry.record() for entry in entries]
        if self.changes.alters_what_exists and not self.report.problems:
            self.repriced = self.changes.rehearse()

    @property
    def adds_something(self) -> bool:
        return bool(self.records or self.changes.classes) or self.changes.alters_what_exists

    def writes(self) -> Iterator[Write]:
        return self.changes.writes()

    def _match(self, rows: list[Row]) -> list[tuple[Row, WholeSkill | None, WholeSkill]]:
        """Each row, with the stored skill that it is about and what it makes of that."""
        keyed = {row["mechanics"] for row in rows} & self.by_key.keys()
        by_name = {fold(e.skill.name): e for e in self.stored if e.skill.key not in keyed}
        matches, first_rows = [], dict[object, Row]()
        for row in rows:
            name, marked = self._name(row, by_name)
            stored = self.by_key.get(row["mechanics"]) or by_name.get(fold(name))
            for identity in filter(None, (fold(name), stored and stored.skill.id)):
                if (first := first_rows.setdefault(identity, row)) is not row and not row.problems:
                    row.problem(f"{name} is also on line {first.line}. Keep one of them.")
            if stored and by_name.get(fold(name), stored) is not stored:
                row.problem(f"Another skill is called {name} already. Rename one of them.")
            entry = replace(stored, skill=copy(stored.skill)) if stored else WholeSkill(Skill())
            entry.skill.campaign = self.campaign
            entry.skill.name = name if _is_export(row) or not stored else stored.skill.name
            self._read_fields(row, entry.skill, marked)
            matches.append((row, stored, entry))
        return matches

    def _name(self, row: Row, stored: dict[str, WholeSkill]) -> tuple[str, str]:
        """Without the marks of the rulebook: `[Topic]` if a subject is required, `*` if it may."""
        name, marked = row.name("name"), ""
        if not name:
            row.problem("This row has no name. Write one, or leave the row out.")
        if _is_export(row) or fold(name) in stored or not self.game.has(Feature.SPECIALIZATIONS):
            return name, marked
        if name.endswith("]") and "[" in name[1:]:
            name, marked = name[: name.rindex("[")].strip(), REQUIRED
        elif name.endswith("*") and name.strip("* "):
            name, marked = name.rstrip("* "), OPTIONAL
        family = fold(name.partition(",")[0]) + ","
        if "," in name and row["typed"] and not any(other.startswith(family) for other in stored):
            problem = f"{quoted(name)} may be several skills. Give each a type of its own."
            row.ask(f"one skill {name}", problem, {"one": "It is one skill"})
        return name, marked

    def _read_fields(self, row: Row, skill: Skill, marked: str) -> None:
        if _gives(row, "description"):
            skill.description = row.text("description")
        (self._read_base_and_attribute if self.game.is_editable else self._read_type)(row, skill)
        self._read_options(row, skill, marked)

    def _read_type(self, row: Row, skill: Skill) -> None:
        if row.word("type") and self.game.skill_types:
            typed = (
                row["type"] if row["type"] in self.types else f"{row['attribute']}/{row['type']}"
            )
            code = self.types.get(typed) or row.find(self.types, row["type"], "type") or ""
            skill.type_is_ruling &= code == skill.type
            skill.type = code
        elif self.game.skill_types and not skill.type and skill.name:
            problem = (
                f"{quoted(skill.name)} needs {self.types.noun}, which sets its price. "
                "Write it like “Broadsword (PA): One-handed swords”."
            )
            skill.type = self._ask_type(row, skill, problem)
        elif row.word("type"):
            row.problem(f"{skill}: a {self.game.name} skill has no type.")

    def _read_options(self, row: Row, skill: Skill, marked: str) -> None:
        if row.word("specialization") and not self.game.has(Feature.SPECIALIZATIONS):
            row.problem(f"{skill}: a {self.game.name} skill has no specialization.")
        elif row.word("specialization"):
            skill.specialization = row.find(SPECIALIZATIONS, row["specialization"]) or ""
        elif marked or _is_export(row):
            skill.specialization = marked
        for flag in filter(lambda flag: _gives(row, flag), FLAGS):
            setattr(skill, flag, row.flag(flag))
        if row["mechanics"] in self.printed or self.game.is_editable or not row["mechanics"]:
            skill.key = row.name("mechanics") if _is_export(row) else skill.key
        else:
            row.note(f"The game has no mechanics called {quoted(row['mechanics'])}.")

    def _read_base_and_attribute(self, row: Row, skill: Skill) -> None:
        game, typed = self.game, row.word("type") or row.word("attribute")
        if _gives(row, "base"):
            row.cells["base"] = row["base"].rstrip("% ")
            skill.base = row.number("base", -game.highest_level, game.highest_level) or 0
        skill.type = attribute_called(typed, game.skill_types) or skill.type
        if typed and not game.skill_types:
            row.problem(f"{skill}: in {game.name}, a skill adds no attribute.")
        elif game.skill_types and not attribute_called(typed or skill.type, game.skill_types):
            names = list(game.skill_types)
            problem = (
                f"{quoted(skill.name)} needs one of the attributes ({', '.join(names)}). "
                f"Write it like “{skill.name} ({names[0]})”."
            )
            skill.type = self._ask_type(row, skill, problem)

    def _ask_type(self, row: Row, skill: Skill, problem: str) -> str:
        title = f"{self.game.type_name.capitalize()} of {skill}"
        return row.ask(f"type {skill}", problem, self.game.skill_types, title=title)

    def _read_details(self, row: Row, entry: WholeSkill, links: Links) -> None:
        skill = entry.skill
        if self.game.has(Feature.SUBFIELDS):
            if not _is_export(row):
                take_from_description(row)
                skill.description = row["description"] or skill.description
            is_whole = _is_export(row) and "subfields" in row.cells
            entry.subfields = read_subfields(row, skill, entry.subfields, is_export=is_whole)
        if self.game.has(Feature.DEFAULTS) and not _is_export(row):
            links.read_sentences(row)
        if _gives(row, "defaults"):
            entry.defaults = links.defaults(row)
        if _gives(row, "caps"):
            entry.caps = links.caps(row)
        if skill in (*entry.caps, *(source for source, _ in entry.defaults)):
            row.problem(f"{skill} cannot be its own default or cap.")
        if _gives(row, "subjects"):
            entry.subjects = list({fold(s): short_name(s) for s in row.items("subjects")}.values())
        if _gives(row, "trademark_of"):
            names = map(short_name, row.items("trademark_of"))
            entry.trademark_of = list({self._class(row, name).name for name in names})

    def _decide(self, row: Row, stored: WholeSkill | None, entry: WholeSkill) -> None:
        record = entry.record()
        if stored is None:
            self.changes.new.append(entry)
            row.result = f"{entry.skill}\n{in_words(record, self.columns[1:])}".strip()
            return
        kept = stored.record()
        row.differences = differences(kept, record)
        if not row.differences:
            row.skip("it is in the catalogue already")
        elif self._may_replace(row, stored, "Use the file's version"):
            only_rewords = record | {"description": ""} == kept | {"description": ""}
            self.changes.updates.append(Update(row, stored, entry, only_rewords))
            row.result = f"Changes {stored.skill}"
        else:
            row.skip("it is in the catalogue already, and is kept as it is")

    def _may_replace(self, row: Row, stored: WholeSkill, words: str) -> bool:
        """A built-in skill that nobody has edited or bought may. For any other, the GM says."""
        holders = sorted(self.holders.get(stored.skill.id, ()), key=sort_key)
        if not holders and self._is_as_printed(stored):
            return True
        if holders:
            others = f" and {len(holders) - 8} more" if len(holders) > 8 else ""
            row.note(f"{stored.skill} is on the sheets of {', '.join(holders[:8])}{others}.")
        return row.is_replaced(f"{words} {stored.skill}", words)

    def _is_as_printed(self, stored: WholeSkill) -> bool:
        skill = stored.skill
        printed = self.printed.get(skill.key)
        if printed is None or skill.retired or skill.useless or stored.trademark_of:
            return False
        fields = ("name", "description", "type", "specialization", "combat")
        defaults = [(getattr(source, "key", source), n) for source, n in stored.defaults]
        subfields = [(s.name, s.subjects, s.retired) for s in stored.subfields]
        return (
            all(getattr(skill, field) == getattr(printed, field) for field in fields)
            and sorted(defaults) == sorted(printed.defaults)
            and {cap.key for cap in stored.caps} == set(printed.caps)
            and set(map(fold, stored.subjects)) == set(map(fold, printed.subjects))
            and sorted(subfields) == sorted((s.name, s.subjects, False) for s in printed.subfields)
        )

    def _class(self, row: Row, name: str) -> CharacterClass:
        if fold(name) not in self.classes:
            self.classes[fold(name)] = CharacterClass(campaign=self.campaign, name=name)
            self.changes.classes.append(self.classes[fold(name)])
            row.note(f"{name} is added as a new class.")
        return self.classes[fold(name)]

    def _plan_classes(self, row: Row) -> None:
        """Of the game's own classes, one that is unused follows an export's list of them."""
        if not row["all_classes"]:
            return
        in_use = CharacterClass.objects.filter(campaign=self.campaign).exclude(
            character=None, trademarks=None
        )
        unused = {c for c in self.classes.values() if c.name in self.game.classes} - set(in_use)
        with row.checking():
            named = {self._class(row, short_name(name)) for name in row.items("all_classes")}
            for name in row.items("retired_classes"):
                retired = self._class(row, short_name(name))
                if retired._state.adding:
                    retired.retired = True
                elif retired in unused and not retired.retired:
                    self.changes.retired_classes.append(retired)
                    row.note(f"The class {retired} is retired.")
            for character_class in sorted(unused - named, key=sort_key):
                self.changes.deleted.append(character_class)
                row.note(
                    f"The class {character_class} is deleted, since the file does not list it."
                )

    def _plan_deletions(self, row: Row) -> None:
        names = set(row.items("deleted_skills"))
        updated = {update.stored.skill for update in self.changes.updates}
        for printed in self.game.catalogue:
            stored = self.by_key.get(printed.key) if printed.name in names else None
            if not stored or stored.skill in updated or stored.skill.retired:
                continue
            if self._may_replace(row, stored, f"Remove {stored.skill}, as the file does"):
                self.changes.deleted.append(stored.skill)
                row.note(f"{stored.skill} is deleted or, if it is in use, retired.")


def _is_export(row: Row) -> bool:
    """In one of our own files, an empty cell says that there is nothing. Elsewhere it is silent."""
    return "mechanics" in row.cells


def _gives(row: Row, column: str) -> bool:
    return column in row.cells and bool(_is_export(row) or row[column])
