"""Shared code asks a game what it has, and never which game it is."""

import ast
from pathlib import Path

from rulebook.games import GAMES

ROOT = Path(__file__).parents[2]
APPS = (
    "rollkeeper",
    "transfer",
    "notifications",
    "table",
    "story",
    "rolls",
    "characters",
    "campaign",
)


def names_a_game(words):
    return any(key in str(words) for key in GAMES)


def shared_modules():
    """All but the rulebook, the demo, migrations and modules that are named for a game."""
    for path in (path.relative_to(ROOT) for app in APPS for path in (ROOT / app).rglob("*.py")):
        if not (names_a_game(path) or {"demo", "migrations"} & set(path.parts)):
            yield path, list(ast.walk(ast.parse((ROOT / path).read_text())))


def offences_in(nodes):
    for node in nodes:
        match node:
            case ast.Import() | ast.ImportFrom():
                statement = ast.unparse(node)
                if "rulebook" in statement and names_a_game(statement):
                    yield statement
            case ast.Compare():
                if any(
                    isinstance(child, ast.Constant) and child.value in GAMES
                    for child in ast.walk(node)
                ):
                    yield ast.unparse(node)


def test_no_shared_module_imports_a_game_or_compares_its_key():
    by_module = {str(path): [*offences_in(nodes)] for path, nodes in shared_modules()}
    assert {path: offences for path, offences in by_module.items() if offences} == {}


def test_no_template_names_a_game():
    templates = (ROOT / "templates").rglob("*.html")
    assert [path.name for path in templates if names_a_game(path.read_text())] == []


def test_both_kinds_of_offence_are_found():
    planted = "from rulebook.xina import charts\nif campaign.game_key == 'gempunks': pass"
    assert len([*offences_in(ast.walk(ast.parse(planted)))]) == 2
