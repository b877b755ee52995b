"""The one folder that holds all state."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path


def open_data_folder() -> Path:
    folder = Path(os.environ.get("ROLLKEEPER_DATA") or user_data_path("rollkeeper")).resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
