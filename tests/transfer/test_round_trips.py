"""Whatever is exported imports into a new campaign as the same rows, and never as a formula."""

from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from characters.models import Character, CharacterClass, Skill, SkillLink, Subfield, TopicChoice
from characters.services.advancement.plans import Change
from characters.services.advancement.purchases import save_plan
from characters.services.lifecycle import create_character
from characters.services.rules import catalogue
from characters.services.sheets import load_sheets
from rolls.models import Fact
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.scopes import Scope
from rulebook.refusal import Refusal
from story.models import Adventure, Handout, Scene, SceneItem, Way
from story.services.handouts import create_handout
from story.services.mysteries import create_mystery
from story.services.scenes import add_to_scene, create_adventure, create_scene
from tests.cast import Table
from tests.rolls.playing import attempt, offer, write_fact
from tests.transfer.bringing import export, planned, rows_of
from transfer.services.facts.exporting import FLAGS, TEXTS

PIECES = [*"+-@'\",;|*:#_\\", "salt", "Zoë", "龍", "=1+1", "(a)", "[b]", "n/a", " and ", "&amp;"]
LINES = ["", "## A heading", "Fact: Who?", "Answer: No.", "```", "- an item", "---", "[[A link]]"]


class Inventor:
    """Edits a campaign in every way that an export must carry, with awkward words."""

    def __init__(self, table, chance):
        self.table, self.gm, self.campaign, self.chance = table, table.gm, table.campaign, chance
        self.has_types, self.count = bool(table.campaign.game.skill_types), 0

    def name(self):
        self.count += 1
        pieces = [*self.chance.choices(PIECES, k=3), f"{self.count}x"]
        return " ".join("".join(self.chance.sample(pieces, 4)).split())

    def text(self):
        several = f"{self.name()}\n{self.chance.choice(LINES)}\n\t{self.name()}"
        return self.chance.choice(["", "-", self.name(), several])

    def some(self, things):
        return self.chance.sample(list(things), min(len(things), self.chance.randint(0, 2)))

    def all(self, model):
        return list(model.objects.filter(campaign=self.campaign).order_by("created_at"))

    def skill_fields(self):
        fields = {"description": self.text(), "retired": self.chance.random() < 0.2}
        sources = ("DX", *self.some(self.all(Skill)))
        return fields | (
            {
                "type": self.chance.choice(["PE", "MVH"]),
                "specialization": self.chance.choice(["", "required", "optional"]),
                "defaults": [(source, self.chance.randint(-5, 1)) for source in sources],
                "caps": self.some(self.all(Skill)),
                "suggestions": [self.name(), self.name()],
            }
            if self.has_types
            else {}
        )

    def edit_catalogue(self):
        gm, pick = self.gm, lambda model: self.chance.choice(self.all(model))
        catalogue.add_skill(gm, self.name(), **self.skill_fields())
        edits = [
            lambda: catalogue.edit_skill(gm, pick(Skill), **self.skill_fields()),
            lambda: catalogue.edit_skill(gm, pick(Skill), name=self.name()),
            lambda: catalogue.delete_unused(gm, pick(Skill)),
        ]
        if self.has_types:
            edits += [
                lambda: catalogue.add_class(gm, self.name(), trademarks=self.some(self.all(Skill))),
                lambda: catalogue.edit_class(gm, pick(CharacterClass), name=self.name()),
                lambda: catalogue.edit_class(gm, pick(CharacterClass), retired=True),
            ]
        else:
            edits += [
                lambda: catalogue.add_subfield(gm, pick(Skill), self.name(), subjects=2),
                lambda: catalogue.add_subfield(gm, pick(Skill), self.name(), subjects=1),
                lambda: catalogue.edit_subfield(gm, pick(Subfield), name=self.name()),
                lambda: catalogue.edit_subfield(gm, pick(Subfield), retired=True),
                lambda: catalogue.delete_unused(gm, pick(Subfield)),
            ]
        for edit in self.chance.sample(edits, len(edits)):
            with suppress(Refusal):
                edit()

    def add_fact(self):
        kind = self.chance.choice(list(self.campaign.game.fact_kinds))
        fact = Fact(campaign=self.campaign, question=self.name(), kind=kind)
        fact.dc = self.chance.randint(2, 14) if kind == "critical_detail" else None
        fact.modifier = self.chance.randint(-3, 3) * self.has_types
        for name in TEXTS:
            setattr(fact, name, self.text())
        for name in FLAGS:
            setattr(fact, name, self.chance.random() < 0.3)
        chosen = self.some(self.all(Skill))
        skills = [(skill, self.name() * (skill.specialization == "required")) for skill in chosen]
        same_as = next(iter(self.some(self.all(Fact))), None)
        scope = Scope(skills, self.some(self.all(Subfield)), [self.name()], same_as=same_as)
        return save_fact(self.gm, fact, scope)

    def add_character(self, name, player):
        classes = self.some(self.all(CharacterClass))
        traits = {"regiment_size": 3}
        if self.has_types:
            traits = {
                "dx": self.chance.randint(8, 14),
                "character_class": next(iter(classes), None),
            }
        texts = {field: self.text() for field in ("notes", "gm_notes", "description")}
        character = create_character(self.gm, name, player, **texts, **traits)
        changes = (self.change(s, player) for s in self.chance.sample(self.all(Skill), 4))
        save_plan(self.gm, character, changes, over_budget=True)

    def change(self, skill, player):
        amount = {"points": self.chance.randint(2, 9)} if player else {"level": 12}
        if skill.specialization == "required":
            return Change(skill, self.name(), **amount)
        if self.has_types:
            return Change(skill, topics=(TopicChoice(None, (self.name(),)),), **amount)
        offered = self.some(skill.subfields.filter(needs_cybergems=False, retired=False))
        topics = (TopicChoice(s, tuple(self.name() for _ in range(s.subjects))) for s in offered)
        return Change(skill, level=6, topics=tuple(topics))

    def add_adventure(self):
        gm = self.gm
        adventure = create_adventure(gm, self.name(), self.text())
        things = [self.add_fact(), self.add_fact(), create_handout(gm, self.name(), self.text())]
        create_mystery(gm, self.name(), things[1:])
        for title in (self.name(), "Fact: a scene"):
            scene = create_scene(gm, title, self.text(), adventure)
            for thing in things:
                add_to_scene(gm, scene, thing)
        return adventure


