"""The one folder that holds all state."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from rollkeeper.hosting.files import remove_drafts, written_whole

MOVED = "moved_to_postgresql"


def open_data_folder() -> Path:
    chosen = os.environ.get("ROLLKEEPER_DATA") or user_data_path("rollkeeper", appauthor=False)
    folder = Path(chosen).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A folder that the host made may be open to others, and so may a file that they copied in.
    for path in folder.glob("rollkeeper.*"):
        with suppress(OSError):
            path.chmod(0o600)
    return folder


def note_move_to_postgresql(folder: Path) -> None:
    (folder / MOVED).touch()


def refuse_if_moved(folder: Path) -> None:
    if (folder / MOVED).exists():
        raise SystemExit(
            f"move_to_postgresql has moved the data out of {folder}, so set DATABASE_URL. "
            f"To go back to the SQLite file as it was before the move, delete {folder / MOVED}."
        )


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with written_whole(path) as draft:
            draft.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keeps out a second server, or a restore. The system lets go if the process is killed."""
    try:
        lock = FileLock(folder / "server.lock").acquire(timeout=0)
    except Timeout as held:
        raise SystemExit(f"A Rollkeeper server is using {folder}. Stop it first.") from held
    with lock:
        remove_drafts(folder)
        remove_drafts(folder / "backups")
        _keep_temporary_files_in(folder / "tmp")
        yield


def _keep_temporary_files_in(folder: Path) -> None:
    """The system's own folder for them is often memory, and an archive can be a gigabyte."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    tempfile.tempdir = os.environ["TMPDIR"] = str(folder)  # the second is for workers
