"""Each session's timeline, as the GM and each player get it."""

import pytest

from campaign.models import Act
from campaign.services.acts import undo_act
from campaign.services.sessions import edit_recap, end_session, start_session
from characters.models import Counter, Page
from characters.services.counters import change_counters
from rolls.models import Deception, Roll
from rolls.services.calls import call_cells
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.deceptions import delete_deception
from rolls.services.knowledge.improvising import make_statement
from rolls.services.knowledge.journal import retell, tell
from story.presenters.chronicle_lines import ChronicleLine
from story.services.handouts import show_handout
from story.services.pages import show_page
from story.services.prose import show_quote
from story.services.scenes import create_scene, edit_scene, pin_scene
from tests.helpers import soup, words
from tests.rolls.playing import act, last_roll, roll
from tests.table.evening import QUESTION, TEXTS, prepare, set_the_evening


@pytest.fixture
def evening(gempunks):
    return set_the_evening(gempunks)


def timeline(table, who, page="rolls:recap"):
    rows = [table.session] if page == "rolls:recap" else []
    parts = soup(table.get(who, page, *rows)).select(".chronicle h3, .chronicle li")
    return [" ".join(part.text.split()) for part in parts]


@pytest.fixture
def played(evening, dice):
    gm, petra, quill = evening.gm, evening.petra, evening.quill
    dice(1, 6)
    _, known = roll_for(gm, evening.fact, [petra, quill]).attempts
    dice(6, 1)
    make_statement(gm, evening.grue, "I slept.", honest=False, listeners=[petra], roll_now=True)
    lane = create_scene(gm, "Somewhere")
    pin_scene(gm, lane)
    edit_scene(gm, lane, "Tar Lane", "", None)
    pim = evening.character("Pim", hidden=True)
    show_page(gm, Page.objects.get(id=pim.id), [petra, quill])
    show_handout(gm, evening.handout, [quill])
    retell(evening.other, known.entry, [petra], "It was gas.")
    dice(1, 6, 3)
    cells = [(character, evening.key("History")) for character in (petra, quill)]
    call_cells(gm, cells, task="Read the tallies", dc=6, roll_now=True)
    roll(evening, evening.player, petra, "Bluff")
    return evening


def test_the_gm_s_goes_scene_by_scene_with_what_was_false(played):
    assert timeline(played, played.gm) == [
        "The winding house",
        f"Petra Voss learned of “{QUESTION}”: It flooded. Falsehood.",
        f"Quill learned of “{QUESTION}”: Bad air killed a whole shift.",
        "Foreman Grue said to Petra Voss: “I slept.” A lie, believed.",
        "Tar Lane",
        "Petra Voss and Quill met Pim.",
        "Quill saw The tally sheet.",
        "Quill told Petra Voss: “It was gas.” In other words.",
        "Read the tallies: Failure for Petra Voss; Success for Quill.",
    ]


def test_a_player_s_is_their_own_character_s(played):
    assert timeline(played, played.player) == [
        f"Petra Voss learned of “{QUESTION}”: It flooded.",
        "Foreman Grue said to Petra Voss: “I slept.”",
        "Petra Voss met Pim.",
        "Quill told Petra Voss: “It was gas.”",
        "Read the tallies: Failure for Petra Voss; Success for Quill.",
    ]
    assert "Quill told Petra Voss: “It was gas.”" in timeline(played, played.other)
    assert len(timeline(played, played.third)) == 1


def test_what_was_undone_is_left_out(played):
    for gm_act in Act.objects.filter(author=played.gm).exclude(kind=Act.Kind.SCENE):
        undo_act(played.gm, gm_act)
    assert timeline(played, played.player) == ["Quill told Petra Voss: “It was gas.”"]


@pytest.mark.parametrize(("worded", "lines"), [("", 0), ("Miners, perhaps.", 1)])
def test_a_failure_stays_for_the_player_only_in_the_gm_s_own_words(evening, dice, worded, lines):
    dice(2)
    roll_for(evening.gm, prepare(evening, "Who dug it?", no_idea=worded, **TEXTS), [evening.petra])
    assert len(timeline(evening, evening.player)) == lines
    assert timeline(evening, evening.gm) == []


def test_a_player_s_own_lie_is_known_to_them_and_the_gm(evening):
    act(evening, evening.player, evening.petra, "statement", "Bluff", question="We are inspectors.")
    for who in (evening.gm, evening.player):
        assert "Petra Voss used Bluff: “We are inspectors.”" in timeline(evening, who)
    assert timeline(evening, evening.other) == []
    before = timeline(evening, evening.player)
    delete_deception(evening.gm, Deception.objects.get(maker=evening.petra))
    assert timeline(evening, evening.player) == before, "or they would know that nobody checked it"


def test_the_gm_s_has_how_far_a_counter_moved_and_what_an_action_did(evening, dice):
    tide = Counter.objects.create(campaign=evening.campaign, name="The tide", maximum=6)
    for amount in (1, 2, 1):
        change_counters(evening.gm, [tide.id], amount)
    undo_act(evening.gm, Act.objects.first())
    dice(6)
    act(evening, evening.player, evening.petra, "frighten", "Bluff", targets=[evening.grue.id])
    scare = "Frighten: Petra Voss – Foreman Grue: frightened."
    assert timeline(evening, evening.gm) == ["The winding house", "The tide: +3.", scare]
    assert timeline(evening, evening.other) == [scare]


