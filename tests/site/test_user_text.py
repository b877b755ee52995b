from django.apps import apps
from django.db.models import CharField, F, TextField, Value
from django.db.models.functions import Concat, Left

from campaign.models import Campaign, CampaignRow
from tests.site.routes import routes
from tests.site.visiting import is_page

MARKUP = "\"'><typed>"  # a tag that no template has
TYPED = {
    *("name", "notes", "gm_notes", "description", "question", "answer", "clue", "lead", "text"),
    *("falsehood", "truth", "who", "what", "about", "effect", "reason", "task", "action_cost"),
    *("how", "why", "summary", "words", "lift_reason", "title", "role", "status_line", "remark"),
    *("conclusion", "heard_from", "speaker", "obstacle", "no_idea", "old_truth"),
}


def test_whatever_people_typed_stays_text_on_every_page(samples):
    for model in apps.get_models():
        if issubclass(model, (Campaign, CampaignRow)):
            texts = [f for f in model._meta.fields if isinstance(f, (CharField, TextField))]
            marked = {
                field.name: Concat(Value(MARKUP), Left(F(field.name), 80), output_field=TextField())
                for field in texts
                if field.name in TYPED and not field.choices
            }
            model.objects.update(**marked)
    escaped = 0
    for table in samples:
        for who in (table.gm, table.player):
            urls = (url for route in routes() for url in route.urls(table.campaign, most=1))
            for page in filter(is_page, map(table.client(who).get, urls)):
                assert b"><typed>" not in page.content, page.request["PATH_INFO"]
                escaped += b"&gt;&lt;typed&gt;" in page.content
    assert escaped > 80
