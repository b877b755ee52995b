"""Behind a real nginx, configured as docs/hosting.md says."""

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

CONFIGURATION = """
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


def documented_location():
    manual = (CHECKOUT / "docs" / "hosting.md").read_text(encoding="utf-8")
    return re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]


@pytest.fixture
def trust(tmp_path):
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out certificate"
    command = [program("openssl"), *options.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    return ssl.create_default_context(cafile=tmp_path / "certificate")


@pytest.fixture
def proxied(used, tmp_path, trust):
    @contextmanager
    def start(location, *, told=True):
        port, inner_port = free_port(), free_port()
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            CONFIGURATION.format(
                folder=tmp_path,
                port=port,
                temporary_paths=" ".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds),
                location=location.replace("8000", str(inner_port)),
            )
        )
        url = f"https://127.0.0.1:{port}"
        used.env["ROLLKEEPER_PUBLIC_URL"] = url if told else ""
        nginx = [program("nginx"), "-e", "stderr", "-c", tmp_path / "nginx.conf"]
        with used.serving(port=inner_port) as server, listening(port, *nginx):
            visitor = Visitor(url, verify=trust)
            visitor.server = server
            yield visitor

    return start


BARE = "location / { proxy_pass http://127.0.0.1:8000; }"


def sign_in(visitor, name="gm"):
    return visitor.submit("/accounts/login/", username=name, password=PASSWORD)


def test_one_setting_gives_sign_in_rolls_live_signals_and_links(proxied, table, trust):
    with proxied(documented_location()) as gm:
        cookies = sign_in(gm).headers.get_list("Set-Cookie")
        assert cookies
        assert all("Secure" in cookie for cookie in cookies)
        with gm.listen(table.campaign, ssl=trust) as socket:
            assert table.roll(gm).status_code == 200
            assert socket.recv(30).startswith(("log", "page"))
        invite = gm.get(gm.tap(f"{table.campaign}settings/invites/new/").headers["Location"])
        assert f"{gm.origin}/join/" in str(soup(invite))


def test_nginx_logs_no_link_and_names_the_host_under_any_version_of_http(proxied, tmp_path):
    assert "$http_host" not in documented_location()  # which is empty under HTTP/3
    with proxied(documented_location()) as visitor:
        visitor.get("/join/the-token/")
        visitor.server.process.terminate()
        visitor.server.process.wait()
        assert visitor.get("/join/the-token/").status_code == 502
    assert "the-token" not in "".join(log.read_text() for log in tmp_path.glob("*.log"))


def test_a_proxy_that_forwards_no_headers_still_lets_people_play(proxied, table):
    with proxied(BARE) as gm:
        assert sign_in(gm).is_redirect
        assert table.roll(gm).status_code == 200


def test_without_the_setting_the_refusal_names_it(proxied):
    with proxied(BARE, told=False) as gm:
        assert "set ROLLKEEPER_PUBLIC_URL" in words(sign_in(gm))
