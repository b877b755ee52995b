import io
import json
from pathlib import Path
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from campaign.models import Campaign, CampaignRow, Deletion, Picture, User
from campaign.services import disk
from campaign.services.deleting import finish_deletions
from campaign.services.pictures import store_picture
from rolls.models import Attempt, JournalEntry, Roll, RollText
from rolls.models.tallies import SUMS, Tally
from rulebook.refusal import Refusal
from tests.cast import account
from tests.helpers import words
from tests.transfer.bringing import export, upload
from transfer import limits
from transfer.services.archives import unpacking
from transfer.services.archives.format import tables
from transfer.services.archives.packing import write_archive

RELEASED = sorted(Path(__file__).with_name("archives").glob("*.zip"))


def send(content, who="newcomer", **fields):
    client = Client()
    client.force_login(account(who))
    return client.post(reverse("transfer:import_archive"), {"archive": upload(content), **fields})


def imported(content):
    reply = send(content)
    assert reply.status_code == 302, words(reply)
    return account("newcomer").seats.last().campaign


def contents(campaign):
    """Every row, with each id replaced by when its row was made, so that links are compared too."""
    rows = {
        table: list(table.rows_in(campaign).values(*(f.name for f in table.fields)))
        for table in tables()
    }
    created = {
        row["id"]: row["created_at"] for stored in rows.values() for row in stored if "id" in row
    }
    return {
        table.name: sorted(
            str([created.get(v) if isinstance(v, UUID) else v for v in row.values()])
            for row in stored
        )
        for table, stored in rows.items()
    }


def altered(content, name, change, folder=""):
    source, result = ZipFile(io.BytesIO(content)), io.BytesIO()
    with ZipFile(result, "w", ZIP_DEFLATED) as archive:
        for part in source.namelist():
            archive.writestr(
                folder + part, change(source.read(part)) if part == name else source.read(part)
            )
    return result.getvalue()


def with_first_row(**fields):
    def change(content):
        first, _, rest = content.partition(b"\n")
        return json.dumps(json.loads(first) | fields).encode() + b"\n" + rest

    return change


def test_everything_arrives_intact(samples):
    for table in samples:
        copy = imported(export(table, "archive"))
        assert contents(copy) == contents(table.campaign)
        tallies = [
            sorted(Tally.objects.filter(campaign=campaign, rolls__gt=0).values_list(*SUMS))
            for campaign in (copy, table.campaign)
        ]
        assert tallies[0] == tallies[1]
        sides = [
            sorted(RollText.objects.filter(campaign=campaign).values_list("words", "outcome_words"))
            for campaign in (copy, table.campaign)
        ]
        assert sides[0] == sides[1]


def test_a_picture_travels_byte_for_byte(xina):
    drawn = io.BytesIO()
    Image.new("RGB", (3, 2), "teal").save(drawn, "WEBP")
    Picture.objects.create(campaign=xina.campaign, content=drawn.getvalue(), width=3, height=2)
    copy = imported(export(xina, "archive"))
    assert bytes(Picture.objects.get(campaign=copy).content) == drawn.getvalue()


def test_it_holds_no_credentials_and_touches_no_account(samples):
    table = samples[0]
    table.post(table.gm, "campaign:create_invite")
    content = export(table, "archive")
    archive = ZipFile(io.BytesIO(content))
    text = b"".join(map(archive.read, archive.namelist())).decode("latin-1")
    assert table.campaign.invites.get().token not in text
    assert table.player.user.password not in text
    seats = imported(content).members.exclude(user=None)
    assert [(seat.user.username, seat.role) for seat in seats] == [("newcomer", "gm")]


def test_a_player_claims_their_seat_by_invite_and_is_still_locked(samples):
    copy = imported(export(samples[1], "archive"))
    gm, player = Client(), Client()
    gm.force_login(account("newcomer"))
    seat = copy.members.get(name="player")
    gm.post(reverse("campaign:invite_to_seat", args=[copy.id, seat.id]))
    join = reverse("campaign:join", args=[copy.invites.get().token])
    player.post(join, {"username": "returning", "password": "salt and lanterns"})
    assert "Why was the ninth shaft sealed?" in words(
        player.get(reverse("rolls:journal", args=[copy.id]))
    )
    locks = Attempt.objects.filter(character__player=seat, fact__isnull=False, locks=True)
    assert [lock.detail == lock.fact.detail for lock in locks] == [True, True]


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_an_archive_of_each_format_opens_whole(db, path):
    counts = json.loads(ZipFile(path).read("manifest.json"))["rows"]
    campaign = imported(path.read_bytes())
    assert {t.name: t.rows_in(campaign).count() for t in tables() if t.name in counts} == counts
    client = Client()
    client.force_login(account("newcomer"))
    for page in ("table:table", "rolls:history", "rolls:facts", "characters:approvals"):
        assert client.get(reverse(page, args=[campaign.id])).status_code == 200


