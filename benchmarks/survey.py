"""What every page and every button costs. This runs inside the installation.

Requests go through Django's test client and are rolled back, so that even a button that deletes
something can be pressed several times. The time is the process's CPU time.
"""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import process_time
from typing import Any
from urllib.parse import urlsplit

from django.db import connection
from django.test import Client
from django.urls import resolve

from campaign.models import Campaign
from characters.models import Character
from tests.site.routes import Route, routes
from tests.site.visiting import content_of, forms_in, is_page, send, undone

Request = Callable[[], Any]
Cost = dict[str, float]

ROWS_TRIED = 3  # of a route that names a row, the dearest of the first few is taken
# Whole exports and imports are timed on their own, and a password is slow to check on purpose.
LEFT_OUT = re.compile(r"transfer:export_(?!sheet$|journal)|export_history|campaign:delete|password")
SEARCHES = {"story:search": "q=harbour", "table:box": "words=Who+built+the+harbour"}


def survey(described: dict[str, Any], tries: int) -> dict[str, dict[str, dict[str, Cost]]]:
    """By "pages" or "buttons", then by viewer, then by name."""
    logging.disable()  # a page that fails is reported with its status
    campaign = Campaign.objects.get(id=described["id"])
    measured: dict[str, Any] = {"pages": {}, "buttons": {}}
    for viewer, session in zip(("GM", "Player"), described["sessions"], strict=False):
        client = Client(SERVER_NAME="127.0.0.1", raise_request_exception=False)
        client.cookies["sessionid"] = session
        pages, buttons = {}, {}
        for route in routes():
            if LEFT_OUT.search(route.name):
                continue
            replies = _visit(client, route, campaign, described["character"])
            if replies:
                url = max(replies, key=lambda url: replies[url].seconds)
                pages[route.name] = _cost(campaign, client, partial(client.get, url), tries)
                if is_page(replies[url]):
                    buttons |= dict(_buttons_on(client, replies[url]))
        with undone(client):
            Character.objects.filter(campaign=campaign).update(playing=True)
            table = partial(client.get, campaign.get_absolute_url())
            pages["table:table, everyone playing"] = _cost(campaign, client, table, tries)
        measured["pages"][viewer] = pages
        costs = {name: _cost(campaign, client, press, tries) for name, press in buttons.items()}
        measured["buttons"][viewer] = costs
    return measured


def _visit(client: Client, route: Route, campaign: Campaign, character_id: str) -> dict[str, Any]:
    """By URL, the replies that were pages."""
    own = route._replace(path=route.path.replace("<uuid:character_id>", character_id))
    query = f"?{SEARCHES[route.name]}" if route.name in SEARCHES else ""
    replies = {}
    for url in own.urls(campaign, most=ROWS_TRIED):
        with undone(client):
            start = process_time()
            reply: Any = client.get(url + query)
            reply.seconds = process_time() - start
        if reply.status_code == 405:
            break
        if reply.status_code in (200, 500):
            replies[url + query] = reply
    return replies


def _buttons_on(client: Client, page: Any) -> Iterator[tuple[str, Request]]:
    for form in forms_in(page):
        view = resolve(urlsplit(form.url).path).view_name
        if form.method != "post" or LEFT_OUT.search(view):
            continue
        for button in form.buttons or [{}]:
            name = " ".join([view, *(f"({name})" for name in button)])
            yield name, partial(send, client, form, form.data | button)


def _cost(campaign: Campaign, client: Client, request: Request, tries: int) -> Cost:
    def counting(execute: Any, *arguments: Any) -> Any:
        queries.append(arguments[0])
        return execute(*arguments)

    times = []
    for _ in range(tries):
        queries: list[str] = []
        with undone(client), connection.execute_wrapper(counting):
            start = process_time()
            content = content_of(reply := request())
            times.append(process_time() - start)
    return {
        "status": reply.status_code,
        "seconds": median(times),
        "bytes": len(content),
        "elements": len(re.findall(rb"<[a-z]", content)),
        "queries": sum("SAVEPOINT" not in query for query in queries),
    }
