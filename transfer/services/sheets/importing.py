from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from campaign.models import Member
from campaign.services.members import add_player
from campaign.services.quotas import check_room_for_characters
from campaign.services.writing import publish
from campaign.text import fold
from characters.models import Character, SheetSkill, Topic
from characters.services.advancement.budgets import Budget, budget_of
from characters.services.advancement.plans import Change
from characters.services.advancement.purchases import fill_draft
from characters.services.lifecycle import create_character
from characters.services.sheets import Sheet, load_sheets
from rulebook.game import Feature
from rulebook.refusal import Refusal
from rulebook.skills import Training
from transfer import limits
from transfer.services.importing import (
    Importer,
    Write,
    counted,
    in_lots,
    rows_for_text,
    subjects_named,
)
from transfer.services.reading.documents import read_document
from transfer.services.reading.report import Row
from transfer.services.reading.skill_names import SkillNames
from transfer.services.sheets.exporting import sheet_columns, sheet_records
from transfer.services.sheets.planning import NewCharacter, SheetPlanner
from transfer.services.sheets.stat_blocks import StatBlocks
from transfer.services.sheets.vocabulary import sheet_titles

# A draft buys its skills one by one, at a few milliseconds each. Few sheets have more than this.
SKILLS_TOGETHER = 30


class SheetImporter(Importer):
    """Makes drafts for `player` or, with none, NPCs. A `name` wins over the file's.

    A GM's file may name each character's player. That counts unless `player` was `chosen`.
    """

    list_columns = ("specialization", "after")
    for_players = True

    def __init__(
        self,
        author: Member,
        text: str,
        answers: Mapping[str, str] | None = None,
        *,
        player: Member | None = None,
        chosen: bool = True,
        name: str = "",
    ) -> None:
        self.player, self.name = player if author.is_gm else author, name
        self.file_names_players = author.is_gm and not chosen
        self.planned: list[NewCharacter] = []
        self.columns = sheet_columns(author)
        super().__init__(author, text, answers)

    @property
    def summary(self) -> str:
        if len(self.planned) != 1:
            drafts = sum(new.player is not None for new in self.planned)
            counts = ((drafts, "draft"), (len(self.planned) - drafts, "NPC"))
            return " and ".join(counted(*count) for count in counts if count[0])
        (new,) = self.planned
        if new.player:
            spent = f" with {new.cost} points spent" if new.cost else ""
            return f"{new.character}, a draft{spent}"
        return f"{new.character}, {'a hidden' if new.fields.get('hidden', True) else 'an'} NPC"

    def read(self) -> list[Row]:
        self.skills = SkillNames.of(self.campaign)
        parts = read_document(self.report, sheet_titles(self.game, self.skills))
        self.blocks = StatBlocks(self.report, self.game, self.skills).read(parts)
        if len(self.blocks) > limits.CHARACTERS:
            raise Refusal(f"One import takes {limits.CHARACTERS:,} characters at most.")
        return [row for rows in self.blocks for row in rows]

    def plan(self) -> None:
        self.seats = {fold(m.name): m for m in self.campaign.members.filter(removed=False)}
        blocks = ([row for row in rows if not row.left_out] for rows in self.blocks)
        planned = [NewCharacter(rows, self._player_of(rows)) for rows in blocks if rows]
        if self.name and len(planned) > 1:
            raise Refusal(f"This holds {len(planned)} characters, so it cannot take one name.")
        SheetPlanner(self.author, self.skills).plan(planned)
        if len(planned) > 1:
            planned = list(self._without_those_here(planned))
        for number, new in enumerate(planned, start=1):
            if self.name:
                new.fields["name"] = new.character.name = self.name
                new.rows[0].note(f"It is called {self.name}, as you asked.")
            if not any(row["skill"] or row["regiment_size"] or row["role"] for row in new.rows):
                problem = f"No skill or attribute was found for {new.character}."
                new.rows[0].ask(f"blank {new.character}", problem, {"blank": "Import it blank"})
            skills = ((step.after, step.topics) for step in new.steps.values())
            self.records += sheet_records(self.author, new.sheet, skills, number)
        self.planned = planned
        self.columns = sheet_columns(self.author, many=len(planned) > 1)
        self._check_room()
        self._weigh_budgets()

    def writes(self) -> Iterator[Write]:
        self.new_seats: dict[Member, Member] = {}
        yield from npc_writes(self.author, [new for new in self.planned if new.player is None])
        for new in (new for new in self.planned if new.player):
            changes = [step.change for step in new.steps.values()]
            yield partial(self._store_draft, new, changes[:SKILLS_TOGETHER])
            for start in range(SKILLS_TOGETHER, len(changes), SKILLS_TOGETHER):
                yield partial(self._fill, new, changes[start : start + SKILLS_TOGETHER])

    @property
    def result_url(self) -> str:
        return self.planned[0].character.get_absolute_url() if len(self.planned) == 1 else ""

    def _store_draft(self, new: NewCharacter, changes: list[Change]) -> None:
        assert new.player
        if new.player._state.adding and new.player not in self.new_seats:
            self.new_seats[new.player] = add_player(self.author, new.player.name)
        player = self.new_seats.get(new.player, new.player)
        new.sheet.character = create_character(self.author, player=player, **new.fields)
        self._fill(new, changes)

    def _fill(self, new: NewCharacter, changes: list[Change]) -> None:
        fill_draft(self.author, new.character, changes)

    def _without_those_here(self, planned: list[NewCharacter]) -> Iterator[NewCharacter]:
        """So that importing a file again finishes it, if it was cut short, and doubles nobody."""
        names = {new.character.name for new in planned}
        namesakes = Character.objects.controlled_by(self.author).filter(name__in=names)
        sheets = load_sheets(self.campaign, namesakes)
        here = Counter(_likeness(s, (line.training for line in s.lines.values())) for s in sheets)
        for new in planned:
            likeness = _likeness(new.sheet, (step.after for step in new.steps.values()))
            here[likeness] -= 1
            first = new.rows[0]
            if here[likeness] < 0 or first.offer(f"another {first.key}", {"add": "Add another"}):
                yield new
                continue
            for row in new.rows:
                row.result, row.notes = "", []
            first.skip(f"{new.character} is here already, with the same skills")

    def _player_of(self, rows: list[Row]) -> Member | None:
        row = next((row for row in rows if row["player"]), None)
        if not self.file_names_players or not any("player" in row.cells for row in rows):
            return self.player
        if row is None:
            return None
        name = row.name("player")
        if fold(name) not in self.seats:
            self.seats[fold(name)] = Member(campaign=self.campaign, name=name)
            row.note(f"A seat is kept for {name}, whom you can invite to it under Settings.")
        return self.seats[fold(name)]

    def _check_room(self) -> None:
        held = Character.objects.controlled_by(self.author)
        check_room_for_characters(self.author, held.count() + len(self.planned))
        most = limits.DRAFT_SKILLS if self.author.is_gm else limits.PLAYERS_DRAFT_SKILLS
        if sum(len(new.steps) + 1 for new in self.planned if new.player) > most:
            raise Refusal(f"The drafts in one import have {most:,} skills at most. Split it up.")
        names = set(held.values_list("name", flat=True))
        for new in (new for new in self.planned if new.character.name in names):
            new.rows[0].note(f"A character named {new.character} is here. This adds another.")

    def _weigh_budgets(self) -> None:
        spent = Counter[object]()
        for new in self.planned:
            if new.player is None or not new.character.buys_skills:
                continue
            pool, before = new.character.id, Budget(self.campaign.points, 0, 0)
            if self.game.has(Feature.SHARED_POOL):
                pool = new.player.id
                before = before if new.player._state.adding else budget_of(new.character)
            spent[pool] += new.cost
            budget = replace(before, spent=before.spent + spent[pool])
            over = f"Over budget by {budget.overspent}: {budget.spent} points of {budget.earned}."
            if budget.overspent and pool == new.player.id and not self.author.is_gm:
                new.rows[0].problem(
                    f"{over} Your characters share them. Lower a skill, or ask the GM."
                )
            elif budget.overspent:
                new.rows[0].note(f"{over} The draft is flagged until it fits or the GM accepts it.")


