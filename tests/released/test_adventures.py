"""A Markdown adventure that a release exported still imports, with nothing to correct."""

import re
from pathlib import Path

import pytest

from rolls.models import Fact
from story.models import Handout, Mystery, Scene
from tests.transfer.bringing import bring

FILES = Path(__file__).parent / "4854f9f"
HEADINGS = {
    Scene: "## ",
    Fact: "### Fact: ",
    Handout: "### Handout: ",
    Mystery: "Mystery: ",
}


@pytest.mark.parametrize("game", ["xina", "gempunks"])
def test_a_released_adventure_imports_whole(db, request, game):
    text = (FILES / f"{game}.md").read_text(encoding="utf-8")
    bring(request.getfixturevalue(game), "adventure", text)
    for model, heading in HEADINGS.items():
        written = set(re.findall(f"^{heading}(.+)", text, re.MULTILINE))
        assert {str(row) for row in model.objects.all()} == written != set()
