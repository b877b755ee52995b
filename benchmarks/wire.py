"""A client that costs little, so that it blurs no ratio."""

import gzip
from collections import defaultdict
from http import HTTPStatus
from http.client import HTTPConnection, HTTPResponse
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from bs4 import BeautifulSoup

CSRF_TOKEN = "t" * 32
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
GZIP = b"\x1f\x8b"


class Browser:
    def __init__(self, port: int, session: str) -> None:
        self.port, self.session = port, session
        self.cookie = f"sessionid={session}; csrftoken={CSRF_TOKEN}"
        self._connection = HTTPConnection("127.0.0.1", port, timeout=600)

    def open(self, path: str, body: bytes | None = None, **headers: str) -> HTTPResponse:
        headers |= {"Cookie": self.cookie, "Accept-Encoding": "gzip, br", "X-CSRFToken": CSRF_TOKEN}
        try:
            return self._request(path, body, headers)
        except ConnectionError:  # the server closes a connection that has been idle
            self._connection.close()
            return self._request(path, body, headers)

    def get(self, path: str, body: bytes | None = None, **headers: str) -> bytes:
        """The bytes as they crossed the wire. An error is never timed as if it were a page."""
        reply = self.open(path, body, **headers)
        content = reply.read()
        if reply.status >= 400:
            raise RuntimeError(f"{path} gave {reply.status}")
        return content

    def tap(self, path: str, **fields: Any) -> bytes:
        return self.get(path, _encoded(fields), **FORM, **{"HX-Request": "true"})

    def post(self, path: str, fields: dict[str, Any]) -> HTTPResponse:
        """Sends a plain form, whatever comes of it."""
        reply = self.open(path, _encoded(fields), **FORM)
        reply.read()
        return reply

    def submit(self, path: str, fields: dict[str, Any]) -> None:
        """Sends a plain form, which must be accepted."""
        if (status := self.post(path, fields).status) != HTTPStatus.FOUND:
            raise RuntimeError(f"{path} gave {status}")

    def upload(self, path: str, field: str, content: bytes) -> HTTPResponse:
        reply = self._send_file(path, field, content)
        reply.read()
        return reply

    def preview(self, path: str, field: str, content: bytes) -> BeautifulSoup:
        """The page that an upload leads to."""
        page = self._send_file(path, field, content).read()
        return BeautifulSoup(_unpacked(page), "html.parser")

    def download(self, path: str) -> bytes:
        return _unpacked(self.get(path))

    def read(self, path: str) -> BeautifulSoup:
        return BeautifulSoup(self.download(path), "html.parser")

    def form(self, path: str) -> dict[str, list[str]]:
        """What the page's own form would send untouched."""
        form, fields = self.read(path).select("main form:not([action])")[0], defaultdict(list)
        for field in form.select("input[name], textarea[name], select[name]"):
            name = str(field["name"])
            if field.name == "select":
                options = field.select("[selected]") or field.select(":not([multiple]) > option")
                fields[name] += [str(option["value"]) for option in options[:1]]
            elif field.has_attr("checked") or field.get("type") not in ("checkbox", "radio"):
                value = "on" if field.get("type") == "checkbox" else field.text.strip()
                fields[name].append(str(field.get("value", value)))
        return dict(fields)

    def choices(self, path: str) -> dict[str, list[str]]:
        """What each menu and group of radio buttons on a page offers."""
        values = defaultdict(list)
        for choice in self.read(path).select("main option, main [type=radio]"):
            if choice["value"] and (field := choice.find_parent("select") or choice):
                values[str(field["name"])].append(str(choice["value"]))
        return values

    def _send_file(self, path: str, field: str, content: bytes) -> HTTPResponse:
        edge = uuid4().hex
        head = f'--{edge}\r\nContent-Disposition: form-data; name="{field}"; filename="f"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{edge}--\r\n".encode()
        return self.open(path, body, **{"Content-Type": f"multipart/form-data; boundary={edge}"})

    def _request(self, path: str, body: bytes | None, headers: dict[str, str]) -> HTTPResponse:
        self._connection.request("GET" if body is None else "POST", path, body, headers)
        return self._connection.getresponse()


def _unpacked(content: bytes) -> bytes:
    return gzip.decompress(content) if content.startswith(GZIP) else content


def _encoded(fields: dict[str, Any]) -> bytes:
    return urlencode({"once": uuid4().hex, **fields}, doseq=True).encode()
