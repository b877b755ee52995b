import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.http import http_date

from campaign.services import presence
from campaign.services.members import remove_member
from notifications.models import Device
from notifications.services import outside as connections
from notifications.services.delivery import queue_news
from rolls.services.knowledge.attempts import roll_for
from story.services.handouts import create_handout, show_handout
from tests.helpers import soup, words
from tests.notifications.playing import call, throw
from tests.notifications.sending import deliver, let_waits_pass, subscribe
from tests.notifications.stand_ins import HANG, VANISH
from tests.rolls.playing import offer, write_fact

PAGE = "/accounts/notifications/"


@pytest.fixture
def table(xina):
    xina.wren = xina.character("Wren", xina.player, {"History": 12})
    xina.odo = xina.character("Odo", xina.other, {"History": 12})
    return xina


@pytest.fixture
def phone(table, outside):
    return subscribe(table.client(table.player), outside)


def held_fact(table):
    return write_fact(table, skills=["History"], kind="fact")


def test_a_call_reaches_those_called_and_says_nothing_of_itself(table, outside):
    client = table.client(table.player)
    key = soup(client.get(PAGE)).select_one("#push")["data-server-key"]
    called, *others = (
        subscribe(table.client(member), outside) for member in (table.player, table.other, table.gm)
    )
    call(table, table.wren)
    call(table, table.wren)
    deliver()
    deliver()
    path = table.campaign.get_absolute_url()
    assert called.received == [{"title": "The GM needs you", "path": path}]
    assert called.signed_by == key
    assert [device.received for device in others] == [[], []]


@pytest.mark.parametrize(
    "act",
    [
        lambda table: offer(table, held_fact(table), table.wren),
        lambda table: show_handout(table.gm, create_handout(table.gm, "Map", "X"), [table.wren]),
    ],
    ids=["an offer", "a handout"],
)
def test_whatever_else_waits_is_pushed(table, phone, act):
    act(table)
    deliver()
    assert len(phone.received) == 1


def test_a_gm_is_told_of_a_result_to_word_unless_it_is_their_own_doing(table, outside):
    laptop = subscribe(table.client(table.gm), outside)
    co_gm = table.seat("second")
    co_gm.role = "gm"
    co_gm.save()
    fact = held_fact(table)
    roll_for(table.gm, fact, [table.wren])
    deliver()
    assert laptop.received == []
    roll_for(co_gm, fact, [table.odo])
    deliver()
    assert [push["title"] for push in laptop.received] == ["A player needs you"]


def test_nothing_is_pushed_for_a_roll_or_to_someone_who_is_looking(table, phone):
    throw(table, "Initiative")
    deliver()
    presence.renew(table.player, "a page", visible=True)
    call(table, table.wren)
    deliver()
    assert phone.received == []
    presence.renew(table.player, "a page", visible=False)
    call(table, table.wren)
    deliver()
    assert len(phone.received) == 1


def change_password(table):
    table.player.user.set_password("another long phrase")
    table.player.user.save()


ENDINGS = {
    "signing out": lambda table: table.client(table.player).post(reverse("logout")),
    "turning off": lambda table: table.client(table.player).post(f"{PAGE}off/"),
    "a new password": change_password,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_device_s_pushes_end_with(table, outside, phone, ending):
    call(table, table.wren)
    queue_news()
    ENDINGS[ending](table)
    call(table, table.wren)
    deliver()
    assert outside.asked == []


def test_signing_out_leaves_the_account_s_other_devices(table, outside, phone):
    elsewhere = Client()
    elsewhere.force_login(table.player.user)
    subscribe(elsewhere, outside)
    elsewhere.post(reverse("logout"))
    call(table, table.wren)
    deliver()
    assert outside.asked == [phone.endpoint]


def test_a_removed_player_hears_nothing(table, outside, phone):
    call(table, table.wren)
    remove_member(table.gm, table.player)
    deliver()
    assert outside.asked == []


@pytest.mark.parametrize(
    "reply", [HANG, VANISH, (500, {}, ""), (406, {}, ""), (429, {"Retry-After": 90}, "")]
)
def test_a_push_is_tried_again(table, outside, phone, reply, monkeypatch):
    outside.replies.append(reply)
    call(table, table.wren)
    with monkeypatch.context() as patch:
        patch.setattr(connections, "TIMEOUT_SECONDS", 0.2)
        before = timezone.now()
        deliver()
    assert phone.received == []
    assert (Device.objects.get().due_at - before).total_seconds() >= 2
    let_waits_pass()
    deliver()
    assert len(phone.received) == 1


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize("as_a_date", [False, True])
def test_a_push_waits_as_long_as_it_is_asked_to(table, outside, phone, status, as_a_date):
    before = timezone.now()
    asked = http_date(before.timestamp() + 900) if as_a_date else 900
    outside.replies.append((status, {"Retry-After": asked}, ""))
    call(table, table.wren)
    deliver()
    assert 890 < (Device.objects.get().due_at - before).total_seconds() < 1000


def test_a_campaign_s_pushes_share_a_topic_and_a_token(table, outside, phone):
    for _ in range(2):
        call(table, table.wren)
        deliver()
    first, second = ((headers["Topic"], headers["Authorization"]) for headers in phone.headers)
    assert first == second


def test_a_subscription_is_renewed_only_while_it_is_wanted(table, phone):
    client = table.client(table.player)
    Device.objects.all().delete()
    assert client.get(f"{PAGE}renewal/").json().keys() == {"server_key", "token"}
    client.post(f"{PAGE}off/")
    assert client.get(f"{PAGE}renewal/").json() == {}


@pytest.mark.parametrize(
    ("status", "kept"), [(410, False), (404, False), (403, False), (401, False), (400, True)]
)
def test_a_refused_push_is_given_up(table, outside, phone, status, kept):
    outside.replies.append((status, {}, ""))
    table.client(table.player).post(f"{PAGE}test/")
    deliver()
    deliver()
    assert len(outside.asked) == 1
    assert ("Turn off" in words(table.client(table.player).get(PAGE))) == kept


@pytest.mark.parametrize("field", ["endpoint", "public_key", "auth_secret"])
def test_an_unusable_subscription_is_refused(table, outside, field):
    fields = outside.subscriber().fields | {field: "https://push.example/é"}
    assert table.client(table.player).post(f"{PAGE}on/", fields).status_code == 409
    assert not Device.objects.exists()


def test_without_https_the_page_says_why_not(table, outside, settings):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    client = table.client(table.player)
    assert "only from an https:// address" in words(client.get(PAGE))
    assert client.post(f"{PAGE}on/", outside.subscriber().fields).status_code == 409
