"""The taps that the tests of sheets share."""

from django.db.models import Sum

from characters.forms.plans import PlanForm
from characters.models import Character, LedgerLine, Request, SheetSkill, Subfield
from characters.services.advancement.budgets import budget_of
from characters.services.sheets import load_sheet
from tests.helpers import soup
from tests.site.visiting import forms_in


def create(table, who=None, name="Wren", **traits):
    reply = table.post(who or table.player, "characters:create", name=name, **traits)
    assert reply.status_code == 302, reply.context["form"].errors
    return Character.objects.filter(campaign=table.campaign).latest("created_at")


def in_play(table, points=None, **traits):
    character = create(table, **traits)
    assert plan(table, table.player, character, points or {}).status_code == 302
    table.post(table.gm, "characters:accept", character)
    character.refresh_from_db()
    return character


def version_of(character):
    """What the planner would send back if it were opened now."""
    sheet = load_sheet(Character.objects.get(id=character.id))
    return PlanForm(sheet=sheet)["version"].value()


def plan(table, who, character, rows, **more):
    """`rows` gives each skill its points, or a dictionary of its fields."""
    data = {"version": version_of(character), "row": [], **more}
    for skill, fields in rows.items():
        key = table.key(skill)
        fields = fields if isinstance(fields, dict) else {"amount": fields}
        data["row"].append(key)
        data |= {f"{key}-{name}": value for name, value in fields.items()}
    return table.post(who, "characters:plan", character, **data)


def edit(table, who, page, *rows, **changes):
    """Opens a page with a form. Returns a function that saves it with the changes."""
    url = table.url(page, *rows)
    form = next(f for f in forms_in(table.client(who).get(url), as_shown=True) if f.url == url)
    return lambda **more: table.send(who, url, form.data | changes | more)


def confirm(save):
    return save(agreed=soup(save()).select_one("[name=agreed]")["value"])


def subfield(table, name):
    return Subfield.objects.get(campaign=table.campaign, name=name).id


def levels(character):
    sheet = load_sheet(Character.objects.get(id=character.id))
    return {ability.name: ability.level and ability.level.value for ability in sheet.trained}


def left(character):
    return budget_of(Character.objects.get(id=character.id)).left


def waiting():
    return Request.objects.waiting().get()


def unbalanced_skills():
    """Those whose ledger lines do not add up to the points in them."""
    key = ("character", "skill", "subject")
    lines = LedgerLine.objects.exclude(character=None).exclude(skill=None).order_by()
    paid = {row[:3]: -row[3] for row in lines.values_list(*key).annotate(Sum("points"))}
    held = {row[:3]: row[3] for row in SheetSkill.objects.values_list(*key, "points")}
    return [skill for skill in {*paid, *held} if paid.get(skill, 0) != held.get(skill, 0)]
