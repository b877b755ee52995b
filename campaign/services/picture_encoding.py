"""A program that turns one picture file into WebP. `pictures.py` runs it for each upload.

It is a process of its own so that its memory can be capped, and is all given back when it ends,
and so that a decoder which crashes on a bad file takes nothing with it. It does not load Django.

    python picture_encoding.py MEGABYTES FOLDER SIDE [FOLDER SIDE ...]

It reads FOLDER/upload, writes FOLDER/content and perhaps FOLDER/preview, and prints the size.
It stops at the first that fails.
"""

import mmap
import os
import sys
import threading
import time
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

MOST_MEGAPIXELS = 64
PREVIEW_SIDE = 800
# A long picture, such as a screenshot of a whole page, would be unreadable if it were fitted into
# a square. It keeps this share of the side as its breadth, up to so many sides in length.
LEAST_BREADTH, MOST_LENGTH = 0.4, 5
LOADERS = ("Jpeg", "Png", "Webp", "Nsgif", "Heif")
# libvips reads AVIF, but its wheels leave out the decoder for HEIC, which iPhones use.
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")


class Failure(IntEnum):
    """The program's exit codes."""

    UNREADABLE = 10
    TOO_MANY_PIXELS = 11
    OUT_OF_MEMORY = 12


def main(megabytes: str, *jobs: str) -> None:
    _stay_small(int(megabytes))
    for folder, side in zip(jobs[::2], jobs[1::2], strict=True):
        _convert(Path(folder), int(side))


def _convert(folder: Path, side: int) -> None:
    try:
        width, height = _write(_read(folder / "upload", side), folder / "content")
        if _box(width, height, PREVIEW_SIDE) < max(width, height):
            _write(_read(folder / "content", PREVIEW_SIDE), folder / "preview")
    except ImportError:
        raise  # the installation is at fault, and not the picture
    except Exception as error:  # decoders report a damaged file in many ways
        words = f"{type(error).__name__}: {error}"
        print(words, file=sys.stderr)
        sys.exit(Failure.OUT_OF_MEMORY if "memory" in words.lower() else Failure.UNREADABLE)
    print(width, height, flush=True)


def _stay_small(megabytes: int) -> None:
    # Each thread would hold its own rows of the picture, and take a core from play.
    os.environ["VIPS_CONCURRENCY"] = "1"
    if sys.platform == "linux":
        os.nice(10)
        threading.Thread(target=_watch_memory, args=[megabytes], daemon=True).start()


def _watch_memory(megabytes: int) -> None:
    """A resource limit would not do: it counts the large blocks that decoders never touch."""
    most_pages = megabytes * 1_000_000 // mmap.PAGESIZE
    while int(Path("/proc/self/statm").read_text().split()[1]) < most_pages:
        time.sleep(0.002)
    os._exit(Failure.OUT_OF_MEMORY)


@cache
def _vips() -> Any:
    import pyvips

    pyvips.cache_set_max(0)
    pyvips.operation_block_set("VipsForeignLoad", True)
    for loader in LOADERS:
        pyvips.operation_block_set(f"VipsForeignLoad{loader}", False)
    return pyvips


def _read(path: Path, side: int) -> Any:
    """Upright, in sRGB and no larger than is asked. Most formats are shrunk as they are read."""
    with path.open("rb") as file:
        is_heic = file.read(12)[8:] in HEIC_BRANDS
    if is_heic:
        whole = _read_heic(path)
        box = _box(whole.width, whole.height, side)
        # Copied, so that the whole photograph is let go before the encoder needs its memory.
        return whole.thumbnail_image(box, **_options_for(whole)).copy_memory()
    header = _vips().Image.new_from_file(str(path))
    _check_size(header.width, header.height)
    box, options = _box(header.width, header.height, side), _options_for(header)
    del header  # its decoder holds memory
    return _vips().Image.thumbnail(str(path), box, fail_on="truncated", **options)


def _options_for(image: Any) -> dict[str, str]:
    """Converting colours takes longer than all the rest, so what is in sRGB already is spared."""
    is_srgb = image.interpretation == "srgb" and not image.get_typeof("icc-profile-data")
    return {"size": "down"} if is_srgb else {"size": "down", "export_profile": "srgb"}


def _read_heic(path: Path) -> Any:
    import pillow_heif

    pillow_heif.options.DECODE_THREADS = 1
    photo = pillow_heif.open_heif(path)
    _check_size(*photo.size)
    decoded = photo.data  # this takes the most memory of all, so libvips is loaded after it
    pixels = _vips().Image.new_from_memory(decoded, *photo.size, len(photo.mode), "uchar")
    pixels = pixels.copy(interpretation="srgb" if "RGB" in photo.mode else "b-w")
    if profile := photo.info.get("icc_profile"):
        pixels.set_type(_vips().GValue.blob_type, "icc-profile-data", profile)
    return pixels


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_MEGAPIXELS * 1024 * 1024:
        sys.exit(Failure.TOO_MANY_PIXELS)


def _box(width: int, height: int, side: int) -> int:
    """The side of the square into which the picture is fitted."""
    breadth, length = sorted((width, height))
    return round(side * min(max(1, LEAST_BREADTH * length / breadth), MOST_LENGTH))


def _write(pixels: Any, path: Path) -> tuple[int, int]:
    # With any more effort than the least, uneven transparency can take a minute to compress.
    pixels.webpsave(str(path), Q=85, effort=0 if pixels.hasalpha() else 2, keep="none")
    return pixels.width, pixels.height


if __name__ == "__main__":
    main(*sys.argv[1:])
