from typing import Any

from django.db import models

from campaign.models import CampaignRow

MOST_OLD_TITLES = 20


class Titled(CampaignRow):
    """Something that a GM's texts link to by its title. It keeps old ones, so no link breaks."""

    title: Any
    old_titles = models.TextField(blank=True, default="")  # one to a line, oldest first

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        saved = kwargs.get("update_fields")
        if not self._state.adding and (saved is None or "title" in saved):
            row: models.QuerySet[Any] = type(self)._default_manager.filter(id=self.id)
            for title, old_titles in row.values_list("title", "old_titles"):
                titles = dict.fromkeys([*old_titles.splitlines(), title])
                titles.pop(self.title, None)
                self.old_titles = "\n".join(list(titles)[-MOST_OLD_TITLES:])
            if saved is not None:
                kwargs["update_fields"] = {*saved, "old_titles"}
        super().save(**kwargs)
