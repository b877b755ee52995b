"""Builds one of two twin campaigns, and writes down everything that reaches one player."""

import re
from collections import defaultdict
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from uuid import UUID

from django.apps import apps
from django.test import TestCase
from websockets.exceptions import ConnectionClosed

from campaign.models import CampaignRow
from campaign.services import live
from characters.models import Page
from characters.services.awards import end_session_with_award
from tests.cast import Table
from tests.hosting.visitor import Visitor
from tests.notifications.sending import eavesdrop
from tests.notifications.stand_ins import standing_in
from tests.site.player_routes import REACHABLE
from tests.site.routes import routes
from tests.site.visiting import HTMX, content_of, forms_in, is_page, links_in, undone
from tests.table.evening import SKILLS

# Every secret name or text contains the first. The others are searches that find something.
SEARCHES = ("Zanzibar", "e", "3")
NEXT_GAME = datetime(2090, 1, 6, tzinfo=UTC)
UUIDS = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")
TOKENS_AND_TIMES = re.compile(
    r'name="(once|csrfmiddlewaretoken)" value="\w+"'
    r'|"token": "\w+"'
    r"|\b\d{4}-\d\d-\d\d([T ][\d:.+]+|\b)"
    r"|\d{8}T\d{6}Z|\b\d\d:\d\d(:\d\d)?\b"
)


class Twin(Table):
    """`player` is the one who must not be able to tell the first twin from the second."""

    def __init__(self, game, settings, dice, *, second):
        super().__init__(game)
        self.configure(**settings)
        self.second, self.dice, self.is_xina = second, dice, game == "xina"
        self.lore, self.talk, _, _, good = SKILLS[game]
        self.usual_level = 12 if self.is_xina else good
        self.hero = self.character("Hero", self.player, {self.lore: self.usual_level})
        self.rival = self.character("Rival", self.other, {self.lore: self.usual_level})
        self.start_session()

    def send(self, *args, **kwargs):
        reply = super().send(*args, **kwargs)
        assert reply.status_code < 400, "the secret was not made, so it could not leak"
        return reply

    def either(self, first, second):
        return second if self.second else first

    def throw(self, face):
        self.dice(*[face] * self.campaign.game.dice.count)

    def throw_at_secret(self, first, second):
        """Where the dice are open they are no secret, so both twins throw the first."""
        self.throw(first if self.campaign.open_dice else self.either(first, second))


def record(twin, site, secrets, *, posts=True):
    """Pairs of a place and what the player got there, with each id replaced by a label."""
    visited = list(_visit(twin, site, secrets, posts))
    label = IdLabels()
    return [(UUIDS.sub("#", place), UUIDS.sub(label, got)) for place, got in visited]


class IdLabels:
    """Names an id by its kind of row and its order of appearance, as in `<Character 3>`.

    Ids are random, so they cannot be compared. But which id stands where can give a secret away,
    as when an unnamed speaker has the id of someone whom the player knows.
    """

    def __init__(self):
        models = (model for model in apps.get_models() if issubclass(model, CampaignRow))
        self.kinds = {
            row_id: model.__name__
            for model in models
            for row_id in model._base_manager.values_list("id", flat=True)
        }
        hidden = Page.objects.filter(hidden=True).exclude(showings__character__name="Hero")
        self.kinds |= dict.fromkeys(hidden.values_list("id", flat=True), "hidden page")
        self.seen = defaultdict(dict)

    def __call__(self, match):
        row_id = UUID(match[0])
        kind = self.kinds.get(row_id, "id")
        return f"<{kind} {self.seen[kind].setdefault(row_id, len(self.seen[kind]))}>"


def _visit(twin, site, secrets, posts):
    client = twin.client(twin.player)
    with closing(Listener(twin, site)) as heard, standing_in() as outside:
        sent_out = eavesdrop(twin, twin.player, outside)
        for secret in secrets:
            for reply in secret(twin) or ():
                yield f"a reply in {secret.__name__}", plain(reply)
            assert not twin.dice.faces, f"{secret.__name__} did not roll all its dice"
            yield f"the signals of {secret.__name__}", heard()
            yield f"what was sent out after {secret.__name__}", sent_out()
            yield f"the Table after {secret.__name__}", plain(twin.get(twin.player, "table:table"))
        twin.dice(*[3] * 50_000)

        def post(url, data=None, headers=HTMX):
            """The change is undone, but its signals are sent as if it had been committed."""
            with undone(client), TestCase.captureOnCommitCallbacks(execute=True):
                reply = plain(client.post(url, data or {}, headers=headers))
            return f"{reply}\nSignals: {heard()}"

        pages = {}

        def get(url):
            if is_page(response := client.get(url)):
                pages[url] = response
            return plain(response)

        for route in routes():
            for send in (get, post) if posts else (get,):
                yield from _walk(twin, route, send)
        for url in _links(dict(pages)):
            yield url, plain(client.get(url))
        for form, data in _button_presses(pages) if posts else ():
            yield form.url, post(form.url, data, form.headers)

        yield from _between_sessions(twin)
        yield "the signals of the session's end", heard()


def _between_sessions(twin):
    session = twin.campaign.open_session()
    points = 3 if twin.hero.buys_skills else 0
    end_session_with_award(twin.gm, session, points, summary="So it went.", next_game_at=NEXT_GAME)
    for page in (["table:table"], ["rolls:recap", session], ["campaign:calendar"]):
        yield f"{page[0]} between sessions", plain(twin.get(twin.player, *page))


def _walk(twin, route, send):
    """Tries every row, secret or not. A secret one must answer as one that never existed."""
    absent = None
    urls = route.urls(twin.campaign, most=None if route.name in REACHABLE else 1)
    for url in dict.fromkeys([route.url_of_nothing(twin.campaign), *urls]):
        answer = send(url)
        if (masked := UUIDS.sub("#", answer)) != absent:
            yield route.name, answer
        absent = absent or masked


def _forms(pages):
    return {str(form): form for page in pages.values() for form in forms_in(page)}.values()


def _links(pages):
    """Every link, and every option of every filter."""
    urls = [url for page in pages.values() for url in links_in(page) if url.startswith("/c/")]
    urls += [u for form in _forms(pages) if form.method == "get" for u in form.searches(SEARCHES)]
    return dict.fromkeys(url for url in urls if url.split("#")[0] not in pages)


def _button_presses(pages):
    """Every button of every form."""
    forms = (form for form in _forms(pages) if form.method == "post")
    return {f"{f.url} {data}": (f, data) for f in forms for data in f.submissions()}.values()


def plain(response):
    headers = [f"{name}: {value}" for name, value in response.items() if name != "Content-Length"]
    body = content_of(response).decode(errors="backslashreplace")
    return TOKENS_AND_TIMES.sub("#", "\n".join([str(response.status_code), *headers, body]))


class Listener:
    """The player's open page. Calling it gives the signals that came since the last call."""

    def __init__(self, twin, site):
        self.campaign, self.origin = twin.campaign, site.url
        self.session = twin.client(twin.player).cookies["sessionid"].value
        self.sockets = ExitStack()
        self.socket = self._connect()

    def __call__(self):
        # A ping that travels the signals' own way is answered only after them.
        live._send(self.campaign.id, {"type": "websocket.receive", "text": "ping"})
        try:
            return "\n".join(iter(lambda: self.socket.recv(timeout=30), "pong"))
        except ConnectionClosed:
            self.socket = self._connect()
            return "cut off"

    def close(self):
        self.sockets.close()

    def _connect(self):
        visitor = Visitor(self.origin, self.session)
        return self.sockets.enter_context(visitor.listen(self.campaign.get_absolute_url()))
