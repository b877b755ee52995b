"""The twin test knows only the secrets on its list. These find theirs in the schema and pages."""

import re
from functools import cache

import pytest
from django.apps import apps
from django.db import connection, models
from django.db.models import F, Value
from django.db.models.functions import Concat, Left
from django.test.utils import CaptureQueriesContext

from campaign.models import CampaignRow, Event
from campaign.models.searchable import SearchTextField
from characters.models import Character, Page
from rolls.models import JournalEntry
from rolls.services.knowledge.journal import ask_to_research
from tests.guards import WRITE
from tests.rolls.playing import call, offer, write_fact
from tests.site.player_routes import FOR_PLAYERS
from tests.site.routes import routes
from tests.site.twins import plain
from tests.site.visiting import forms_shown, send, undone

# The texts that a player may read in some row. A new column is secret until it is listed here.
READABLE = {
    "Act": "words text",  # of their own retellings
    "Call": "task action_cost",
    "CallOption": "difficulty spelling",
    "Character": "name role description notes status_line",
    "CharacterClass": "name",
    "Counter": "name",
    "Deception": "question",
    "Fact": "question",
    "FactSkill": "spelling",
    "GameSession": "title summary",
    "JournalEntry": "question text speaker heard_from how remark",
    "LedgerLine": "words",
    "Member": "name",
    "Note": "text about",
    "Notice": "words",
    "Page": "name role description",
    "Roll": "who what about outcome effect",
    "Witness": "about effect",
    "SheetSkill": "spelling",
    "Skill": "name description",
    "Specialization": "spelling",
    "Subfield": "name cybergems_name",
    "Topic": "spelling second_spelling",
    "Void": "reason",
}
# Pressed as it is drawn, each saves again what the player can see already.
REPEATS = {"characters:house_rules"}
MARK = re.compile(r"Zq(\d+)q")
# Code looks these up, so they cannot hold a mark.
KEYS = {"key", "attribute", "kind", "band", "type", "tone", "digest", "extension"}


@pytest.fixture(params=["xina", "gempunks"])
def table(request, samples):
    """A sample campaign in which another player has something of every kind to answer."""
    table = next(table for table in samples if table.campaign.game_key == request.param)
    rival = table.other.characters.party().first()
    hero = table.player.characters.party().first()
    offer(table, write_fact(table, "What is in the cellar?"), rival)
    for called in (rival, hero):
        call(table, called, skill="History", visibility="private")
    ask_to_research(table.other, JournalEntry.objects.filter(character=rival).first(), "Ask around")
    return table


def shown(reply):
    """Without the page's version, which follows the signals."""
    return re.sub(r'data-version="\w+"', "", plain(reply))


def pages_for(table, most=3):
    """What the player gets at each address that they can open, and the SQL that went into it."""
    own = (route for route in routes() if route.name in FOR_PLAYERS)
    client, pages = table.client(table.player), {}
    for route in own:
        opened = 0
        for url in route.urls(table.campaign):
            with CaptureQueriesContext(connection) as queries:
                reply = client.get(url)
            if reply.status_code == 200:
                pages[url] = shown(reply), " ".join(query["sql"] for query in queries)
                opened += 1
            if opened == most or reply.status_code == 405:
                break
    return pages


@cache
def text_columns():
    return [
        field
        for model in apps.get_models()
        if issubclass(model, CampaignRow)
        for field in model._meta.concrete_fields
        if isinstance(field, models.CharField | models.TextField)
        and not (field.choices or field.name in KEYS or isinstance(field, SearchTextField))
    ]


def test_a_player_reads_only_the_columns_that_are_listed_as_readable(table):
    for number, field in enumerate(text_columns()):
        room = (field.max_length or 10_000) - 8
        marked = Concat(Value(f"Zq{number}q "), Left(F(field.name), room), output_field=field)
        rows = field.model._base_manager.filter(campaign=table.campaign)
        rows.update(**{field.name: marked})
    read = {
        text_columns()[int(number)]: url
        for url, (text, _) in pages_for(table).items()
        for number in MARK.findall(text)
    }
    assert JournalEntry._meta.get_field("text") in read
    leaks = [
        f"{field} at {url}"
        for field, url in read.items()
        if field.name not in READABLE.get(field.model.__name__, "").split()
    ]
    assert not leaks, "\n".join(leaks)


def test_nobody_who_has_become_a_hidden_npc_is_named(table):
    """Records keep the name that was heard. A page that looks it up must check who is hidden."""
    others = Character.objects.filter(campaign=table.campaign).exclude(player=table.player)
    Page.objects.filter(id__in=others).update(name="Zanzibar", hidden=True)
    others.update(name="Zanzibar", hidden=True, player=None)
    assert [url for url, (text, _) in pages_for(table).items() if "Zanzibar" in text] == []


def buttons_of(table, member):
    """Each kind of button on their pages, with every text of its form edited."""
    texts = {field.name for field in text_columns()}
    for (view, method, *_), (form, data) in forms_shown(table, table.client(member)).items():
        if method == "post" and form.url.startswith("/c/"):
            edits = {
                name: [f"{text} too" for text in data[name] if text] for name in texts & {*data}
            }
            yield view, form, data | edits


def first_changed(table, pages, queries):
    """Only a page that reads one of the tables that were written is fetched again."""
    written = {f'"{write[1]}"' for query in queries if (write := WRITE.match(query["sql"]))}
    for url in sorted(pages, key=len):  # the Table comes first, and changes most often
        before, sql = pages[url]
        at_risk = any(name in sql for name in written)
        if at_risk and shown(table.client(table.player).get(url)) != before:
            return url
    return None


def test_a_player_is_signalled_by_exactly_the_buttons_that_change_their_pages(table, unguarded):
    """A missing signal leaves a page stale, and a needless one tells that something happened."""
    pages, wrong = pages_for(table, most=2), []
    news = Event.objects.known_to(table.player).filter(id__gt=Event.objects.latest("id").id)
    for member in (table.gm, table.other):
        client = table.client(member)
        for view, form, data in buttons_of(table, member):
            with undone(client):
                with CaptureQueriesContext(connection) as queries:
                    send(client, form, data)
                changed, signalled = first_changed(table, pages, [*queries]), news.exists()
            if changed and not signalled:
                wrong.append(f"{member}'s {view} {[*data]} changes {changed}, with no signal")
            elif signalled and not changed and view not in REPEATS:
                wrong.append(f"{member}'s {view} {[*data]} signals, and changes no page")
    assert not wrong, "\n".join(wrong)
