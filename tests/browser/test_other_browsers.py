"""One player's evening in Firefox and in WebKit, with the GM acting from elsewhere."""

import pytest

from campaign.services.invites import create_invite
from campaign.services.members import add_player
from characters.services.lifecycle import hand_over
from rolls.models import Roll
from rolls.services.corrections import void_roll
from story.services.handouts import show_handout
from tests.browser.engines import Phone
from tests.cast import PASSWORD
from tests.table.evening import QUESTION, TEXTS, set_the_evening

pytestmark = pytest.mark.parametrize("new_tab", ["firefox", "webkit"], indirect=True)


@pytest.fixture
def phone(new_tab):
    return Phone(new_tab())


@pytest.fixture
def table(site, gempunks):
    return set_the_evening(gempunks)


def sign_out_and_go_back(phone):
    phone.tap("#account-menu summary")
    phone.tap("button", "Sign out")
    phone.sees("Sign in", "h1")
    phone.tab.back()
    phone.arrives_at("/accounts/login/?next=")


def test_a_player_s_evening(phone, site, table, dice):
    seat = add_player(table.gm, "Noor")
    hand_over(table.gm, table.wren, seat)
    phone.tab.open(f"{site.url}/join/{create_invite(table.gm, seat=seat).token}/")
    phone.type("[name=username]", "noor")
    phone.type("[name=password]", PASSWORD)
    phone.tap("button", "Join")

    dice(4)
    phone.tap(".roller button[aria-label^='Roll Bluff']")
    phone.sees("Total 5", "#strip-result")

    # The call arrives while Noor is typing, which must not disturb the typing.
    phone.tap("#to-search")
    phone.type("main [name=q]", "tall")
    table.post(table.gm, "table:call", characters=table.wren.id, rows=table.key("History"), dc=5)
    dice(6)
    phone.sees("History")
    assert phone.value_of("main [name=q]") == "tall"
    phone.tap("#attention button", "Roll History")
    phone.tap("#tabs > a", "Table")
    phone.sees("Success", "#strip-result")

    show_handout(table.gm, table.handout, [table.wren])
    phone.sees("Nine down, eight up.")

    site.stop()
    phone.sees("Offline")
    void_roll(table.gm, Roll.objects.first(), "Missed while away")
    site.start()
    phone.sees("Missed while away")
    phone.does_not_see("Offline")

    sign_out_and_go_back(phone)
    assert "Nine down" not in phone.source()


def test_back_after_signing_out_shows_none_of_the_gm_s_secrets(phone, site, table):
    phone.tab.open(site.url + table.url("rolls:edit_fact", table.fact))
    phone.type("[name=username]", "gm")
    phone.type("[name=password]", PASSWORD)
    phone.tap("button", "Sign in")
    phone.sees(TEXTS["answer"], "textarea")

    sign_out_and_go_back(phone)
    assert QUESTION not in phone.source()
