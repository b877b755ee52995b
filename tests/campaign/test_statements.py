"""A prepared query gives what its queryset would, for whatever arguments come after the first."""

from uuid import uuid4

import pytest
from django.db.models import Count

from campaign.models import Campaign, Event, Member
from campaign.models.statements import prepared
from characters.models import Character


def test_each_viewer_gets_their_own_rows(xina, gempunks):
    built = []

    @prepared
    def controlled(viewer):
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

    def plain(name):
        return Character.objects.filter(name=name).values_list(*columns)

    assert prepared(plain)("Petra") == list(plain("Petra"))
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


def test_a_key_that_is_worked_into_a_pattern_fails(xina):
    with pytest.raises(AssertionError, match="whole"):
        prepared(Event.objects.known_to)(xina.player)


def test_a_query_that_depends_on_a_setting_fails_and_is_never_shared(xina):
    with pytest.raises(Campaign.DoesNotExist):
        prepared(Character.objects.readable_by)(xina.player)
