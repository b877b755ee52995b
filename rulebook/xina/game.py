from collections.abc import Set

from rulebook.advancement import Attribute
from rulebook.dice import Dice, Faces
from rulebook.game import Feature, Game, Result
from rulebook.knowledge import GRADED_TEXTS, Band, FactKind
from rulebook.levels import Level, Part
from rulebook.numbers import figure
from rulebook.reference import Chart
from rulebook.resolution import Tone
from rulebook.skills import Build, SkillRule, Training
from rulebook.xina import actions, reference
from rulebook.xina.catalogue import CATALOGUE, CLASSES
from rulebook.xina.charts import CRITICAL_MARGIN, DIFFICULTIES, RESULTS, TYPES
from rulebook.xina.common_skills import COMMON_SKILLS
from rulebook.xina.ranks import Ranks

BANDS_BY_MARGIN = {-1: Band.CLUE, -2: Band.LEAD, -CRITICAL_MARGIN: Band.FALSEHOOD}


class GradedFact(FactKind):
    """Xina has no knowledge rules, so this grading of near misses is our ruling."""

    def modifiers(self, *, difficulty: int, foreign: bool, deduced: bool) -> list[Part]:
        return [Part("difficulty", difficulty)]

    def band(self, result: Result, written: Set[Band]) -> Band:
        margin = result.margin or 0
        if margin >= 0:
            return Band.ANSWER
        band = BANDS_BY_MARGIN.get(max(margin, -CRITICAL_MARGIN))
        return band if band and band in written else Band.NO_IDEA


FACT_KINDS = {"fact": GradedFact("Fact", fields=(*GRADED_TEXTS, "modifier"))}


class Xina(Game):
    key = "xina"
    name = "The Lands of Xina"
    summary = "Roll 3d6 under a rank, with skills bought from four attributes."
    site = "https://roll3d6.com"
    dice = Dice(3)
    level_name = "rank"
    topic_name = "specialization"
    practice_word = "practised"
    highest_level = 99
    default_points = 40
    catalogue = CATALOGUE
    common_skills = COMMON_SKILLS
    outcomes = tuple(RESULTS.values())
    has_criticals = True
    attributes = {name: Attribute(name.lower(), 1, 50, 10) for name in ("ST", "DX", "IQ", "HT")}
    skill_types = {code: chart.name for code, chart in TYPES.items()}
    classes = CLASSES
    difficulties = DIFFICULTIES
    usual_related_penalty = actions.USUAL_RELATED_PENALTY
    fact_kinds = FACT_KINDS
    chapters = reference.CHAPTERS
    features = frozenset(
        {
            Feature.POINTS,
            Feature.PRACTICE,
            Feature.SPECIALIZATIONS,
            Feature.DEFAULTS,
            Feature.COMBAT_SKILLS,
            Feature.RELATED_SKILLS,
            Feature.HEALING,
        }
    )

    def charts(self) -> list[Chart]:
        return reference.charts(self)

    def cost(self, build: Build, skill: SkillRule, level: int) -> int | None:
        chart = TYPES[skill.type]
        cost = chart.cost(level - build.attributes[chart.attribute])
        return cost and cost * (2 if skill.id in build.doubled else 1)

    def lowest_level(self, build: Build, skill: SkillRule) -> int:
        chart = TYPES[skill.type]
        return build.attributes[chart.attribute] + chart.lowest

    def topic_slots(self, level: int | None) -> int:
        return 0 if level is None else 1

    def topic_slots_rule(self) -> str:
        return "A skill takes one, once it has a rank."

    def attribute_behind(self, skill: SkillRule) -> str | None:
        return TYPES[skill.type].attribute

    def related(self, level: Level, used: SkillRule, wanted: SkillRule, penalty: int) -> Level:
        return actions.related(level, used, wanted, penalty)

    def ranks(self, build: Build) -> Ranks:
        return Ranks(build, self.bought_level)

    def level(self, build: Build, training: Training, *, on_topic: bool = False) -> Level | None:
        return self.ranks(build).rolled(training, on_topic=on_topic)

    def why_not_rollable(self, build: Build, training: Training) -> str:
        if self.ranks(build).uncapped(training) is None:
            return f"{training.name} cannot be rolled without a rank or a default."
        caps = " or ".join(build.catalogue[cap].name for cap in training.skill.caps)
        return (
            f"{training.name} is never above {caps}, so it cannot be rolled without a rank there."
        )

    def may_roll_untrained(self, skill: SkillRule) -> bool:
        return bool(skill.defaults)

    def resolve(self, level: int, faces: Faces, dc: int | None = None, edge: int = 0) -> Result:
        margin = level - sum(faces)
        step = max(-CRITICAL_MARGIN, min(CRITICAL_MARGIN, margin))
        critical = abs(step) == CRITICAL_MARGIN
        return Result(sum(faces), level, margin, RESULTS[step], critical, Tone.of_margin(margin))

    def show(self, level: int) -> str:
        return figure(level)

    def explain_roll(
        self, level: Level, total: int, target: int | None, dc: int | None = None, edge: int = 0
    ) -> str:
        return f"Rolled {total} against {self.explain(level)}"

    def effects(self, build: Build, training: Training) -> list[str]:
        rank = self.bought_level(build, training)
        if rank is None:
            return []
        match training.skill.key:
            case "acrobatics":
                return ["Falls count 5 yards shorter", "Acrobatic Dodge allowed"]
            case "boxing":
                return [
                    f"Hand-to-hand damage +{rank // 5}",
                    f"Dodge +{rank // 10} against bare-handed or thrusting attacks",
                    f"Slam, Grapple, Pin, Choke and Break Free +{rank // 10}",
                ]
            case "fencing":
                return [f"Parry {rank * 2 // 3} with a sword that can thrust"]
            case "hiking":
                return ["Daily travel +20%"]
        return []


XINA = Xina()
