"""An adventure as the document that it can be imported from, without what happened in play."""

import re
from collections.abc import Iterator
from typing import Any

from campaign.models import Member
from campaign.services.permissions import require_gm, require_own_campaign
from campaign.text import fold, sort_key
from characters.models import Character
from rolls.models import Fact
from story.models import Adventure, Handout, Mystery, PreparedCheck, SceneItem, Way
from story.services.revelations import TEXTS, digest_of, revelations_in
from transfer.services.adventures.records import is_a_players, stored_records
from transfer.services.adventures.vocabulary import (
    ADVENTURE,
    CHECK,
    DECEPTIONS,
    FACT,
    HANDOUT,
    LABELS,
    LINKED,
    MYSTERY,
    NAMESAKE,
    NPC,
    SCENE,
    TEXT,
    TICK_BOX,
    TYPED,
    type_label,
)
from transfer.services.importing import label_of
from transfer.services.reading.documents import VERBATIM, as_markdown, plain, split_label

HEADINGS = {kind: name for name, kind in DECEPTIONS.items()}
TYPES = {Fact: FACT, Character: NPC, PreparedCheck: CHECK, Handout: HANDOUT}
# A line of text that an import would take for a heading, a label or other markup.
UNSAFE = re.compile(r"^[\s>*+-]*(?:#|```|~~~|[-=_*]+\s*$)|^\s", re.MULTILINE)


def adventure_markdown(gm: Member, adventure: Adventure) -> str:
    require_gm(gm)
    require_own_campaign(gm, adventure)
    return "\n\n".join(filter(None, AdventureWriter(adventure).paragraphs())) + "\n"


class AdventureWriter:
    def __init__(self, adventure: Adventure) -> None:
        self.adventure, self.scenes = adventure, list(adventure.scenes.all())
        items = SceneItem.objects.filter(scene__adventure=adventure).prefetch_related(
            "fact", "npc", "prepared_check", "deception__maker", "handout__deception__maker"
        )
        self.items = [item for item in items if not is_a_players(item.deception)]
        secrets = (
            item.deception or (item.handout and item.handout.deception) for item in self.items
        )
        makers = {s.maker for s in secrets if s and s.maker and s.maker.is_npc}
        things = {item.content for item in self.items}
        self.offstage = sorted(makers - things, key=sort_key)
        self.records = stored_records(adventure.campaign, things | makers)
        self.ways: dict[Any, list[Mystery]] = {}  # by the id of a thing, or a tick box's digest
        ways = Way.objects.filter(campaign=adventure.campaign_id).select_related("mystery")
        for way in ways.prefetch_related("revelation__wordings"):
            digests: list[object] = (
                [wording.digest for wording in way.revelation.wordings.all()]
                if way.revelation
                else []
            )
            for key in digests or [way.fact_id or way.deception_id or way.handout_id]:
                self.ways.setdefault(key, []).append(way.mystery)
        self.namesakes: dict[tuple[str, str], list[Any]] = {}
        self.latest: dict[tuple[str, str], object] = {}
        self.first_of_detail: dict[object, tuple[Fact, str]] = {}

    def paragraphs(self) -> Iterator[str]:
        yield _heading("#", ADVENTURE, self.adventure.title)
        yield _text(self.adventure.notes)
        yield from map(self._thing, self.offstage)
        for scene in self.scenes:
            yield _heading("##", SCENE, scene.title)
            yield _text(scene.notes)
            yield from (
                self._thing(item.content) for item in self.items if item.scene_id == scene.id
            )
        yield from self._mysteries()

    def _thing(self, thing: Any) -> str:
        kind = TYPES.get(type(thing)) or HEADINGS[thing.kind, thing.honest]
        title, key = as_markdown(str(thing)), (kind, fold(str(thing)))
        # Brackets after a question would be read as its skills.
        title = title.replace("(", "\\(") if kind == FACT else title
        heading = f"### {type_label(kind)}: {title}"
        if self.latest.get(key) == thing:  # it is in an earlier scene too
            return heading
        self.latest[key], namesakes = thing, self.namesakes.setdefault(key, [])
        namesakes += [] if thing in namesakes else [thing]
        number = namesakes.index(thing) + 1
        record = self.records[thing] | {NAMESAKE: number if number > 1 else None}
        if isinstance(thing, Fact):
            name = f"{thing} ({number})" if number > 1 else str(thing)
            first, name = self.first_of_detail.setdefault(thing.detail, (thing, name))
            record["same_as"] = name if first != thing else ""
        text = _text(str(record.pop(TEXT, "")))
        values = [*record.items(), *((MYSTERY, mystery) for mystery in self.ways.get(thing.id, ()))]
        return _section(heading, values) + (f"\n\n{text}" if text else "")

    def _mysteries(self) -> Iterator[str]:
        """Only those that have more to say than their ways' own labels do."""
        boxes: dict[Mystery, dict[str, None]] = {}
        rows: list[Any] = [self.adventure, *self.scenes, *self.records]
        for row in rows:
            for mystery in self.ways.get(row.id, ()):
                boxes.setdefault(mystery, {})
            field = "gm_notes" if isinstance(row, Character) else TEXTS.get(type(row))
            for words in revelations_in(getattr(row, field)) if field else ():
                for mystery in self.ways.get(digest_of(words), ()):
                    boxes.setdefault(mystery, {})[" ".join(words.split())] = None
        for mystery in sorted(boxes, key=sort_key):
            if mystery.needed > 1 or boxes[mystery]:
                ways = ((TICK_BOX, words) for words in sorted(boxes[mystery]))
                heading = f"### Mystery: {as_markdown(mystery.conclusion)}"
                yield _section(heading, [("needed", mystery.needed), *ways])


def _section(heading: str, values: list[tuple[str, object]]) -> str:
    labels = (_label(name, str(value)) for name, value in values if value not in (None, ""))
    return "\n".join([heading, *labels])


def _heading(marks: str, kind: str, title: str) -> str:
    named = f"{type_label(kind)}: " if TYPED.fullmatch(title) else ""
    return f"{marks} {named}{as_markdown(title)}"


def _label(name: str, value: str) -> str:
    for written in (value, as_markdown(value)):
        if (
            plain(f"Label: {written}", links=name in LINKED) == f"Label: {value}"
            and "\n" not in value
        ):
            return f"{label_of(name)}: {written}"
    return f"{label_of(name)}:\n{_verbatim(value)}"


def _text(text: str) -> str:
    lines = [plain(line.lstrip(">*+-• ")) for line in text.split("\n")]
    is_labelled = any(
        TYPED.fullmatch(line) or split_label(line, LABELS[HANDOUT])[0] for line in lines
    )
    is_unsafe = is_labelled or ":" in lines[0][:40] or UNSAFE.search(text.replace("\n\n", "\n"))
    return _verbatim(text) if is_unsafe else text


def _verbatim(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{VERBATIM}\n{text}\n{fence}"
