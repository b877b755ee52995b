"""What stands in for a sample adventure in a preset, which has none."""

from benchmarks import club
from characters.models import Skill
from characters.services.rules.catalogue import add_skill
from rollkeeper.demo.stage import Stage
from rolls.services.knowledge.journal import tell
from story.models import Adventure

NOTES = """\
> The hall is cold, and every chair but one faces the wall.

The steward will talk once the others have left. A History check dates the tapestry, and the dog
bites for 1d4.

- [ ] The steward has a second key.
- [ ] The cellar is newer than the house.
"""


def prepare(stage: Stage) -> None:
    if not Skill.objects.filter(campaign=stage.campaign, name="History").exists():
        add_skill(stage.gm, "History", **club.skill_type(stage))
    npcs = [stage.add(name, None, stage.at("History", 2)) for name in ("The steward", "The cook")]
    facts = [stage.fact(f"Who sat in chair {n}?", "History", **club.fact(stage)) for n in range(4)]
    check = stage.prepare_check("Read the crest", "", ("History", {}))
    adventure = Adventure.objects.create(campaign=stage.campaign, title="The hall")
    stage.scene(adventure, "The gate", NOTES, played=True)
    stage.scene(adventure, "The chairs", NOTES, *npcs, *facts, check, pinned=True)


def last_time(stage: Stage) -> None:
    tell(stage.gm, stage.party, "The gate was locked from outside.")


def tonight(stage: Stage) -> None:
    for character in stage.party:
        stage.check(character.name, "History")
        tell(stage.gm, [character], f"One chair has {character.name} carved on it.")


SCENES = (tonight,)
