from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from campaign.models import GMS, Event
from campaign.services.pictures import read_picture
from campaign.services.sessions import end_session, start_session
from notifications.models import DiscordChannel, DiscordPost
from notifications.services import discord
from notifications.services import outside as connections
from notifications.services.delivery import discard_stale_messages
from notifications.services.discord_text import Message, escaped, length_of
from rolls.models import Roll, Visibility
from rolls.services.corrections import reveal_roll, void_roll
from story.models import Handout
from story.services.handouts import create_handout, show_handout
from tests.cast import Table
from tests.helpers import words
from tests.notifications.playing import call, throw
from tests.notifications.sending import PUBLIC_URL, connect_discord, deliver, let_waits_pass
from tests.notifications.stand_ins import HANG, TOKEN, TRICKLE, VANISH, WEBHOOK
from tests.rolls.playing import roll
from tests.story.preparing import picture_file


@pytest.fixture
def table(gempunks, outside):
    gempunks.wren = gempunks.character("Wren", gempunks.player, {"History": 4})
    gempunks.odo = gempunks.character("Odo", gempunks.other, {"History": 2})
    throw(gempunks, "Before Discord")
    connect_discord(gempunks, outside)
    return gempunks


def status(table):
    return words(table.get(table.gm, "notifications:discord"))


def seconds_to_wait():
    return (DiscordChannel.objects.get().due_at - timezone.now()).total_seconds()


@pytest.mark.parametrize(
    ("game", "skill", "terms", "faces", "result"),
    [
        ("2d6", "Recall", {}, (3, 4), "Rolled 7, Recall +0 = 7. Partial success"),
        (
            "d20",
            "History",
            {"dc": 15, "edge": 1},
            (4, 17),
            "Rolled 17 (Advantage), History +0 = 17 against DC 15. Success",
        ),
        (
            "percentile",
            "History",
            {"dc": 2},
            (80,),
            "Rolled 80 against History 10, needing Hard (5). Failure",
        ),
        (
            "sixes",
            "Learning",
            {"dc": 2},
            (6, 2, 3),
            "Rolled 1 hit with Learning 0, Wits +3 = 3 against Difficulty 2. Failure",
        ),
    ],
)
def test_a_preset_s_roll_is_posted_in_its_own_words(
    db, outside, dice, game, skill, terms, faces, result
):
    table = Table(game)
    wren = table.character("Wren", table.player)
    connect_discord(table, outside)
    dice(*faces)
    roll(table, table.player, wren, skill, **terms)
    deliver()
    assert outside.heard.splitlines() == [f"**Wren: {skill}**", result]


class TestWhatIsPosted:
    def test_an_open_roll_and_then_its_void(self, table, outside, dice):
        dice(3)
        roll(table, table.player, table.wren, "History", dc=6)
        void_roll(table.gm, Roll.objects.get(character=table.wren), "Wrong skill")
        deliver()
        name, result, void, reason = outside.heard.splitlines()
        assert (name, void) == ("**Wren: History**", "**Void: Wren: History**")
        assert "= 7 against DC 6" in result
        assert reason == "Wrong skill"

    @pytest.mark.parametrize("visibility", ["private", "blind", "gm"])
    def test_no_other_roll_or_call_even_once_it_is_revealed(self, table, outside, visibility):
        roll(table, table.gm, table.wren, "History", visibility=visibility)
        hidden = Roll.objects.get(character=table.wren)
        reveal_roll(table.gm, hidden)
        void_roll(table.gm, hidden, "Wrong skill")
        call(table, table.wren, visibility=visibility)
        deliver()
        assert outside.asked == []

    def test_no_number_of_an_npc(self, table, outside, dice):
        grue = table.character("Grue", None, {"History": 41}, hidden=False)
        dice(3)
        roll(table, table.gm, grue, "History", dc=6, visibility=Visibility.OPEN)
        deliver()
        assert "Grue" in outside.heard
        assert not any(letter.isdigit() for letter in outside.heard)

    def test_an_open_call_with_a_link_but_no_npc_or_dc(self, table, outside):
        call(table, table.wren, table.odo, table.character("Lurker", None, {"History": 3}), dc=7)
        deliver()
        assert outside.heard.splitlines() == [
            "**The GM calls for History: Cross the ravine**",
            "Odo, Wren",
            f"<{PUBLIC_URL}{table.campaign.get_absolute_url()}>",
        ]

    def test_a_handout_as_it_was_shown_once_everyone_has_seen_it(self, table, outside):
        Image.new("RGB", (8, 8)).save(file := BytesIO(), "PNG")
        picture = read_picture(SimpleUploadedFile("map.png", file.getvalue()))
        show_handout(table.gm, create_handout(table.gm, "For one", "Hush"), [table.wren])
        letter = create_handout(table.gm, "A letter", "Come at *dusk*", picture)
        show_handout(table.gm, letter, [table.wren, table.odo])
        Handout.objects.update(text="An unseen draft")
        deliver()
        assert outside.heard.splitlines()[:2] == ["**A letter**", "Come at dusk"]
        assert outside.pictures == [bytes(picture.content)]

    def test_a_handout_s_numbers_and_addresses(self, table, outside):
        text = "3. Row\n4. See the [map](https://example.org)"
        show_handout(table.gm, create_handout(table.gm, "Orders", text), [table.wren, table.odo])
        deliver()
        shown = outside.heard.replace("\\", "").splitlines()
        assert shown[1:3] == ["3. Row", "4. See the map (https://example.org)"]

    def test_a_recap_and_the_next_date(self, table, outside):
        when, session = timezone.now() + timedelta(days=7), start_session(table.gm)
        end_session(table.gm, session, title="The Ninth", summary="It **sang**.", next_game_at=when)
        deliver()
        for part in ("The Ninth", "It sang.", f"<t:{int(when.timestamp())}:F>"):
            assert part in outside.heard

    def test_only_what_the_gm_chose(self, table, outside):
        table.post(table.gm, "notifications:discord_topics", calls="on")
        table.post(table.gm, "notifications:discord", webhook=WEBHOOK)
        throw(table, "Unwanted")
        call(table, table.wren)
        deliver()
        assert "Cross the ravine" in outside.heard
        assert "Unwanted" not in outside.heard

    def test_many_rolls_go_in_order_in_few_messages(self, table, outside):
        labels = [f"Throw {number:02} {'x' * 60}" for number in range(60)]
        for label in labels:
            throw(table, label)
        deliver()
        assert sorted(labels, key=outside.heard.index) == labels
        assert len(outside.messages) < 6


