from typing import Any
from uuid import UUID

from django import forms

from campaign import limits
from campaign.forms.fields import LineField, ProseField
from campaign.forms.pictures import PictureField
from campaign.forms.versioned import VersionedForm
from campaign.models import Member, Picture
from campaign.services.pictures import HANDOUT_SIDE
from characters.models import Character
from rolls.forms.knowledge.deceptions import USUAL_MINUTES, minutes_field, total_field
from rolls.forms.pickers import PickOne, WhoField, character_labels
from rulebook.game import Feature
from story.forms.fields import MarkdownField
from story.models import Handout
from story.services.handouts import GENUINE, Authenticity

NATURES = [("genuine", "Genuine"), ("forged", "Forged"), ("code", "In code")]


class HandoutForm(VersionedForm):
    title = LineField(help_text="Players see the title too.")
    text = MarkdownField(rows=6)
    notes = ProseField(
        label="GM notes",
        max_length=limits.LONG_TEXT,
        required=False,
        help_text="No player sees these. Comments and secret callouts in the text move here.",
    )
    picture = PictureField(HANDOUT_SIDE, required=False)
    remove_picture = forms.BooleanField(label="Remove the picture that it has", required=False)

    def __init__(self, *args: Any, viewer: Member, handout: Handout, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.can_be_examined = viewer.campaign.game.has(Feature.FORGERIES)
        if self.can_be_examined:
            self._add_authenticity(viewer)
        self.compare_with(handout)

    def compare_with(self, handout: Handout) -> None:
        """Sets what is stored. Decoding a picture is slow, so this is done again before saving."""
        self.handout = handout
        self.initial = {"title": handout.title, "text": handout.text, "notes": handout.notes}
        if self.can_be_examined:
            self.initial |= self._stored_authenticity()

    @property
    def chosen_picture(self) -> Picture | None:
        data = self.cleaned_data
        return data["picture"] or (None if data["remove_picture"] else self.handout.picture)

    @property
    def authenticity(self) -> Authenticity:
        data = self.cleaned_data
        if data.get("nature") in (None, "", "genuine"):
            return GENUINE
        is_code = data["nature"] == "code"
        return Authenticity(
            kind="code" if is_code else "document",
            honest=False,
            maker=Character.objects.filter(id=data["maker"]).first() if data["maker"] else None,
            truth=data["truth"],
            minutes=(data["minutes"] or 0) if is_code else 0,
            total=data["total"],
        )

    def _add_authenticity(self, viewer: Member) -> None:
        makers = {"": "Someone with no sheet"} | character_labels(
            Character.objects.known_to(viewer)
        )
        self.fields |= {
            "nature": forms.ChoiceField(choices=NATURES, widget=forms.RadioSelect, required=False),
            "maker": PickOne(
                makers,
                label="Who made it",
                required=False,
                help_text="Their check is rolled for you, once, and kept.",
            ),
            "total": total_field(),
            "truth": ProseField(
                label="What is learned on seeing through it",
                required=False,
                help_text="For a code, this is the message.",
            ),
            "minutes": minutes_field(required=False),
        }

    def _stored_authenticity(self) -> dict[str, Any]:
        secret = self.handout.secret
        if secret is None:
            blank = {"maker": "", "total": None, "truth": ""}
            return {"nature": "genuine", "minutes": USUAL_MINUTES, **blank}
        kept, is_code = secret.checks.first(), secret.rules.repeatable
        return {
            "nature": "code" if is_code else "forged",
            "maker": str(secret.maker_id or ""),
            # A total that was rolled is not offered back, or a new maker would inherit it.
            "total": kept.total if kept and kept.roll_id is None else None,
            "truth": secret.truth,
            "minutes": secret.minutes if is_code else USUAL_MINUTES,
        }


class ShowForm(forms.Form):
    """On a handout's own page, which offers the party but for those who have it as it stands."""

    def __init__(self, *args: Any, viewer: Member, holders: list[UUID], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        party = Character.objects.known_to(viewer).party()
        self.fields["characters"] = WhoField(party.exclude(id__in=holders), label="Show it to")
