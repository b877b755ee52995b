"""Twin Stars: roll two d20, keep the higher, and add a typed bonus and an attribute's modifier."""

from rulebook.dice import Dice
from rulebook.game import Game, Result
from rulebook.knowledge import FactKind
from rulebook.levels import Level, Part
from rulebook.numbers import signed
from rulebook.reference import Chapter
from rulebook.resolution import Tone
from rulebook.skills import CatalogueEntry

ATTRIBUTES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")


def modifier(score):
    return (score - 10) // 2


class TwinStars(Game):
    key = "twin_stars"
    name = "Twin Stars"
    site = "https://example.com"
    chapters = (Chapter("Checks", ("Two natural 20s are a triumph.",), ()),)

    dice = Dice(2, 20, keep=1)
    outcomes = ("Triumph", "Success", "Failure")
    usual_dcs = (5, 10, 15, 20, 25)

    level_name = "bonus"
    highest_level = 12
    attributes = ATTRIBUTES
    skill_types = {attribute: f"Uses {attribute}" for attribute in ATTRIBUTES}
    catalogue = (
        CatalogueEntry("Athletics", "Running, jumping and climbing.", "Strength"),
        CatalogueEntry("Legends", "Old stories.", "Intelligence"),
        CatalogueEntry("Sneaking", "Going unseen.", "Dexterity"),
    )
    fact_kinds = {"legend": FactKind("Legend", usual_dc=15, fields=("dc",))}

    def level(self, build, training, *, on_topic=False):
        attribute = training.skill.type
        bonus = Level.of(training.name, training.typed_level or 0)
        return bonus.plus(Part(attribute, modifier(build.attributes[attribute])))

    def attribute_level(self, attribute, score):
        return Level.of(attribute, modifier(score))

    def resolve(self, level, faces, dc=None, edge=0):
        total = max(faces) + level
        if dc is None:
            return Result(total, None, None, "")
        if faces == (20, 20):  # no sum of the dice could show this, so it needs real throws
            return Result(total, dc, max(0, total - dc), "Triumph", True, Tone.SUCCESS)
        return Result(
            total,
            dc,
            total - dc,
            "Success" if total >= dc else "Failure",
            tone=Tone.of_margin(total - dc),
        )

    def show(self, level):
        return signed(level)

    def explain_roll(self, level, total, target, dc=None, edge=0):
        return f"Kept {total - level.value}, {self.explain(level)}: {total}"


TWIN_STARS = TwinStars()
