import subprocess
import sys

import pytest

from tests.cast import PASSWORD
from tests.helpers import soup, words
from tests.hosting.conftest import on_sqlite
from tests.hosting.installation import CHECKOUT, Installation
from tests.hosting.visitor import Visitor

pytestmark = on_sqlite


def python(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)


def wheel(folder):
    python("build", "--wheel", "--no-isolation", f"--outdir={folder}", CHECKOUT)
    return next(folder.glob("*.whl"))


def repository(folder):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("This is not a git checkout")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, repository])
def test_the_installed_command_runs_the_whole_product(source, tmp_path):
    target = tmp_path / "installed"
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    python("pip", "install", *offline, f"--target={target}", source(tmp_path))
    command = [str(target / "bin" / "rollkeeper")]
    with Installation(tmp_path / "data", command, PYTHONPATH=str(target)).serving() as server:
        host = Visitor(server.url)
        host.submit(server.set_up_path, username="Ida", password=PASSWORD, samples="on")
        table = host.get(soup(host.get("/")).select_one("a[href^='/c/']")["href"])
        assert "Session" in words(table)
        for tag in soup(table).select("script[src], link[href]"):
            assert host.get(tag.get("src") or tag["href"]).status_code == 200
