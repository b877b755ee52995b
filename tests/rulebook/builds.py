from rulebook.skills import Build, SkillRule, Training


def build_for(game, *trainings, dx=12, iq=12, **others):
    """A build over the game's own catalogue, in which a skill's id is its key."""
    catalogue = {entry.key: rule(game, entry.key) for entry in game.catalogue}
    catalogue |= {training.skill.id: training.skill for training in trainings}
    attributes = {"ST": 10, "DX": dx, "IQ": iq, "HT": 10}
    return Build(catalogue, attributes, trainings, **others)


def rule(game, key):
    entry = next(entry for entry in game.catalogue if entry.key == key)
    return SkillRule(
        id=key,
        name=entry.name,
        key=key,
        type=entry.type,
        specialization=entry.specialization,
        combat=entry.combat,
        defaults=entry.defaults,
        caps=entry.caps,
    )


def at(game, key, level=None, **others):
    return Training(rule(game, key), typed_level=level, **others)
