"""Stat blocks and tables of skills, in the forms in which people publish them."""

import pytest

from characters.models import Character
from tests.characters.planning import left, levels
from tests.helpers import words
from tests.transfer.bringing import bring, export, planned, press, preview, problems, read

ILSA = ["Ilsa", "DX 13", "IQ 11", "Bow 14", "Lore [caravans] 12"]
FORMS = {
    "plain": "Ilsa\nDX 13, IQ 11\nBow 14, Lore [caravans] 12",
    "difficulty": "Name: Ilsa\nDX 13; IQ 11\nSkills: Bow-14 (DX/A); Lore (caravans)-12 (IQ/A)",
    "template": "Ilsa (75 points)\nAttributes: DX 13 [60]; IQ 11 [20].\n"
    "Primary Skills: Bow (A) DX+1 [4]-14.\nBackground Skills: Lore (caravans) (A) IQ+1 [4]-12.",
    "sheet program": "Name: Ilsa (75)\nPrimary Attributes: ST 10 [0]; DX 13 [60]; IQ 11 [20];\n"
    "Secondary Attributes: Will 11 [0]; Fright Check 11 [0]; Basic Speed 5.75 [0];\n"
    "Point Pools: FP 10/10 [0]; HP 10/10 [0];\n"
    "Advantages: Night Vision 5 [5]; Fit [5];\nDisadvantages: Curious [-5];\n"
    "Skills: Bow DX+1 [4]-14; Lore/TL3 (caravans) IQ+1 [4]-12;\nEquipment: 1 Bow [$100; 2 lb];",
    "monster": "Ilsa\nA scout who has walked the salt road 3 times.\nST: 10 HP: 10 Speed: 5.75\n"
    "DX: 13 Will: 11 Move: 5\nIQ: 11 Per: 12 Weight: 130 lbs.\nDodge: 8 Parry: 9 (unarmed)\n"
    "Bow (14): 1d impaling. Range 150/200.\nTraits: Night Vision 5; Fit;\nCurious (12).\n"
    "Skills: Bow-14; Lore (caravans)-12.",
    "wrapped": "Ilsa\nDX 13; IQ 11.\nSkills: Bow-\n14; Lore\n(caravans)-12.",
    "run on": "Ilsa\nDX 13; IQ 11. Advantages: Fit. Skills: Bow-14; Lore (caravans)-12.",
    "relative only": "Ilsa\nDX 13, IQ 11\nBow DX+1, Lore (caravans) IQ+1",
    "points only": "Ilsa\nDX 13, IQ 11\nBow [8], Lore [caravans] 6 points",
    "dots": "Ilsa\nDX.....13\nIQ.....11\nSKILLS\nBow.....14\nLore (caravans).....12",
    "note": "---\ntags: [npc]\n---\n# Ilsa\n\n## Attributes\n- **DX:** 13\n- **IQ:** 11\n\n"
    "## Skills\n- [[Bow]] – 14\n- [[Lore]] (caravans): 12\n\n## Equipment\n- Bow\n- Arrows 20",
    "callout": "> [!info] Ilsa\n> DX:: 13\n> IQ:: 11\n> **Skills** Bow-14, Lore (caravans)-12",
    "tables": "# Ilsa\n| DX | IQ | HP |\n|--|--|--|\n| 13 | 11 | 10 |\n\n"
    "| Skill | Diff | Level |\n|--|--|--|\n| Bow | DX/A | 14 |\n| Lore (caravans) | IQ/A | 12 |",
    "labels in a table": "| Name | Ilsa |\n|--|--|\n| DX | 13 |\n| IQ | 11 |\n| Bow | 14 |\n"
    "| Lore [caravans] | 12 |",
    "labels in CSV": "Name,Ilsa\nDX,13\nIQ,11\nBow,14\nLore [caravans],12",
    "above a table": "Ilsa,,,\nDX,13,IQ,11\n,,,\nSkill,SL,RSL,Pts\nBow,14,DX+1,4\n"
    "Lore (caravans),12,IQ+1,4\nTotal,,,8",
    "lined up": "Ilsa\nDX 13  IQ 11\n\nSkill            Level  Pts\nBow              14     8\n"
    "Lore (caravans)  12     6",
    "with remarks": "# Saved: 2024-05-06\ncharacter,skill,level\nIlsa,DX,13\n,IQ,11\n,Bow,14\n"
    ",Lore [caravans],12",
    "lost lines": "Ilsa, 75 points\nST DX IQ\n10 13 11\nBow-DX+1; Lore (caravans)-12*\n"
    "* Includes +1 from a talent.",
    "below a table": "Name\tDX\tIQ\nIlsa\t13\t11\nSkills: Bow-14; Lore (caravans)-12",
    "one row": "Name,DX,IQ,Skills\nIlsa,13,11,Bow-14; Lore (caravans)-12",
    "one line": "Ilsa: DX 13, IQ 11, Bow 14, Lore [caravans] 12",
}


