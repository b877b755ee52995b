from collections.abc import Iterable
from typing import Any, TypeVar

from django.db import models

from campaign.signals import storing_in_bulk

M = TypeVar("M", bound=models.Model)


class SignallingQuerySet(models.QuerySet[M]):
    """For any model whose text players read. Django's `bulk_create` sends no `pre_save`."""

    def bulk_create(self, objs: Iterable[M], *args: Any, **kwargs: Any) -> list[M]:
        rows = list(objs)
        storing_in_bulk.send(self.model, rows=rows)
        return super().bulk_create(rows, *args, **kwargs)
