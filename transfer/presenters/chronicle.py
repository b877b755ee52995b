"""The chronicle as Markdown, with just what its reader's page has."""

from collections.abc import Iterator

from django.utils import timezone

from campaign.markdown import for_players
from campaign.models import Member
from story.presenters.chronicle import SessionChapter, chapters_of
from transfer.services.reading.documents import as_markdown

SESSIONS_PER_BATCH = 20


def chronicle_markdown(viewer: Member) -> str:
    sessions = list(viewer.campaign.sessions.reverse())
    paragraphs = [f"# The chronicle of {as_markdown(viewer.campaign.name)}"]
    for start in range(0, len(sessions), SESSIONS_PER_BATCH):
        for chapter in chapters_of(viewer, sessions[start : start + SESSIONS_PER_BATCH]):
            paragraphs += filter(None, _paragraphs(chapter))
    return "\n\n".join(paragraphs) + "\n"


def _paragraphs(chapter: SessionChapter) -> Iterator[str]:
    day = timezone.localdate(chapter.started_at)
    yield f"## {as_markdown(chapter.heading)}"
    yield f"*{day.day} {day:%B %Y}*"
    yield for_players(chapter.summary)
    if chapter.gm_notes:
        yield "\n".join(
            f"> {line}" for line in ["[!secret] GM only", *chapter.gm_notes.splitlines()]
        )
    for passage in chapter.passages:
        # With no heading between them, a summary that is a list would run on into these lines.
        title = passage.title or (chapter.summary and "What happened")
        yield title and f"### {as_markdown(title)}"
        yield "\n".join(
            f"- {as_markdown(line.sentence)}"
            + (line.verdict and f" *{as_markdown(line.verdict)}.*")
            for line in passage.lines
        )
