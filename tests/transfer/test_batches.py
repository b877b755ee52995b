"""A long import is stored in parts. If it is cut short, importing it again finishes it."""

import pytest
from django.apps import apps

from campaign.models import CampaignRow
from campaign.services.writing import writing
from characters.models import Character, Skill
from rulebook.refusal import Refusal
from tests.cast import Table
from tests.helpers import words
from tests.transfer.bringing import bring, planned, press, preview
from tests.transfer.test_adventures import FERRY
from transfer.services import importing

TEXTS = {
    "adventure": FERRY,
    "facts": "Question,Skills\nWho?,History\nWhy?,Nature\nHow?,",
    "sheet": "Name,Player,Bluff\nGuard,,2\nGuard,,2\nAda,Kim,1\nBo,Kim,1",
    "skills": "Sailing: Boats. Subfields: rivers\nMining: Ore.\nBrewing: Ale.",
}


@pytest.fixture(autouse=True)
def _one_row_to_a_write(monkeypatch):
    monkeypatch.setattr(importing, "ROWS_IN_A_LOT", 1)


def row_counts(table):
    models = (model for model in apps.get_models() if issubclass(model, CampaignRow))
    return {model: model.objects.filter(campaign=table.campaign).count() for model in models}


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("share", [0.4, 0.8])
def test_an_import_that_was_cut_short_is_finished_by_another(gempunks, kind, share):
    options = {"chosen": False} if kind == "sheet" else {}
    whole = Table("gempunks", "Whole")
    assert planned(whole, kind, TEXTS[kind], **options).run()

    writes = list(planned(gempunks, kind, TEXTS[kind], **options).writes())
    for write in writes[: int(len(writes) * share)]:
        with writing(gempunks.campaign):
            write()
    assert row_counts(gempunks) != row_counts(whole)
    assert planned(gempunks, kind, TEXTS[kind], **options).run()
    assert row_counts(gempunks) == row_counts(whole)


def test_a_refusal_half_way_says_how_to_finish(gempunks, settings):
    importer = planned(gempunks, "sheet", TEXTS["sheet"], chosen=False)
    settings.QUOTAS = settings.QUOTAS | {"CHARACTERS": 2}
    with pytest.raises(Refusal, match=r"Only part was imported\..* Import again for the rest"):
        importer.run()


def test_skills_that_default_to_each_other_may_be_in_different_writes(xina):
    bring(xina, "skills", "name,type,defaults\nGlaive,PA,Pike-2\nPike,PA,Glaive-3")
    skills = Skill.objects.filter(name__in=["Glaive", "Pike"])
    assert sorted(skills.values_list("name", "links__source__name")) == [
        ("Glaive", "Pike"),
        ("Pike", "Glaive"),
    ]


def test_a_character_who_is_here_already_can_be_added_again(gempunks):
    text = "Name,Bluff\nGuard,2\nCook,1"
    bring(gempunks, "sheet", text)
    page = preview(gempunks, "sheet", text)
    assert "Guard is here already" in words(page)
    press(gempunks, press(gempunks, page, "Add another"), "Import")
    assert sorted(c.name for c in Character.objects.all()) == ["Cook", "Guard", "Guard"]