def _likeness(sheet: Sheet, trainings: Iterable[Training]) -> tuple[object, ...]:
    levels = frozenset(
        (training.name, training.points, training.typed_level) for training in trainings
    )
    character = sheet.character
    return character.name, character.player_id, character.role, *character.scores.values(), levels


def npc_writes(gm: Member, npcs: Iterable[NewCharacter]) -> Iterator[Write]:
    def rows_in(new: NewCharacter) -> int:
        texts = (new.fields[name] for name in new.texts)
        return 3 * rows_for_text(*texts) + sum(1 + len(step.topics) for step in new.steps.values())

    return (partial(_store_npcs, gm, lot) for lot in in_lots(npcs, rows_in))


def _store_npcs(gm: Member, npcs: Sequence[NewCharacter]) -> None:
    """Stores NPCs in bulk. Unlike a draft's, their levels cost no points and need no ledger."""
    campaign, lines, topics = gm.campaign, [], []
    steps = [(new.character, step) for new in npcs for step in new.steps.values()]
    names = (
        name
        for _, step in steps
        for name in (step.after.subject, *(s for topic in step.topics for s in topic.subjects))
    )
    subjects = subjects_named(campaign, filter(None, names), secret=True)
    for new in npcs:
        new.character.assign(status=Character.Status.IN_PLAY, hidden=new.fields.get("hidden", True))
        publish(gm, new.character.acquaintances)
    for npc, step in steps:
        line = SheetSkill(campaign=campaign, character=npc, skill=step.change.skill)
        line.subject, line.typed_level = subjects.get(step.after.subject), step.after.typed_level
        line.spelling = step.after.subject
        lines.append(line)
        for topic in step.topics:
            named = zip(("subject", "second_subject"), topic.subjects, strict=False)
            fields: dict[str, object] = {field: subjects[name] for field, name in named}
            fields |= zip(("spelling", "second_spelling"), topic.subjects, strict=False)
            topics.append(
                Topic(campaign=campaign, sheet_skill=line, subfield=topic.subfield, **fields)
            )
    Character.objects.bulk_create(new.character for new in npcs)
    SheetSkill.objects.bulk_create(lines)
    Topic.objects.bulk_create(topics)