def test_a_damaged_or_forged_archive_is_refused_and_leaves_nothing(transactional_db, samples):
    table, elsewhere = samples
    content, rolls = export(table, "archive"), "rolls.roll.jsonl"
    forgeries = {
        "not a Rollkeeper archive": content[:-50],
        "newer Rollkeeper": altered(
            content, "manifest.json", lambda c: c.replace(b'"version": 3', b'"version": 4')
        ),
        "rolls.roll.jsonl, line 2": altered(content, rolls, lambda c: c.split(b"\n")[0]),
        "its dice are impossible": altered(content, rolls, with_first_row(faces=[7, 7, 7])),
        "its who is not valid": altered(content, rolls, with_first_row(who="a\0b")),
        "not in the archive": altered(
            content, rolls, with_first_row(player=str(elsewhere.player.id))
        ),
        "unknown field": altered(content, "campaign.member.jsonl", with_first_row(user=1)),
    }
    before = Roll.objects.count()
    for cause, forgery in forgeries.items():
        assert cause in words(send(forgery))
    assert (Campaign.objects.count(), Roll.objects.count()) == (2, before)


def test_one_that_is_too_large_is_refused_before_it_is_read(xina, monkeypatch):
    content = export(xina, "archive")
    monkeypatch.setattr(limits, "UNPACKED_ARCHIVE_BYTES", 1000)
    assert "at most" in words(send(content))


def test_an_interrupted_import_is_never_seen_and_is_cleared_away(xina, monkeypatch):
    def killed(*args):
        raise SystemExit

    content = export(xina, "archive")
    monkeypatch.setattr(unpacking, "_seat", killed)
    with pytest.raises(SystemExit):
        unpacking.import_archive(account("newcomer"), io.BytesIO(content))
    assert not User.objects.get(username="newcomer").seats.exists()
    finish_deletions()
    assert Campaign.objects.count() == 2
    Deletion.objects.update(due_at=timezone.now())
    finish_deletions()
    assert list(Campaign.objects.all()) == [xina.campaign]


def test_nothing_that_sends_messages_is_archived():
    archived = {table.model for table in tables()}
    assert {model for model in apps.get_models() if issubclass(model, CampaignRow)} <= archived
    assert not archived & set(apps.get_app_config("notifications").get_models())


def test_one_that_was_unzipped_and_zipped_again_with_its_folder_opens(xina):
    content = altered(export(xina, "archive"), "", None, folder="The Xina Road/")
    assert contents(imported(content)) == contents(xina.campaign)


def test_a_row_may_point_to_a_later_one_of_its_table(transactional_db, xina, monkeypatch):
    ilsa = xina.character("Ilsa", xina.player)
    told = [
        JournalEntry.objects.create(campaign=xina.campaign, character=ilsa, text=text)
        for text in ("Retold", "First")
    ]
    JournalEntry.objects.filter(id=told[0].id).update(retells=told[1])
    monkeypatch.setattr(unpacking, "BATCH_ROWS", 1)
    copy = imported(export(xina, "archive"))
    assert JournalEntry.objects.get(campaign=copy, text="Retold").retells.text == "First"


def test_a_double_click_makes_one_campaign(xina):
    content = export(xina, "archive")
    assert send(content, once="a1")["Location"] == send(content, once="a1")["Location"]
    assert account("newcomer").seats.count() == 1


def test_only_its_sender_can_watch_an_import_advance(xina, monkeypatch):
    seen = []

    def watch(size=0):
        asked = (reverse("transfer:archive_progress"), {"once": "a1"})
        seen.append([xina.client(who).get(*asked).json() for who in ("newcomer", "player")])

    monkeypatch.setattr(unpacking, "require_room", watch)
    send(export(xina, "archive"), once="a1")
    stored = [own["stored"] for own, _ in seen[1:]]
    assert stored == sorted(stored)
    assert 0 == stored[0] < stored[-1] <= seen[-1][0]["rows"]
    assert not any(others for _, others in seen)


def test_a_small_archive_cannot_fill_the_database(xina):
    content = altered(export(xina, "archive"), "rolls.roll.jsonl", lambda _: b"a" * 40_000_000)
    assert "times its own size" in words(send(content))


@pytest.mark.parametrize("quota", ["CAMPAIGNS", "CHARACTERS", "MEGABYTES"])
def test_an_account_s_limits_apply(xina, settings, quota):
    xina.character("Ilsa")
    settings.QUOTAS = settings.QUOTAS | {quota: 0}
    assert f"ROLLKEEPER_MAX_{quota}" in words(send(export(xina, "archive")))
    assert Campaign.objects.count() == 1


def test_a_campaign_with_all_the_pictures_that_fit_imports_again(xina, settings):
    settings.QUOTAS = settings.QUOTAS | {"MEGABYTES": 1}
    half = b"RIFF....WEBP".ljust(1024 * 1024 // 2)
    store_picture(xina.campaign, Picture(content=half, preview=half, width=1, height=1))
    with pytest.raises(Refusal, match="MAX_MEGABYTES"):
        store_picture(xina.campaign, Picture(content=b"x", width=1, height=1))
    assert Picture.objects.filter(campaign=imported(export(xina, "archive"))).exists()


def test_a_disk_that_fills_up_midway_is_given_back(transactional_db, xina, monkeypatch):
    content, room = export(xina, "archive"), iter([True] * 4)
    monkeypatch.setattr(disk, "has_room", lambda size=0: next(room, False))
    assert "disk is too full" in words(send(content))
    assert Campaign.objects.count() == 1


def test_the_service_writes_no_archive_for_a_player(xina):
    with pytest.raises(PermissionDenied):
        write_archive(xina.player, io.BytesIO())
