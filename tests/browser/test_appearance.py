"""What a page weighs, and whether what is on it can be read."""

import gzip
from io import BytesIO

from PIL import Image

from campaign.services.pictures import read_picture
from rolls.models import Roll
from story.services.handouts import create_handout
from tests.browser.acts import Phone
from tests.browser.conftest import LAPTOP
from tests.rolls.playing import roll
from tests.story.preparing import picture_file
from tests.table.evening import set_the_evening

LOADED_FACES = """async () => [...(await document.fonts.ready)]
  .filter((face) => face.status === "loaded").map((face) => face.family.replaceAll('"', ""))"""


def test_the_table_s_first_load_is_under_200_kb_with_its_typefaces(site, browse, gempunks):
    table = set_the_evening(gempunks)
    page, replies = browse(viewport=LAPTOP), {}
    session = table.client(table.gm).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    page.on("response", lambda reply: replies.setdefault(reply.url, reply))
    page.goto(table.campaign.get_absolute_url())
    assert set(page.evaluate(LOADED_FACES)) == {"Inter", "Rollkeeper Text"}
    assert sum(len(gzip.compress(reply.body())) for reply in replies.values()) < 200_000


def test_a_transparent_picture_has_paper_behind_it_in_the_dark(site, browse, xina):
    clear = read_picture(picture_file((0, 0, 0, 0), mode="RGBA"))
    handout = create_handout(xina.gm, "The map", picture=clear)
    page = browse(xina, xina.gm, color_scheme="dark")
    page.goto(handout.get_absolute_url())
    drawn = Image.open(BytesIO(page.locator("main img").first.screenshot())).convert("L")
    assert drawn.getpixel((20, 15)) > 230


def test_the_log_gives_a_roll_s_words_room(site, browse, xina, dice):
    wren = xina.character("Wren", xina.player, {"Lockpicking": 12})
    dice(1, 3, 4)
    roll(xina, xina.player, wren, "Lockpicking")
    Roll.objects.update(about="In place of Traps, as a related skill")
    phone = Phone(browse(xina, xina.player))
    phone.open_log()
    assert phone.log.locator(".line-title").bounding_box()["width"] > 170
