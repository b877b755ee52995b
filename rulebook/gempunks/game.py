from rulebook.dice import Dice, Faces
from rulebook.game import Feature, Game, Result
from rulebook.gempunks import reference
from rulebook.gempunks.catalogue import CATALOGUE
from rulebook.gempunks.knowledge import CONTESTS, FACT_KINDS
from rulebook.gempunks.presets import PRESETS
from rulebook.levels import Level, Part
from rulebook.numbers import divide_rounding_up, signed
from rulebook.reference import Chart
from rulebook.resolution import Tone
from rulebook.skills import Build, SkillRule, Training

SUBFIELD_BONUS = 2
SUBFIELD_LEVELS = (3, 6, 9)
PAID_MINIONS = 4
SUCCESS, FAILURE = "Success", "Failure"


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
