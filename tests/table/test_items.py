"""The lines of the pinned scene."""

from characters.services.editing import set_playing
from rolls.models import Deception
from story.services.handouts import show_handout
from story.services.scenes import add_to_scene, remove_from_scene
from tests.helpers import soup, words
from tests.rolls.playing import act
from tests.table.evening import set_the_evening


def test_a_lie_by_someone_who_is_not_in_the_scene_says_whose_it_is(gempunks):
    table = set_the_evening(gempunks)
    act(table, table.player, table.petra, "statement", "Bluff", question='"I am the inspector."')
    add_to_scene(table.gm, table.scene, Deception.objects.get(maker=table.petra))
    line = soup(table.get(table.gm, "table:table")).select_one("#scene-deceptions").text
    assert "“I am the inspector.”" in line
    assert ", by Petra Voss" in line


def test_a_handout_is_not_shown_to_everyone_while_some_are_away(gempunks):
    evening = set_the_evening(gempunks)
    for away in (evening.tam, evening.wren):
        set_playing(evening.gm, away, playing=False)
    show_handout(evening.gm, evening.handout, [evening.petra, evening.quill])
    assert "Shown to everyone playing" in words(evening.get(evening.gm, "table:table"))


def test_a_check_that_is_taken_out_of_its_scene_is_listed_under_story(gempunks):
    evening = set_the_evening(gempunks)
    assert evening.check.task not in words(evening.get(evening.gm, "story:story"))
    remove_from_scene(evening.gm, evening.scene, evening.check)
    assert evening.check.task in words(evening.get(evening.gm, "story:story"))
