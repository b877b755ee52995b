"""The lines of the pinned scene."""

from rolls.models import Deception
from story.services.scenes import add_to_scene
from tests.helpers import soup
from tests.rolls.playing import act
from tests.table.evening import set_the_evening


def test_a_lie_by_someone_who_is_not_in_the_scene_says_whose_it_is(gempunks):
    table = set_the_evening(gempunks)
    act(table, table.player, table.petra, "statement", "Bluff", question='"I am the inspector."')
    add_to_scene(table.gm, table.scene, Deception.objects.get(maker=table.petra))
    line = soup(table.get(table.gm, "table:table")).select_one("#scene-deceptions").text
    assert "“I am the inspector.”" in line
    assert ", by Petra Voss" in line
