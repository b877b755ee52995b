"""A definition as a TOML file, and the presets, which are such files."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import msgspec
import tomli_w

from rulebook.defined.definition import VERSION, Definition
from rulebook.defined.game import DefinedGame
from rulebook.defined.validation import problems_in
from rulebook.refusal import Refusal

PRESET_KEYS = ("d20", "d20-degrees", "percentile", "2d6", "fudge", "highest-die", "sixes")
LARGEST_FILE = 1_000_000
MOST_PROBLEMS = 10
# msgspec's words for a value that does not fit, and ours.
PLAINER = {
    "Object contains unknown field": "there is no such key as",
    "Object missing required field": "it needs the key",
    "Invalid enum value": "it cannot be",
    "Expected": "expected",
    "`int`": "a whole number",
    "`str`": "text",
    "`array`": "a list",
    "`object`": "a table",
    "`bool`": "true or false",
    "`float`": "a fraction",
}


class InvalidGame(Refusal):
    def __init__(self, problems: list[str]) -> None:
        self.problems = problems[:MOST_PROBLEMS]
        super().__init__(" ".join(self.problems))


def read_file(content: bytes) -> Definition:
    if len(content) > LARGEST_FILE:
        raise InvalidGame([f"A game's file can be {LARGEST_FILE // 1000:,} kB at most."])
    try:
        return read_toml(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InvalidGame(["A game's file must be TOML text, saved as UTF-8."]) from None


def read_toml(text: str) -> Definition:
    try:
        return definition_from(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InvalidGame([f"That is not a TOML file: {error}."]) from None


def definition_from(values: dict[str, Any]) -> Definition:
    """Every definition is made here, so none exists that has not been validated."""
    if values.get("version") != VERSION:
        raise InvalidGame(
            [f"This Rollkeeper reads games that begin with “version = {VERSION}”, and no others."]
        )
    try:
        definition = msgspec.convert(values, Definition, str_keys=True)
    except msgspec.ValidationError as error:
        raise InvalidGame([_in_plain_words(str(error))]) from None
    if problems := problems_in(definition):
        raise InvalidGame(problems)
    return definition


def values_of(definition: Definition) -> dict[str, Any]:
    return msgspec.to_builtins(definition, str_keys=True)


def write_toml(definition: Definition) -> str:
    return tomli_w.dumps(
        {key: value for key, value in values_of(definition).items() if value != {}}
    )


def text_to_store(definition: Definition) -> str:
    """Every request reads this, so it lists only the skills that the other rules name."""
    named = (definition.lies.liar, definition.lies.listener) if definition.lies else ()
    kept = (skill for skill in definition.skills if skill.name in named)
    skills = tuple(msgspec.structs.replace(skill, description="") for skill in kept)
    return write_toml(msgspec.structs.replace(definition, skills=skills))


@lru_cache(maxsize=256)
def game_from(text: str) -> DefinedGame:
    """The same text gives the same object, so that the odds worked out for it are reused."""
    return DefinedGame(read_toml(text))


@cache
def preset(key: str) -> DefinedGame:
    return DefinedGame(read_file((files(__package__) / "presets" / f"{key}.toml").read_bytes()))


def _in_plain_words(error: str) -> str:
    """``Expected `int` <= 5 - at `$.edge.cap` `` becomes `Edge, cap: expected a whole number…`."""
    cause, _, path = error.partition(" - at ")
    for theirs, ours in PLAINER.items():
        cause = cause.replace(theirs, ours)
    steps = re.findall(r"\w+", path.rpartition("$")[2])
    place = ", ".join(f"row {int(step) + 1}" if step.isdigit() else step for step in steps)
    cause = re.sub(r"`([^`]*)`", r"“\1”", cause)
    return f"{place.capitalize() or 'The game'}: {cause}."
