"""Cuts the two typefaces down to what a page needs. Run it only to change them.

    pip install fonttools brotli
    python scripts/subset_fonts.py FOLDER

FOLDER holds InterVariable.woff2 and the four CharisSIL-*.ttf files. Text in any other alphabet is
drawn in the device's own fonts.
"""

import sys
from pathlib import Path

from fontTools.subset import Options, Subsetter, parse_unicodes
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

OUTPUT = Path(__file__).parent.parent / "static/vendor/fonts"
LATIN = "20-7E A0-17F 218-21B 2BC 2010-2015 2018-201E 2020-2022 2026 2039-203A 20AC 2212"
SYMBOLS = "2190-2193 2264-2265 25CB 25CF 2713"
NAME_RECORDS = (1, 3, 4, 6, 16, 18)


def subset(path: Path, characters: str, features: list[str]) -> TTFont:
    font = TTFont(path)
    options = Options(layout_features=["kern", *features], hinting=False, name_IDs=["*"])
    options.drop_tables += ["Silt", "Feat", "Glat", "Gloc", "Silf", "Sill"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes=parse_unicodes(characters))
    subsetter.subset(font)
    return font


def save(font: TTFont, name: str) -> None:
    font.flavor = "woff2"
    font.save(OUTPUT / f"{name}.woff2")


def main(folder: Path) -> None:
    inter = subset(folder / "InterVariable.woff2", f"{LATIN} {SYMBOLS}", ["tnum"])
    save(instantiateVariableFont(inter, {"opsz": 14, "wght": (400, 700)}), "inter")

    for style in ("Regular", "Italic", "Bold", "BoldItalic"):
        charis = subset(folder / f"CharisSIL-{style}.ttf", LATIN, ["liga"])
        # The licence reserves the name Charis for unchanged copies.
        for record in charis["name"].names:
            if record.nameID in NAME_RECORDS:
                is_family = record.nameID in (1, 16)
                record.string = "Rollkeeper Text" if is_family else f"RollkeeperText-{style}"
        save(charis, f"text-{style.lower()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
