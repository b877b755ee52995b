"""What one section of a document says, and how to store that or give it to a stored thing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from campaign import limits
from campaign.models import Member
from characters.models import Character, Skill
from characters.services.advancement.plans import Change, identity
from characters.services.advancement.purchases import save_plan
from characters.services.editing import edit_character
from characters.services.sheets import load_sheet
from characters.services.traits import traits_of
from rolls.models import Deception
from rolls.services.knowledge.deceptions import edit_deception, is_examined, make_deception
from story.models import Adventure, Handout, PreparedCheck, Scene
from story.services import handouts, mysteries, scenes
from story.services.handouts import Authenticity
from transfer.services.adventures import records
from transfer.services.adventures.checks import NewCheck, check_record, store_check
from transfer.services.adventures.vocabulary import TEXT
from transfer.services.facts.exporting import fact_record, own_labels
from transfer.services.facts.planning import NewFact
from transfer.services.importing import Record
from transfer.services.reading.report import Row
from transfer.services.sheets.planning import NewCharacter


@dataclass(frozen=True)
class Draft:
    record: Record
    make: Callable[[], Any]
    # Only the GM's own copy changes. Journals keep whatever was shown or told.
    update: Callable[[Any], object]
    terms: Authenticity | None = None

    def contradicts_a_roll(self, stored: Any) -> bool:
        secret = stored.deception if isinstance(stored, Handout) else stored
        if not (self.terms and secret):
            return False
        terms, total = self.terms, secret.checks.all()[0].total
        is_same = (terms.kind, terms.honest, terms.maker) == (
            secret.kind,
            secret.honest,
            secret.maker,
        )
        return not (is_same and terms.total in (None, total)) and is_examined(secret)


def adventure_draft(gm: Member, row: Row, title: str) -> Draft:
    notes = row.text(TEXT, limits.PAGE_TEXT)
    return Draft(
        {TEXT: notes},
        lambda: scenes.create_adventure(gm, title, notes),
        lambda stored: scenes.edit_adventure(gm, stored, title, notes),
    )


def scene_draft(
    gm: Member, row: Row, title: str, adventure: Callable[[], Adventure | None]
) -> Draft:
    notes = row.text(TEXT, limits.PAGE_TEXT)

    def update(scene: Scene) -> None:
        scenes.edit_scene(gm, scene, title, notes, adventure())

    return Draft({TEXT: notes}, lambda: scenes.create_scene(gm, title, notes, adventure()), update)


def mystery_draft(gm: Member, row: Row, conclusion: str) -> Draft:
    needed = row.number("needed", 1, limits.WAYS_TO_A_MYSTERY)
    return Draft(
        {"needed": needed} if needed else {},
        lambda: mysteries.create_mystery(gm, conclusion, needed=needed or 1),
        lambda stored: mysteries.edit_mystery(gm, stored, conclusion, needed or stored.needed),
    )


def check_draft(gm: Member, new: NewCheck) -> Draft:
    def update(check: PreparedCheck) -> None:
        for name in ("task", "action_cost", "visibility"):
            setattr(check, name, getattr(new.check, name))
        store_check(gm, NewCheck(check, new.options))

    return Draft(check_record(gm.campaign.game, *new), lambda: store_check(gm, new), update)


def handout_draft(gm: Member, row: Row, title: str, terms: Authenticity) -> Draft:
    text, notes = row.text(TEXT, limits.LONG_TEXT), row.text("notes", limits.LONG_TEXT)

    def update(handout: Handout) -> None:
        handout.refresh_from_db()
        handouts.edit_handout(gm, handout, title, text, handout.picture, terms, notes)

    return Draft(
        records.handout_record(terms, notes, text),
        lambda: handouts.create_handout(gm, title, text, authenticity=terms, notes=notes),
        update,
        terms,
    )


def deception_draft(gm: Member, row: Row, title: str, terms: Authenticity) -> Draft:
    fields = {name: value for name, value in vars(terms).items() if name != "total"}
    fields |= {"question": title, "notes": (notes := row.text("notes"))}

    def make() -> Deception:
        deception = Deception(campaign=gm.campaign, **fields)
        return make_deception(gm, deception, total=terms.total).deception

    def update(deception: Deception) -> None:
        deception.refresh_from_db()
        for name, value in fields.items():
            setattr(deception, name, value)
        edit_deception(gm, deception, total=terms.total)

    return Draft(records.deception_record(terms, notes), make, update, terms)


def fact_draft(gm: Member, new: NewFact) -> Draft:
    """A new one is stored beforehand, in bulk."""
    return Draft(own_labels(fact_record(*new)), lambda: new.fact, partial(new.replace_stored, gm))


def npc_draft(gm: Member, new: NewCharacter) -> Draft:
    """A new one is stored beforehand, in bulk."""

    def update(npc: Character) -> None:
        names = ("name", "role", "description", "notes", "gm_notes")
        words = {name: getattr(new.character, name) for name in names}
        edit_character(gm, npc, **words, **traits_of(new.character))
        dropped = [
            Change(Skill.objects.get(id=str(held.skill.id)), held.subject, points=0, topics=())
            for held in (line.training for line in load_sheet(npc).lines.values())
            if identity(held.skill.id, held.subject) not in new.steps
        ]
        save_plan(gm, npc, [*dropped, *(step.change for step in new.steps.values())])

    skills = ((step.after, step.topics) for step in new.steps.values())
    return Draft(records.npc_record(new.sheet, skills), lambda: new.character, update)
