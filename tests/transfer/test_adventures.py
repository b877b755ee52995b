import re

import pytest
from django.apps import apps

from campaign.models import CampaignRow
from characters.models import Character
from rolls.models import Deception, Fact, JournalEntry, Offer
from story.models import Adventure, Handout, Mystery, PreparedOption, Scene
from tests.cast import Table
from tests.characters.planning import levels
from tests.helpers import words
from tests.transfer.bringing import bring, export, press, preview, problems, read

FERRY = """# The Empty Ferry

## The landing
Reeds, and a **cut** rope.

### Fact: Who cut the rope?
Skills: History; People
Answer: The ferryman's son.
Mystery: The ferry was stolen

### NPC: Old Maud
Role: Toll keeper
Skills: Bluff +3 (frightening), Scripts +2
Notes: Paid in pearls.

### Lie: I heard nothing.
Said by: Old Maud
Truth: She held the lantern.
Mystery: The ferry was stolen

### Truth: The son left at dusk.
Said by: Old Maud

### Check: Haul the ferry in
Skills: Items; Nature DC 8
DC: 6

## The toll house

### Handout: A receipt
Forged by: Old Maud
Mystery: The ferry was stolen

Received with thanks,

one crossing.

### NPC: Old Maud
"""
PARTS = [
    ("adventure", "", "The Empty Ferry"),
    ("scene", "The landing", "The landing"),
    ("fact", "The landing", "Who cut the rope?"),
    ("npc", "The landing", "Old Maud"),
    ("lie", "The landing", "I heard nothing."),
    ("truth", "The landing", "The son left at dusk."),
    ("check", "The landing", "Haul the ferry in"),
    ("scene", "The toll house", "The toll house"),
    ("handout", "The toll house", "A receipt"),
    ("mystery", None, "The ferry was stolen"),
]
LABEL = re.compile(r"^(\w+(?: by)?):", re.MULTILINE)
WAYS = {
    "as it is": FERRY,
    "from Obsidian": "---\ntags: [adventure]\n---\n"
    + LABEL.sub(r"- **\1:**", FERRY).replace("Old Maud", "[[Maud|Old Maud]]"),
    "as a word processor's Markdown": LABEL.sub(r"\n**\1:**", FERRY).replace("+", "\\+"),
    "with no-break spaces": FERRY.replace(" ", "\xa0"),
    "one level up": FERRY.replace("# The Empty", "# Adventure: The Empty").replace("\n##", "\n#"),
    "as plain text": re.sub(r"(?m)^#+ ", "", FERRY).replace("'", "’"),
    "as plain paragraphs": re.sub(r"(?m)^#+ ", "", FERRY).replace("\n\n", "\n"),
}


def row_counts():
    return [model.objects.count() for model in apps.get_models() if issubclass(model, CampaignRow)]


@pytest.mark.parametrize("way", WAYS)
def test_each_way_of_pasting_gives_the_same_parts(gempunks, way):
    assert read(gempunks, "adventure", WAYS[way], "type", "scene", "title") == PARTS


def test_everything_is_stored_and_nothing_is_shown(gempunks):
    reply = bring(gempunks, "adventure", FERRY)
    assert reply.url == Adventure.objects.get().get_absolute_url()
    landing, house = Scene.objects.all()
    assert (landing.notes, landing.items.count()) == ("Reeds, and a **cut** rope.", 5)
    maud, receipt = Character.objects.get(), Handout.objects.get()
    assert [item.content for item in house.items.all()] == [receipt, maud]
    assert (maud.hidden, maud.gm_notes, maud.notes) == (True, "Paid in pearls.", "")
    assert levels(maud) == {"Bluff": 3, "Scripts": 2}
    assert (receipt.text, receipt.secret.maker) == ("Received with thanks,\n\none crossing.", maud)
    lie = Deception.objects.get(kind="statement", honest=False)
    assert (lie.truth, lie.checks.get().total > 3) == ("She held the lantern.", True)
    assert [(str(o), o.dc) for o in PreparedOption.objects.all()] == [("Items", 6), ("Nature", 8)]
    assert Mystery.objects.get().ways.count() == 3
    assert not Offer.objects.exists()
    assert not JournalEntry.objects.exists()


def test_importing_twice_adds_nothing_but_a_later_draft_adds_what_is_new(gempunks):
    bring(gempunks, "adventure", FERRY)
    before = row_counts()
    assert "nothing new" in words(preview(gempunks, "adventure", FERRY))
    preview(gempunks, "adventure", FERRY, confirm="")
    assert row_counts() == before
    bring(gempunks, "adventure", FERRY + "\n### Fact: Where is it now?\n")
    assert [scene.items.count() for scene in Scene.objects.all()] == [5, 3]


