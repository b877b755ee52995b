"""A prepared query gives what its queryset would, for whatever arguments come after the first."""

from uuid import uuid4

import pytest
from django.db.models import Count
from django.utils import timezone

from campaign.models import Campaign, Event, Member
from campaign.models.statements import Misuse, prepared
from characters.models import Character


def test_each_viewer_gets_their_own_rows(xina, gempunks):
    built = []

    @prepared
    def controlled(viewer):
        if viewer not in viewers:  # a stand-in
            built.append(viewer.role)
        return Character.objects.controlled_by(viewer).order_by("name")

    viewers = []
    for table in (xina, gempunks):
        other = table.seat(f"other at {table.campaign.game_key}")
        table.character("Petra", table.player)
        table.character("Tam", other)
        viewers += [table.gm, table.player, other]

    for viewer in viewers:
        assert controlled(viewer) == list(Character.objects.controlled_by(viewer).order_by("name"))
    assert built == ["gm", "player"]


def test_rows_are_read_as_django_reads_them(xina):
    petra = xina.character("Petra", xina.player)
    columns = ("id", "created_at", "attributes", "hidden", "player__name")

    def joined(ids):
        rows = Character.objects.filter(id__in=ids).select_related("player", "character_class")
        return rows.annotate(lines=Count("id")).defer("notes")

    def plain(*, name):
        return Character.objects.filter(name=name).values_list(*columns)

    assert prepared(plain)(name="Petra") == list(plain(name="Petra"))
    (ours,), (djangos,) = prepared(joined)([uuid4(), petra.id]), joined([petra.id])
    assert vars(ours) | {"_state": None} == vars(djangos) | {"_state": None}
    assert Character.player.is_cached(ours)
    assert (ours.player.created_at, ours.character_class) == (xina.player.created_at, None)


def test_an_empty_list_needs_no_query(xina, django_assert_num_queries):
    seats = prepared(lambda ids: Member.objects.filter(id__in=ids))
    with django_assert_num_queries(0):
        assert seats([]) == []
    assert seats({xina.gm.id}) == [xina.gm]


def test_none_means_what_it_does_in_a_queryset(xina):
    petra, npc = xina.character("Petra", xina.player), xina.character("Grue")
    owned_by = prepared(lambda player_id: Character.objects.filter(player=player_id))
    assert (owned_by(None), owned_by(xina.player.id)) == ([npc], [petra])
    assert prepared(lambda ids: Character.objects.filter(id__in=ids))([None, npc.id]) == [npc]


def test_a_keyword_shapes_the_query(xina):
    seats = prepared(lambda campaign, *, limit: campaign.members.all()[:limit])
    assert [len(seats(xina.campaign, limit=limit)) for limit in (1, 2, 1)] == [1, 2, 1]


def test_a_preview_gets_sql_of_its_own(xina):
    seats = prepared(lambda seat: Member.objects.filter(id=None if seat.is_preview else seat.id))
    assert seats(xina.player) == [xina.player]
    xina.player.is_preview = True
    assert seats(xina.player) == []


MISUSES = {
    "by keyword": lambda table: prepared(lambda limit: Member.objects.all()[:limit])(2),
    "str by keyword": lambda table: prepared(lambda name: Member.objects.filter(name=name))(""),
    "by position": lambda table: prepared(Character.objects.known_to)(viewer=table.gm),
    "whole": lambda table: prepared(Event.objects.known_to)(table.player),
    "no query": lambda table: prepared(Character.objects.readable_by)(table.player),
    "time": lambda table: prepared(lambda: Member.objects.filter(created_at__lt=timezone.now()))(),
}


@pytest.mark.parametrize("message", MISUSES)
def test_a_query_that_could_give_wrong_rows_later_is_refused_at_once(xina, message):
    with pytest.raises(Misuse, match=message):
        MISUSES[message](xina)


def test_any_other_difference_from_the_plain_queryset_fails_under_test(xina):
    names = ["gm"]
    named = prepared(lambda campaign: campaign.members.filter(name=names[-1]))
    assert named(xina.campaign) == [xina.gm]
    names.append("player")
    with pytest.raises(AssertionError, match="differs"):
        named(Campaign(id=uuid4()))
