"""The cost charts, the difficulty ladder and the thirteen results."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SkillType:
    name: str
    attribute: str
    lowest: int  # the first rank on the chart, relative to the attribute
    step: int  # costs double until a rank costs this much more, then stay there
    complexity: int

    def cost(self, relative: int) -> int | None:
        if relative < self.lowest:
            return None
        steps = relative - self.lowest
        doublings = min(steps, self.step.bit_length())
        return (1 << doublings) + (steps - doublings) * self.step


TYPES = {
    "PE": SkillType("Physical, easy", "DX", lowest=-1, step=4, complexity=1),
    "PA": SkillType("Physical, average", "DX", lowest=-2, step=4, complexity=2),
    "PH": SkillType("Physical, hard", "DX", lowest=-3, step=4, complexity=3),
    "HA": SkillType("Health, average", "HT", lowest=-2, step=4, complexity=2),
    "ME": SkillType("Mental, easy", "IQ", lowest=-1, step=2, complexity=1),
    "MA": SkillType("Mental, average", "IQ", lowest=-2, step=2, complexity=2),
    "MH": SkillType("Mental, hard", "IQ", lowest=-3, step=2, complexity=3),
    "MVH": SkillType("Mental, very hard", "IQ", lowest=-4, step=4, complexity=4),
}

DIFFICULTIES = (
    ("Effortless", 5),
    ("Trivial", 4),
    ("Easy", 3),
    ("Simple", 2),
    ("Straightforward", 1),
    ("Average", 0),
    ("Intricate", -1),
    ("Complex", -2),
    ("Difficult", -3),
    ("Challenging", -4),
    ("Formidable", -4),  # so printed
    ("Epic", -5),
)

CRITICAL_MARGIN = 6
RESULTS = {
    6: "Critical success",
    5: "Epic success",
    4: "Incredible success",
    3: "Exceptional success",
    2: "Noteworthy success",
    1: "Solid success",
    0: "Barely succeeded",
    -1: "Barely failed",
    -2: "Obviously failed",
    -3: "Failed badly",
    -4: "Terrible failure",
    -5: "Complete disaster",
    -6: "Critical failure",
}
