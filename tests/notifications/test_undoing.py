"""What has not been sent when its act is undone is never sent."""

import pytest

from campaign.services.acts import undo_act
from notifications.services.delivery import queue_news
from tests.notifications.playing import call
from tests.notifications.sending import eavesdrop


@pytest.mark.parametrize("is_queued", [False, True])
def test_an_undone_call_reaches_neither_discord_nor_a_phone(gempunks, outside, is_queued):
    wren = gempunks.character("Wren", gempunks.player)
    sent_out = eavesdrop(gempunks, gempunks.player, outside)
    called = call(gempunks, wren)
    if is_queued:
        queue_news()
    undo_act(gempunks.gm, called.act)
    assert sent_out() == ""


def test_a_push_that_also_stands_for_another_act_is_sent(gempunks, outside):
    wren = gempunks.character("Wren", gempunks.player)
    sent_out = eavesdrop(gempunks, gempunks.player, outside)
    undone = call(gempunks, wren, task="Swim")
    queue_news()
    call(gempunks, wren, task="Climb")
    queue_news()
    undo_act(gempunks.gm, undone.act)
    sent = sent_out()
    assert ("Swim" in sent, "Climb" in sent, "The GM needs you" in sent) == (False, True, True)
