"""What the planner draws: a row per skill, and the price ladders that its steppers climb."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from campaign.presenters.templates import cached_template
from characters.forms.plans import MOST_ROWS, skill_id_in
from characters.models import Request, Skill, Specialization
from characters.presenters.plan_preview import outlook, why_not
from characters.presenters.skills import applying, skill_tags, skills_matching
from characters.services.advancement.plans import Permissions, identity
from characters.services.advancement.topics import specializes_by_approval, types_its_topics
from characters.services.sheets import Sheet, TrainedSkill, ability_key
from rulebook.skills import REQUIRED, SkillRule, Training

OTHERS_AT_FIRST = 12
MOST_FIELDS = 140  # among the other skills, each of which has its amount and its topics
_draw_slots = cached_template("characters/plan_slots.html", size=1024)


class TopicOption(NamedTuple):
    id: str
    name: str
    subjects: int


class Slot(NamedTuple):
    """The fields of one specialization or subfield."""

    subfield: str = ""
    first: str = ""
    second: str = ""


@dataclass(frozen=True)
class PlanRow:
    key: str
    name: str
    skill_id: str
    description: str
    tags: list[str]
    practised: bool
    ladder: str
    outlook: str
    why_not: str
    waiting: list[str]
    reserved: int
    saved: int  # points or, where none are paid, the level
    subject: str
    asks_subject: bool
    by_approval: bool
    has_topic: bool
    topic_fields: str  # markup


class Planner:
    """The skills in use, then a screenful of the others that match `query`.

    `kept` names the rows that someone has begun to change, which stay whatever the query.
    """

    def __init__(self, sheet: Sheet, query: str, kept: list[str], *, show_more: bool) -> None:
        self.sheet, self.campaign = sheet, sheet.character.campaign
        self.permissions = Permissions(sheet)
        self.requests: dict[str, list[Request]] = defaultdict(list)
        for request in sheet.character.requests.waiting().select_related("subject"):
            self.requests[ability_key(request.skill_id, request.subject_id)].append(request)

        kept = kept[:MOST_ROWS]
        matching = skills_matching(self.campaign, sheet.rules, query)
        matching_ids = {rule.id for rule in matching}
        in_use = self._in_use()
        mine = {
            k: line
            for k, line in in_use.items()
            if line.training.skill.id in matching_ids or k in kept
        }
        others = [rule for rule in matching if not rule.retired and str(rule.id) not in in_use]
        most = MOST_FIELDS // (1 + sheet.game.topic_slots(sheet.game.highest_level))
        shown = {rule.id for rule in others[: most if show_more else OTHERS_AT_FIRST]}
        self.left_out = len(others) - len(shown)
        rest = {key: line for key, line in self._others(shown, kept) if key not in in_use}

        skills = {line.training.skill.id: line.training.skill for line in (mine | rest).values()}
        self.descriptions: dict[Hashable, str] = dict(
            Skill.objects.filter(id__in=skills).values_list("id", "description")
        )
        rows = {key: self._row(key, line) for key, line in (mine | rest).items()}
        # Below the matches, which would otherwise be pushed off a phone's screen.
        self.unmatched = [
            rows.pop(key)
            for key, line in (mine | rest).items()
            if query and line.training.skill.id not in matching_ids
        ]
        self.mine = [row for key, row in rows.items() if key in mine]
        self.others = [row for key, row in rows.items() if key in rest]
        self.suggestions = _suggestions(list(skills))
        charts = {self._ladder_name(skill): skill for skill in skills.values()}
        self.ladders = json.dumps({name: self._ladder(skill) for name, skill in charts.items()})

    def _in_use(self) -> dict[str, TrainedSkill]:
        """What is on the sheet, what waits for the GM, and what has been practised."""
        sheet = self.sheet
        lines = {ability.key: sheet.lines[ability.key] for ability in sheet.trained}
        for key, (request, *_) in self.requests.items():
            if request.skill_id:
                training = Training(sheet.catalogue[request.skill_id], request.subject_name)
                lines.setdefault(key, TrainedSkill(training, request.subject_id))
        if self.permissions.needs_practice:
            for rule in sheet.rules.open_to_all:
                if identity(rule.id, "") in self.permissions.practised:
                    lines.setdefault(str(rule.id), TrainedSkill(Training(rule)))
        return lines

    def _others(self, shown: set[Hashable], kept: list[str]) -> Iterator[tuple[str, TrainedSkill]]:
        """A skill that is bought by subject has a blank row after any that are being filled in."""
        begun: dict[str, list[str]] = defaultdict(list)
        for key in dict.fromkeys(kept):
            begun[skill_id_in(key)].append(key)
        for skill_key, rule in self.sheet.rules.by_ability_key.items():
            if rule.id not in shown and skill_key not in begun:
                continue
            keys = [skill_key]
            if rule.specialization == REQUIRED:
                keys = _blank_keys(skill_key, begun.get(skill_key, []))
            yield from ((key, TrainedSkill(Training(rule))) for key in keys)

    def _row(self, key: str, line: TrainedSkill) -> PlanRow:
        game, training, skill = self.sheet.game, line.training, line.training.skill
        permissions, requests = self.permissions, self.requests.get(key, [])
        return PlanRow(
            key=key,
            name=training.name,
            skill_id=str(skill.id),
            description=self.descriptions.get(skill.id, ""),
            tags=[
                *skill_tags(game, skill),
                *applying({"double price": skill.id in self.sheet.build.doubled}),
            ],
            practised=permissions.needs_practice
            and identity(skill.id, training.subject) in permissions.practised,
            ladder=self._ladder_name(skill),
            outlook=outlook(self.sheet, training),
            why_not=why_not(self.sheet, training),
            waiting=[request.summary for request in requests],
            reserved=sum(request.reserved for request in requests),
            saved=max(0, training.typed_level or training.points),
            subject=training.subject,
            asks_subject=skill.specialization == REQUIRED and not training.subject,
            by_approval=specializes_by_approval(game, skill),
            has_topic=any(topic.subjects for topic in line.topics),
            topic_fields=self._topic_fields(key, line),
        )

    def _topic_fields(self, key: str, line: TrainedSkill) -> str:
        """These are most of the page, and the same for everyone who has not chosen a topic."""
        game, skill = self.sheet.game, line.training.skill
        return _draw_slots(
            game=game,
            key=key,
            skill_id=skill.id,
            by_approval=specializes_by_approval(game, skill),
            options=None if types_its_topics(game, skill) else tuple(self._options(line)),
            slots=tuple(self._slots(line)),
        )

    def _slots(self, line: TrainedSkill) -> list[Slot]:
        game = self.sheet.game
        if line.training.skill.specialization == REQUIRED:
            return []
        held = [Slot(str(t.subfield.id) if t.subfield else "", *t.subjects) for t in line.topics]
        return held + [Slot()] * (game.topic_slots(game.highest_level) - len(held))

    def _options(self, line: TrainedSkill) -> list[TopicOption]:
        cybergems, held = self.campaign.cybergems, {topic.subfield for topic in line.topics}
        return [
            TopicOption(str(subfield.id), subfield.name_in(cybergems=cybergems), subfield.subjects)
            for subfield in self.sheet.rules.subfields.values()
            if subfield.skill_id == line.training.skill.id
            and (subfield in held or subfield.is_offered(cybergems=cybergems))
        ]

    def _ladder_name(self, skill: SkillRule) -> str:
        return f"{skill.type}:{skill.id in self.sheet.build.doubled}:{skill.useless}:{skill.base}"

    def _ladder(self, skill: SkillRule) -> dict[str, Any]:
        """Its rungs as (amount, level, topic slots), and the amount that a first tap gives."""
        game, build, pays = self.sheet.game, self.sheet.build, self.sheet.character.buys_skills
        lowest = game.lowest_level(build, skill)
        rungs = [
            (
                game.cost(build, skill, level) if pays else level,
                game.show_trained(build, level),
                game.topic_slots(level),
            )
            for level in range(lowest if pays else 1, game.highest_trained(build) + 1)
        ]
        first = rungs[0][0] if pays and rungs else max(1, lowest)
        return {
            "rungs": [(0, game.show(skill.base) if skill.base else "–", 0), *rungs],
            "first": first,
        }


def _blank_keys(skill_key: str, begun: list[str]) -> list[str]:
    """The bare skill's key, then `key_2` and so on, as far as one past those begun."""
    keys = []
    for number in count(1):
        keys.append(skill_key if number == 1 else f"{skill_key}_{number}")
        if keys[-1] not in begun:
            break
    return keys


def _suggestions(skill_ids: list[Any]) -> dict[Hashable, list[str]]:
    suggestions: dict[Hashable, list[str]] = defaultdict(list)
    for row in Specialization.objects.filter(skill__in=skill_ids).select_related("subject"):
        suggestions[row.skill_id].append(row.subject_name)
    return dict(suggestions)
