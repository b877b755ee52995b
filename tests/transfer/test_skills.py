import pytest

from characters.models import CharacterClass, Skill
from characters.services.rules.catalogue import edit_skill
from tests.characters.planning import levels
from tests.helpers import words
from tests.transfer.bringing import bring, planned, press, preview, problems, read

TYPED = [("Glaive", "PA", "", "A blade on a pole."), ("Brewing", "ME", "optional", "Ale.")]
UNTYPED = [("Seafaring", "Boats and tides.", "rivers; harbours"), ("Brewing", "Ale, mostly.", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Skills we agreed on\n\n• Glaive (PA) - A blade on a pole.\n* Brewing* (me): Ale.",
        "1. **Glaive** (DX/A) — A blade on a pole.\n2. **Brewing*** (Mental/Easy) — Ale.",
        "Glaive, PA, A blade on a pole.\nBrewing*, ME, Ale.",
        "Glaive (PA)\nA blade on a pole.\n\nBrewing (ME)*\nAle.",
        "Glaive (PA): A blade\non a pole.\nBrewing* (ME): Ale.",
        "# Ours\n## Glaive (PA)\nA blade on a pole.\n## Brewing*\nType: ME\n\nAle.",
        "Name: Glaive\nType: Physical, average\nNotes: A blade on a pole.\n\n"
        "Name: Brewing\nType: ME\nSpecialization: optional\nDescription: Ale.",
        "| Skill | Type | Notes |\n|:--|:-:|--|\n| [[Glaive]] | `PA` | A *blade* on a pole. |\n"
        "| **Brewing**\\* | ME | Ale. |",
        "Skill,Attribute,Difficulty,Description\nGlaive,DX,Average,A blade on a pole.\n"
        "Brewing*,IQ,E,Ale.",
    ],
)
def test_each_form_gives_the_same_typed_skills(xina, text):
    rows = read(xina, "skills", text, "name", "type", "specialization", "description")
    assert [(*cells, " ".join(words.split())) for *cells, words in rows] == TYPED


@pytest.mark.parametrize(
    "text",
    [
        "Seafaring: Boats and tides.\n- Subfields: rivers; harbours\n\nBrewing: Ale, mostly.",
        "Seafaring: Boats and tides. Subfields: rivers, harbours.\nBrewing – Ale, mostly.",
        "# Skills\n## Seafaring\nBoats and tides.\n\n**Subfields:**\n- rivers\n- harbours\n\n"
        "## Brewing\nAle, mostly.",
        "Our skills\n\n- Seafaring: Boats and tides.\n  - Subfields: rivers; harbours\n"
        "- Brewing: Ale, mostly.",
        "Seafaring\nBoats and tides.\nSubfields: rivers; harbours\n\nBrewing\nAle, mostly.",
    ],
)
def test_each_form_gives_the_same_untyped_skills(gempunks, text):
    assert read(gempunks, "skills", text, "name", "description", "subfields") == UNTYPED


@pytest.mark.parametrize(
    "text", ["Our list\n\nSailing\nMining", "# Sailing\nHandle a boat\n# Mining\nDig for ore"]
)
def test_a_title_or_a_description_is_no_skill(gempunks, text):
    assert read(gempunks, "skills", text, "name") == [("Sailing",), ("Mining",)]


def test_several_skills_on_a_line_are_several(xina, gempunks):
    assert read(xina, "skills", "Glaive (PA), Pike (PE)", "name") == [("Glaive",), ("Pike",)]
    assert len(read(gempunks, "skills", "Seafaring, Brewing, Mining", "name")) == 3
    assert "may be several skills" in problems(xina, "skills", "Glaive, Pike (PA)")[0]
    assert read(xina, "skills", "Language, Draconic (MH)", "name") == [("Language, Draconic",)]


@pytest.mark.parametrize(
    ("sentence", "defaults", "caps"),
    [
        ("Defaults to DX−5.", "DX -5", ""),
        ("Default: DX-4 or the Bow skill at -3.", "DX -4; Bow -3", ""),
        ("It cannot be higher than the character's rank in Bow or Crossbow.", "", "Bow; Crossbow"),
        ("No default. Used by default at sea.", "", ""),
    ],
)
def test_defaults_and_caps_are_read_from_sentences(xina, sentence, defaults, caps):
    rows = read(xina, "skills", f"Sling (PH) - Stones. {sentence}", "defaults", "caps")
    assert rows == [(defaults, caps)]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Glaive (PA)\nJuggling (PX)", "Line 2: “PX” is not a skill type"),
        ("Glaive (PA)\nPike\nLance (PA)", "Line 2: “Pike” needs a skill type"),
        ("Sling (PH): Defaults to Catapult-2.", "Line 1: “Defaults to Catapult-2” names something"),
        ("Glaive (PA)\nglaive (PH)", "Line 2: glaive is also on line 1"),
        ("These are the skills that we added last year.\nGlaive (PA)", "Line 1: “These are the"),
    ],
)
def test_what_cannot_be_read_is_a_problem(xina, text, problem):
    (reported,) = problems(xina, "skills", text)
    assert reported.startswith(problem)


def test_the_game_s_own_page_adds_no_second_copy_of_a_subfield(gempunks):
    page = (
        "Bluff: Roll to see how hard a lie is to catch.\n\nScaring somebody takes an action.\n"
        "• Subfields: Falsely expressing emotions; frightening people; a specific cult\n"
    )
    bring(gempunks, "skills", page)
    bluff = gempunks.skill("Bluff")
    assert bluff.description.endswith("to catch.\n\nScaring somebody takes an action.")
    assert [(s.name, s.subjects) for s in bluff.subfields.all()][3:] == [
        ("posing as someone else", 0),
        ("a specific cult", 1),
    ]


def test_importing_twice_adds_nothing(xina):
    text, before = "name,type,class\nGlaive,PA,Guard", Skill.objects.count()
    bring(xina, "skills", text)
    assert "nothing new" in words(preview(xina, "skills", text))
    xina.post(xina.gm, "transfer:import_skills", text=text, confirm="")
    assert Skill.objects.count() == before + 1
    assert CharacterClass.objects.get(name="Guard").trademarks.get().name == "Glaive"


def test_a_built_in_skill_is_updated_unless_it_was_edited_or_bought(xina):
    edit_skill(xina.gm, xina.skill("Boxing"), description="Ours.")
    xina.character("Ilsa", xina.player, {"Bow": 11})
    bring(xina, "skills", "Fencing (PH)\nBoxing (PH)\nBow (PH)")
    assert [xina.skill(name).type for name in ("Fencing", "Boxing", "Bow")] == ["PH", "PA", "PA"]


def test_the_gm_sees_who_is_repriced_before_choosing_the_file_s_version(xina):
    ilsa = xina.character("Ilsa", xina.player, {"Bow": 11})
    page = preview(xina, "skills", "Bow (PH)")
    assert "Bow is on the sheets of Ilsa" in words(page)
    page = press(xina, page, "Use the file's version")
    assert "Ilsa: Bow: 11 → 10" in words(page)
    assert levels(ilsa) == {"Bow": 11}
    press(xina, page, "Import")
    assert levels(ilsa) == {"Bow": 10}
    assert "Skills were imported" in ilsa.ledger.get().words


def test_a_thousand_skills_take_few_queries(xina, django_assert_max_num_queries):
    rows = "".join(f"Craft {n},MA,IQ-5,Guild {n}\n" for n in range(1000))
    with django_assert_max_num_queries(700):
        assert planned(xina, "skills", "name,type,defaults,subjects\n" + rows).run()
    assert xina.skill("Craft 999").links.get().modifier == -5
