import re

from django.apps import apps
from django.test import Client
from django.urls import reverse

from campaign.models import Picture
from campaign.services.deleting import delete_campaign
from story.models import Dismissal, Mystery
from story.presenters.mysteries import mystery_rows
from story.presenters.search import search
from tests.cast import account
from tests.site.visiting import content_of
from tests.story.preparing import picture_file, write_handout
from tests.transfer.bringing import upload

MODELS = [*apps.get_app_config("story").get_models(), Picture]
ID = re.compile(r"[0-9a-f-]{36}")  # which an import makes anew


def story_of(gm):
    """Every row by its plain values, with what the pages work out from the links between them."""
    rows = {}
    for model in MODELS:
        plain = [f.name for f in model._meta.fields if not f.is_relation and f.name != "id"]
        stored = model.objects.filter(campaign=gm.campaign)
        values = (
            [
                str(row),
                *(bytes(v) if isinstance(v := getattr(row, n), memoryview) else v for n in plain),
            ]
            for row in stored
        )
        rows[model] = sorted(ID.sub("", str(value)) for value in values)
    mysteries = Mystery.objects.filter(campaign=gm.campaign)
    dismissed = [*map(str, mysteries.filter(id__in=Dismissal.objects.values("about")))]
    odds = mystery_rows(gm.campaign, mysteries)
    hits = {group.kind: len(group.hits) for group in search(gm, "the", limit=99)}
    return rows, [row._replace(id=None, url="") for row in odds], hits, dismissed


def test_an_archive_carries_the_whole_story_and_deleting_leaves_none(samples):
    client = Client()
    client.force_login(account("newcomer"))
    for table in samples:
        write_handout(table, picture=picture_file(size=(900, 90)))
    assert [model for model in MODELS if not model.objects.exists()] == []
    for table in samples:
        before = story_of(table.gm)
        archive = content_of(table.get(table.gm, "transfer:export_archive"))
        delete_campaign(table.campaign)
        content_of(client.post(reverse("transfer:import_archive"), {"archive": upload(archive)}))
        assert story_of(account("newcomer").seats.last()) == before
        assert not any(model.objects.filter(campaign=table.campaign.id) for model in MODELS)
