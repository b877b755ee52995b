"""Rules → The game: its form, the chart beside it, and its file."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaign.models import Member
from campaign.web.access import even_if_read_only, gm_view, member_view
from campaign.web.downloads import text_download
from campaign.web.pages import bind, form_page, url_in
from characters.forms.game import ChartForm, GameForm, LoadGameForm
from characters.presenters.game import odds_chart
from characters.services.rules.game import change_game, current_definition
from characters.views.confirming import confirming_form
from characters.views.finding import require_offered
from rulebook.defined.definition import Definition
from rulebook.defined.files import write_toml
from rulebook.defined.game import DefinedGame
from rulebook.refusal import Refusal

PAGE = "characters/game.html"


@gm_view
def edit(request: HttpRequest, viewer: Member) -> HttpResponse:
    stored, back = _stored(viewer), url_in(viewer, "characters:rules")
    form = GameForm(request.POST.copy() if request.method == "POST" else None, stored=stored)

    def save(agreed: str) -> str:
        if form.cleaned_data["version"] != form.stored_version:
            form.data["version"] = form.stored_version  # type: ignore[index]
            raise Refusal(
                "Someone saved the game or its skills while you were editing. Your typing is kept. "
                "Saving again can replace what they did."
            )
        change_game(viewer, form.definition, form.renamed, agreed=agreed)
        return back

    chart = _chart(form) if form.is_bound else {"chart": odds_chart(DefinedGame(stored))}
    return confirming_form(request, form, save, PAGE, back=back, **chart)


@gm_view
@even_if_read_only
@require_POST
def chart(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Changes nothing. It is a POST because a whole game would not fit in a URL."""
    form = GameForm(request.POST, stored=_stored(viewer))
    return render(request, f"{PAGE}#chart", _chart(form))


@gm_view
def load(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Fills the game's form from a file or a preset. Nothing changes until that is saved."""
    stored, back = _stored(viewer), url_in(viewer, "characters:edit_game")
    form = bind(request, LoadGameForm)
    if form.is_valid():
        filled = GameForm(stored=stored, loaded=form.definition)
        odds = odds_chart(DefinedGame(form.definition))
        return form_page(request, filled, PAGE, back=back, chart=odds, is_loaded=True)
    intro = "It opens in the game's form, where you can check it. Nothing changes until you save."
    return form_page(request, form, title="Import a game", intro=intro, submit="Open", back=back)


@member_view
@require_safe
def export(request: HttpRequest, viewer: Member) -> HttpResponse:
    definition = _stored(viewer)
    return text_download(f"{definition.name}.toml", write_toml(definition), "application/toml")


def _stored(viewer: Member) -> Definition:
    require_offered(viewer.campaign.game.is_editable)
    return current_definition(viewer.campaign)


def _chart(form: GameForm) -> dict[str, Any]:
    """The odds of the game as it is typed, or else what is wrong with it."""
    if not form.is_valid():
        labels = {name: f"{field.label}: " for name, field in form.fields.items() if field.label}
        errors = form.errors.items()
        return {
            "problems": [
                f"{labels.get(name, '')}{message}" for name, said in errors for message in said
            ]
        }
    choices = ChartForm(form.data)
    choices.is_valid()
    against, edge = (choices.cleaned_data.get(name) for name in ("against", "chart_edge"))
    return {"chart": odds_chart(DefinedGame(form.definition), against, edge)}
