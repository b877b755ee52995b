"""A skill's defaults and caps, from their own cells or from the sentences that describe it."""

import re

from characters.models import Skill
from characters.services.rules.catalogue import Source
from rulebook.game import Game
from rulebook.numbers import parse_integer, plain_dashes
from transfer.services.reading.names import attribute_names
from transfer.services.reading.report import Row, quoted
from transfer.services.reading.skill_names import SkillNames

MODIFIER = re.compile(r"(?: at)? ?\(?([+-] ?\d{1,2})\)?\.?$")
SENTENCES = {
    "defaults": re.compile(r"\b(?<!by )(?<!no )defaults?(?::| to| is| are| from) ([^.]+)", re.I),
    "caps": re.compile(
        r"(?:(?:not|n[’']t|never) (?:be |go |rise )?(?:(?:higher|greater|better) than|above|exceed)"
        r"|capped (?:at|by)) ([^.]+)",
        re.I,
    ),
}
AROUND_A_NAME = re.compile(
    r"\b(?:the|an?|his|her|their|your|its|either|\w+[’']s|rank|level|skills?|in|of|with)\b", re.I
)


class Links:
    def __init__(self, game: Game, skills: SkillNames) -> None:
        self.attributes, self.skills = attribute_names(game), skills

    def defaults(self, row: Row) -> list[tuple[Source, int]]:
        defaults: list[tuple[Source, int]] = []
        for item in self._items(row, "defaults"):
            name, modifier = _split(item)
            if name not in self.skills and (attribute := self.attributes.get(name)):
                defaults.append((attribute, modifier))
            elif source := row.find(self.skills, name, "defaults"):
                defaults.append((source, modifier))
        return defaults

    def caps(self, row: Row) -> list[Skill]:
        caps = (row.find(self.skills, name, "caps") for name in self._items(row, "caps"))
        return [skill for skill in caps if skill]

    def read_sentences(self, row: Row) -> None:
        """Fills in the cells that the description gives in words."""
        for column, pattern in SENTENCES.items():
            if row[column] or not (said := pattern.search(row["description"][:2000])):
                continue
            words = said[1].replace(" minus ", " -").strip(" )")
            items = [self._bare(part) for part in re.split(r",? (?:or|and) |[,;] ", words)]
            if all(self._is_source(item) for item in items):
                row.cells[column] = "\n".join(items)
            elif words.casefold() != "none":
                problem = (
                    f"{quoted(said[0])} names something that is no skill here. Write it like "
                    "“Defaults to DX-5 or Bow-3” or “Cannot be higher than Bow”."
                )
                row.ask(f"{column} {row.key}", problem, {"words": "Keep it as words only"})

    def _bare(self, words: str) -> str:
        if self._is_source(words):
            return words
        return " ".join(AROUND_A_NAME.sub("", words).split())

    def _is_source(self, item: str) -> bool:
        name = _split(item)[0]
        return name in self.attributes or name in self.skills

    def _items(self, row: Row, column: str) -> list[str]:
        return [
            part
            for item in row.items(column, self._is_source)
            for part in ([item] if self._is_source(item) else re.split(r"(?:^| )or ", item))
            if part
        ]


def _split(item: str) -> tuple[str, int]:
    modifier = MODIFIER.search(plain_dashes(item))
    return (item[: modifier.start()].strip(), parse_integer(modifier[1])) if modifier else (item, 0)
