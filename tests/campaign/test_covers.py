import pytest
from django.test import Client

from campaign.models import Picture
from campaign.services.invites import create_invite, revoke_invite
from tests.helpers import soup, words
from tests.story.preparing import picture_file


@pytest.fixture
def covered(xina):
    xina.post(xina.gm, "campaign:edit_cover", picture=picture_file())
    return xina


def cover_on(page):
    picture = soup(page).select_one(".campaign-cover img")
    return picture and picture["src"]


def test_members_see_the_cover_and_outsiders_do_not(covered):
    url = cover_on(covered.client(covered.player).get("/"))
    assert covered.client(covered.player).get(url)["Content-Type"] == "image/webp"
    assert covered.client("outsider").get(url).status_code == 404


def test_an_invite_shows_the_cover_for_as_long_as_it_works(covered):
    invite, stranger = create_invite(covered.gm), Client()
    url = cover_on(stranger.get(f"/join/{invite.token}/"))
    assert stranger.get(url).status_code == 200
    revoke_invite(covered.gm, invite)
    assert stranger.get(url).status_code == 404


def test_a_cover_that_is_replaced_or_removed_leaves_no_picture(covered):
    covered.post(covered.gm, "campaign:edit_cover", picture=picture_file(size=(50, 20)))
    assert Picture.objects.get().width == 50
    covered.post(covered.gm, "campaign:edit_cover", remove="")
    assert not Picture.objects.exists()
    assert cover_on(covered.get(covered.gm, "campaign:settings")) is None


def test_a_file_that_is_no_picture_leaves_the_cover_alone(covered):
    damaged = picture_file()
    damaged.file.truncate(20)
    reply = covered.post(covered.gm, "campaign:edit_cover", picture=damaged)
    assert "damaged" in words(reply)
    assert cover_on(reply)