class TestUsersText:
    def test_mentions_and_links_are_broken_up(self):
        typed = "@everyone <@1> <#2> ||x|| :smile: https://a.example\n-# small\n1. first"
        assert escaped(typed, 200) == (
            r"\@everyone \<\@1\> \<\#2\> \|\|x\|\| \:smile: https\:\/\/a.example"
            "\n\\-\\# small\n1\\. first"
        )

    @settings(max_examples=200)
    @given(st.text("ab1.\\*_~`|<>[]()@#-:/", min_size=1, max_size=12))
    def test_markdown_shows_it_as_typed(self, typed):
        _, line, _ = MarkdownIt().enable("strikethrough").parse(escaped(f"{typed}", 100))
        assert [(part.type, part.content) for part in line.children] == [("text", typed)]

    @pytest.mark.parametrize("letter", ["a", "*", "\\", "🎲"])
    def test_a_long_text_is_cut_and_keeps_its_link(self, letter):
        text = Message(letter * 900, letter * 50_000, "<https://a.example/>").text
        assert length_of(text) <= 2000
        assert text.endswith("…\n<https://a.example/>")


class TestWhenDiscord:
    @pytest.mark.parametrize(
        ("headers", "body"),
        [({}, {"retry_after": 300.5, "global": False}), ({"Retry-After": 300}, "<html>")],
    )
    def test_limits_us_we_wait_as_asked(self, table, outside, headers, body):
        outside.replies.append((429, headers, body))
        throw(table, "First")
        deliver()
        throw(table, "Second")
        table.post(table.gm, "notifications:test_discord")
        deliver()
        assert len(outside.asked) == 1
        assert 240 < seconds_to_wait() < 301
        let_waits_pass()
        deliver()
        assert outside.heard.index("First") < outside.heard.index("Second")

    def test_limits_the_whole_server_other_campaigns_wait_too(self, table, xina, outside):
        connect_discord(xina, outside)
        outside.replies.append((429, {"X-RateLimit-Global": "true"}, {"retry_after": 300}))
        throw(table, "First")
        throw(xina, "Elsewhere")
        deliver()
        assert len(outside.asked) == 1

    def test_says_that_the_limit_is_near_we_wait_before_reaching_it(self, table, outside):
        headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 200.5}
        outside.replies.append((200, headers, {}))
        throw(table, "First")
        deliver()
        assert 140 < seconds_to_wait() < 201

    @pytest.mark.parametrize("reply", [HANG, TRICKLE, VANISH, (503, {}, "Busy")], ids=str)
    def test_fails_we_try_again_in_order(self, table, outside, reply, monkeypatch, caplog):
        outside.replies.append(reply)
        throw(table, "First")
        with monkeypatch.context() as patch:
            patch.setattr(connections, "TIMEOUT_SECONDS", 0.2)
            deliver()
        assert "cannot be reached" in status(table)
        throw(table, "Second")
        let_waits_pass()
        deliver()
        assert outside.heard.index("First") < outside.heard.index("Second")
        assert "Connected" in status(table)
        assert TOKEN not in caplog.text

    def test_stays_away_for_a_day_we_give_the_message_up(self, table, outside):
        outside.replies.append(VANISH)
        throw(table, "Old news")
        deliver()
        DiscordPost.objects.update(created_at=timezone.now() - timedelta(hours=25))
        discard_stale_messages()
        let_waits_pass()
        deliver()
        assert outside.messages == []

    def test_has_lost_the_webhook_we_stop_and_tell_the_gm(self, table, outside):
        outside.replies.append((404, {}, {"code": 10015, "message": "Unknown Webhook"}))
        for label in ("First", "Second"):
            throw(table, label)
            let_waits_pass()
            deliver()
        assert table.post(table.gm, "notifications:test_discord").status_code == 409
        assert len(outside.asked) == 1
        assert "no longer knows this webhook" in status(table)
        for page in ("campaign:settings", "table:table"):
            assert "Discord has stopped" in words(table.get(table.gm, page))
            assert "Discord has" not in words(table.get(table.player, page))
        connect_discord(table, outside)
        assert outside.messages == []

    @pytest.mark.parametrize("code", [400, 307])
    def test_refuses_or_redirects_one_message_we_go_on_to_the_next(self, table, outside, code):
        outside.replies.append((code, {"Location": f"http://127.0.0.1:{outside.server_port}"}, ""))
        throw(table, "First")
        deliver()
        assert len(outside.asked) == 1
        assert "Discord refused" in status(table)
        throw(table, "Second")
        deliver()
        assert "Second" in outside.heard

    @pytest.mark.parametrize(
        ("http_status", "code", "advice"),
        [
            (400, 220001, "forum"),
            (404, 10003, "deleted"),
            (400, 200000, "filter"),
            (400, 1, "Later"),
        ],
    )
    def test_says_why_it_refuses_the_gm_is_told(self, table, outside, http_status, code, advice):
        outside.replies.append((http_status, {}, {"code": code}))
        throw(table, "First")
        deliver()
        assert advice in status(table)
        assert ("is a forum" in status(table)) == (code == 220001)

    def test_refuses_one_of_several_joined_messages_the_others_arrive(self, table, outside):
        blocked = (400, {}, {"code": 200000})
        outside.replies.extend([blocked, None, blocked])
        for label in ("First", "Rude", "Third"):
            throw(table, label)
        deliver()
        assert ["First" in outside.messages[0], "Third" in outside.messages[1]] == [True, True]
        assert "Rude" not in outside.heard

    def test_would_not_take_a_large_picture_it_gets_the_small_copy(
        self, table, outside, monkeypatch
    ):
        picture = read_picture(picture_file(size=(1800, 1200)))
        monkeypatch.setattr(discord, "LARGEST_FILE", len(picture.content) - 1)
        show_handout(
            table.gm, create_handout(table.gm, "A map", "", picture), [table.wren, table.odo]
        )
        deliver()
        assert outside.pictures == [bytes(picture.preview)] != [b""]

    def test_refuses_a_picture_the_words_still_arrive(self, table, outside):
        outside.replies.append((413, {}, {"code": 40005}))
        handout = create_handout(table.gm, "A map", "", read_picture(picture_file()))
        show_handout(table.gm, handout, [table.wren, table.odo])
        deliver()
        assert ("A map" in outside.heard, outside.pictures) == (True, [])


