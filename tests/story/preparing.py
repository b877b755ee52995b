"""The taps and files that the tests of the story share."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from rolls.models import Fact
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.scopes import Scope
from story.models import Handout
from tests.site.visiting import forms_in


def picture_file(colour="red", size=(40, 30), format="PNG", mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size, colour).save(file, format, **options)
    return SimpleUploadedFile(f"picture.{format.lower()}", file.getvalue())


def form_on(table, who, name, /, *rows, **query):
    """What the page's main form would send if nothing were typed."""
    page = table.get(who, name, *rows, **query)
    forms = [form for form in forms_in(page, as_shown=True) if form.method == "post"]
    return next(form.data for form in forms if {"version", "base"} & form.data.keys())


def submit(table, name, /, *rows, query=None, **typed):
    """Opens one of the GM's forms, types into it and saves."""
    data = form_on(table, table.gm, name, *rows, **query or {}) | typed
    suffix = "".join(f"?{key}={value}" for key, value in (query or {}).items())
    return table.send(table.gm, table.url(name, *rows) + suffix, data)


def write_handout(table, title="A letter", **typed):
    reply = submit(table, "story:new_handout", title=title, **typed)
    assert reply.status_code == 302, reply.context["form"].errors
    return Handout.objects.filter(campaign=table.campaign).last()


def show(table, handout, *characters):
    ids = [character.id for character in characters]
    return table.post(table.gm, "story:show_handout", handout, htmx=True, characters=ids)


def fact(table, question, *skills, same_as=None, **fields):
    texts = {band: f"The {band}." for band in ("answer", "clue", "lead", "falsehood")}
    fields = {"kind": next(iter(table.campaign.game.fact_kinds)), **texts, **fields}
    scope = Scope(skills=[(table.skill(name), "") for name in skills], same_as=same_as)
    return save_fact(table.gm, Fact(campaign=table.campaign, question=question, **fields), scope)
