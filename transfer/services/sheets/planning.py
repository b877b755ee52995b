"""Turns one character's rows into its details, and a priced step for each skill."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from campaign import limits
from campaign.markdown import split
from campaign.models import Member
from characters.models import Character, CharacterClass, Skill
from characters.services.advancement.plans import (
    Change,
    Permissions,
    Step,
    identity,
    sheet_after,
    step_for,
)
from characters.services.sheets import Sheet, load_sheets
from characters.services.traits import LARGEST_REGIMENT
from rulebook.game import Feature
from rulebook.numbers import parse_integer, plain_dashes
from rulebook.refusal import Refusal
from rulebook.skills import REQUIRED
from transfer.services.importing import counted, in_words, label_of, without_repeats
from transfer.services.reading.cells import TOTALS, short_name
from transfer.services.reading.names import Names, attribute_names, bare
from transfer.services.reading.report import Row, quoted
from transfer.services.reading.skill_names import SkillNames, ask_subject
from transfer.services.sheets.grammar import RELATIVE, STATISTICS
from transfer.services.sheets.topics import read_topics
from transfer.services.sheets.vocabulary import is_numbered

UNNAMED = "New character"
TEXTS = {"character_notes": "notes", "gm_notes": "gm_notes", "description": "description"}
TO_NOTES, TOPIC = "notes", "topic"
# What a book puts in brackets that is about the level, and is no specialization.
REMARK = re.compile(r"[+-] ?\d|^(?:incl|from|default|see|with|bought|pp?\.|B\d)", re.IGNORECASE)


@dataclass
class NewCharacter:
    rows: list[Row]
    player: Member | None
    fields: dict[str, Any] = field(default_factory=dict)
    texts: dict[str, dict[str, None]] = field(default_factory=dict)  # the lines of each, in order
    skill_rows: list[Row] = field(default_factory=list)
    steps: dict[object, Step] = field(default_factory=dict)
    sheet: Sheet = field(init=False)

    @property
    def character(self) -> Character:
        return self.sheet.character

    @property
    def cost(self) -> int:
        return sum(step.cost for step in self.steps.values())

    def add_text(self, name: str, text: str) -> None:
        self.texts.setdefault(name, {})[text] = None


class SheetPlanner:
    def __init__(self, author: Member, skills: SkillNames) -> None:
        self.author, self.skills, self.game = author, skills, author.campaign.game
        self.attributes = attribute_names(self.game)
        classes = CharacterClass.objects.filter(campaign=author.campaign)
        self.classes = Names("a class of this campaign", ((row.name, row) for row in classes))

    def plan(self, planned: list[NewCharacter]) -> None:
        """Details come first, because every price depends on the attributes and the class."""
        characters = []
        for new in planned:
            for row in new.rows:
                self._read_details(new, row)
            new.fields.setdefault("name", UNNAMED)
            character = Character(campaign=self.author.campaign, player=new.player)
            characters.append(character.assign(**new.fields))
        for new, sheet in zip(planned, load_sheets(self.author.campaign, characters), strict=True):
            new.sheet = sheet
            # A skill with no points may default to one that is bought further down.
            for row in sorted(without_repeats(new.skill_rows), key=lambda r: r["points"] == "0"):
                with row.checking():
                    self._plan_skill(new, row)
            self._finish(new)

    def _finish(self, new: NewCharacter) -> None:
        for name, lines in new.texts.items():
            new.fields[name] = "\n".join(lines)
            setattr(new.character, name, new.fields[name])
            if len(new.fields[name]) > limits.TEXT:
                new.rows[0].problem(f"The {name} have more than {limits.TEXT:,} characters.")
        if self.author.is_gm and (marked := split(new.fields.get("notes", "")).for_gm):
            new.rows[0].note_marked_text(marked)
        missing: dict[int, list[str]] = {}
        for name, attribute in self.game.attributes.items():
            if attribute.key not in new.fields:
                missing.setdefault(attribute.usual, []).append(name)
        for usual, names in missing.items():
            new.rows[0].note(f"Not given, so taken as {usual}: {', '.join(names)}.")

    def _read_details(self, new: NewCharacter, row: Row) -> None:
        if self.author.is_gm and new.player is None:
            row.keep_marked_text("gm_notes", "character", "role")
            row.keep_marked_text("gm_notes", "description", keep_links=True)
            row.players_read.pop("character", None)  # the preview leads with it
        fields: dict[str, Any] = {"name": row.name("character"), "role": row.name("role")}
        if row["class"] in self.classes or (row.word("class") and self.game.classes):
            fields["character_class"] = row.find(self.classes, row["class"], "class")
        elif row.word("class"):
            new.add_text("notes", f"Class: {row['class']}")
        if (size := row.number("regiment_size", 1, LARGEST_REGIMENT)) not in (None, 1):
            if not self.game.has(Feature.REGIMENTS):
                row.problem(f"{self.game.name} has no regiments. Take the size out.")
            fields["regiment_size"] = size
        self._read_texts(new, row)
        if row.flag("shown") and new.player is None:
            new.fields["hidden"] = False
        row.result = in_words(dict(row.cells), ("character", "class", "role", *TEXTS))
        fields |= self._read_number(new, row)
        for name, value in fields.items():
            if value not in (None, "") and new.fields.setdefault(name, value) != value:
                label = self.game.attributes_by_key.get(name) or label_of(name).lower()
                row.problem(f"This is a second, different {label}. Begin each character by name.")

    def _read_texts(self, new: NewCharacter, row: Row) -> None:
        if row["gm_notes"] and not self.author.is_gm:
            row.cells["gm_notes"] = ""
            row.note("Skipped the GM's notes: only a GM writes those.")
        for column, name in TEXTS.items():
            if row[column]:
                new.add_text(name, row[column])

    def _read_number(self, new: NewCharacter, row: Row) -> dict[str, int | None]:
        """Returns the row's attribute, if it has one. A skill is kept for later."""
        name = row["skill"]
        attribute = self.attributes.get(name)
        if self.skills.mentions(name):
            new.skill_rows.append(row)
        elif attribute:
            if not row.word("level"):
                row.problem(f"{attribute} has no number. Write one as its level.")
            rule = self.game.attributes[attribute]
            score = row.number("level", rule.lowest, rule.highest)
            _say(row, f"{attribute} {score}")
            return {rule.key: score}
        elif bare(name) in TOTALS:
            row.skip("the rules add up the points")
        elif name in STATISTICS:
            self._keep_in_notes(new, row)
        elif name or row["entry"] or row["level"] or row["points"] or row["specialization"]:
            new.skill_rows.append(row)
        return {}

    def _keep_in_notes(self, new: NewCharacter, row: Row) -> None:
        words = row["entry"] or f"{row['skill']} {row['level']}"
        new.add_text("notes", words)
        _say(row, f"Character notes: {words}")

    def _plan_skill(self, new: NewCharacter, row: Row) -> None:
        sheet = new.sheet
        if not self.skills.mentions(row["skill"]):
            if row.offer(f"notes {row['skill']}", {TO_NOTES: "Keep it in the notes"}):
                self._keep_in_notes(new, row)
                return
            if not row["skill"] or not is_numbered(row):
                raise Refusal(
                    f"{quoted(row.source)} is not a skill with a {self.game.level_name}. Write "
                    f"each like “{self.example}”, or give the table a header row."
                )
        mention = self.skills.read(row, row["skill"])
        level, points = self._level(sheet, row), row.number("points", 0, limits.POINTS)
        change = mention and self._change(new, row, *mention)
        if row.problems or not change:
            return
        step = self._priced(new, row, replace(change, level=level), points)
        if not step or step.changes_nothing:
            row.skip("it stays at its default, which is free")
            return
        if new.steps.setdefault(identity(step.after.skill.id, step.after.subject), step) != step:
            raise Refusal(f"{step.after.name} is there twice. Keep one of them.")
        _say(row, self._describe(sheet, step))
        if Permissions(sheet).request_for(self.author, step):
            row.note(f"{step.after.name}: its specialization needs the GM's approval.")

    @property
    def example(self) -> str:
        skill = next(iter(self.skills.exact), "Skill")
        return f"{skill} {self.game.show(2 if self.game.has_bonuses else 12)}"

    def _describe(self, sheet: Sheet, step: Step) -> str:
        level = self.game.bought_level(sheet.build, step.after)
        shown = "untrained" if level is None else self.game.show_trained(sheet.build, level)
        words = f"{step.after.name} {shown}"
        if step.after.topics:
            words += f", {self.game.topic_name}: {'; '.join(step.after.topics)}"
        return f"{words} ({counted(step.after.points, 'point')})" if step.after.points else words

    def _level(self, sheet: Sheet, row: Row) -> int | None:
        """The level as a number or, failing that, as it stands to an attribute: DX+1."""
        if RELATIVE.fullmatch(plain_dashes(row["level"])):
            row.cells["relative"] = row.cells.pop("level")
        relative = RELATIVE.fullmatch(plain_dashes(row["relative"]))
        if not row.word("level") and relative and relative[1] in sheet.build.attributes:
            return sheet.build.attributes[relative[1]] + parse_integer(relative[2] or "0")
        return row.number("level", -self.game.highest_level, self.game.highest_level)

    def _change(self, new: NewCharacter, row: Row, skill: Skill, bracketed: str) -> Change:
        is_typed = bool(row["entry"] and skill.type) or not self.game.has_topics
        subject, groups = "", [bracketed, *row["after"].split("\n")]
        if skill.specialization == REQUIRED and bracketed:
            subject, groups = short_name(bracketed), groups[1:]
        topics = []
        for words in filter(None, groups):
            if is_typed and not self._is_topic(row, skill, words, follows_name=words is bracketed):
                new.add_text("notes", f"{skill}: {words}")
                _say(row, f"Character notes: {skill}: {words}")
            else:
                topics += read_topics(row, skill, words)
        topics += read_topics(row, skill, row.word("specialization"))
        topics = list(dict.fromkeys(topics))
        if skill.specialization == REQUIRED and topics and not subject:
            subject = topics.pop(0).subjects[0]
        if skill.specialization == REQUIRED and not subject:
            subject = short_name(ask_subject(row, skill))
        return Change(skill, subject, topics=tuple(topics))

    def _is_topic(self, row: Row, skill: Skill, words: str, *, follows_name: bool) -> bool:
        """A specialization lowers the skill's other rolls, so none is ever assumed."""
        if REMARK.search(plain_dashes(words)) or not self.game.has_topics:
            return False
        if follows_name or skill.specialization:
            return True
        problem = f"{skill}: say whether {quoted(words)} is a specialization."
        options = {TOPIC: "It is a specialization", TO_NOTES: "It is a note"}
        return row.ask(f"topic {skill} {words}", problem, options) == TOPIC

    def _priced(
        self, new: NewCharacter, row: Row, wanted: Change, points: int | None
    ) -> Step | None:
        """The level is what counts. Points beyond its price stay only where they can be banked."""
        sheet, level = new.sheet, wanted.level
        if level is None and points is None:
            raise Refusal(f"{wanted.skill} has no {self.game.level_name} and no points.")
        if level is None:
            return step_for(sheet, replace(wanted, points=points))
        rule = sheet.catalogue[wanted.skill.id]
        if (level := self.game.trained_level(sheet.build, rule, level)) is None:
            return None
        wanted, is_typed = replace(wanted, level=level), not sheet.character.buys_skills
        can_be_bought = is_typed or self.game.cost(sheet.build, rule, level) is not None
        if not wanted.topics and (points == 0 or not (points or can_be_bought)):
            free = sheet_after(sheet, new.steps.values()).skill(rule).level
            if (free and free.value >= level) or (points == 0 and not can_be_bought):
                if not free or free.value != level:
                    now = self.game.show(free.value) if free else "nothing"
                    row.note(f"With no points, {rule.name} defaults to {now} here.")
                return None
        step = step_for(sheet, wanted)
        if points is None or points == step.after.points or is_typed:
            return step
        next_price = self.game.cost(sheet.build, rule, level + 1) or 0
        if rule.type and step.after.points < points < next_price:
            return step_for(sheet, replace(wanted, points=points))
        price = f"{step.after.name} {self.game.show(level)} costs {step.after.points}"
        row.note(f"{price} by the rules, not {points}.")
        return step


def _say(row: Row, words: str) -> None:
    row.result = f"{row.result}\n{words}".strip()
