"""The Rules page, and the GM's edits to what it shows."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign import limits
from campaign.forms.versioned import VersionedForm
from campaign.models import Campaign, Member
from campaign.web.access import find, gm_view, member_view
from campaign.web.pages import bind, refresh_or_redirect, typed_query, url_in
from characters.forms.campaigns import HouseRulesForm
from characters.forms.catalogue import ClassForm, SkillForm, SubfieldForm
from characters.models import CharacterClass, Skill, Subfield
from characters.presenters.reference import reference_for
from characters.presenters.skills import skills_matching
from characters.services.rules import catalogue
from characters.services.rules.house_rules import set_house_rules
from characters.services.rules.loading import load_rules
from characters.services.rules.repricing import repricing
from characters.views.confirming import confirming_form
from characters.views.finding import require_offered
from rulebook.game import Feature

MOST_SUGGESTED = 80


@member_view
def rules(request: HttpRequest, viewer: Member) -> HttpResponse:
    campaign, query = viewer.campaign, typed_query(request)
    reference = reference_for(campaign, query, request.GET.get("page"))
    offered = catalogue.common_skills_on_offer(campaign) if viewer.is_gm else []
    context = {
        "game": campaign.game,
        "query": query,
        "reference": reference,
        "page": reference.page,
        "common_skills": [entry.name for entry in offered],
    }
    return render(request, "characters/rules.html", context)


@gm_view
def skill_names(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Suggestions for a `SkillField`, which sends what it holds under its own name."""
    campaign, typed = viewer.campaign, " ".join(request.GET.dict().values())[: limits.NAME]
    matches = skills_matching(campaign, load_rules(campaign), typed)
    names = [rule.name for rule in matches if not rule.retired][:MOST_SUGGESTED]
    return render(request, "characters/skill_names.html#options", {"names": names})


@gm_view
@require_POST
def add_common_skills(request: HttpRequest, viewer: Member) -> HttpResponse:
    require_offered(viewer.campaign.game.common_skills)
    catalogue.add_common_skills(viewer)
    return refresh_or_redirect(request, url_in(viewer, "characters:rules"))


@gm_view
def house_rules(request: HttpRequest, viewer: Member) -> HttpResponse:
    # Read again, since the viewer's copy is from before the write lock was taken.
    form = bind(request, HouseRulesForm, campaign=Campaign.objects.get(id=viewer.campaign_id))
    back = url_in(viewer, "campaign:settings")
    return _edit_page(
        request, viewer, form, lambda: set_house_rules(viewer, **form.edits), "House rules", back
    )


@gm_view
def edit_skill(request: HttpRequest, viewer: Member, skill_id: UUID | None = None) -> HttpResponse:
    skill = find(viewer, Skill, skill_id) if skill_id else Skill(campaign=viewer.campaign)
    form = bind(request, SkillForm, skill=skill)
    has_subfields = skill_id and viewer.campaign.game.has(Feature.SUBFIELDS) and not skill.useless
    return _edit_page(
        request,
        viewer,
        form,
        lambda: catalogue.edit_skill(viewer, skill, **form.edits),
        f"Skill: {skill}" if skill_id else "New skill",
        url_in(viewer, "characters:rules"),
        subfields=skill.subfields.values("id", "name", "retired"),
        add_subfield_url=has_subfields and url_in(viewer, "characters:add_subfield", skill_id),
        delete_url=skill_id and url_in(viewer, "characters:delete_skill", skill_id),
    )


@gm_view
def add_subfield(request: HttpRequest, viewer: Member, skill_id: UUID) -> HttpResponse:
    require_offered(viewer.campaign.game.has(Feature.SUBFIELDS))
    subfield = Subfield(campaign=viewer.campaign, skill=find(viewer, Skill, skill_id))
    return _subfield_page(request, viewer, subfield, f"New subfield of {subfield.skill}")


@gm_view
def edit_subfield(request: HttpRequest, viewer: Member, subfield_id: UUID) -> HttpResponse:
    subfield = find(viewer, Subfield, subfield_id)
    delete_url = url_in(viewer, "characters:delete_subfield", subfield_id)
    return _subfield_page(request, viewer, subfield, f"Subfield: {subfield}", delete_url=delete_url)


@gm_view
def edit_class(
    request: HttpRequest, viewer: Member, characterclass_id: UUID | None = None
) -> HttpResponse:
    require_offered(viewer.campaign.game.classes)
    row_id, blank = characterclass_id, CharacterClass(campaign=viewer.campaign)
    row = find(viewer, CharacterClass, row_id) if row_id else blank
    form = bind(request, ClassForm, character_class=row)
    return _edit_page(
        request,
        viewer,
        form,
        lambda: catalogue.edit_class(viewer, row, **form.edits),
        f"Class: {row}" if row_id else "New class",
        reverse("characters:rules", args=[viewer.campaign_id], fragment="classes"),
        delete_url=row_id and url_in(viewer, "characters:delete_class", row_id),
    )


@gm_view
@require_POST
def delete_skill(request: HttpRequest, viewer: Member, skill_id: UUID) -> HttpResponse:
    return _delete(viewer, find(viewer, Skill, skill_id))


@gm_view
@require_POST
def delete_subfield(request: HttpRequest, viewer: Member, subfield_id: UUID) -> HttpResponse:
    return _delete(viewer, find(viewer, Subfield, subfield_id))


@gm_view
@require_POST
def delete_class(request: HttpRequest, viewer: Member, characterclass_id: UUID) -> HttpResponse:
    return _delete(viewer, find(viewer, CharacterClass, characterclass_id))


def _delete(viewer: Member, row: Skill | Subfield | CharacterClass) -> HttpResponse:
    catalogue.delete_unused(viewer, row)
    return redirect(url_in(viewer, "characters:rules"))


def _subfield_page(
    request: HttpRequest, viewer: Member, subfield: Subfield, title: str, **context: Any
) -> HttpResponse:
    form = bind(request, SubfieldForm, subfield=subfield)
    back = url_in(viewer, "characters:edit_skill", subfield.skill_id)

    def edit() -> None:
        catalogue.edit_subfield(viewer, subfield, **form.values)

    return _edit_page(request, viewer, form, edit, title, back, **context)


def _edit_page(
    request: HttpRequest,
    viewer: Member,
    form: VersionedForm,
    edit: Callable[[], None],
    title: str,
    back: str,
    **context: Any,
) -> HttpResponse:
    """An edit that changes sheets comes back with how, to be confirmed."""

    def save(agreed: str) -> str:
        form.refuse_if_stale()
        with repricing(viewer, f"Rules edited ({title})", agreed):
            edit()
        return back

    page = "characters/edit_rules.html"
    return confirming_form(request, form, save, page, title=title, back=back, **context)
