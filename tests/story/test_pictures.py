import struct
import sys
from datetime import timedelta
from io import BytesIO

import pytest
import pyvips
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import ExifTags, Image, ImageCms
from pillow_heif import register_heif_opener

from campaign.models import Picture
from campaign.services.pictures import discard_unused_pictures, read_picture, store_picture
from characters.services.lifecycle import copy_character, delete_character, set_hidden
from rulebook.refusal import Refusal
from story.services.handouts import delete_handout, show_handout
from tests.helpers import words
from tests.story.preparing import picture_file, write_handout

register_heif_opener()
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")


def opened(content):
    return Image.open(BytesIO(content))


def colour_at(content, point):
    return opened(content).convert("RGBA").getpixel(point)


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_is_taken(format):
    picture = read_picture(picture_file("red", (64, 48), format))
    assert (picture.width, picture.height, opened(picture.content).format) == (64, 48, "WEBP")
    assert colour_at(picture.content, (5, 5)) == pytest.approx((255, 0, 0, 255), abs=12)


@pytest.mark.parametrize(
    ("colour", "format", "mode", "seen"),
    [
        ((0, 255, 255, 0), "JPEG", "CMYK", (234, 29, 44, 255)),  # the red of a press
        (32896, "PNG", "I;16", (128, 128, 128, 255)),
        (1, "PNG", "1", (255, 255, 255, 255)),
        ((128, 100), "PNG", "LA", (128, 128, 128, 100)),
    ],
)
def test_print_grey_and_transparent_pictures_look_as_they_did(colour, format, mode, seen):
    picture = read_picture(picture_file(colour, format=format, mode=mode))
    assert colour_at(picture.content, (5, 5)) == pytest.approx(seen, abs=6)


@pytest.mark.parametrize("format", ["JPEG", "HEIF", "AVIF", "WEBP", "PNG"])
def test_a_photograph_is_turned_upright_and_loses_its_metadata(format):
    photograph, exif, file = Image.new("RGB", (80, 40), "blue"), Image.Exif(), BytesIO()
    photograph.paste("red", (0, 0, 40, 40))
    exif[ExifTags.Base.Orientation] = 6  # to be turned a quarter clockwise
    exif[ExifTags.Base.Artist] = "Zanzibar"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photograph.save(file, format, exif=exif.tobytes(), icc_profile=profile, xmp=b"<x>Zanzibar</x>")

    content = read_picture(SimpleUploadedFile("photo", file.getvalue())).content
    assert opened(content).size == (40, 80)
    assert colour_at(content, (20, 10)) == pytest.approx((255, 0, 0, 255), abs=20)
    assert not {"exif", "xmp", "icc_profile"} & opened(content).info.keys()
    assert b"Zanzibar" not in content


def test_a_large_picture_is_scaled_down_and_gets_a_preview():
    picture = read_picture(picture_file(size=(2000, 1000), format="JPEG"), 1000)
    assert (opened(picture.content).size, opened(picture.preview).size) == ((1000, 500), (800, 400))


def test_a_long_screenshot_stays_wide_enough_to_read():
    """A tenth of a phone's 1170 × 14000, with a tenth of the usual side."""
    picture = read_picture(picture_file(size=(117, 1400)), 307)
    assert (picture.width, picture.height) == (117, 1400)


def test_a_photograph_with_a_mistyped_tag_is_still_turned_upright():
    orientation = struct.pack(">HHIHH", ExifTags.Base.Orientation, 3, 1, 6, 0)
    resolution_as_text = struct.pack(">HHI4s", ExifTags.Base.XResolution, 2, 3, b"72")
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02" + orientation + resolution_as_text + bytes(4)
    picture = read_picture(picture_file(size=(40, 30), format="JPEG", exif=exif))
    assert (picture.width, picture.height) == (30, 40)


def test_cut_off_metadata_does_not_spoil_a_picture():
    assert read_picture(picture_file(exif=b"MM\0*\0")).width == 40


def test_a_picture_for_print_is_converted_by_its_own_profile():
    teal = pyvips.Image.new_from_buffer(picture_file((40, 130, 140)).read(), "")
    for_print = teal.icc_transform("cmyk", input_profile="srgb").jpegsave_buffer(Q=95)
    assert (opened(for_print).mode, "icc_profile" in opened(for_print).info) == ("CMYK", True)
    picture = read_picture(SimpleUploadedFile("print.jpg", for_print))
    assert colour_at(picture.content, (5, 5)) == pytest.approx((40, 130, 140, 255), abs=12)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux reports the memory in use")
def test_a_picture_that_needs_too_much_memory_is_refused_for_that_reason(settings):
    settings.QUOTAS = settings.QUOTAS | {"PICTURE_MEMORY": 5}
    with pytest.raises(Refusal, match=r"more memory.*ROLLKEEPER_MAX_PICTURE_MEMORY"):
        read_picture(picture_file())