def rows(campaign, model, *fields):
    return sorted(model.objects.filter(campaign=campaign).values_list(*fields), key=str)


def facts_of(campaign):
    scope = ("skills__skill__name", "skills__subject__name", "subfields__name", "subjects__name")
    facts = Fact.objects.filter(campaign=campaign)
    return (
        rows(campaign, Fact, "question", "kind", "dc", "modifier", *TEXTS, *FLAGS[:3], *scope),
        sorted(sorted(f.question for f in facts if f.detail == fact.detail) for fact in facts),
    )


def rules_and_sheets_of(campaign):
    sheets = load_sheets(campaign, Character.objects.filter(campaign=campaign))
    skill = ("name", "key", "type", "specialization", "description", "retired", "type_is_ruling")
    return [
        rows(campaign, Skill, *skill, "specializations__subject__name"),
        rows(campaign, SkillLink, "skill__name", "kind", "attribute", "source__name", "modifier"),
        rows(campaign, Subfield, "skill__name", "name", "key", "subjects", "retired"),
        rows(campaign, CharacterClass, "name", "retired", "trademarks__name"),
        rows(campaign, Character, "name", "player__name", "notes", "gm_notes", "description"),
        sorted(
            str(
                [(a.name, a.level, a.training[2:]) for a in sheet.trained]
                + [sheet.character.scores]
            )
            for sheet in sheets
        ),
    ]


def story_of(campaign):
    return [
        rows(campaign, Adventure, "title", "notes"),
        rows(campaign, Scene, "title", "notes"),
        rows(campaign, Handout, "title", "text"),
        rows(campaign, SceneItem, "scene__title", "position", "fact__question", "handout__title"),
        rows(campaign, Way, "mystery__conclusion", "fact__question", "handout__title"),
    ]


def carry(source, target, kind, name, *which, **options):
    content = export(source, name, *which)
    importer = planned(target, kind, content, **options)
    assert importer.run(), importer.report.problems
    return content


@pytest.mark.parametrize("game", ["xina", "gempunks"])
@settings(max_examples=3, phases=[Phase.generate])
@given(chance=st.randoms(use_true_random=True))
def test_skills_then_sheets_and_facts_make_the_same_campaign(db, game, chance):
    with transaction.atomic():
        source, target = Table(game, "Source"), Table(game, "Target")
        inventor = Inventor(source, chance)
        for _ in range(3):
            inventor.edit_catalogue()
        for name, player in ((inventor.name(), source.player), ("Guard", None), ("Guard", None)):
            inventor.add_character(name, player)
            inventor.add_fact()
        files = [
            carry(source, target, "skills", "skills"),
            carry(source, target, "sheet", "sheets", chosen=False),
            carry(source, target, "facts", "facts"),
        ]
        assert rules_and_sheets_of(target.campaign) == rules_and_sheets_of(source.campaign)
        assert facts_of(target.campaign) == facts_of(source.campaign)
        cells = [cell for content in files for row in rows_of(content) for cell in row.values()]
        assert not [c for c in cells if c[:1] in tuple("=+-@\t") and not c[1:].isdigit()]
        transaction.set_rollback(True)


@pytest.mark.parametrize("game", ["xina", "gempunks"])
@settings(max_examples=3, phases=[Phase.generate])
@given(chance=st.randoms(use_true_random=True))
def test_an_adventure_arrives_word_for_word(db, game, chance):
    with transaction.atomic():
        source, target = Table(game, "Source"), Table(game, "Target")
        carry(source, target, "adventure", "adventure", Inventor(source, chance).add_adventure())
        assert story_of(target.campaign) == story_of(source.campaign)
        assert facts_of(target.campaign) == facts_of(source.campaign)
        transaction.set_rollback(True)


def test_a_journal_is_markdown_in_which_text_stays_text(gempunks):
    quill = gempunks.character("Quill", gempunks.player, {"History": 4})
    fact = write_fact(gempunks, kind="critical_detail", dc=2, answer="# <b>Dwarves</b>")
    offer(gempunks, fact, quill)
    attempt(gempunks, fact, quill, "History")
    journal = export(gempunks, "journal", quill, who=gempunks.player).decode()
    assert journal.startswith("# The journal of Quill")
    assert "### Who built the tower?" in journal
    assert journal.endswith("\\# \\<b\\>Dwarves\\</b\\>\n")
