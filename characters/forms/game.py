"""The form for a whole game. It only gathers values: `definition_from` decides if they fit."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any
from zlib import crc32

from django import forms

from campaign.forms.fields import LineField, ProseField
from campaign.text import fold
from characters.forms.game_rows import (
    ROWS,
    GameRowForm,
    NumbersField,
    choice_field,
    given,
    number_field,
    words_field,
)
from rulebook.defined import files
from rulebook.defined.definition import MOST_SKILLS, VERSION, Definition
from rulebook.defined.skill_lists import attribute_called, line_for, skills_in
from rulebook.resolution import Tone


class GameForm(forms.Form):
    """A field named `edge_cap` holds the key `cap` of the definition's section `edge`."""

    version = forms.CharField(widget=forms.HiddenInput)
    # The file or preset that the form was filled from, whose skills keep their descriptions.
    loaded = forms.CharField(
        widget=forms.HiddenInput, required=False, max_length=files.LARGEST_FILE
    )

    name = LineField(max_length=100)
    summary = words_field("A sentence for its file", longest=300)

    dice_faces = NumbersField("Sides of each die", "Such as 6. Or list the faces: -1, 0, 1.")
    dice_count = number_field("How many dice", "Leave it empty to roll as many as the level.")
    dice_reading = choice_field("Read", sum="The sum", highest="The highest", count="How many hit")
    dice_hit = number_field("A die hits from")
    dice_comparison = choice_field(
        "Then", reach="Add the level", under="Roll under the level", alone="Use the dice alone"
    )
    dice_empty_pool = choice_field(
        "With no dice", one_die="Roll one die", worse_of_two="Take the worse of two"
    )

    difficulty_kind = choice_field(
        "A difficulty is",
        none="Not used",
        target="A target to reach",
        level="Added to the level",
        degree="The degree needed",
    )
    difficulty_name = words_field("A target is called", "Such as DC.", longest=20)
    difficulty_usual = number_field("The usual target", "A fact has it, unless you say otherwise.")
    difficulty_assumed = forms.BooleanField(
        label="A check with no target has the usual one", required=False
    )

    edge_kind = choice_field(
        "Each step for or against adds",
        none="Nothing: there is no edge",
        drop="A die that is dropped",
        tens="A tens die",
        pool="Dice to the pool",
        number="A number",
    )
    edge_step = number_field("How much")
    edge_cap = number_field("Steps at most")
    edge_helps = words_field("A step for is called", longest=20)
    edge_hinders = words_field("A step against is called", longest=20)
    push = choice_field(
        "A failed open check",
        none="Stands",
        all="Can be rolled once more",
        misses="Can roll its misses once more",
    )

    levels_name = words_field("A level is called", "Such as bonus or rating.", longest=20)
    levels_highest = number_field("Highest for a player")
    levels_base = number_field("Added to every level")
    levels_attribute = choice_field(
        "A skill adds",
        none="No attribute",
        score="Its attribute's score",
        table="Its attribute, through a table",
    )
    levels_table = NumbersField(
        "The table", "Each score with what it adds from there up: 8: -1, 10: 0."
    )
    levels_rank_attribute = words_field("The attribute that ranks multiply", longest=20)
    skills = ProseField(
        required=False,
        max_length=files.LARGEST_FILE,
        help_text="One on each line, as in “Stealth (Dex)” or “Listen (20%): Catching a sound”. "
        "One that you take out is deleted or, if it is in use, retired.",
    )

    lies_liar = words_field("The liar rolls", "Leave both empty if lies have no rules.")
    lies_listener = words_field("The listener rolls")
    lies_ties = choice_field("A tie goes to", liar="The liar", listener="The listener")

    advancement_kind = choice_field(
        "Skills rise by",
        typed="Typed levels that the GM approves",
        costs="Spending points",
        ticks="A tick on success, and a roll to improve",
    )
    advancement_points = number_field("Starting points", largest=1_000_000)
    advancement_costs = NumbersField(
        "Each level costs", "In turn. The last holds for all the rest."
    )
    advancement_gain_die = number_field("Sides of the die that it gains")
    advancement_always_over = number_field("A roll over this always improves")

    def __init__(
        self, data: Any = None, *, stored: Definition, loaded: Definition | None = None
    ) -> None:
        """Unbound, it shows what is `stored`, or else what was `loaded` to replace that."""
        self.stored = stored
        values = _every_value(loaded or stored)
        super().__init__(data, initial=self._initial(values, loaded))
        self.fields["skills"].widget.attrs |= {"rows": 12, "data-sets-draft-aside": bool(loaded)}
        lists = values | values["levels"]
        lists["steps"] = [{"name": n, "value": v} for n, v in values["difficulty"]["steps"].items()]
        self.rows = {name: list(self._rows(name, lists.get(name, ()))) for name in ROWS}

    @property
    def stored_version(self) -> str:
        return str(crc32(files.write_toml(self.stored).encode()))

    def clean_dice_faces(self) -> list[int]:
        if not self.cleaned_data["dice_faces"]:
            raise forms.ValidationError("Type how many sides a die has.")
        return self.cleaned_data["dice_faces"]

    def clean(self) -> None:
        rows = {name: self._filled(name) for name in ROWS}
        for name, filled in rows.items():
            for row in filled:
                for field, errors in row.errors.items():
                    first = next(iter(row)).value()
                    self.add_error(
                        None,
                        f"{name.capitalize()}: {first}, {row[field].label.lower()}. {errors[0]}",
                    )
        if self.errors:
            return
        try:
            self.definition = files.definition_from(
                self._values({name: [row.values for row in rows[name]] for name in ROWS})
            )
        except files.InvalidGame as invalid:
            raise forms.ValidationError(invalid.problems) from invalid

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The attributes whose names were typed over, so that sheets keep their scores."""
        return self._typed_over("attributes")

    def _typed_over(self, part: str) -> dict[str, str]:
        """The new names in a list of rows, by their old ones."""
        before = [] if self.cleaned_data["loaded"] else [e.name for e in getattr(self.stored, part)]
        after = [" ".join((row["name"].value() or "").split()) for row in self.rows[part]]
        pairs = zip(before, after, strict=False)
        return {old: new for old, new in pairs if new and old not in after and new not in before}

    def _initial(self, values: dict[str, Any], loaded: Definition | None) -> dict[str, Any]:
        initial: dict[str, Any] = {"edge_kind": "none", "lies_ties": "liar"} | values
        for section in ("dice", "difficulty", "edge", "levels", "lies", "advancement"):
            initial |= {f"{section}_{key}": value for key, value in (values[section] or {}).items()}
        faces, table = initial["dice_faces"], initial["levels_table"]
        return initial | {
            "version": self.stored_version,
            "loaded": files.write_toml(loaded) if loaded else "",
            "dice_faces": faces if isinstance(faces, int) else ", ".join(map(str, faces)),
            "dice_count": None if initial["dice_count"] == "level" else initial["dice_count"],
            "levels_table": ", ".join(f"{score}: {adds}" for score, adds in table.items()),
            "advancement_costs": ", ".join(map(str, initial["advancement_costs"])),
            "skills": "\n".join(map(line_for, (loaded or self.stored).skills)),
        }

    def _rows(self, name: str, stored: list[dict[str, Any]]) -> Iterator[GameRowForm]:
        row_class = ROWS[name]
        for place in range(row_class.most):
            initial = row_class.initial_from(stored[place]) if place < len(stored) else None
            data = self.data if self.is_bound else None
            yield row_class(
                data, prefix=f"{name}{place}", initial=initial, use_required_attribute=False
            )

    def _filled(self, name: str) -> list[GameRowForm]:
        return [row for row in self.rows[name] if row.is_filled]

    def _section(self, name: str, *keys: str) -> dict[str, Any]:
        return given({key: self.cleaned_data[f"{name}_{key}"] for key in keys})

    def _values(self, rows: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
        """Fields that the other choices make irrelevant are hidden, and left out here."""
        data = self.cleaned_data
        attributes = self.renamed | {row["name"]: row["name"] for row in rows["attributes"]}
        skills = self._skills(attributes)
        degrees = {fold(old): new for old, new in self._typed_over("degrees").items()}
        degrees |= {fold(degree["name"]): degree["name"] for degree in rows["degrees"]}
        for natural in rows["naturals"]:
            natural |= given({"sets": degrees.get(fold(natural.get("sets", "")))})
        growth = {"costs": ("points", "costs"), "ticks": ("gain_die", "always_over")}
        return {
            "version": VERSION,
            **{name: data[name] for name in ("name", "summary", "push")},
            **{name: rows[name] for name in ("naturals", "attributes", "counters")},
            "dice": self._dice(),
            "degrees": sorted(rows["degrees"], key=_best_first),
            "difficulty": self._difficulty(rows["steps"]),
            "edge": self._edge(),
            "levels": self._levels(rows["ranks"], attributes),
            "lies": self._lies([skill["name"] for skill in skills]),
            "advancement": self._section(
                "advancement", "kind", *growth.get(data["advancement_kind"], ())
            ),
            "skills": skills,
        }

    def _dice(self) -> dict[str, Any]:
        data = self.cleaned_data
        faces, count = data["dice_faces"], data["dice_count"]
        keys = {"hit": data["dice_reading"] == "count", "empty_pool": count is None}
        return self._section("dice", "reading", "comparison", *filter(keys.get, keys)) | {
            "faces": faces[0] if len(faces) == 1 else faces,
            "count": "level" if count is None else count,
        }

    def _difficulty(self, steps: list[dict[str, Any]]) -> dict[str, Any]:
        kind = self.cleaned_data["difficulty_kind"]
        keys = ("name", "usual", "assumed") if kind == "target" else ()
        named = {step["name"]: step["value"] for step in steps if kind in ("target", "level")}
        if 0 < len(named) < len(steps):
            raise files.InvalidGame(["Difficulty: two of them have the same name."])
        return self._section("difficulty", "kind", *keys) | {"steps": named}

    def _edge(self) -> dict[str, Any] | None:
        kind = self.cleaned_data["edge_kind"]
        step = ("step",) if kind in ("pool", "number") else ()
        edge = self._section("edge", "kind", "cap", "helps", "hinders", *step)
        return None if kind == "none" else edge

    def _levels(self, ranks: list[dict[str, Any]], attributes: dict[str, str]) -> dict[str, Any]:
        data = self.cleaned_data
        table = data["levels_table"] if data["levels_attribute"] == "table" else []
        if len(table) % 2:
            raise files.InvalidGame(["Levels: give each score in the table what it adds."])
        multiplied = data["levels_rank_attribute"] if any(r.get("times") for r in ranks) else ""
        return self._section("levels", "name", "highest", "base", "attribute") | {
            "table": dict(zip(map(str, table[::2]), table[1::2], strict=True)),
            "ranks": ranks,
            "rank_attribute": attribute_called(multiplied, attributes) or multiplied,
        }

    def _lies(self, skills: list[str]) -> dict[str, Any] | None:
        spelt, typed = (
            {fold(name): name for name in skills},
            self._section("lies", "liar", "listener"),
        )
        named = {key: spelt.get(fold(name), name) for key, name in typed.items()}
        return named | self._section("lies", "ties") if named else None

    def _skills(self, attributes: dict[str, str]) -> list[dict[str, Any]]:
        """A line that was not touched is its skill as it was, whatever marks its name holds."""
        loaded = self.cleaned_data["loaded"]
        known = (*self.stored.skills, *(files.read_toml(loaded).skills if loaded else ()))
        by_line, by_name = {line_for(s): s for s in known}, {fold(s.name): s for s in known}
        lines = [line.strip() for line in self.cleaned_data["skills"].splitlines() if line.strip()]
        if len(lines) > MOST_SKILLS:
            raise files.InvalidGame([f"Skills: a game lists {MOST_SKILLS:,} at most."])
        adds_one = self.cleaned_data["levels_attribute"] != "none"
        return [
            {
                "name": skill.name,
                "attribute": attributes.get(skill.attribute, "") if adds_one else "",
                "base": skill.base,
                "description": skill.description
                or by_name.get(fold(skill.name), skill).description,
            }
            for line in lines
            for skill in ([by_line[line]] if line in by_line else skills_in(line, attributes))
        ]


def _every_value(definition: Definition) -> dict[str, Any]:
    """Each section with its defaults filled in. The rows of lists keep only what they say."""
    values: dict[str, Any] = files.values_of(definition) | {"push": definition.push}
    for name in ("dice", "difficulty", "edge", "levels", "lies", "advancement"):
        section = getattr(definition, name)
        defaults = section and {key: getattr(section, key) for key in section.__struct_fields__}
        values[name] = defaults | values.get(name, {}) if defaults else None
    return values


def _best_first(degree: dict[str, Any]) -> tuple[int, int, int]:
    """So that a degree can be typed into the empty row, wherever it belongs."""
    tone = list(Tone).index(Tone(degree["tone"]))
    if "otherwise" in degree:
        return tone, 2, 0
    if (boundary := degree.get("at_least", degree.get("share"))) is not None:
        return tone, 1, -boundary
    return tone, 3 if degree["tone"] == Tone.FAILURE else 0, 0


class LoadGameForm(forms.Form):
    file = forms.FileField(label="A game's TOML file", required=False)
    preset = forms.ChoiceField(
        label="Or a preset",
        required=False,
        choices=lambda: [("", "None"), *((k, files.preset(k).name) for k in files.PRESET_KEYS)],
    )

    def clean(self) -> None:
        file, key = self.cleaned_data.get("file"), self.cleaned_data.get("preset")
        if self.errors:
            return
        if bool(file) == bool(key):
            raise forms.ValidationError("Choose either a file or a preset.")
        try:
            self.definition = (
                files.read_file(file.read(files.LARGEST_FILE + 1))
                if file
                else files.preset(key).definition
            )
        except files.InvalidGame as invalid:
            raise forms.ValidationError(invalid.problems) from invalid


class ChartForm(forms.Form):
    against = number_field("Against")
    chart_edge = number_field("Edge", largest=5)