def test_a_handout_of_the_same_title_in_another_adventure_is_another(gempunks):
    bring(gempunks, "adventure", FERRY)
    bring(gempunks, "adventure", "# Another\n## Inn\n### Handout: A receipt\nFor two beds.")
    assert Handout.objects.count() == 2


def test_a_label_below_a_handout_s_text_is_not_read_out_with_it(gempunks):
    text = "## Inn\n### NPC: Al\n### Handout: Bill\nTotal due at dawn.\n\nForged by: Al"
    bring(gempunks, "adventure", text)
    assert [(h.text, str(h.secret.maker)) for h in Handout.objects.all()] == [
        ("Total due at dawn.", "Al")
    ]


def test_a_xina_adventure_has_attributes_and_difficulties(xina):
    text = (
        "# Salt\n## Gate\n### NPC: Dray\nDX 13, IQ 9\nSkills: Bow-14; Lore (caravans)-11\n"
        "### Check: Climb it\nSkills: Climbing; DX Difficult -1\nDifficulty: complex\n"
        "#### If they fall\nThe watch wakes."
    )
    bring(xina, "adventure", text)
    assert levels(Character.objects.get()) == {"Bow": 14, "Lore [caravans]": 11}
    assert Character.objects.get().scores["DX"] == 13
    options = [(str(o), o.difficulty, o.modifier) for o in PreparedOption.objects.all()]
    assert options == [("Climbing", "Complex", 0), ("DX", "Difficult", -1)]
    assert Scene.objects.get().notes == "#### If they fall\nThe watch wakes."


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("### Lie: No.\nSaid by: Al", "Line 3: “Al” is not an NPC"),
        ("### Lie: No.", "Line 2: Say who made it"),
        ("### Handuot: Bill\n### NPC: Al", "Line 2: “Handuot” is not a part of an adventure"),
        ("### Handout: Bill\nForgd by: Al\n\nPay.", "Line 3: “Forgd by: Al” has no label"),
        ("### Check: Run\nDC: 5", "Line 2: A check needs 1 to 10 skills"),
    ],
)
def test_what_cannot_be_read_is_a_problem(gempunks, text, problem):
    (reported,) = problems(gempunks, "adventure", f"## Inn\n{text}")
    assert reported.startswith(problem)


def test_a_stray_paragraph_goes_to_the_scene_s_notes_or_its_npc_s(gempunks):
    text = "## Inn\nWarm.\n### Fact: Who?\nAnswer: Al\n\nRain falls.\n### NPC: Al\nAC 15, and tall."
    page = preview(gempunks, "adventure", text)
    assert "Kept in the notes of “Inn”" in words(page)
    press(gempunks, page, "Import")
    assert Scene.objects.get().notes == "Warm.\n\nRain falls."
    assert Character.objects.get().gm_notes == "AC 15, and tall."


@pytest.mark.parametrize(
    "prose",
    [
        "### Area 3: The kitchen\nGreasy.",
        "### Check: DC 12 Nature\nOn a failure they fall.",
        "Truth: nobody knows.\n\nQuestion: who would?",
        "![](map.png)\nA map.\n\n> [!note]\n> Old.\n\n![](key.png)",
    ],
)
def test_prose_is_kept_as_it_was_typed(xina, prose):
    bring(xina, "adventure", f"# Keep\n## Inn\n{prose}\n## Yard")
    assert Scene.objects.first().notes == prose


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("---\naliases: [The Forge]\n---\nFor three.", "The Forge"),
        ("For three.", "Yard"),
        ("For three.\n\n# The Forge", "The Forge"),
    ],
)
def test_text_before_the_first_scene_is_the_adventure_s_notes(xina, opening, title):
    bring(xina, "adventure", f"{opening}\n\n## Yard\nAsh.\n\n## Hall\nWarm.")
    adventure = Adventure.objects.get()
    assert (adventure.title, adventure.notes, adventure.scenes.count()) == (title, "For three.", 2)


@pytest.mark.parametrize("cover", ["**The Forge**\n\nFor three.", "# The Forge\n\\page"])
def test_a_published_adventure_is_named_by_its_cover(xina, cover):
    bring(xina, "adventure", f"{cover}\n\n# Yard\nAsh.\n\n# Hall\nWarm.")
    adventure = Adventure.objects.get()
    assert (adventure.title, adventure.scenes.count()) == ("The Forge", 2)


