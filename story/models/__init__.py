from story.models.attachments import Attachment
from story.models.checks import PreparedCheck, PreparedOption
from story.models.handouts import Handout, Showing
from story.models.loose_ends import Dismissal, Improvisation, NoteToSelf
from story.models.mysteries import Evidence, Mystery, Way
from story.models.notes import Note
from story.models.revelations import Disclosure, Revelation, RevelationWording
from story.models.scenes import Adventure, Scene, SceneContent, SceneItem

__all__ = [
    "Adventure",
    "Attachment",
    "Disclosure",
    "Dismissal",
    "Evidence",
    "Handout",
    "Improvisation",
    "Mystery",
    "Note",
    "NoteToSelf",
    "PreparedCheck",
    "PreparedOption",
    "Revelation",
    "RevelationWording",
    "Scene",
    "SceneContent",
    "SceneItem",
    "Showing",
    "Way",
]