def test_criticals_with_no_task_do_not_bury_the_story(xina, dice):
    wren, xina.session = xina.character("Wren", xina.player), xina.start_session()
    for _ in range(8):
        dice(1, 1, 1)
        roll(xina, xina.player, wren, "DX")
    Roll.objects.filter(id=last_roll().id).update(about="The leap")
    lines = timeline(xina, xina.gm)
    assert (len(lines), "The leap" in lines[-1]) == (6, True)


def test_a_contest_names_the_skill_of_each_side(evening, dice):
    dice(6, 1)
    first = {"first": evening.petra.id, "first_skill": evening.key("Bluff")}
    second = {"second": evening.quill.id, "second_skill": evening.key("History")}
    evening.post(evening.gm, "rolls:opposed", **first, **second)
    assert timeline(evening, evening.player) == [
        "Bluff against History: Petra Voss wins; Quill loses."
    ]


def test_a_download_keeps_a_summary_s_list_apart_from_the_lines(evening):
    tell(evening.gm, [evening.petra], "The cable was cut.")
    edit_recap(evening.gm, evening.session, title="", summary="- You went down.")
    text = evening.get(evening.player, "transfer:export_chronicle").text
    assert "- You went down.\n\n### What happened\n\n- Petra Voss learned" in text


def test_what_was_read_aloud_is_quoted(evening):
    show_quote(evening.gm, "The wheel is *still* turning.", [evening.petra])
    assert timeline(evening, evening.player) == ["Petra Voss heard: The wheel is still turning."]
    assert "The wheel is still turning." in words(evening.get(evening.gm, "table:log"))


def test_beside_the_summary_a_line_says_who_does_not_know_it(played):
    page = soup(played.get(played.gm, "characters:end_session", played.session))
    lines = {
        line["data-add-line"]: line.get("data-warning") for line in page.select(".chronicle button")
    }
    assert lines["Read the tallies: Failure for Petra Voss; Success for Quill."] is None
    assert "Not known to fourth and third." in lines["Petra Voss and Quill met Pim."]
    assert "Foreman Grue said to Petra Voss: “I slept.”" in lines


def test_the_gm_s_notes_on_a_session_are_theirs_alone(evening):
    typed = {"summary": "You went down.", "gm_notes": "Grue must run."}
    evening.post(evening.gm, "characters:end_session", evening.session, **typed)
    places = (["table:table"], ["rolls:recap", evening.session], ["story:chronicle"])
    for place in (*places, ["transfer:export_chronicle"]):
        assert "Grue must run." in words(evening.get(evening.gm, *place))
        page = words(evening.get(evening.player, *place))
        assert ("You went down." in page, "Grue must run." in page) == (True, False)


def test_it_opens_a_player_s_next_session_until_they_put_it_away(evening):
    tell(evening.gm, [evening.petra], "The cable was cut.")
    evening.post(evening.player, "campaign:mark_read")
    end_session(evening.gm, evening.session)
    start_session(evening.gm)
    assert timeline(evening, evening.player, "table:table") == [
        "Petra Voss learned: The cable was cut."
    ]
    assert not soup(evening.get(evening.player, "table:table")).title.text.startswith("(")
    assert not soup(evening.get(evening.other, "table:table")).select("#previously")
    evening.post(evening.player, "campaign:mark_read", section="previously")
    assert timeline(evening, evening.player, "table:table") == []


def test_the_whole_campaign_s_opens_at_the_latest_and_downloads_whole(evening):
    for number in range(1, 8):
        session = evening.session if number == 1 else start_session(evening.gm)
        tell(evening.gm, [evening.petra], f"Clue *{number}*.")
        edit_recap(evening.gm, session, title=f"Night {number}", summary="")
        end_session(evening.gm, session)
    tell(evening.gm, [evening.petra], "A letter came.")
    latest = timeline(evening, evening.player, "story:chronicle")
    assert latest[0] == "Petra Voss learned: Clue *4*."
    assert latest[-2:] == ["After the session", "Petra Voss learned: A letter came."]
    assert "Clue *1*." in words(evening.get(evening.player, "story:chronicle", whole=1))
    text = evening.get(evening.player, "transfer:export_chronicle").text
    assert text.index("## Session 1: Night 1") < text.index(r"- Petra Voss learned: Clue \*7\*.")


@pytest.mark.parametrize(
    ("words", "quote", "brief"),
    [
        ("Ann learned of “Who fell?”", "Joss did.", "Ann learned of “Who fell?”"),
        ("Ann told Bo", "“A b c d e f g h i j.”", "Ann told Bo: “A b c d e f g h…”"),
        ("Ann learned", "Joss fell.", "Ann learned: Joss fell."),
    ],
)
def test_last_time_s_lines_are_brief(words, quote, brief):
    assert ChronicleLine(None, None, None, "learned", words, quote).in_brief == brief
