"""The taps that the tests of rolling share."""

from rolls.models import Fact, JournalEntry, Offer, Roll


def roll(table, who, character, skill, **terms):
    key = skill if skill.isupper() else table.key(skill)
    return table.post(who, "rolls:check", character, htmx=True, ability=key, **terms)


def act(table, who, character, action, skill, subject=None, /, **fields):
    url = table.url("rolls:action", character, action)
    return table.send(who, f"{url}?ability={table.key(skill, subject)}", fields)


def last_roll():
    return Roll.objects.first()


def write_fact(table, question="Who built the tower?", skills=(), **fields):
    keys = [table.key(skill) for skill in skills]
    reply = table.post(table.gm, "rolls:new_fact", question=question, skills=keys, **fields)
    assert reply.status_code == 302, reply.context["form"].errors
    return Fact.objects.filter(campaign=table.campaign).first()


def offer(table, secret, *characters, **buttons):
    url = secret.get_absolute_url() + "offer/"
    return table.send(table.gm, url, {"characters": [c.id for c in characters], **buttons})


def offer_of(secret, character):
    return Offer.objects.get(**{type(secret).__name__.lower(): secret}, character=character)


def attempt(table, secret, character, skill, **more):
    found = offer_of(secret, character)
    who = character.player or table.gm
    return table.post(who, "rolls:offer", found, htmx=True, way=table.key(skill), **more)


def told(character):
    """A journal's texts, oldest first."""
    return [entry.text for entry in JournalEntry.objects.filter(character=character).reverse()]
