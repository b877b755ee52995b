"""`Area Lore [Elves]`, `Science (chemistry)`: a skill of the catalogue, and what follows it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from campaign import limits
from campaign.models import Campaign
from characters.models import Skill
from transfer.services.reading.names import Names
from transfer.services.reading.report import Row

EITHER = re.compile(r"(?:^| )(?:or|and|&) | ?/ ?")
CLOSERS = {"[": "]", "(": ")"}


class SkillMention(NamedTuple):
    skill: Skill
    bracketed: str = ""


class SkillNames(Names[Skill]):
    def __init__(self, skills: Iterable[Skill]) -> None:
        super().__init__("a skill of this campaign", ((skill.name, skill) for skill in skills))

    @classmethod
    def of(cls, campaign: Campaign) -> "SkillNames":
        return cls(Skill.objects.filter(campaign=campaign).prefetch_related("subfields"))

    def mention(self, text: str) -> SkillMention | None:
        if len(text) > limits.LINE:
            return None
        if text in self.exact:
            return SkillMention(self.exact[text])
        # The longest name wins, since a GM's own skill may have brackets in its name. A subject
        # may have them too, so a name that is spelt exactly goes before any other.
        splits = [
            (text[: opening.start()].strip(), text[opening.end() : -1].strip())
            for opening in list(re.finditer(r"[\[(]", text))[:8]
            if text.endswith(CLOSERS[opening[0]])
        ]
        for name, inside in sorted(splits, key=lambda s: (s[0] not in self.exact, -len(s[0]))):
            if skill := self.get(name):
                return SkillMention(skill, inside)
        return SkillMention(skill) if (skill := self.get(text)) else None

    def mentions(self, text: str) -> bool:
        return self.mention(text) is not None

    def listed_in(self, row: Row, column: str) -> list[str]:
        """A list of skills, which people also join with a slash or a word."""
        return [
            name
            for item in row.items(column, self.mentions)
            for name in ([item] if self.mentions(item) else filter(None, EITHER.split(item)))
        ]

    def read(self, row: Row, text: str, column: str = "") -> SkillMention | None:
        """With no such skill, it is the row's problem until the person picks or adds one."""
        if mention := self.mention(text):
            return mention
        name, *bracketed = re.split(r"[\[(]", text, maxsplit=1)
        name = name.strip() or text
        if name in self:
            row.problem(f"{name} has a bracket that does not close at its end.", column)
        elif skill := row.find(self, name, column):
            return SkillMention(skill, "".join(bracketed).strip(" ])"))
        elif len(name) <= limits.NAME:
            row.missing_skills.append(name)
        return None


def ask_subject(row: Row, skill: Skill, column: str = "") -> str:
    problem = f"{skill} needs a subject. Type one here, or write it like “{skill} [subject]”."
    return row.ask(f"subject {skill} {row.key}", problem, {}, column, f"Subject of {skill}")


def with_subject(name: str, subject: str) -> str:
    return f"{name} [{subject}]" if subject else name
