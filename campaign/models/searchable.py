from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.db.models import Q

from campaign.markdown import for_players
from campaign.models.bulk_signal import SignallingQuerySet
from campaign.text import search_words, searchable

M = TypeVar("M", bound=models.Model)


class SearchTextField(models.TextField):
    """The words of some other fields, folded for searching. It is filled in on every save.

    SQLite can ignore neither accents nor case beyond ASCII, so Python folds the text and both
    databases compare it plainly.
    """

    def __init__(self, *sources: str, **kwargs: Any) -> None:
        self.sources = sources
        super().__init__(**{**kwargs, "default": "", "editable": False})

    def deconstruct(self) -> Any:
        name, path, _, _ = super().deconstruct()
        return name, path, self.sources, {}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        texts = (self.words_of(getattr(model_instance, source)) for source in self.sources)
        folded = searchable(" ".join(texts))
        setattr(model_instance, self.attname, folded)
        return folded

    def words_of(self, text: str) -> str:
        return text


class PlayersSearchTextField(SearchTextField):
    """Leaves out what players cannot read: marked text, links' targets and files' names."""

    def words_of(self, text: str) -> str:
        return for_players(text)


class SearchableQuerySet(SignallingQuerySet[M]):
    def matching(self, query: str, field: str = "search_text") -> Self:
        """The rows that hold every word of the query, in any order."""
        return self.filter(*(Q(**{f"{field}__contains": word}) for word in search_words(query)))


class Searchable(models.Model):
    """For a model with a `SearchTextField`, which must follow a save of only some fields too."""

    _meta: ClassVar[Any]

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        if saved := set(kwargs.get("update_fields") or ()):
            searched = (f for f in self._meta.fields if isinstance(f, SearchTextField))
            kwargs["update_fields"] = saved | {f.name for f in searched if saved & {*f.sources}}
        super().save(**kwargs)
