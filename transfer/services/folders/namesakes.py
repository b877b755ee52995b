"""Tells apart notes, or folders, that share a name, by the folders that they are in."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple

from campaign.text import searchable
from story.services.names import name_in

LONGEST_LABEL = 30


class Whereabouts(NamedTuple):
    folders: tuple[str, ...]  # the last few above it: as many as it takes to tell it apart
    label: str  # those of them that its namesakes are not all in too

    def added_to(self, name: str, longest: int) -> str:
        label = self.label[:LONGEST_LABEL]
        return f"{name[: longest - len(label) - 3]} ({label})" if label else name


def telling_apart(names: dict[PurePosixPath, str]) -> dict[PurePosixPath, Whereabouts]:
    """Only for the paths that share their name with another."""
    groups: dict[str, dict[PurePosixPath, tuple[str, ...]]] = defaultdict(dict)
    for path, name in names.items():
        groups[searchable(name)][path] = tuple(map(name_in, path.parent.parts))
    found = {}
    for group in (group for group in groups.values() if len(group) > 1):
        places = set(group.values())
        shared = set.intersection(*map(set, places))
        sharing = Counter(ending for place in places for ending in _endings(place))
        for path, place in group.items():
            folders = next((ending for ending in _endings(place) if sharing[ending] == 1), place)
            own = [folder for folder in folders if folder not in shared] or folders[-1:]
            found[path] = Whereabouts(folders, ", ".join(own))
    return found


def _endings(folders: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Shortest first."""
    return [folders[start:] for start in reversed(range(len(folders)))]
