"""Frighten, Legerdemain and care of the sick. Mind the ties: they differ."""

CARE_DC = 4
CARE_RELIEF = 2


def is_frightened(check: int, insight_bonus: int) -> bool:
    return insight_bonus <= check - 3


def is_fooled(legerdemain: int, insight_check: int) -> bool:
    return legerdemain >= insight_check
