from collections.abc import Set

from rulebook.dice import Dice, Faces
from rulebook.game import Feature, Game, Result
from rulebook.gempunks import reference
from rulebook.gempunks.catalogue import CATALOGUE
from rulebook.knowledge import GRADED_TEXTS, Band, Contest, FactKind
from rulebook.levels import Level, Part
from rulebook.numbers import divide_rounding_up, signed
from rulebook.reference import Chart
from rulebook.resolution import Tone
from rulebook.skills import Build, NpcPreset, SkillRule, Training

SUBFIELD_BONUS = 2
SUBFIELD_LEVELS = (3, 6, 9)
PAID_MINIONS = 4
SUCCESS, FAILURE = "Success", "Failure"
FOREIGN, DEDUCED = -2, -5
# The lowest total that gives each band. Anything lower gives the falsehood.
USEFUL_TOTALS = ((8, Band.ANSWER), (6, Band.CLUE), (4, Band.LEAD), (3, Band.NO_IDEA))


class UsefulFact(FactKind):
    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return [Part("foreign", FOREIGN * foreign), Part("deduced", DEDUCED * deduced)]

    def band(self, result: Result, written: Set[Band]) -> Band:
        return next((band for low, band in USEFUL_TOTALS if result.total >= low), Band.FALSEHOOD)


FACT_KINDS = {
    "useful_fact": UsefulFact(
        "Useful fact",
        fields=(*GRADED_TEXTS, "foreign_for", "legendary", "deduced"),
        needed_texts=(Band.ANSWER, Band.CLUE, Band.LEAD, Band.FALSEHOOD),
    ),
    "plot_hook": FactKind("Plot hook", usual_dc=7, must_be_found=True),
    "critical_detail": FactKind("Critical detail", usual_dc=7, highest_dc=14, fields=("dc",)),
    "sabotage": FactKind("Sabotage", usual_dc=7, skill_key="items"),
    "cause_of_death": FactKind("Cause of death", usual_dc=7, skill_key="nature"),
    "gem": FactKind("Gem's spell", usual_dc=4, skill_key="supernatural-philosophy"),
    "multicoloured_gem": FactKind(
        "Multicoloured gem's spell", usual_dc=7, skill_key="supernatural-philosophy"
    ),
}


def _higher(check: int) -> int:
    return check + 1


def _equal_or_higher(check: int) -> int:
    return check


def _half_again(check: int) -> int:
    return divide_rounding_up(3 * check, 2)


CONTESTS = {
    "statement": Contest("bluff", "insight", _higher, ("lies",), allows_knowledge=True),
    "disguise": Contest("bluff", "insight", _higher, ("posing as someone else", "impersonation")),
    "document": Contest("scripts", "scripts", _equal_or_higher, ("forgeries",)),
    # The maker's subfields and the reader's differ, so each is chosen.
    "code": Contest("scripts", "scripts", _half_again),
}


def _well_placed_master(skill: str) -> NpcPreset:
    return NpcPreset(f"Appointed master: +4, with {skill} +7", 4, ((skill.lower(), 7),))


# The bonuses that the game suggests for an NPC.
PRESETS = {
    "dabbler": NpcPreset("Dabbler: +2", 2),
    "professional": NpcPreset("Professional: +4", 4),
    "famous": NpcPreset("Famous, or deserves to be: +7", 7),
    "master": NpcPreset("Appointed master: +7", 7),
    "master_people": _well_placed_master("People"),
    "master_bluff": _well_placed_master("Bluff"),
    "master_arcana": _well_placed_master("Arcana"),
}


class Gempunks(Game):
    key = "gempunks"
    name = "Gempunks"
    summary = "Roll a d6 and add a bonus, with graded knowledge, lies, forgeries and codes."
    site = "https://gempunks.com"
    dice = Dice(1)
    level_name = "bonus"
    topic_name = "subfield"
    highest_level = 20
    default_points = 100
    catalogue = CATALOGUE
    outcomes = (SUCCESS, FAILURE)
    usual_dcs = tuple(range(2, 10))
    has_targets = True
    usual_dc = 6
    fact_kinds = FACT_KINDS
    contests = CONTESTS
    npc_presets = PRESETS
    chapters = reference.CHAPTERS
    features = frozenset(
        {
            Feature.POINTS,
            Feature.SHARED_POOL,
            Feature.REGIMENTS,
            Feature.SUBFIELDS,
            Feature.CYBERGEMS,
            Feature.USELESS_SKILLS,
            Feature.DECEPTIONS,
            Feature.FORGERIES,
            Feature.SCARES,
        }
    )

    def charts(self) -> list[Chart]:
        return reference.charts(self)

    def cost(self, build: Build, skill: SkillRule, level: int) -> int | None:
        if level < 0:
            return None
        return 2**level * min(build.regiment_size, PAID_MINIONS) if level else 0

    def may_roll_untrained(self, skill: SkillRule) -> bool:
        return not skill.useless

    def topic_slots(self, level: int | None) -> int:
        return sum((level or 0) >= needed for needed in SUBFIELD_LEVELS)

    def topic_slots_rule(self) -> str:
        return f"One opens at each of {', '.join(map(signed, SUBFIELD_LEVELS))}."

    def level(self, build: Build, training: Training, *, on_topic: bool = False) -> Level | None:
        bought = self.bought_level(build, training) or 0
        bonus = Level.of(training.name, bought)
        if training.skill.useless:
            if not bought:
                return None
            bonus = bonus.plus(Part("useless skill", divide_rounding_up(bought, 2)))
        if on_topic and training.topics:
            label = training.topics[0] if len(training.topics) == 1 else "subfield"
            bonus = bonus.plus(Part(label, SUBFIELD_BONUS))
        return bonus

    def resolve(self, level: int, faces: Faces, dc: int | None = None, edge: int = 0) -> Result:
        total = sum(faces) + level
        if dc is None:
            return Result(total, None, None, "")
        outcome = SUCCESS if total >= dc else FAILURE
        return Result(total, dc, total - dc, outcome, tone=Tone.of_margin(total - dc))

    def show(self, level: int) -> str:
        return signed(level)

    def explain_roll(
        self, level: Level, total: int, target: int | None, dc: int | None = None, edge: int = 0
    ) -> str:
        parts = ", ".join(map(str, level.parts))
        words = f"Rolled {total - level.value}, {parts} = {total}"
        return words if target is None else f"{words} against DC {target}"


GEMPUNKS = Gempunks()