def sheets(table, text, **options):
    """Each character as its name, and then whatever is not at 10."""
    cells = []
    for name, skill, level, topics in read(
        table, "sheet", text, "character", "skill", "level", "specialization", **options
    ):
        cells += [name] if name else []
        if skill and (level != 10 or len(skill) > 2):
            cells.append(f"{skill} {level}" + (f" ({topics})" if topics else ""))
    return cells


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_the_same_sheet(xina, form):
    assert sheets(xina, FORMS[form], player=xina.player) == ILSA


@pytest.mark.parametrize(
    "text",
    [
        "Pip\nBluff +2, Nature +4 (forests)",
        "Name: Pip\n+2 Bluff, +4 Nature (forests)",
        "Pip\nBluff: +2\nNature: +4: forests",
        "Pip\nBluff (+2); Nature (forests) +4",
        "**Pip**\n• Bluff +2\n• Nature +4 – forests",
        "Pip\nBluff +2\nNature +4\n- Subfields: forests",
        "Name\tBluff\tNature\nPip\t2\t+4 (forests)",
    ],
)
def test_bonuses_are_read_on_either_side(gempunks, text):
    assert sheets(gempunks, text) == ["Pip", "Bluff 2", "Nature 4 (forests)"]


@pytest.mark.parametrize(
    ("skill", "worded", "name"),
    [
        ("Bluff", "falsely expressing emotions", "false emotions"),
        ("Bluff", "pretending to be someone else", "posing as someone else"),
        ("Bluff", "telling bald-faced lies", "baldfaced lies"),
        ("Items", "items weighing less than 10 kilograms", "under 10 kg"),
        ("Items", "items weighing between 1,000 and 10,000 kilograms", "1,000-10,000 kg"),
        ("Items", "items weighing at least 10000 kilograms", "10,000 kg and up"),
        ("Items", "armor", "armours"),
        ("Items", "a specific color of gem: red", "a gem colour: red"),
        ("Nature", "predicting the weather and foraging", "weather and foraging"),
        ("Scripts", "making new codes", "making codes"),
        ("Scripts", "making and detecting forgeries", "forgeries"),
        ("Arcana", "identifying logical fallacies", "identifying fallacies"),
        ("Insight", "detecting impersonation", "impersonation"),
        ("History", "a specific nation (Ur)", "a nation: Ur"),
        ("Supernatural Philosophy", "a specific color: green", "a colour: green"),
    ],
)
def test_a_subfield_answers_to_the_game_s_own_wording(gempunks, skill, worded, name):
    ((topic,),) = read(gempunks, "sheet", f"{skill} +3 ({worded})", "specialization")
    assert topic.strip('"') == name


@pytest.mark.parametrize("worded", ["making maps", "codes", "not forgeries"])
def test_a_subfield_that_is_only_like_one_is_a_problem(gempunks, worded):
    assert len(problems(gempunks, "sheet", f"Scripts +3 ({worded})")) == 1