def test_a_very_thin_picture_is_taken():
    assert read_picture(picture_file(size=(20_000, 1))).height == 1


def test_nothing_that_follows_the_pixels_is_kept():
    upload = SimpleUploadedFile("a.gif", picture_file(format="GIF").read() + b"<script>x</script>")
    assert b"script" not in read_picture(upload).content


@pytest.mark.parametrize(
    "content",
    [
        b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(1)'/>",
        b"<html><script>alert(1)</script></html>",
        picture_file(format="TIFF").read(),
        *(picture_file(size=(300, 300), format=name).read()[:-40] for name in FORMATS),
    ],
    ids=["SVG", "HTML", "TIFF", *(f"cut-off {name}" for name in FORMATS)],
)
def test_anything_else_is_refused_with_the_formats_named(content):
    with pytest.raises(Refusal, match="JPEG, PNG"):
        read_picture(SimpleUploadedFile("picture.png", content))


@pytest.mark.parametrize("side", [9_000, 14_000])
def test_too_many_pixels_are_refused_before_any_is_decoded(side):
    header_only = picture_file(0, (side, side), mode="1").read()[:200]
    with pytest.raises(Refusal, match="64 megapixels"):
        read_picture(SimpleUploadedFile("huge.png", header_only))


def test_too_many_bytes_are_refused():
    with pytest.raises(Refusal, match="25 MB"):
        read_picture(SimpleUploadedFile("big.png", bytes(25 * 1024 * 1024 + 1)))


def test_a_picture_goes_with_the_last_row_that_shows_it(xina):
    rider = xina.character("Rider")
    handout = write_handout(xina, picture=picture_file())
    show_handout(xina.gm, handout, [rider])
    delete_handout(xina.gm, handout)
    assert Picture.objects.exists()
    delete_character(xina.gm, rider)
    assert not Picture.objects.exists()


def test_a_picture_that_nothing_has_taken_up_is_kept_for_some_days(xina):
    used = write_handout(xina, picture=picture_file()).picture_id
    store_picture(xina.campaign, Picture(content=b"old", width=1, height=1))
    Picture.objects.update(created_at=timezone.now() - timedelta(days=31))
    recent = store_picture(xina.campaign, Picture(content=b"new", width=1, height=1))
    discard_unused_pictures()
    assert set(Picture.objects.values_list("id", flat=True)) == {used, recent.id}


class TestPortraits:
    def upload(self, table, who, character, colour="red"):
        reply = table.post(who, "story:portrait", character, picture=picture_file(colour))
        character.refresh_from_db()
        return reply

    def status(self, table, who, character):
        return table.get(who, "story:picture", character.portrait_id).status_code

    def test_a_player_sets_their_own_and_the_table_sees_it(self, xina):
        wren = xina.character("Wren", xina.player)
        assert self.upload(xina, xina.other, wren).status_code == 403
        self.upload(xina, xina.player, wren)
        reply = xina.get(xina.other, "story:picture", wren.portrait_id)
        assert (reply["Content-Type"], reply["X-Content-Type-Options"]) == ("image/webp", "nosniff")
        assert "no-store" in reply["Cache-Control"]
        assert self.status(xina, "outsider", wren) == 404

    def test_an_npc_s_is_served_only_while_it_is_shown(self, xina):
        rider = xina.character("Rider", hidden=True)
        self.upload(xina, xina.gm, rider)
        assert [self.status(xina, who, rider) for who in (xina.gm, xina.player)] == [200, 404]
        set_hidden(xina.gm, rider, hidden=False)
        assert self.status(xina, xina.player, rider) == 200

    def test_one_that_nobody_has_any_more_is_deleted(self, xina):
        rider = xina.character("Rider")
        self.upload(xina, xina.gm, rider)
        self.upload(xina, xina.gm, rider, "blue")
        assert Picture.objects.get().id == rider.portrait_id
        copy = copy_character(xina.gm, rider)
        delete_character(xina.gm, rider)
        copy.refresh_from_db()
        assert Picture.objects.count() == bool(copy.portrait_id)
        xina.post(xina.gm, "story:portrait", copy, remove="")
        assert not Picture.objects.exists()

    def test_a_bad_file_is_explained_and_the_old_portrait_stays(self, xina):
        wren = xina.character("Wren", xina.player)
        self.upload(xina, xina.player, wren)
        reply = xina.post(
            xina.player, "story:portrait", wren, picture=SimpleUploadedFile("a", b"a")
        )
        assert "That file is damaged" in words(reply)
        assert self.status(xina, xina.player, wren) == 200
