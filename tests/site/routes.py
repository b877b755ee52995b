"""Every URL of the site, found from its configuration, so that a new page cannot be missed."""

import re
from itertools import product
from typing import NamedTuple
from uuid import uuid4

from django.apps import apps
from django.urls import URLResolver, get_resolver

from campaign.models import User
from rolls.forms.actions import actions_in

ARGUMENT = re.compile(r"<\w+:(\w+)>")
MODELS = {f"{model._meta.model_name}_id": model for model in apps.get_models()}


class Route(NamedTuple):
    name: str
    path: str

    @property
    def in_campaign(self):
        return "campaign_id" in self.path

    def urls(self, campaign, rows_of=None, most=None):
        """One for each row that it could name. `rows_of` may be another campaign."""
        names = ARGUMENT.findall(self.path)
        choices = (_values(name, campaign, rows_of or campaign, most) for name in names)
        return [self._filled(values) for values in product(*choices)]

    def url_of_nothing(self, campaign):
        """With ids that no row has."""
        made_up = re.sub(r"<uuid:(?!campaign_id)\w+>", str(uuid4()), self.path)
        return self._replace(path=made_up).urls(campaign)[0]

    def _filled(self, values):
        values = iter(values)
        return "/" + ARGUMENT.sub(lambda _: str(next(values)), self.path)


def routes(patterns=None, prefix="", namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else namespace
            yield from routes(pattern.url_patterns, path, inner)
        else:
            yield Route(namespace + pattern.name, path)


def _values(name, campaign, rows_of, most):
    match name:
        case "campaign_id":
            return [campaign.id]
        case "action":
            return list(actions_in(campaign.game)) or ["unknown"]
        case "token" | "uidb64":
            return ["unknown"]
        case "user_id":
            return User.objects.order_by("id").values_list("id", flat=True)[:1]
    rows = MODELS[name].objects.filter(campaign=rows_of).order_by("created_at")
    return rows.values_list("id", flat=True)[:most]
