"""Works out the fact that each row stands for, and stores those that are new."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from campaign import limits
from campaign.models import GMS, Member
from campaign.services.writing import publish
from campaign.text import fold, searchable
from characters.models import Character, Skill, Subfield
from rolls.models import Fact, FactSkill
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.scopes import Scope
from rulebook.dice import LARGEST_MODIFIER
from rulebook.game import Feature
from rulebook.skills import REQUIRED
from transfer.services.facts.exporting import (
    COLUMNS,
    FLAGS,
    LISTS,
    TEXTS,
    fact_record,
    subfield_title,
)
from transfer.services.facts.lists import QUESTION
from transfer.services.importing import (
    Write,
    in_lots,
    in_words,
    rows_for_text,
    subjects_named,
)
from transfer.services.reading.cells import short_name
from transfer.services.reading.difficulties import read_dc
from transfer.services.reading.names import Names
from transfer.services.reading.report import Row, quoted
from transfer.services.reading.skill_names import SkillNames


class NewFact(NamedTuple):
    fact: Fact
    scope: Scope

    @property
    def rows(self) -> int:
        texts = (getattr(self.fact, name) for name in TEXTS)
        return rows_for_text(*texts) + sum(len(getattr(self.scope, name)) for name in LISTS)

    def replace_stored(self, gm: Member, stored: Fact) -> None:
        """Only the GM's own copy changes. Rolls, locks and journals stay as they were."""
        stored = Fact.objects.get(id=stored.id)
        for name in ("question", "kind", "dc", "modifier", *TEXTS, *FLAGS):
            setattr(stored, name, getattr(self.fact, name))
        foreign_for = [*stored.foreign_for.all(), *self.scope.foreign_for]
        save_fact(gm, stored, replace(self.scope, foreign_for=foreign_for))


