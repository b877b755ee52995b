import pytest

from campaign.models import Event
from rolls.models import Roll
from rolls.presenters.actions import unsettled_sleights
from tests.helpers import words
from tests.rolls.playing import act, last_roll


@pytest.fixture
def petra(gempunks):
    return gempunks.character("Petra", gempunks.player, {"Bluff": 2, "Legerdemain": 2})


def npc(table, name, insight, hidden=False):
    return table.character(name, None, {"Insight": insight}, hidden=hidden)


class TestFrighten:
    @pytest.fixture
    def scare(self, gempunks, petra, dice):
        def make(total, *targets, by=gempunks.player):
            dice(total - 2)
            act(gempunks, by, petra, "frighten", "Bluff", targets=[target.id for target in targets])
            return last_roll().effect

        return make

    def test_a_check_of_6_affects_insight_3_but_not_4(self, gempunks, scare):
        targets = npc(gempunks, "Ann", 3), npc(gempunks, "Bob", 4)
        assert scare(6, *targets) == "Ann: frightened\nBob: unaffected"

    def test_only_the_highest_scare_since_the_target_s_turn_counts(self, gempunks, scare):
        ann = npc(gempunks, "Ann", 0)
        assert [scare(total, ann) for total in (5, 8, 6)][-1] == "Ann: only an earlier scare counts"
        assert "scare of 8" in words(gempunks.get(gempunks.gm, "table:table"))
        gempunks.post(gempunks.gm, "table:take_turn", ann)
        assert scare(4, ann) == "Ann: frightened"
        assert "scare of 4" in words(gempunks.get(gempunks.gm, "table:table"))

    def test_a_void_scare_stops_counting(self, gempunks, scare):
        ann = npc(gempunks, "Ann", 0)
        scare(8, ann)
        gempunks.post(gempunks.gm, "rolls:void", last_roll(), reason="Out of range")
        assert scare(4, ann) == "Ann: frightened"

    def test_a_hidden_target_is_named_only_to_the_gm(self, gempunks, scare):
        scare(8, npc(gempunks, "Lurker", 0, hidden=True), by=gempunks.gm)
        assert "Lurker is frightened" in words(gempunks.get(gempunks.gm, "table:table"))
        assert "Lurker" not in words(gempunks.get(gempunks.player, "table:table"))


class TestLegerdemain:
    def settle(self, table, roll, **fields):
        return table.post(table.gm, "rolls:settle_legerdemain", roll, **fields)

    def test_a_player_s_waits_for_the_gm_and_a_tie_fools_the_observer(self, gempunks, petra, dice):
        observers = [npc(gempunks, name, 3).id for name in ("Ann", "Bob", "Cy")]
        dice(4, 3, 4)
        act(gempunks, gempunks.player, petra, "legerdemain", "Legerdemain", observers=observers)
        (sleight,) = unsettled_sleights(gempunks.gm)
        assert (sleight.total, len(sleight.observers)) == (6, 3)
        self.settle(gempunks, sleight, noticed_by=observers[2])
        assert Roll.objects.last().effect == "Ann: fooled\nBob: not fooled\nCy: noticed at once"
        assert "Insight" not in words(gempunks.get(gempunks.player, "rolls:history"))
        assert "settled already" in words(self.settle(gempunks, sleight))

    def test_another_player_whose_character_watches_learns_nothing(self, gempunks, petra):
        victim = gempunks.character("Quill", gempunks.other)
        act(gempunks, petra.player, petra, "legerdemain", "Legerdemain", observers=victim.id)
        self.settle(gempunks, last_roll())
        assert Roll.objects.count() == 2
        assert not Roll.objects.known_to(gempunks.other).exists()
        assert not Event.objects.known_to(gempunks.other).exclude(kind="changed").exists()

    def test_whoever_noticed_at_once_does_not_roll(self, gempunks, petra):
        ann = npc(gempunks, "Ann", 0).id
        act(
            gempunks,
            gempunks.gm,
            petra,
            "legerdemain",
            "Legerdemain",
            observers=ann,
            noticed_by=ann,
        )
        assert Roll.objects.get().effect == "Ann: noticed at once"


@pytest.mark.parametrize(("die", "effect"), [(3, "No relief"), (4, "2 lower")])
def test_caring_for_the_sick_is_nature_against_dc_4(gempunks, petra, dice, die, effect):
    dice(die)
    act(gempunks, gempunks.player, petra, "care", "Nature", patient=petra.id)
    assert effect in last_roll().effect
