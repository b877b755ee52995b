"""The hardest pictures that the server accepts."""

from io import BytesIO
from typing import Any

import pillow_heif
import pyvips
from PIL import ExifTags, Image

PHONE = (8064, 6048)  # 48 megapixels
LARGEST = (8192, 8192)


def hardest_pictures() -> dict[str, bytes]:
    photograph, upright = _mottled(*PHONE, bands=3), Image.Exif()
    upright[ExifTags.Base.Orientation] = 6
    heic = BytesIO()
    pillow_heif.register_heif_opener()
    # In tiles and on its side, as an iPhone saves it.
    Image.frombytes("RGB", PHONE, photograph.write_to_memory()).save(
        heic, "HEIF", tile_size=512, exif=upright.tobytes(), enc_params={"preset": "ultrafast"}
    )
    plain = pyvips.Image.black(*LARGEST).new_from_image([200, 100, 50, 200])
    plain = plain.copy(interpretation="srgb")
    return {
        "48-megapixel JPEG": photograph.jpegsave_buffer(Q=90),
        "48-megapixel HEIC": heic.getvalue(),
        "64-megapixel WebP": plain[:3].webpsave_buffer(effort=0),
        "64-megapixel transparent PNG": plain.pngsave_buffer(compression=1),
    }


def _mottled(width: int, height: int, bands: int) -> Any:
    first, *others = (
        pyvips.Image.gaussnoise(width // 16, height // 16, sigma=60, seed=band)
        for band in range(bands)
    )
    small = first.bandjoin(others).cast("uchar").copy(interpretation="srgb").copy_memory()
    return small.resize(16, kernel="linear")
