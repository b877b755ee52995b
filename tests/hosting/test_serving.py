import stat
import sys

import pytest

from rollkeeper import __version__
from tests.cast import PASSWORD
from tests.helpers import soup, words
from tests.hosting.conftest import on_sqlite
from tests.hosting.installation import CHECKOUT, Installation
from tests.hosting.visitor import Visitor
from tests.programs import free_port


def test_a_first_start_is_private_and_its_link_works_until_there_is_a_host(new):
    with new.serving() as server:
        host = Visitor(server.url)
        assert server.url.startswith("http://127.0.0.1:")
        assert host.get("/healthz").text == "ok\n"
        assert host.submit(server.set_up_path, username="Ida", password=PASSWORD).is_redirect
        stylesheet = host.get(soup(host.get("/")).select_one("link[rel=stylesheet]")["href"])
        manifest = host.get(soup(host.get("/")).select_one("link[rel=manifest]")["href"])
    assert manifest.headers["Content-Type"].startswith("application/manifest+json")
    assert "immutable" in stylesheet.headers["Cache-Control"]
    assert stylesheet.headers["Content-Encoding"] == "br"
    assert stat.S_IMODE((new.folder / "secret_key").stat().st_mode) == 0o600
    assert stat.S_IMODE(new.folder.stat().st_mode) == 0o700

    with new.serving() as server:
        assert "/setup/" not in server.printed
        assert Visitor(server.url, host.cookies["sessionid"]).get("/host/").status_code == 200
        path = new.run("reset_link", "IDA").strip().removeprefix("http://127.0.0.1:8000")
        assert "New password" in words(Visitor(server.url).get(path, follow_redirects=True))


def test_a_second_server_is_refused_the_same_data_or_port(used, new):
    with used.serving() as server:
        assert "A Rollkeeper server is using" in used.run("serve", "--port=0", fails=True)
        port = server.url.rpartition(":")[2]
        assert "Try another --port" in new.run("serve", "--port", port, fails=True)


def test_a_form_that_is_sent_in_chunks_arrives_whole(site, xina):
    gm = Visitor(site.url, xina.client(xina.gm).cookies["sessionid"].value)
    headers = {"X-CSRFToken": "t" * 32, "Content-Type": "application/x-www-form-urlencoded"}
    chunks = iter([b"name=In+pie", b"ces&game_key=xina"])
    reply = gm.post("/campaigns/new/", content=chunks, headers=headers, follow_redirects=True)
    assert "In pieces" in words(reply)


def test_lan_prints_the_routed_address_and_its_qr_code_and_accepts_it(used):
    port = free_port()
    used.command = (sys.executable, "-m", "tests.hosting.with_a_virtual_adapter")
    used.env["PYTHONPATH"] = str(CHECKOUT)
    with used.serving("--lan", "--host=127.0.0.1", port=port) as server:
        address = f"10.0.0.7:{port}"
        phone = Visitor(f"http://127.0.0.1:{port}", headers={"Host": address})
        phone.origin = server.url
        assert phone.submit("/accounts/login/", username="gm", password=PASSWORD).is_redirect
        assert server.url == f"http://{address}"
        assert "█" in server.printed


@on_sqlite
def test_the_data_is_private_in_a_folder_that_is_not(new):
    def open_to_others():
        return [path.name for path in new.folder.iterdir() if path.stat().st_mode & 0o077]

    new.folder.mkdir(mode=0o755)
    new.run("demo", "--password", PASSWORD, "--rolls=0")
    assert open_to_others() == []
    (new.folder / "rollkeeper.sqlite3").chmod(0o644)
    with new.serving():
        assert open_to_others() == []


def test_the_command_describes_itself(new):
    assert new.run("--version") == f"Rollkeeper {__version__}\n"
    listed = new.run("--help")
    for command in (CHECKOUT / "rollkeeper/management/commands").glob("[a-z]*.py"):
        assert f"  {command.stem} " in listed
    assert "flush" not in listed
    assert not new.folder.exists()


def test_an_https_address_passes_the_deployment_checks(new):
    new.env["ROLLKEEPER_PUBLIC_URL"] = "https://Rolls.Example.org/"
    assert "no issues" in new.run("check", "--deploy", "--fail-level=WARNING")


@pytest.mark.parametrize(
    ("env", "arguments", "advice"),
    [
        ({}, ["--workers=2"], "REDIS_URL"),
        ({"ROLLKEEPER_PUBLIC_URL": "rolls.example.org"}, [], "must be a scheme, a host"),
        ({"DATABASE_URL": "mysql://localhost/rolls"}, [], "must start with postgres://"),
    ],
)
def test_a_setting_that_cannot_work_is_named(new, env, arguments, advice):
    new.env |= env
    assert advice in new.run("serve", "--port=0", *arguments, fails=True)


@on_sqlite
def test_a_data_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    said = Installation(tmp_path / "file" / "data").run("serve", "--port=0", fails=True)
    assert "could not read or write" in said
    assert str(tmp_path) in said
