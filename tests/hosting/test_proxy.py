"""Behind a real Caddy and a real nginx, configured as docs/hosting.md says."""

import os
import re
import ssl
import subprocess
from contextlib import contextmanager

import pytest

from tests.cast import PASSWORD
from tests.helpers import soup, words
from tests.hosting.installation import CHECKOUT
from tests.hosting.visitor import Visitor
from tests.programs import free_port, listening, program

NGINX_CONFIGURATION = """
daemon off; master_process off; pid {folder}/pid; events {{}}
http {{
    access_log {folder}/access.log; error_log {folder}/error.log;
    {temporary_paths}
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {folder}/certificate; ssl_certificate_key {folder}/key;
        {location}
    }}
}}
"""


def documented(proxy):
    manual = (CHECKOUT / "docs" / "hosting.md").read_text(encoding="utf-8")
    return re.search(rf"```{proxy}\n(.*?)```", manual, re.DOTALL)[1]


def nginx(folder, port, location):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary_paths = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        NGINX_CONFIGURATION.format(
            folder=folder, port=port, temporary_paths=temporary_paths, location=location
        )
    )
    return [program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]


def caddy(folder, port, caddyfile):
    """With the test's certificate in place of the one that Caddy would ask for."""
    own_site = f"https://127.0.0.1:{port} {{\nbind 127.0.0.1\ntls {folder}/certificate {folder}/key"
    caddyfile = caddyfile.replace("{", "{\nadmin off\nauto_https off", 1)
    (folder / "Caddyfile").write_text(caddyfile.replace("rolls.example.org {", own_site))
    return [program("caddy"), "run", "--adapter=caddyfile", f"--config={folder}/Caddyfile"]


@pytest.fixture
def trust(tmp_path):
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out certificate"
    command = [program("openssl"), *options.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    return ssl.create_default_context(cafile=tmp_path / "certificate")


@pytest.fixture
def proxied(used, tmp_path, trust):
    @contextmanager
    def start(proxy, configuration=None, *, told=True):
        port, inner_port = free_port(), free_port()
        configuration = configuration or documented(proxy.__name__)
        command = proxy(tmp_path, port, configuration.replace("8000", str(inner_port)))
        url = f"https://127.0.0.1:{port}"
        used.env["ROLLKEEPER_PUBLIC_URL"] = url if told else ""
        own_home = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
        with (
            used.serving("--no-backups", port=inner_port) as server,
            (tmp_path / "stderr.log").open("w") as log,
            listening(port, *command, env=own_home, stderr=log),
        ):
            visitor = Visitor(url, verify=trust)
            visitor.server, visitor.inner_port = server, inner_port
            yield visitor

    return start


BARE = "location / { proxy_pass http://127.0.0.1:8000; }"


def sign_in(visitor, name="gm"):
    return visitor.submit("/accounts/login/", username=name, password=PASSWORD)


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_one_setting_gives_sign_in_rolls_live_signals_and_links(proxied, proxy, table, trust):
    with proxied(proxy) as gm:
        cookies = sign_in(gm).headers.get_list("Set-Cookie")
        assert cookies
        assert all("Secure" in cookie for cookie in cookies)
        with gm.listen(table.campaign, ssl=trust) as socket:
            assert table.roll(gm).status_code == 200
            assert socket.recv(30).startswith(("log", "page"))
        invite = gm.get(gm.tap(f"{table.campaign}settings/invites/new/").headers["Location"])
        assert f"{gm.origin}/join/" in str(soup(invite))


def test_nginx_names_the_host_under_any_version_of_http():
    assert "$http_host" not in documented("nginx")  # which is empty under HTTP/3


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_the_proxy_logs_no_link(proxied, proxy, tmp_path):
    with proxied(proxy) as visitor:
        visitor.get("/join/the-token/")
        visitor.server.process.terminate()
        visitor.server.process.wait()
        assert visitor.get("/join/the-token/").status_code == 502
    assert "the-token" not in "".join(log.read_text() for log in tmp_path.glob("*.log"))


def test_a_proxy_that_forwards_no_headers_still_lets_people_play(proxied, table):
    with proxied(nginx, BARE) as gm:
        assert sign_in(gm).is_redirect
        assert table.roll(gm).status_code == 200


def test_without_the_setting_the_refusal_names_it(proxied):
    with proxied(nginx, BARE, told=False) as gm:
        assert "set ROLLKEEPER_PUBLIC_URL" in words(sign_in(gm))


def test_a_proxy_that_says_http_of_every_request_is_named_and_nothing_loops(proxied):
    wrong = documented("nginx").replace("$scheme", "http")
    with proxied(nginx, wrong) as visitor:
        reply = visitor.get("/join/the-token/", follow_redirects=True)
    assert (reply.status_code, len(reply.history)) == (400, 1)
    assert "send X-Forwarded-Proto: https" in words(reply)


def test_someone_who_types_http_arrives_at_the_same_page_over_https(proxied):
    with proxied(caddy) as visitor:
        inner = Visitor(f"http://127.0.0.1:{visitor.inner_port}")
        sent = inner.get("/accounts/login/?next=%2Fhost%2F", headers={"X-Forwarded-Proto": "http"})
        page = visitor.get(sent.headers["Location"], follow_redirects=True)
    assert (page.status_code, page.url) == (
        200,
        f"{visitor.origin}/accounts/login/?next=%2Fhost%2F",
    )