@pytest.mark.parametrize(
    "button", ["discord", "discord_topics", "test_discord", "disconnect_discord"]
)
def test_a_change_to_the_channel_signals_the_gms_alone(table, button):
    """A channel is no `CampaignRow`, so the guard against silent changes does not watch it."""
    news = Event.objects.filter(id__gt=Event.objects.latest("id").id)
    table.post(table.gm, f"notifications:{button}", webhook=WEBHOOK)
    assert [event.audience for event in news] == [GMS]


class TestTheUrl:
    @pytest.mark.parametrize(
        "pasted",
        [
            f" {WEBHOOK}/\n",
            f"<{WEBHOOK}?wait=true>",
            WEBHOOK.replace("discord.com/api", "canary.discordapp.com/api/v9"),
            WEBHOOK.removeprefix("https://"),
        ],
    )
    def test_is_taken_as_people_paste_it(self, xina, outside, pasted):
        xina.post(xina.gm, "notifications:discord", webhook=pasted)
        deliver()
        assert "Rollkeeper is connected to The Xina Road" in outside.heard

    def test_can_name_a_thread(self, xina, outside):
        xina.post(xina.gm, "notifications:discord", webhook=f"{WEBHOOK}?thread_id=55")
        deliver()
        assert "thread_id=55" in outside.asked[0]

    @pytest.mark.parametrize("pasted", ["https://discord.gg/invite", f"{WEBHOOK}/../../users"])
    def test_is_refused_if_it_is_anything_else(self, xina, pasted):
        reply = xina.post(xina.gm, "notifications:discord", webhook=pasted)
        assert "not a Discord webhook URL" in words(reply)
        assert not DiscordChannel.objects.exists()

    def test_is_in_no_page_or_archive(self, table):
        assert TOKEN not in table.get(table.gm, "notifications:discord").text
        archive = ZipFile(BytesIO(table.get(table.gm, "transfer:export_archive").getvalue()))
        assert not any(TOKEN.encode() in archive.read(name) for name in archive.namelist())

    def test_is_forgotten_with_whatever_waited_for_it(self, table, outside):
        table.post(table.gm, "notifications:test_discord")
        table.post(table.gm, "notifications:disconnect_discord")
        throw(table, "Unheard")
        deliver()
        assert outside.asked == []
