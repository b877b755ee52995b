"""A client that costs little, so that it blurs no ratio."""

import gzip
from http.client import HTTPConnection, HTTPResponse
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from bs4 import BeautifulSoup

CSRF_TOKEN = "t" * 32


class Browser:
    def __init__(self, port: int, session: str) -> None:
        self.port = port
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
        body = urlencode({"once": uuid4().hex, **fields}, doseq=True).encode()
        headers = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
        return self.get(path, body, **headers)

    def upload(self, path: str, field: str, content: bytes) -> bytes:
        edge = uuid4().hex
        head = f'--{edge}\r\nContent-Disposition: form-data; name="{field}"; filename="f"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{edge}--\r\n".encode()
        return self.get(path, body, **{"Content-Type": f"multipart/form-data; boundary={edge}"})

    def read(self, path: str) -> BeautifulSoup:
        return BeautifulSoup(gzip.decompress(self.get(path)), "html.parser")

    def _request(self, path: str, body: bytes | None, headers: dict[str, str]) -> HTTPResponse:
        self._connection.request("GET" if body is None else "POST", path, body, headers)
        return self._connection.getresponse()