def test_what_is_not_tracked_goes_into_the_notes(xina):
    notes = read(xina, "sheet", FORMS["monster"], "character_notes")[0][0]
    for kept in (
        "walked the salt road",
        "HP: 10",
        "5.75",
        "130 lbs",
        "1d impaling",
        "Curious (12)",
    ):
        assert kept in notes


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("DX 12\nAcrobatic 12", "Line 2: Acrobatic: did you mean Acrobatics?"),
        ("Ilsa\nBow 12, Swordplay 13", "Line 2: “Swordplay” is not a skill"),
        ("Ilsa\nBow Making 12", "Line 2: “Bow Making” is not a skill"),
        ("Ilsa\nSkills: Bow", "Line 2: Bow has no rank"),
        ("Ilsa\nBow 12 14", "Line 2: “14” is not a skill with a rank"),
        ("Ilsa\nBow-13 (longbow)", "Line 2: Bow: say whether “longbow” is a specialization"),
        ("Ilsa\nDX 12\nDX 13", "Line 3: This is a second, different DX"),
        ("Just a title", "Line 1: No skill or attribute was found"),
        ("skill,level,page\nBow,12,182", "Line 1: Column “page” is not known"),
    ],
)
def test_what_cannot_be_read_is_never_guessed(xina, text, problem):
    (reported,) = problems(xina, "sheet", text)
    assert reported.startswith(problem)


def test_a_remark_in_brackets_is_no_specialization(xina):
    text = "Ilsa\nHistory-12 (includes +1 from a talent), Science 11 (physics)"
    assert sheets(xina, text) == ["Ilsa", "History 12", "Science 11 (physics)"]


def test_a_backstory_goes_into_the_notes_as_it_was_typed(xina):
    story = "Backstory\nBorn in 1402, age 23\nShe has 2 dogs"
    bring(xina, "sheet", f"Mira\nDX 12\nBow 12\n{story}")
    assert Character.objects.get().notes.split() == story.split()


def test_a_name_may_hold_a_number(xina):
    assert sheets(xina, "Unit B-12\nDX 12\nBoxing 13") == ["Unit B-12", "DX 12", "Boxing 13"]


def test_the_level_wins_over_another_game_s_price_and_a_default_is_free(xina):
    text = "skill,level,points\nDX,12,\nFirst Aid,12,0\nPhysician,12,2\nThrowing,7,0"
    importer = planned(xina, "sheet", text, player=xina.player)
    assert [(r["skill"], r["points"]) for r in importer.records[4:]] == [("Physician", 10)]
    assert "Line 4: Physician 12 costs 10 by the rules, not 2." in map(str, importer.report.notes)


@pytest.mark.parametrize(
    "text",
    [
        "Ada\nDX 12\nBow 13\n\nBo\nDX 11\nBoxing 12",
        "Ada\nDX 12\nBow 13\nBo\nDX 11\nBoxing 12",
        "Name: Ada\nDX 12, Bow 13\nName: Bo\nDX 11, Boxing 12",
        "# The watch\n## Ada\nDX 12\n### Skills\nBow 13\n## Bo\nDX 11\n### Skills\nBoxing 12",
        "The watch\n\nAda: DX 12, Bow 13\nBo: DX 11, Boxing 12",
        "character,skill,level\nAda,DX,12\nBo,DX,11\nAda,Bow,13\nBo,Boxing,12",
        "character,skill,level\nAda,DX,12\n,Bow,13\nBo,DX,11\n,Boxing,12",
        "Name,DX,Bow,Boxing\nAda,12,13,\nBo,11,-,12",
    ],
)
def test_one_file_holds_many_characters(xina, text):
    assert sheets(xina, text) == ["Ada", "DX 12", "Bow 13", "Bo", "DX 11", "Boxing 12"]


