"""An adventure as the document that it can be imported from, without what happened in play."""

import re
from collections.abc import Iterator
from typing import Any

from campaign.models import Member
from campaign.services.permissions import require_gm, require_own_campaign
from campaign.text import fold, sort_key
from characters.models import Character
from characters.services.sheets import Sheet, load_sheets
from rolls.models import Deception, Fact
from rulebook.game import Feature
from story.models import Adventure, Handout, PreparedCheck, SceneItem, Way
from transfer.services.adventures.checks import check_record
from transfer.services.adventures.outline import (
    ADVENTURE,
    CHECK,
    DECEPTIONS,
    FACT,
    HANDOUT,
    LABELS,
    MYSTERY,
    NPC,
    SCENE,
    TEXT,
    TRUTH,
    TYPED,
    type_label,
)
from transfer.services.facts.exporting import fact_records
from transfer.services.importing import Record, label_of
from transfer.services.reading.cells import yes
from transfer.services.reading.documents import VERBATIM, as_markdown, plain, split_label
from transfer.services.sheets.exporting import skill_record

HEADINGS = {kind: name for name, kind in DECEPTIONS.items()}
OF_PLAY = ("question", "foreign_for", "delivered")
# A line of text that an import would take for a heading, a label or other markup.
UNSAFE = re.compile(r"^[\s>*+-]*(?:#|```|~~~|[-=_*]+\s*$)|\[\[|^\s", re.MULTILINE)


def adventure_markdown(gm: Member, adventure: Adventure) -> str:
    require_gm(gm)
    require_own_campaign(gm, adventure)
    return "\n\n".join(filter(None, Document(adventure).paragraphs())) + "\n"


class Document:
    def __init__(self, adventure: Adventure) -> None:
        self.adventure, self.game = adventure, adventure.campaign.game
        items = SceneItem.objects.filter(scene__adventure=adventure).prefetch_related(
            "fact",
            "npc",
            "prepared_check__options__skill",
            "prepared_check__options__subject",
            "deception__maker",
            "deception__checks",
            "handout__deception__maker",
            "handout__deception__checks",
        )
        self.items = [item for item in items if not _is_a_players(item.deception)]
        self.facts = fact_records(Fact.objects.filter(id__in=items.values("fact")))
        secrets = (
            item.deception or (item.handout and item.handout.deception) for item in self.items
        )
        makers = {s.maker for s in secrets if s and s.maker and s.maker.is_npc}
        in_scenes = {item.npc for item in self.items if item.npc}
        self.offstage = sorted(makers - in_scenes, key=sort_key)
        sheets = load_sheets(adventure.campaign, makers | in_scenes)
        self.sheets = {sheet.character.id: sheet for sheet in sheets}
        self.mysteries: dict[Any, list[str]] = {}
        for way in Way.objects.filter(campaign=adventure.campaign_id).select_related("mystery"):
            evidence = way.fact_id or way.deception_id or way.handout_id
            self.mysteries.setdefault(evidence, []).append(way.mystery.conclusion)
        self.latest: dict[tuple[str, str], object] = {}
        self.questions: dict[object, str] = {}

    def paragraphs(self) -> Iterator[str]:
        yield _heading("#", ADVENTURE, self.adventure.title)
        yield _text(self.adventure.notes)
        yield from map(self._thing, self.offstage)
        for scene in self.adventure.scenes.all():
            yield _heading("##", SCENE, scene.title)
            yield _text(scene.notes)
            yield from (
                self._thing(item.content) for item in self.items if item.scene_id == scene.id
            )

    def _thing(self, thing: Any) -> str:
        kind, record = self._record(thing)
        lines = [f"### {type_label(kind)}: {as_markdown(str(thing))}"]
        if self.latest.get((kind, fold(str(thing)))) == thing:  # it is in an earlier scene too
            return lines[0]
        self.latest[kind, fold(str(thing))] = thing
        text = _text(str(record.pop(TEXT, "")))
        values = [*record.items(), *((MYSTERY, name) for name in self.mysteries.get(thing.id, ()))]
        lines += (_label(name, str(value)) for name, value in values if value not in (None, ""))
        return "\n".join(lines) + (f"\n\n{text}" if text else "")

    def _record(self, thing: Any) -> tuple[str, Record]:
        if isinstance(thing, Fact):
            record = {c: value for c, value in self.facts[thing.id].items() if c not in OF_PLAY}
            first = self.questions.setdefault(thing.detail, thing.question)
            return FACT, record | {"same_as": first * (first != thing.question)}
        if isinstance(thing, Character):
            return NPC, self._npc(self.sheets[thing.id])
        if isinstance(thing, PreparedCheck):
            return CHECK, check_record(self.game, thing, list(thing.options.all()))
        if isinstance(thing, Handout):
            return HANDOUT, _forgery(thing.secret) | {"notes": thing.notes, TEXT: thing.text}
        maker = "said_by" if thing.kind == "statement" else "made_by"
        return HEADINGS[thing.kind, thing.honest], _terms(thing, maker) | {"notes": thing.notes}

    def _npc(self, sheet: Sheet) -> Record:
        npc, skills = sheet.character, []
        for line in sorted(sheet.lines.values(), key=lambda line: sort_key(line.training.name)):
            record = skill_record(sheet, line.training, line.topics)
            level = self.game.show(self.game.bought_level(sheet.build, line.training) or 0)
            topics = f"({record['specialization']})" if line.topics else ""
            order = (level, topics) if self.game.has(Feature.SUBFIELDS) else (topics, level)
            skills.append(" ".join(filter(None, [line.training.name, *order])))
        return {
            "role": npc.role,
            "description": npc.description,
            "class": npc.character_class,
            "regiment": npc.regiment_size if npc.regiment_size > 1 else None,
            "attributes": ", ".join(f"{name} {score}" for name, score in npc.scores.items()),
            "skills": "; ".join(skills),
            "notes": npc.gm_notes,
            "sheet_notes": npc.notes,
        }


