"""Static files: named by their content, compressed ahead of time, and cached for ever."""

import hashlib
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from servestatic import ServeStatic
from servestatic.storage import CompressedManifestStaticFilesStorage

MEDIA_TYPES = {".webmanifest": "application/manifest+json"}
HASHED_NAME = r"\.[0-9a-f]{12}\.\w+$"


class Storage(CompressedManifestStaticFilesStorage):
    # Only our stylesheets' fonts and pictures. Django would also look for source maps.
    patterns = (("css/*.css", (r"""(?P<matched>url\("(?P<url>.*?)"\))""",)),)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.urls: dict[tuple[str, bool], str] = {}

    def url(self, name: str, force: bool = False) -> str:
        """Kept, because every page asks for the same twenty, and Django is slow to join them."""
        key = self.stored_name(name), force
        if key not in self.urls:
            self.urls[key] = super().url(name, force)
        return self.urls[key]

    def stored_name(self, name: str) -> str:
        """A file that has not been collected is served from its source, under its own name."""
        return self.hashed_files.get(name, name)


def collect() -> None:
    """Does nothing if the last collection was of the same files, and ran to its end."""
    contents = [(name, path.read_bytes()) for name, path in sorted(_sources().items())]
    digest = hashlib.sha256(repr(contents).encode()).hexdigest()
    stamp = Path(settings.STATIC_ROOT, f"{digest}.collected")
    if not stamp.exists():
        call_command("collectstatic", interactive=False, clear=True, verbosity=0)
        stamp.touch()


def with_static_files(application: Any) -> Any:
    """Outside Django's middleware: ServeStatic's own would move every page to an event loop."""
    server = ServeStatic(application, immutable_file_test=HASHED_NAME, mimetypes=MEDIA_TYPES)
    if Path(settings.STATIC_ROOT).is_dir():
        server.add_files(settings.STATIC_ROOT, prefix=settings.STATIC_URL)
    for name, path in _sources().items():
        server.add_file_to_dictionary(settings.STATIC_URL + name, str(path))
    return server


def _sources() -> dict[str, Path]:
    return {
        Path(name).as_posix(): Path(storage.path(name))
        for finder in finders.get_finders()
        for name, storage in finder.list([".*"])
    }
