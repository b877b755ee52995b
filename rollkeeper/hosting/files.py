"""Files and folders that are either whole or absent, whenever the power goes."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFTS = ".*.partial*"


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yields an empty file, private to its owner, which becomes `path` only if all goes well."""
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def folder_written_whole(path: Path) -> Iterator[Path]:
    """The same for a folder. The caller flushes each file that it writes there."""
    with _draft_beside(path) as holder:
        (draft := holder / "new").mkdir(mode=0o700)
        yield draft
        if path.exists():
            path.rename(holder / "old")
        draft.rename(path)


def remove(path: Path) -> None:
    """A file or a folder. It loses its name first, so that half of it never passes for whole."""
    with _draft_beside(path) as holder:
        path.rename(holder / "old")


def remove_drafts(folder: Path) -> None:
    """Those that were left by a process that was killed."""
    for draft in folder.glob(DRAFTS):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()


def flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
            import fcntl

            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def bytes_in(*paths: Path) -> int:
    """In these files and folders. A file that has several names counts once."""
    sizes: dict[int, int] = {}
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else [path]:
            with suppress(FileNotFoundError):  # an old backup may be going just now
                if stat.S_ISREG((status := file.stat()).st_mode):
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(".partial", f".{path.name}.", path.parent) as name:
        yield Path(name)
