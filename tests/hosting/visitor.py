"""Someone at the other end of a real connection."""

from uuid import uuid4

import httpx
from websockets.sync.client import connect

from tests.helpers import soup


class Visitor(httpx.Client):
    def __init__(self, url, session=None, **options):
        super().__init__(base_url=url, timeout=60, trust_env=False, **options)
        self.origin = url
        if session:
            for name, value in {"sessionid": session, "csrftoken": "t" * 32}.items():
                self.cookies.set(name, value, domain=self.base_url.host)

    def submit(self, path, **fields):
        """Opens a page and sends its form."""
        token = soup(self.get(path)).select_one("[name=csrfmiddlewaretoken]")["value"]
        data = {"csrfmiddlewaretoken": token, **fields}
        return self.post(path, data=data, headers={"Origin": self.origin})

    def tap(self, path, once=None, **fields):
        """Presses a button on a page that is open already."""
        return self.send_form(path, once, {"HX-Request": "true"}, **fields)

    def send_form(self, path, once=None, headers=None, **fields):
        """The same, as a browser without scripts would: the reply is a redirect."""
        own = {"X-CSRFToken": self.cookies["csrftoken"], "Origin": self.origin}
        data = {"once": once or uuid4().hex, **fields}
        return self.post(path, data=data, headers=own | (headers or {}))

    def listen(self, campaign_path, origin=None, query="", **options):
        return connect(
            f"ws{self.origin.removeprefix('http')}{campaign_path}live/{query}",
            origin=origin or self.origin,
            additional_headers={"Cookie": f"sessionid={self.cookies.get('sessionid')}"},
            proxy=None,
            **options,
        )
