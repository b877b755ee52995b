"""The samples' pictures. They are drawn here, so that the package carries no picture files."""

from functools import cache
from io import BytesIO
from math import sin

from PIL import Image, ImageDraw

from campaign.models import Picture

PAPER, INK, FADED, RED = "#ecdfc0", "#3a2e22", "#b9a67e", "#8c2f22"
MAP_SIZE = (640, 400)
COVER_SIZE = (800, 400)
FACE_SIDE = 320
Place = tuple[str, int, int]


def route_map(*places: Place) -> Picture:
    """A path through the places, of which the last is marked with a cross."""
    return Picture(content=_route_map(places), width=MAP_SIZE[0], height=MAP_SIZE[1])


def silhouette(background: str) -> Picture:
    return Picture(content=_silhouette(background), width=FACE_SIDE, height=FACE_SIDE)


def dunes() -> Picture:
    return Picture(content=_dunes(), width=COVER_SIZE[0], height=COVER_SIZE[1])


@cache
def _dunes() -> bytes:
    width, height = COVER_SIZE
    image = Image.new("RGB", COVER_SIZE, "#f0d9ac")
    draw = ImageDraw.Draw(image)
    draw.circle((width * 0.62, height * 0.42), 46, fill="#fff7e0")
    for layer, colour in enumerate(("#ddb27c", "#c48b58", "#96583a", "#5e3427")):
        crest = [
            (x, height * (0.5 + layer / 8) + 22 * sin(x / (90 + 25 * layer) + 2 * layer))
            for x in range(0, width + 1, 4)
        ]
        draw.polygon([*crest, (width, height), (0, height)], fill=colour)
    return _as_file(image)


@cache
def _route_map(places: tuple[Place, ...]) -> bytes:
    image = Image.new("RGB", MAP_SIZE, PAPER)
    draw = ImageDraw.Draw(image)
    draw.rectangle((12, 12, MAP_SIZE[0] - 12, MAP_SIZE[1] - 12), outline=FADED, width=3)
    draw.line([(x, y) for _, x, y in places], fill=FADED, width=8, joint="curve")
    for name, x, y in places:
        if name == places[-1][0]:
            draw.line((x - 12, y - 12, x + 12, y + 12), fill=RED, width=6)
            draw.line((x - 12, y + 12, x + 12, y - 12), fill=RED, width=6)
        else:
            draw.circle((x, y), 9, fill=INK)
        draw.text((x, y - 20), name, fill=INK, anchor="ms", font_size=20)
    return _as_file(image)


@cache
def _silhouette(background: str) -> bytes:
    image = Image.new("RGB", (FACE_SIDE, FACE_SIDE), background)
    draw = ImageDraw.Draw(image)
    draw.ellipse((40, 220, 280, 440), fill=INK)
    draw.ellipse((108, 92, 212, 228), fill=INK)
    draw.rounded_rectangle((112, 52, 208, 124), 24, fill=INK)
    draw.ellipse((72, 104, 248, 132), fill=INK)
    return _as_file(image)


def _as_file(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "WEBP", quality=85, method=2)
    return file.getvalue()