class TestRowsWithOneName:
    @pytest.mark.parametrize(
        "text",
        [
            "name,player,skills,notes\nSam,Ann,Items +1,In debt\nSam,Ben,Bluff +2,The heir",
            "character,player,skill,level,notes\nSam,Ann,Items,1,In debt\nSam,Ben,Bluff,2,The heir",
            "character,player,skill,level,notes\n"
            "Sam,Ann,,,In debt\nSam,Ben,Bluff,2,The heir\nSam,Ann,Items,1,",
        ],
    )
    def test_are_a_character_for_each_player(self, gempunks, text):
        bring(gempunks, "sheet", text)
        stored = {c.player.name: (levels(c), c.notes) for c in Character.objects.all()}
        assert stored == {"Ann": ({"Items": 1}, "In debt"), "Ben": ({"Bluff": 2}, "The heir")}

    def test_are_a_character_each_where_skills_are_columns(self, xina):
        text = "name,DX,Bow,Boxing\nGuard,12,13,\nGuard,12,,14"
        assert sheets(xina, text) == ["Guard", "DX 12", "Bow 13", "Guard", "DX 12", "Boxing 14"]

    def test_are_one_character_in_two_tables(self, xina):
        text = "| Name | DX |\n|-|-|\n| Ada | 12 |\n\n| Name | Bow |\n|-|-|\n| Ada | 13 |"
        assert sheets(xina, text) == ["Ada", "DX 12", "Bow 13"]

    @pytest.mark.parametrize(
        "text",
        [
            "name,player,skills,notes\nLou,Ann,Items +1,\nLou,,Bluff +2,A double",
            "name,player,skill,level,notes\nLou,Ann,Items,1,\nLou,,Bluff,2,A double",
        ],
    )
    @pytest.mark.parametrize(
        ("answer", "notes"), [("The same character", "A double"), ("Another of that name", "")]
    )
    def test_are_asked_about_if_one_may_be_an_npc(self, gempunks, text, answer, notes):
        page = preview(gempunks, "sheet", text, confirm="")
        assert "Is this the same character?" in words(page)
        assert not Character.objects.exists()
        press(gempunks, press(gempunks, page, answer), "Import")
        assert Character.objects.get(player__name="Ann").notes == notes

    @pytest.mark.parametrize("between", ["Lou,Ann,Nature,1", "Guard,,Nature,1"])
    def test_are_asked_about_where_the_player_s_name_stops(self, gempunks, between):
        text = f"character,player,skill,level\nLou,Ann,Items,1\n{between}\nLou,,Bluff,2"
        page = preview(gempunks, "sheet", text, confirm="")
        press(gempunks, press(gempunks, page, "Another of that name"), "Import")
        assert "Bluff" not in levels(Character.objects.get(player__name="Ann"))
        assert levels(Character.objects.get(name="Lou", player=None)) == {"Bluff": 2}

    def test_are_one_character_where_only_the_first_has_the_player(self, gempunks):
        bring(gempunks, "sheet", "character,player,skill,level\nLou,Ann,Items,1\nLou,,Bluff,2")
        assert levels(Character.objects.get()) == {"Items": 1, "Bluff": 2}


def test_many_npcs_take_no_more_queries_than_one(xina, django_assert_max_num_queries):
    def guards(numbers):
        rows = (f"Guard {n},11,Bow-12; Lore (wall {n})-11\n" for n in numbers)
        return "Name,DX,Skills\n" + "".join(rows)

    with django_assert_max_num_queries(70) as for_one:
        bring(xina, "sheet", guards([99]))
    with django_assert_max_num_queries(len(for_one)):
        bring(xina, "sheet", guards(range(34)))
    guard = Character.objects.get(name="Guard 33", hidden=True)
    assert levels(guard) == {"Bow": 12, "Lore [wall 33]": 11}


def test_a_player_s_sheet_becomes_their_draft_priced_by_the_rules(xina):
    block = "DX 13, IQ 11\nSkills: Bow-14, Language, Goblinoid [Orcs]–11; history (wars) 10"
    bring(xina, "sheet", block, who=xina.player, name="Ilsa", player=xina.other.id)
    ilsa = Character.objects.get()
    assert (ilsa.name, ilsa.status, ilsa.player, left(ilsa)) == ("Ilsa", "draft", xina.player, 24)
    assert levels(ilsa) == {"Bow": 14, "History": 9, "Language, Goblinoid [Orcs]": 11}


def test_a_draft_over_its_own_budget_is_flagged_but_a_shared_pool_is_kept_whole(xina, gempunks):
    assert "flagged" in words(preview(xina, "sheet", "Bow 25", who=xina.player))
    page = preview(gempunks, "sheet", "Items +7", who=gempunks.player, confirm="")
    assert "Over budget by 28" in words(page)
    assert not Character.objects.exists()


def test_a_player_s_exports_hold_only_what_they_may_read(xina):
    wren = xina.character("Wren", xina.player, gm_notes="A changeling")
    xina.character("Spy", hidden=True)
    assert b"A changeling" in export(xina, "sheet", wren)
    for content in (
        export(xina, "sheet", wren, who=xina.player),
        export(xina, "sheets", who=xina.player),
    ):
        assert b"Wren" in content
        assert b"A changeling" not in content
        assert b"Spy" not in content
