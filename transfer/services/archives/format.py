"""What an archive holds: a manifest, and a file of JSON lines for each table of a campaign.

Every `CampaignRow` model is a table. A model that holds a credential must therefore not be one,
and a field that makes sense only on this server is named in its model's `not_archived`.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db import models

from campaign.models import Campaign, CampaignRow, SearchTextField

FORMAT = "rollkeeper-campaign"
VERSION = 3
MANIFEST = "manifest.json"


def archived_fields(model: type[Any]) -> list[models.Field]:
    """Leaves out what is derived from other fields, and links to accounts and the campaign."""
    return [
        field
        for field in model._meta.concrete_fields
        if field.name not in getattr(model, "not_archived", ())
        and not isinstance(field, SearchTextField | models.AutoField)
        and (not field.is_relation or issubclass(field.related_model, CampaignRow))
    ]


SETTINGS = [f for f in archived_fields(Campaign) if f.name not in ("id", "catalogue_stamp")]


@dataclass(frozen=True)
class Table:
    model: type[Any]

    @property
    def name(self) -> str:
        return self.model._meta.label_lower

    @property
    def filename(self) -> str:
        return f"{self.name}.jsonl"

    @property
    def is_link(self) -> bool:
        """The table behind a many-to-many field, which has no campaign or random id of its own."""
        return bool(self.model._meta.auto_created)

    @cached_property
    def fields(self) -> list[models.Field]:
        return archived_fields(self.model)

    @cached_property
    def byte_fields(self) -> list[str]:
        """Each of these values is a file of its own in the archive, which its row names."""
        return [field.name for field in self.fields if isinstance(field, models.BinaryField)]

    @cached_property
    def own_links(self) -> list[str]:
        """The columns that point to other rows of this table."""
        return [field.attname for field in self.fields if field.related_model is self.model]

    @property
    def needs(self) -> set[Any]:
        return {field.related_model for field in self.fields if field.is_relation} - {self.model}

    def rows_in(self, campaign: Campaign) -> models.QuerySet:
        if not self.is_link:
            return self.model._base_manager.filter(campaign=campaign).order_by("created_at")
        owner = self.fields[0].name
        return self.model._base_manager.filter(**{f"{owner}__campaign": campaign}).order_by("id")


@cache
def tables() -> list[Table]:
    """Each comes after those that it points to."""
    owned = [model for model in apps.get_models() if issubclass(model, CampaignRow)]
    links = [field.remote_field.through for model in owned for field in model._meta.many_to_many]
    by_model = {model: Table(model) for model in (*owned, *links) if model}
    order = TopologicalSorter({model: table.needs for model, table in by_model.items()})
    return [by_model[model] for model in order.static_order()]
