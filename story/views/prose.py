from zlib import crc32

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaign.models import Member
from campaign.services.writing import writing
from campaign.text import sorted_names
from campaign.web.access import gm_view
from campaign.web.pages import bind, cleaned, form_page, is_htmx, refusals_on, text_in_query, url_in
from rolls.models import Visibility
from rolls.services.other_rolls import roll_dice
from rolls.views.knowledge.shared import refresh_saying
from rulebook.refusal import Refusal
from story.forms.prose import FORMS, ButtonForm
from story.models import Scene
from story.services import prose
from story.services.revelations import tell_revelation
from story.services.scenes import add_to_scene
from story.web import named_in_query

LONGEST_SELECTION = 1000  # in a URL. The page's script fills in a longer one.


@gm_view
@require_POST
def play(request: HttpRequest, viewer: Member) -> HttpResponse:
    """The Table shows what was done by itself, and any other page is told in a sentence."""
    data = cleaned(ButtonForm(request.POST, viewer=viewer))
    if data["dice"]:
        roll = roll_dice(viewer, data["dice"], visibility=Visibility.GM)
        notice = f"{roll.what} = {roll.total}. Players have not seen it."
        return refresh_saying(request, viewer.campaign.get_absolute_url(), notice)
    characters = data["characters"]
    if data["check"]:
        prose.call_check(viewer, data["check"], characters)
        notice = f"Called for {data['check']} from {sorted_names(characters)}."
    elif data["tell"]:
        entries = tell_revelation(viewer, data["tell"], characters)
        notice = f"Told {sorted_names(entry.character for entry in entries)}."
    elif data["show"]:
        entries = prose.show_quote(viewer, data["show"], characters)
        notice = f"Shown to {sorted_names(entry.character for entry in entries)}."
    else:
        raise Refusal("Tap one of the buttons in the text.")
    notice = "" if "X-Table" in request.headers else f"{notice} Undo is on the Table."
    return refresh_saying(request, viewer.campaign.get_absolute_url(), notice)


@gm_view
def make(request: HttpRequest, viewer: Member) -> HttpResponse:
    """The form for something that is made from selected words, which opens over the text."""
    if not is_htmx(request):
        return redirect(url_in(viewer, "story:story"))
    if not (form_class := FORMS.get(request.GET.get("kind", ""))):
        raise Http404
    # Drafts are kept by a field's id, and one begun from other words must not replace these.
    ids = f"make-{crc32(request.GET.urlencode().encode())}-%s"
    form = bind(request, form_class, viewer=viewer, auto_id=ids)
    scene = named_in_query(request, viewer, Scene)
    if not form.is_bound:
        form.fill_in(viewer, text_in_query(request, "words", LONGEST_SELECTION))
    elif form.is_valid():
        with refusals_on(form), writing(viewer.campaign):
            content = form.make(viewer)
            if scene:
                add_to_scene(viewer, scene, content)
            where = "added to the scene" if scene else "saved"
            notice = f"The {form.noun} “{content}” is {where}."
            return refresh_saying(request, url_in(viewer, "story:story"), notice)
    return form_page(request, form, "story/make_from_prose.html", scene=scene)
