import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.markdown import render, split

# In each, players are to read "Dear Ann." and "Yours, Bo.", and only the GM reads of a wolf.
CLOSED = [
    "%%wolf%%",
    "%%\nwolf\n\n# wolf\n%%",
    "<!-- wolf -->",
    "||wolf||",
    "|| wolf ||",
    "||the\n[[Den|wolf]]||",
    "[//]: # (wolf)",
    "> [!secret]- For the GM\n> wolf\nwolf\n>\n> wolf",
    "> [!note] GM only\n> wolf",
    "> [!DM]\n> > wolf",
    "> **GM note:** wolf\n>\n> wolf",
    "**GM note:** wolf\nwolf\n\n- wolf\n\n  wolf",
    "*DM's Notes*: wolf",
    "GM: wolf",
    "**GM Notes (do not read aloud):** wolf",
    "**GM note** (secret): wolf",
    "DM (private): wolf",
    "**Secret (DC 15):** wolf",
    "**Secret 1:** wolf",
    "**Hidden:** wolf",
    "*(GM: wolf)*",
    "<aside>\n🔒 GM only: wolf\n\nwolf\n\n</aside>",
    '<aside>\n<img src="lock.svg" />\n\n**GM only**\n\nwolf\n\n</aside>',
    "\\> \\[\\!secret\\]  \n\\> wolf",
    "\\<\\!-- wolf --\\>",
    "\\|\\|wolf\\|\\|",
    "[wolf.pdf](Letter/wolf.pdf)",
    "[[wolf.pdf]]",
    "**%%wolf%%**",
    "- Note to the GM – wolf",
    "**Secret:** wolf",
    "🔒 **Keeper's note.** wolf",
    "(GM: a (big) wolf)",
    "[DM note: wolf]",
    "{{note,wide\n##### wolf\n{{pen wolf}}\n\nwolf\n}}",
    "::: secret\nwolf\n\nwolf\n:::",
    "```ad-secret\nwolf\n```",
    '<div class="gm-only"><div>wolf</div>\n\nwolf</div>',
    '<span style="display: none">wolf</span>',
    "<details><summary>For the GM</summary>wolf</details>",
    '<img src="wolf.png">',
    "![[wolf.png|250]]",
    "![a wolf](pictures/wolf%20(1).png)",
    "%%See[^1]%%\n\n[^1]: wolf",
    "%<!-- -->%wolf%<!-- -->%",
]
UNCLOSED = [
    "%%wolf",
    "<!-- wolf",
    "{{note\nwolf",
    "(GM: wolf",
    '<section class="secret">wolf',
    "::: gm\nwolf",
    "#### DM Notes\nwolf\n\n##### wolf",
    "Secrets\n-------\nwolf",
    "**GM notes**\n\nwolf",
]


@pytest.mark.parametrize("mark", CLOSED)
def test_marked_text_is_the_gm_s(mark):
    for_players, for_gm = split(f"Dear Ann.\n\n{mark}\n\nYours, Bo.")
    assert for_players == "Dear Ann.\n\nYours, Bo."
    assert for_gm.count("wolf") == mark.count("wolf")


@pytest.mark.parametrize("mark", UNCLOSED)
def test_a_mark_with_no_end_takes_all_that_follows(mark):
    for_players, for_gm = split(f"Dear Ann.\n\n{mark}\n\nMore wolf.")
    assert for_players == "Dear Ann."
    assert for_gm.endswith("More wolf.")


@pytest.mark.parametrize(
    ("text", "for_players"),
    [
        ("Ink %%wolf%% on her cuffs %%wolf%%.", "Ink on her cuffs."),
        ("Ink. **GM note:** wolf", "Ink."),
        ("Ink. > [!secret] wolf", "Ink."),
        ("Ink. Secret: wolf", "Ink."),
        ("## GM notes\n#wolf\nwolf\n#1 is a wolf\n## B\nInk.", "## B\nInk."),
        ("## GM notes\n```\n# wolf\n```\nwolf\n> # wolf\n\nwolf\n## B\nInk.", "## B\nInk."),
        ("Ink.\n\n**GM note:**\n#wolf\n\nwolf", "Ink."),
        ("**GM note:** wolf\n#wolf\nwolf\n\n| wolf |\n|-|\n| wolf |\n\nInk.", "Ink."),
        ("Ink (GM: 1) wolf, 2) wolf (a wolf)) and oil (red).", "Ink and oil (red)."),
        ("| Who | **GM notes** |\n|-|-|\n| Ann | wolf |", "| Who |\n|-|\n| Ann |"),
        ("Secret | Who\n-|-\nwolf | Ann\n\nInk.", "| Who\n|-\n| Ann\n\nInk."),
        ("Ink.\n## Secrets {#secrets}\nwolf", "Ink."),
        ("**GM note:** wolf\n\n%%wolf%% Ink.\n\nOil.", "Ink.\n\nOil."),
        ("# A\nInk.\n## GM only\nwolf\n## B\nOil.", "# A\nInk.\n## B\nOil."),
        ("> Ink.\n> > [!gm]\n> > wolf\n>\n> Oil.", "> Ink.\n>\n> Oil."),
        ("---\nby: wolf\n---\nTrust [[The wolf|the nurse]].", "Trust the nurse."),
        ("\ufeff\r\n---\r\nby: wolf\r\n---\r\nInk.", "Ink."),
        ("--- by: wolf --- Ink.", "Ink."),
        ("---\nby: wolf\n\nInk.", ""),
        ("By [[wolf#North wall]], [[wolves/wolf/Ann]] and [[Bo]].", "By North wall, Ann and Bo."),
        ("In [[Room #3]], by [[wolf#Cell #4]].", "In Room #3, by Cell #4."),
        ("| [[wolf\\|Ann]] |", "| Ann |"),
        ("Trust [the nurse](The%20wolf.md).", "Trust the nurse."),
        ("Trust [[The wolf|the nurse].\nInk.", "Trust\nInk."),
    ],
)
def test_players_read_the_words_around_a_mark(text, for_players):
    assert split(text).for_players == for_players
    assert "wolf" in split(text).for_gm
    assert "wolf" not in render(text, for_players=True)


@pytest.mark.parametrize(
    "text",
    [
        "  Ten%, or 50% off.\n\n\n\nTotal: 40\nNote: pay by Friday ",
        "# Secrets of the Deep\nThe keeper's log. Keeper: who goes there?",
        "---\nDear sir, no.\n---",
        "> [!quote] The Duke\n> Kneel.",
        "{{descriptive\nFog.\n}}",
        "Sailing [Vessel](PA), 2^10, [a map](https://example.com/map.png)",
        "Secrets",
        "DM",
        "Secret: orders from the Duke",
        "It is a secret: tell the admiral.",
    ],
)
def test_a_text_with_no_marks_is_unchanged(text):
    assert split(text) == (text, "")


@given(st.lists(st.sampled_from([*CLOSED, *UNCLOSED, "Ink.", "# Oil", "- Tar"]), max_size=6))
def test_no_mixture_of_marks_leaks_and_splitting_again_changes_nothing(blocks):
    closed_first = sorted(blocks, key=lambda block: block in UNCLOSED)
    unclosed = sum(block in UNCLOSED for block in blocks)
    for_players = split("\n\n".join(closed_first[: len(blocks) - unclosed + 1])).for_players
    assert "wolf" not in for_players
    assert split(for_players) == (for_players, "")


@pytest.mark.parametrize("row", ["|a||b||c|", "| a || b || c |", "||a|b|\n||c|d|"])
def test_a_table_s_empty_cells_are_no_spoiler(row):
    assert split(row).for_players == row
