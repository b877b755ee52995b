"""A character's journal as Markdown: only the words that they were told."""

from collections.abc import Iterator
from itertools import groupby

from django.utils import timezone

from campaign.models import Member
from characters.models import Character
from rolls.models import JournalEntry
from transfer.services.reading.documents import as_markdown


def journal_markdown(viewer: Member, character: Character) -> str:
    return "\n\n".join(_paragraphs(viewer, character)) + "\n"


def _paragraphs(viewer: Member, character: Character) -> Iterator[str]:
    entries = JournalEntry.objects.readable_by(viewer).filter(character=character).reverse()
    told = entries.values_list(
        "session__number", "question", "text", "created_at", "is_handout", "speaker", "heard_from"
    )
    yield f"# The journal of {as_markdown(character.name)}"
    yield as_markdown(viewer.campaign.name)
    for number, in_session in groupby(told, key=lambda entry: entry[0]):
        yield f"## Session {number}" if number else "## Between sessions"
        for _, question, text, at, is_handout, speaker, heard_from in in_session:
            local = timezone.localtime(at)
            sources = [
                speaker and f"said by {speaker}",
                heard_from and f"heard from {heard_from}",
            ]
            about = ", ".join(filter(None, [f"{local.day} {local:%B %Y}", *sources]))
            yield f"### {as_markdown(question or 'Told')}"
            yield f"*{as_markdown(about)}*"
            yield text if is_handout else as_markdown(text)
