"""Discord and the push services, as one server on loopback that checks whatever it is sent."""

import json
import os
import re
import sys
import threading
from base64 import urlsafe_b64encode
from collections import deque
from contextlib import contextmanager, suppress
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from time import time
from unittest.mock import patch
from urllib.parse import urlsplit
from uuid import uuid4

import http_ece
import httpx
import jsonschema
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid.utils import b64urldecode

SCHEMA = json.loads((Path(__file__).parent / "discord_schema.json").read_text())
TOKEN = "the-secret_token"
WEBHOOK = f"https://discord.com/api/webhooks/1234567890/{TOKEN}"
HANG, TRICKLE, VANISH = "hang", "trickle", "vanish"


@contextmanager
def diverted_to(port):
    """Sends every request to loopback, whichever host it names."""
    send = httpx.AsyncHTTPTransport.handle_async_request

    async def divert(transport, request):
        request.headers["Meant-For"] = str(request.url)
        request.url = httpx.URL(f"http://127.0.0.1:{port}/")
        return await send(transport, request)

    with patch.object(httpx.AsyncHTTPTransport, "handle_async_request", divert):
        yield


class Subscriber:
    """A browser's half of a push subscription."""

    def __init__(self):
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.endpoint = f"https://fcm.googleapis.com/fcm/send/{uuid4().hex}"
        self.received, self.headers, self.signed_by = [], [], None

    @property
    def fields(self):
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return {
            "endpoint": self.endpoint,
            "public_key": urlsafe_b64encode(point).decode().rstrip("="),
            "auth_secret": urlsafe_b64encode(self.secret).decode().rstrip("="),
        }

    def receive(self, headers, body):
        assert headers["Content-Encoding"] == "aes128gcm"
        assert int(headers["TTL"]) > 0
        assert re.fullmatch(r"[\w-]{1,32}", headers["Topic"], re.ASCII)
        self.headers.append(headers)
        self.signed_by = _signer_of(headers["Authorization"])
        plain = http_ece.decrypt(body, private_key=self.key, auth_secret=self.secret)
        self.received.append(json.loads(plain))


def _signer_of(authorization):
    """Checks the token as RFC 8292 asks a push service to."""
    parts = dict(part.split("=") for part in authorization.removeprefix("vapid ").split(","))
    signed, _, signature = parts["t"].encode().rpartition(b".")
    raw = b64urldecode(signature)
    key = ec.EllipticCurvePublicKey.from_encoded_point(
        ec.SECP256R1(), b64urldecode(parts["k"].encode())
    )
    numbers = encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:]))
    key.verify(numbers, signed, ec.ECDSA(hashes.SHA256()))
    claims = json.loads(b64urldecode(signed.split(b".")[1]))
    assert claims["aud"] == "https://fcm.googleapis.com"
    assert claims["sub"].startswith("https://")
    assert 0 < claims["exp"] - time() <= 24 * 60 * 60
    return parts["k"]


class Outside(ThreadingHTTPServer):
    """It accepts each request, unless `replies` has a way to fail or (status, headers, body)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.hang_up = deque(), threading.Event()
        self.asked, self.messages, self.pictures, self.faults = [], [], [], []
        self.subscribers = {}

    def subscriber(self):
        subscriber = Subscriber()
        self.subscribers[subscriber.endpoint] = subscriber
        return subscriber

    @property
    def heard(self):
        return "\n".join(self.messages)

    def receive(self, url, headers, body):
        if url in self.subscribers:
            self.subscribers[url].receive(headers, body)
            return 201, {}, ""
        address = urlsplit(url)
        assert address[:3] == ("https", "discord.com", f"/api/v10/webhooks/1234567890/{TOKEN}")
        assert "wait=true" in address.query
        assert re.fullmatch(r"DiscordBot \(https?://\S+, [\d.]+\)", headers["User-Agent"])
        if headers.get_content_type() == "multipart/form-data":
            form = message_from_bytes(
                f"Content-Type: {headers['Content-Type']}\n\n".encode() + body
            )
            parts = {
                part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
                for part in form.get_payload()
            }
            body = parts["payload_json"]
            self.pictures.append(parts["files[0]"])
        message = json.loads(body)
        jsonschema.validate(message, SCHEMA)
        assert message["allowed_mentions"] == {"parse": []}
        self.messages.append(message["content"])
        return 200, {}, {"id": "1"}

    def handle_error(self, request, client_address):
        self.faults.append(repr(sys.exception()))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        outside, url = self.server, self.headers["Meant-For"]
        body = self.rfile.read(int(self.headers["Content-Length"]))
        reply = outside.replies.popleft() if outside.replies else None
        outside.asked.append(url)
        if reply == HANG:
            outside.hang_up.wait(60)
        elif reply == TRICKLE:
            self.trickle()
        elif reply != VANISH:
            self.answer(*reply or outside.receive(url, self.headers, body))

    def trickle(self):
        """A reply that is never silent for long, and takes a minute."""
        with suppress(OSError):
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 3000\r\n\r\n")
            for _ in range(3000):
                self.wfile.write(b" ")
                if self.server.hang_up.wait(0.02):
                    return

    def answer(self, status, headers, body):
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def standing_in():
    with Outside() as outside, diverted_to(outside.server_port):
        threading.Thread(target=outside.serve_forever, args=[0.01]).start()
        try:
            yield outside
        finally:
            outside.hang_up.set()
            outside.shutdown()
    assert outside.faults == []
