"""From a bought rank to the rank that is rolled: defaults, specialization, caps."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from rulebook.levels import Level, Part, best
from rulebook.skills import OPTIONAL, Build, Default, Training


@dataclass(frozen=True)
class Ranks:
    build: Build
    bought_level: Callable[[Build, Training], int | None]

    def rolled(self, training: Training, *, on_topic: bool) -> Level | None:
        rank = self.uncapped(training)
        if rank is None:
            return None
        rank = specialized(rank, training, on_topic=on_topic)
        if not training.skill.caps:
            return rank
        cap = best(*map(self._best_uncapped, training.skill.caps))
        return cap and rank.capped(cap.parts[0].label, cap.value)

    def bought(self, training: Training) -> Level | None:
        rank = self.bought_level(self.build, training)
        return None if rank is None else Level.of(training.name, rank)

    def uncapped(self, training: Training) -> Level | None:
        if not training.skill.defaults:
            return self.bought(training)
        defaults = (self._default(training, default) for default in training.skill.defaults)
        return best(self.bought(training), *defaults)

    def _default(self, training: Training, default: Default) -> Level | None:
        """Built on bought ranks alone, so two skills that default to each other cannot loop."""
        if default.source in self.build.attributes:
            attribute = str(default.source)
            source: Level | None = Level.of(attribute, self.build.attributes[attribute])
        else:
            held = self.build.trainings_in(default.source)
            source = best(*(self.bought(other) for other in held if _agree(other, training)))
        return source and source.plus(Part(f"{training.name} by default", default.modifier))

    def _best_uncapped(self, skill_id: Hashable) -> Level | None:
        trainings = self.build.trainings_in(skill_id) or [Training(self.build.catalogue[skill_id])]
        ranks = ((training.name, self.uncapped(training)) for training in trainings)
        return best(*(Level.of(name, rank.value) for name, rank in ranks if rank))


def _agree(one: Training, other: Training) -> bool:
    """Whether they are about the same subject, however it is capitalised, or either has none."""
    return not (one.subject and other.subject) or one.subject.casefold() == other.subject.casefold()


def specialized(rank: Level, training: Training, *, on_topic: bool) -> Level:
    if not training.topics:
        return rank
    on, off = (3, -1) if training.skill.specialization == OPTIONAL else (1, -2)
    topic = training.topics[0]
    return rank.plus(Part(topic, on) if on_topic else Part(f"outside {topic}", off))
