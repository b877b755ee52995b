import pytest

from characters.services.rules.catalogue import add_skill
from rolls.models import Roll, Treatment
from tests.helpers import soup, words
from tests.rolls.playing import act, last_roll, roll


@pytest.fixture
def hero(xina):
    add_skill(xina.gm, "Spear", type="PA", combat=True)

    def build(skills):
        return xina.character("Hero", xina.player, {s: n for s, n in skills.items() if n}, dx=12)

    return build


def test_an_action_is_offered_only_on_the_rows_that_it_belongs_to(xina, hero):
    hero({"Bow": 12, "Acrobatics": 12})
    table = soup(xina.get(xina.player, "table:table"))
    offered = {
        skill: {link.text for link in table.select(f"#row-{xina.key(skill)} a")}
        for skill in ("Bow", "Acrobatics")
    }
    assert offered == {
        "Bow": {"Fight blind", "Mounted", "Related"},
        "Acrobatics": {"Jump", "Related"},
    }


class TestRelatedSkill:
    def test_it_rolls_at_the_gm_s_penalty(self, xina, hero):
        vet = hero({"Veterinary": 13})
        act(
            xina,
            xina.player,
            vet,
            "related",
            "Veterinary",
            wanted=xina.key("First Aid"),
            penalty=-4,
        )
        assert (last_roll().target, last_roll().about) == (9, "In place of First Aid")

    def test_first_aid_cannot_stand_in_for_physician(self, xina, hero):
        medic, wanted = hero({"First Aid": 13}), xina.key("Physician")
        reply = act(xina, xina.player, medic, "related", "First Aid", wanted=wanted, penalty=-4)
        assert "less complex than Physician" in words(reply)
        assert not Roll.objects.exists()

    def test_the_penalty_must_be_negative(self, xina, hero):
        tumbler, wanted = hero({"Acrobatics": 12}), xina.key("Climbing")
        reply = act(xina, xina.player, tumbler, "related", "Acrobatics", wanted=wanted, penalty=0)
        assert "takes a penalty" in words(reply)


def test_lore_stands_in_for_savoir_faire_at_minus_one(xina, hero):
    guide = hero({})
    xina.train(guide, "Lore", 12, subject="caravans")
    act(xina, xina.player, guide, "savoir-faire", "Lore", "caravans")
    assert last_roll().target == 11


def test_acrobatics_stands_in_for_a_jump(xina, hero):
    act(xina, xina.player, hero({"Acrobatics": 14}), "jump", "Acrobatics")
    assert last_roll().target == 14


@pytest.mark.parametrize(
    ("weapon", "blindfighting", "target"), [(15, None, 7), (15, 11, 11), (12, 14, 12), (16, 6, 8)]
)
def test_fighting_blind(xina, hero, weapon, blindfighting, target):
    fighter = hero({"Fencing": weapon, "Blindfighting": blindfighting})
    act(xina, xina.player, fighter, "blind", "Fencing", weapon=xina.key("Fencing"))
    assert last_roll().target == target


@pytest.mark.parametrize(
    ("archery", "mount", "target"),
    [(9, {}, 11), (9, {"moving": "on"}, 9), (None, {"moving": "on"}, 8), (16, {}, 14)],
)
def test_mounted_archery_with_bow_14(xina, hero, archery, mount, target):
    rider = hero({"Bow": 14, "Mounted Archery": archery})
    act(xina, xina.player, rider, "mounted", "Bow", weapon=xina.key("Bow"), **mount)
    assert last_roll().target == target


def test_a_thrown_weapon_is_capped_at_its_skill_and_a_rock_is_not(xina, hero):
    thrower = hero({"Throwing": 14, "Spear": 11})
    act(xina, xina.player, thrower, "throw", "Spear", weapon=xina.key("Spear"))
    assert "Throwing 14, capped by Spear −3" in words(xina.get(xina.player, "table:log"))
    roll(xina, xina.player, thrower, "Throwing")
    assert last_roll().target == 14


def test_a_rock_is_thrown_at_dx_minus_five_without_the_skill(xina, hero):
    roll(xina, xina.player, hero({}), "Throwing")
    assert last_roll().target == 7


@pytest.mark.parametrize(
    ("faces", "margin", "rounds"),
    [((4, 4, 4), -1, 21), ((4, 4, 3), 0, 17), ((3, 3, 3), 2, 13), ((2, 2, 2), 5, 3)],
)
def test_fast_arm_with_21_rounds_and_3_pieces(xina, hero, dice, faces, margin, rounds):
    dice(*faces)
    knight = hero({"Fast Arm": 11})
    act(xina, xina.player, knight, "don-armour", "Fast Arm", rounds=21, pieces=3)
    assert last_roll().margin == margin
    assert last_roll().effect.startswith(f"Takes {rounds} rounds")


class TestHealing:
    FAIL, SUCCEED, CRITICAL = (6, 6, 6), (4, 4, 4), (1, 1, 1)

    @pytest.fixture
    def treat(self, xina, hero, dice):
        doctor, patient = hero({"Physician": 13}), xina.character("Wren", xina.other)

        def give(skill, faces, damage=5, **more):
            dice(*faces)
            act(xina, xina.player, doctor, "heal", skill, patient=patient.id, damage=damage, **more)
            return last_roll().effect

        return give

    def test_each_skill_heals_once_a_battle_and_the_two_do_not_stack(self, treat):
        care = [("First Aid", faces) for faces in (self.FAIL, self.SUCCEED, self.SUCCEED)]
        effects = [treat(*treatment) for treatment in (*care, ("Physician", self.CRITICAL))]
        assert [int(effect.split()[1]) for effect in effects] == [0, 1, 0, 2]
        assert effects[-1].endswith("Takes 5 minutes. Daily HT recovery roll +2.")

    def test_a_physician_heals_a_third_of_a_die_but_no_more_than_the_damage(self, xina, treat):
        assert treat("Physician", (*self.SUCCEED, 4)).startswith("Heals 2 HP (a die of 4")
        xina.post(xina.gm, "table:new_battle")
        assert treat("Physician", self.CRITICAL, damage=1).startswith("Heals 1 HP")

    def test_the_flat_version(self, xina, treat):
        xina.configure(healing="flat")
        failed = "Heals 0 HP. Takes 30 minutes. Daily HT recovery roll +1."
        assert treat("Physician", self.FAIL) == failed
        assert treat("First Aid", self.CRITICAL) == "Heals 1 HP. Takes 30 minutes."
        xina.post(xina.gm, "table:new_battle")
        assert treat("Physician", self.CRITICAL).startswith("Heals 2 HP.")

    def test_only_a_physician_stops_the_gravest_bleeding(self, treat):
        assert treat("First Aid", self.SUCCEED, bleeding="ordinary").endswith("stops.")
        assert treat("First Aid", self.SUCCEED, bleeding="grave").endswith("goes on.")
        assert treat("Physician", self.CRITICAL, bleeding="grave").endswith("stops.")

    def test_a_void_takes_the_healing_back(self, xina, treat):
        treat("First Aid", self.SUCCEED)
        xina.post(xina.gm, "rolls:void", last_roll(), reason="No bandages")
        assert not Treatment.objects.exists()
        assert treat("First Aid", self.SUCCEED).startswith("Heals 1 HP")

    def test_it_cannot_be_blind(self, treat):
        treat("First Aid", self.SUCCEED, visibility="blind")
        assert last_roll().visibility == "open"