@pytest.mark.parametrize("labels", ["", "Forged: yes\nTotal: 7\n\nRope.\n"])
def test_a_handout_keeps_its_own_lines(gempunks, labels):
    own = "Total: 40\nMessage: come alone\nNote: no credit"
    bring(gempunks, "adventure", f"## Inn\n### Handout: Bill\n{labels}{own}")
    handout = Handout.objects.get()
    assert handout.text.removeprefix("Rope.\n") == own
    assert handout.deception.checks.get().total == (7 if labels else None)


def test_the_message_of_a_code_is_never_its_text(gempunks):
    bring(gempunks, "adventure", "### Handout: Slip\nIn code: yes\nTotal: 7\n\nXqz.\nMessage: Run.")
    assert [(h.text, h.secret.truth) for h in Handout.objects.all()] == [("Xqz.", "Run.")]


def test_brackets_after_a_question_are_read(gempunks):
    bring(gempunks, "adventure", "## Inn\n### Fact: Who stole it? (History, plot hook)")
    fact = Fact.objects.get()
    stored = (fact.question, fact.rules.name.lower(), str(fact.skills.get().skill))
    assert stored == ("Who stole it?", "plot hook", "History")


def test_the_samples_export_and_import_as_the_same_document(samples):
    for source in samples:
        target = Table(source.campaign.game_key, "Target")
        preview(target, "skills", export(source, "skills"), confirm="")
        for adventure in Adventure.objects.filter(campaign=source.campaign):
            document = export(source, "adventure", adventure)
            bring(target, "adventure", document)
            copy = Adventure.objects.get(campaign=target.campaign, title=adventure.title)
            assert export(target, "adventure", copy).decode() == document.decode()
            assert "nothing new" in words(preview(source, "adventure", document))
        assert not Scene.objects.filter(campaign=target.campaign, played=True).exists()
        assert not Character.objects.filter(campaign=target.campaign, hidden=False).exists()


def test_the_preview_shows_an_npc_s_skills_once(gempunks):
    page = preview(gempunks, "adventure", "### NPC: Old Maud\nSkills: scripts +2")
    assert words(page).count("Scripts +2") == 1


def test_a_paragraph_that_is_ruled_off_is_no_heading(xina):
    bring(xina, "adventure", "# Keep\n## Inn\nA wrapped line,\nand another.\n=====\nMore.")
    assert [*map(str, Scene.objects.all())] == ["Inn"]


@pytest.mark.parametrize(
    "body",
    [
        "Come at ten.\n\n**GM notes:** a trap\n- by the reeve\n- and his son",
        "Come at ten.\n\nGM notes: a trap\n\n- by the reeve\n- and his son",
        "Come at ten.\n\n**GM notes:**\nA trap by the reeve.\n\nIt was his son who wrote it.",
        "GM notes: a trap by the reeve and his son\nMystery: Who?\n\nCome at ten.",
        "Come at ten.\n\nNotes: a trap by the reeve,\nand his son",
        "Come at ten.\n\nNotes: a trap\n\n- by the reeve\n\n- and his son",
        "Notes:\n- a trap by the reeve\n- and his son\n\nCome at ten.",
        "Notes: a trap\n- by the reeve\n- and his son\n\nCome at ten.",
        "Notes: a trap by the reeve and his son\nCome at ten.",
    ],
)
def test_the_whole_of_a_handout_s_notes_stays_the_gm_s(gempunks, body):
    bring(gempunks, "adventure", f"# Bell\n## Crypt\n### Handout: A slip\n{body}")
    handout = Handout.objects.get()
    assert handout.text == "Come at ten."
    assert all(words in handout.notes for words in ("trap", "the reeve", "his son"))


def test_a_list_apart_from_a_handout_s_notes_is_its_text(gempunks):
    bring(gempunks, "adventure", "# Bell\n## Crypt\n### Handout: A list\nNotes: Al's.\n\n- eggs")
    assert Handout.objects.values_list("text", "notes").get() == ("- eggs", "Al's.")


def test_a_google_doc_s_anchors_and_picture_data_are_left_out(xina):
    picture = f"[image1]: <data:image/png;base64,{'A' * 60_000}>"
    bring(xina, "adventure", f"# **Tide** {{#tide}}\n\n## Quay {{#quay}}\n\nFog.\n\n{picture}")
    scene = Scene.objects.get()
    assert (scene.adventure.title, scene.title, scene.notes) == ("Tide", "Quay", "Fog.")
