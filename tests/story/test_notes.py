import pytest
from django.core.exceptions import PermissionDenied
from hypothesis import given
from hypothesis import strategies as st

from campaign import limits
from story.models import Note
from story.services.merging import merge
from story.services.notes import save_note
from tests.cast import Table
from tests.helpers import at_once, soup, words
from tests.story.preparing import form_on

BASE = "# Suspects\n- Grue\n- The widow\n\n# Debts\nTwo lamps."
REORDERED = BASE.replace("- Grue\n- The widow", "- The widow\n- Grue")


@pytest.mark.parametrize(
    ("theirs", "mine", "merged"),
    [
        (
            BASE.replace("- Grue", "- Grue\n- Aldous"),
            BASE + "\n\nA horse.",
            "# Suspects\n- Grue\n- Aldous\n- The widow\n\n# Debts\nTwo lamps.\n\nA horse.",
        ),
        (
            BASE.replace("Two", "Three"),
            BASE.replace("Two", "Four"),
            BASE.replace("Two lamps.", "Three lamps.\nFour lamps."),
        ),
        (
            BASE.replace("- Grue\n", ""),
            BASE.replace("- Grue", "- Grue, who lied"),
            BASE.replace("- Grue", "- Grue, who lied"),
        ),
        (BASE.replace("- Grue\n", ""), BASE + "\nRope.", BASE.replace("- Grue\n", "") + "\nRope."),
        (BASE + "\nRope.\nOil.", BASE + "\nRope.", BASE + "\nRope.\nOil."),
        ("", BASE + "\nRope.", "Rope."),
        (BASE + "\nRope.", REORDERED, REORDERED + "\nRope."),
        (REORDERED, BASE + "\nRope.", REORDERED + "\nRope."),
    ],
    ids=[
        *("apart", "one line", "edit beats deletion", "deletion stands", "sent twice", "cleared"),
        *("I reorder", "they reorder"),
    ],
)
def test_two_edits_are_joined(theirs, mine, merged):
    assert merge(BASE, theirs, mine) == merged


def test_a_reworded_paragraph_keeps_its_place():
    base = "One.\n\nTwo.\n\nThree."
    merged = merge(base, "One.\n\nThree.\n\nFour.", f"{base} We rested.")
    assert merged == "One.\n\nThree. We rested.\n\nFour."


def test_a_sentence_does_not_run_on_from_the_item_that_another_added():
    assert merge("", "- Grue", "She lied.") == "- Grue\n\nShe lied."
    assert merge("", "- Grue", "- Joss") == "- Grue\n- Joss"


PACKING = "# Wren\n- rope\n---\n# Tam\n- rope\n---\n# Ilsa\n- oil"


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        (("# Wren\n", "# Wren\n- rope\n"), ("- oil", "- oil\n- rope")),
        (("# Wren\n- rope\n", "# Wren\n"), ("# Tam\n- rope\n", "# Tam\n")),
        (("# Wren\n", "# Bo\n---\n# Wren\n"), ("# Tam\n- rope\n", "# Tam\n- rope\n- lamp\n")),
        (("# Wren\n- rope\n", "# Wren\n"), ("- oil", "- oil\n- rope")),
    ],
    ids=["both add", "both delete", "under its heading", "one of each"],
)
@pytest.mark.parametrize("above", ["", "x\n" * 5000], ids=["short", "long"])
def test_where_lines_repeat_both_edits_stand_in_place(theirs, mine, above):
    base = above + PACKING
    edits = base.replace(*theirs), base.replace(*mine)
    assert merge(base, *edits) == merge(base, *edits[::-1]) == edits[0].replace(*mine)


def test_edits_too_far_apart_to_compare_are_still_both_kept():
    base = "\n".join(f"Line {number}" for number in range(3000))
    merged = merge(base, base.replace("Line 0\n", "Oil.\n"), base + "\nRope.")
    assert merged == base.replace("Line 0\n", "Oil.\n") + "\nRope."


texts = st.lists(st.sampled_from(["", *"abcdefg"]), max_size=8, unique=True).map("\n".join)


@given(texts, texts, texts)
def test_no_line_is_lost_that_either_added_or_that_both_kept(base, theirs, mine):
    before, first, second = (set(text.split()) for text in (base, theirs, mine))
    merged = set(merge(base, theirs, mine).split())
    assert (first | second) - before | (first & second) <= merged <= first | second


def test_two_open_forms_both_keep_their_words(xina):
    save_note(xina.gm, None, BASE)
    first, second = (
        form_on(xina, who, "story:notes", edit="") for who in (xina.player, xina.other)
    )
    as_browsers_send_it = BASE.replace("\n", "\r\n")
    xina.post(xina.player, "story:notes", **first | {"text": as_browsers_send_it + "\r\nRope."})
    xina.post(xina.other, "story:notes", **second | {"text": "Oil.\r\n" + as_browsers_send_it})
    assert Note.objects.get().text == f"Oil.\n{BASE}\nRope."
    assert "Their words and yours are both here" in words(xina.get(xina.other, "story:notes"))


def test_two_first_saves_at_one_moment_share_one_page(transactional_db):
    table = Table("xina")
    at_once(
        lambda: save_note(table.player, None, "Rope."), lambda: save_note(table.other, None, "Oil.")
    )
    assert sorted(Note.objects.get().text.split()) == ["Oil.", "Rope."]


def test_a_merge_that_would_be_too_long_is_refused_with_the_typing_kept(xina):
    save_note(xina.other, None, "x" * (limits.LONG_TEXT - 2))
    reply = xina.post(xina.player, "story:notes", text="My own words")
    assert reply.status_code == 422
    assert soup(reply).select_one("textarea").text.strip() == "My own words"


def test_a_character_s_notes_are_for_its_player_and_the_gm(xina):
    wren = xina.character("Wren", xina.player)
    xina.configure(open_sheets=True)
    xina.post(xina.player, "story:character_notes", wren, text="I took the **key**.")
    for reader in (xina.player, xina.gm):
        page = xina.get(reader, "story:character_notes", wren)
        assert "I took the key" in words(page)
        assert "GMs can" in words(page)
    assert xina.get(xina.other, "story:character_notes", wren).status_code == 404
    with pytest.raises(PermissionDenied):
        save_note(xina.other, wren, "Mine now")
