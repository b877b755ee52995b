"""The taps that the tests of rolling share."""

from rolls.models import Fact, JournalEntry, Offer, Roll
from rolls.services.calls import call_cells
from tests.helpers import soup


def roll(table, who, character, skill, **terms):
    key = skill if skill.isupper() else table.key(skill)
    return table.post(who, "rolls:check", character, htmx=True, ability=key, **terms)


def act(table, who, character, action, skill, subject=None, /, **fields):
    url = table.url("rolls:action", character, action)
    return table.send(who, f"{url}?ability={table.key(skill, subject)}", fields)


def call(table, *characters, skill="Items", **terms):
    return call_cells(
        table.gm, [(character, table.key(skill)) for character in characters], **terms
    )


def last_roll():
    return Roll.objects.first()


def write_fact(table, question="Who built the tower?", skills=(), **fields):
    keys = [table.key(skill) for skill in skills]
    fields.setdefault("same_as", "new")
    reply = table.post(table.gm, "rolls:new_fact", question=question, skills=keys, **fields)
    assert reply.status_code == 302, reply.context["form"].errors
    return Fact.objects.filter(campaign=table.campaign).first()


def version_of(table, secret):
    page = table.client(table.gm).get(secret.get_absolute_url() + "edit/")
    return soup(page).select_one("[name=version]")["value"]


def edit_fact(table, fact, version=None, **fields):
    version = version or version_of(table, fact)
    return table.post(table.gm, "rolls:edit_fact", fact, version=version, **fields)


def offer(table, secret, *characters, **buttons):
    url = secret.get_absolute_url() + "offer/"
    return table.send(table.gm, url, {"characters": [c.id for c in characters], **buttons})


def offer_of(secret, character):
    return Offer.objects.get(**{type(secret).__name__.lower(): secret}, character=character)


def attempt(table, secret, character, skill, **more):
    asked = offer_of(secret, character)
    who = character.player or table.gm
    return table.post(who, "rolls:offer", asked, htmx=True, roll_with=table.key(skill), **more)


def told(character):
    """A journal's texts, oldest first."""
    return [entry.text for entry in JournalEntry.objects.filter(character=character).reverse()]


def wording_card(table, fact):
    """The fields of the fact's card as the GM's page draws them now, and its boxes by label."""
    card = soup(table.get(table.gm, "rolls:fact", fact)).select_one("[id^=wording], #said-aloud")
    fields = {
        "named": [field["value"] for field in card.select("[name=named]")],
        "box": [field["value"] for field in card.select("[name=box]")],
        **{box["name"]: box.text for box in card.select("textarea")},
    }
    return fields, {label.text: label["for"] for label in card.select("label[for]")}


def word(table, fact, texts, card=None, keep=(), **buttons):
    """Fills the boxes that have these labels, such as "Lead for Tam", and sends the card."""
    fields, boxes = card or wording_card(table, fact)
    typed = {boxes[label]: text for label, text in texts.items()}
    ticked = {boxes[label].replace("text", "keep"): "on" for label in keep}
    return table.post(table.gm, "rolls:release", fact, **fields | typed | ticked | buttons)