def _is_a_players(deception: Deception | None) -> bool:
    return bool(deception and deception.maker and not deception.maker.is_npc)


def _forgery(secret: Deception | None) -> Record:
    if secret is None:
        return {}
    flag, maker = ("in_code", "coded_by") if secret.kind == "code" else ("forged", "forged_by")
    terms = _terms(secret, maker)
    return {flag: yes(not terms[maker])} | terms


def _terms(secret: Deception, maker_label: str) -> Record:
    """A maker's roll belongs to one table's play, and is rolled afresh. A typed total is kept."""
    kept = next(iter(secret.checks.all()), None)
    maker = None if _is_a_players(secret) else secret.maker
    return {
        maker_label: maker,
        "total": kept.total if kept and not (maker and kept.roll_id) else None,
        "minutes": secret.minutes or None,
        TRUTH: secret.truth,
    }


def _heading(marks: str, kind: str, title: str) -> str:
    named = f"{type_label(kind)}: " if TYPED.fullmatch(title) else ""
    return f"{marks} {named}{as_markdown(title)}"


def _label(name: str, value: str) -> str:
    for written in (value, as_markdown(value)):
        if plain(f"Label: {written}") == f"Label: {value}" and "\n" not in value:
            return f"{label_of(name)}: {written}"
    return f"{label_of(name)}:\n{_verbatim(value)}"


def _text(text: str) -> str:
    lines = [plain(line.lstrip(">*+-• ")) for line in text.split("\n")]
    is_labelled = any(TYPED.fullmatch(x) or split_label(x, LABELS[HANDOUT])[0] for x in lines)
    is_unsafe = is_labelled or ":" in lines[0][:40] or UNSAFE.search(text.replace("\n\n", "\n"))
    return _verbatim(text) if is_unsafe else text


def _verbatim(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{VERBATIM}\n{text}\n{fence}"