class FactPlanner:
    """Turns rows into facts, for a file of facts and for an adventure."""

    def __init__(self, gm: Member, skills: SkillNames) -> None:
        self.gm, self.campaign, self.skills = gm, gm.campaign, skills
        self.game = game = gm.campaign.game
        kinds = game.fact_kinds
        self.kinds = Names("a kind of fact", ((kind.name, key) for key, kind in kinds.items()))
        stored = Fact.objects.filter(campaign=gm.campaign).only("question", "detail", "campaign")
        self.stored: dict[str, list[Fact]] = {}
        for fact in stored.order_by("created_at"):
            self.stored.setdefault(fold(fact.question), []).append(fact)
        self.worded = {searchable(facts[0].question): facts[0] for facts in self.stored.values()}
        self.planned: dict[str, list[Fact]] = {}  # what the rows so far stand for
        self.new: list[NewFact] = []

    def plan(self, row: Row) -> Fact | None:
        """Returns the stored fact that has the row's question. Any other row is a new fact."""
        row.keep_marked_text("notes", "question")
        row.players_read.pop("question", None)  # the preview leads with it
        self._read_brackets(row)
        question = fold(row.name("question", limits.LINE))
        if not question:
            row.problem("This row has no question. Write one, or leave the row out.")
        namesakes = self.stored.get(question, [])[len(self.planned.get(question, ())) :]
        self.settle(row, namesakes[0] if namesakes else self.read(row))
        return namesakes[0] if namesakes else None

    def read_question(self, row: Row, heading: str, has_brackets: bool) -> str:
        """Gives a row the question, and what else is in its brackets, from a heading."""
        asked = QUESTION.fullmatch(heading) if has_brackets else None
        row.cells["question"] = heading
        if asked and asked[2]:
            row.cells |= {"question": asked[1], "bracketed": asked[2]}
            self._read_brackets(row)
        return row["question"]

    def read(self, row: Row) -> NewFact:
        row.keep_marked_text("notes", *(text for text in TEXTS if text != "notes"))
        fact = self._fact(row, " ".join(row["question"].split()))
        return NewFact(fact, self._scope(row, fact))

    def settle(self, row: Row, meant: Fact | NewFact | None) -> None:
        """Says which fact the row stands for: a stored one, or one that is to be stored."""
        if meant is None:
            return
        namesakes = self.planned.setdefault(fold(" ".join(row["question"].split())), [])
        namesakes.append(meant if isinstance(meant, Fact) else meant.fact)
        if isinstance(meant, Fact) or row.problems:
            return
        fact, scope = meant
        if namesakes[1:]:
            row.note(f"{quoted(fact.question)} is asked twice, as two facts.")
        fact.detail = (scope.same_as or fact).detail
        self.new.append(meant)
        row.result = f"{fact.question}\n{in_words(fact_record(fact, scope), list(COLUMNS)[1:])}"
        self._note_unused(row, fact)

    def writes(self) -> Iterator[Write]:
        return (partial(self._store, lot) for lot in in_lots(self.new, lambda new: new.rows))

    def _store(self, lot: list[NewFact]) -> None:
        """Stores new facts in bulk. It skips `save_fact`, as nobody has been asked about them."""
        names = (
            name
            for _, scope in lot
            for name in (*scope.subjects, *(subject for _, subject in scope.skills if subject))
        )
        subjects = subjects_named(self.campaign, names, secret=True)
        Fact.objects.bulk_create(fact for fact, _ in lot)
        FactSkill.objects.bulk_create(
            FactSkill(
                campaign=self.campaign,
                fact=fact,
                skill=skill,
                subject=subjects.get(subject),
                spelling=subject,
            )
            for fact, scope in lot
            for skill, subject in scope.skills
        )
        for field in ("subfields", "subjects", "foreign_for"):
            link, target = getattr(Fact, field).through, Fact._meta.get_field(field).related_model
            link.objects.bulk_create(
                link(fact=fact, **{target._meta.model_name: other})
                for fact, scope in lot
                for other in {subjects.get(typed, typed) for typed in getattr(scope, field)}
            )
        publish(self.gm, GMS)

    def _read_brackets(self, row: Row) -> None:
        """`Who built the mill? (History, plot hook)`. Other words stay in the question."""
        cells: dict[str, list[str]] = {}
        for item in row.items("bracketed", self.skills.mentions):
            named = re.fullmatch(r"(.*?) ?DC ?(\d+)", item, re.IGNORECASE)
            if named:
                item, cells["dc"] = named[1], [named[2]]
            if item and item not in self.kinds and not self.skills.mentions(item):
                row.cells["question"] += f" ({row['bracketed']})"
                return
            cells.setdefault("kind" if item in self.kinds else "skills", []).append(item)
        for column, items in cells.items():
            row.cells[column] = "; ".join(filter(None, [*items, row[column]]))

    def _fact(self, row: Row, question: str) -> Fact:
        usual_kind = self.game.usual_fact_kind(has_dc=bool(row.word("dc")))
        kind: str | None = row.word("kind") or usual_kind
        if kind not in self.game.fact_kinds:
            kind = row.find(self.kinds, row["kind"], "kind")
        fact = Fact(
            campaign=self.campaign,
            question=question,
            kind=kind or usual_kind,
            **{name: row.text(name) for name in TEXTS},
            **{name: row.flag(name) for name in FLAGS},
        )
        # "Difficulty" heads the modifier's column, and in some games it names a DC.
        if self.game.named_dcs and not row.word("dc"):
            row.cells["dc"] = row.cells.pop("modifier", "")
        dc, fact.modifier = read_dc(row, self.game, "dc"), self._modifier(row)
        if kind:
            with row.checking("dc"):
                self._check_dc(row, fact, dc)
        fact.dc = dc if "dc" in fact.rules.fields else None
        return fact

    def _modifier(self, row: Row) -> int:
        if row.word("modifier").strip("0") and self.game.is_editable and not self.game.difficulties:
            row.problem(f"In {self.game.name}, a fact has no modifier. Clear it.", "modifier")
            return 0
        if self.game.difficulties and row.word("modifier")[:1].isalpha():
            steps = Names(f"a difficulty of {self.game.name}", self.game.difficulties)
            return row.find(steps, row["modifier"], "modifier") or 0
        return row.number("modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER) or 0

    def _check_dc(self, row: Row, fact: Fact, dc: int | None) -> None:
        rules = fact.rules
        if dc is not None and dc != rules.dc(dc):
            has = f"always has DC {rules.usual_dc}" if rules.usual_dc else "has no DC"
            other = ", or change its kind" if len(self.game.fact_kinds) > 1 else ""
            other = ", or use a modifier" if "modifier" in rules.fields else other
            row.problem(f"A {rules.name.lower()} {has}. Clear the DC{other}.", "dc")
        elif not row.word("dc") and "dc" in rules.fields:
            row.note(f"No DC is given, so it is {self.game.written_dc(rules.usual_dc)}.")

    def _scope(self, row: Row, fact: Fact) -> Scope:
        skills = self._skills(row)
        if not skills and fact.rules.skill_key:
            skills = [(s, "") for s in self.skills.exact.values() if s.key == fact.rules.skill_key]
        subjects: list[str] = []
        with row.checking("subjects"):
            subjects = [short_name(name) for name in row.items("subjects")]
        return Scope(
            skills=skills,
            subfields=self._subfields(row, [skill for skill, _ in skills]),
            subjects=subjects,
            foreign_for=self._foreign_for(row) if row.word("foreign_for") else [],
            same_as=self._same_as(row),
        )

    def _skills(self, row: Row) -> list[tuple[Skill, str]]:
        skills = []
        for name in self.skills.listed_in(row, "skills"):
            if not (mention := self.skills.read(row, name, "skills")):
                continue
            skill, subject = mention
            if subject and skill.specialization != REQUIRED:
                column = "Subfields" if self.game.has(Feature.SUBFIELDS) else "Subjects"
                row.problem(f"{skill} takes no subject. Put {quoted(subject)} under {column}.")
            with row.checking("skills"):
                skills.append((skill, short_name(subject)))
        return list(dict.fromkeys(skills))

    @cached_property
    def _all_subfields(self) -> Names[list[Subfield]]:
        named: dict[str, list[Subfield]] = {}
        for skill in self.skills.exact.values():
            for subfield in skill.subfields.all():
                for title in (subfield.name, subfield_title(subfield)):
                    named.setdefault(title, []).append(subfield)
        return Names("a subfield of this campaign", named.items())

    def _subfields(self, row: Row, allowed: Sequence[Skill]) -> list[Subfield]:
        """Where two skills have a subfield of one name, a skill that the fact allows wins."""
        if not row.word("subfields"):
            return []
        names = row.items("subfields", self._all_subfields.__contains__)
        subfields = (row.find(self._all_subfields, name, "subfields") for name in names)
        return [
            max(alike, key=lambda subfield: subfield.skill in allowed)
            for alike in subfields
            if alike
        ]

    @cached_property
    def _characters(self) -> tuple[Names[Character], Counter[str]]:
        characters = Character.objects.filter(campaign=self.campaign).only("name", "campaign")
        names = Names("a character here", ((character.name, character) for character in characters))
        return names, Counter(character.name for character in characters)

    def _foreign_for(self, row: Row) -> list[Character]:
        (names, namesakes), characters = self._characters, []
        for name in row.items("foreign_for", names.__contains__):
            character = names.get(name)
            if character and namesakes[character.name] > 1:
                row.problem(f"Two characters are called {character}. Rename one first.")
            elif character:
                characters.append(character)
            else:  # facts move between campaigns, and characters stay behind
                row.note(f"Nobody here is called {quoted(name)}, so it is not foreign for them.")
        return characters

    def _same_as(self, row: Row) -> Fact | None:
        """As on the form, a stored fact in the same words is the same detail.

        The very same question was there to be matched, so a row that gets here is another.
        """
        question, place = fold(row["same_as"]), 0
        if not question:
            words = searchable(row["question"])
            return (
                self.worded.get(words)
                if words and fold(row["question"]) not in self.stored
                else None
            )
        if question not in self.planned and (
            numbered := re.fullmatch(r"(.+) \((\d{1,4})\)", question)
        ):
            question, place = numbered[1], int(numbered[2]) - 1
        namesakes = self.planned.get(question) or self.stored.get(question, [])
        fact = namesakes[place] if place < len(namesakes) else None
        if not fact:
            words = f"{quoted(row['same_as'])} is not the question of an earlier fact."
            row.problem(words, "same_as")
        return fact

    def _note_unused(self, row: Row, fact: Fact) -> None:
        optional = ("clue", "lead", "falsehood", "modifier", "foreign_for", "legendary", "deduced")
        if unused := [c for c in optional if c not in fact.rules.fields and row.word(c)]:
            row.note(f"Kept, but a {fact.rules.name.lower()} does not use: {', '.join(unused)}.")
