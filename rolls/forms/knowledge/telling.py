"""The small forms by which words reach journals."""

from typing import Any
from uuid import UUID

from django import forms

from campaign import limits
from campaign.forms.fields import LineField, ProseField
from campaign.forms.versioned import VersionedForm
from campaign.models import Member
from characters.models import Character
from rolls.forms.circumstances import edge_field
from rolls.forms.knowledge.fields import PickSkills, parse_ids
from rolls.forms.pickers import WhoField, who_field
from rolls.models import Deception, Fact, JournalEntry
from rolls.services.knowledge.plot_hooks import highest_rollers
from rolls.services.knowledge.secret_resolution import Allowed, allowed_by
from rolls.services.knowledge.wording import Wording

MOST_BOXES = 100


def band_field(secret: Fact | Deception | None) -> forms.ChoiceField:
    choices = secret.band_choices if secret else []
    return forms.ChoiceField(label="It amounts to", choices=choices, required=False)


class AskForm(forms.Form):
    def __init__(self, *args: Any, viewer: Member, secret: Fact | Deception, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["characters"] = who_field(viewer)
        self.fields["edge"] = edge_field(viewer.campaign.game)
        if not allowed_by(secret):
            self.fields["skills"] = PickSkills(
                viewer.campaign,
                label="Roll with",
                help_text="To roll for them, choose one. If you choose one and ask, the fact "
                "allows only that skill from then on.",
            )

    def skills(self) -> Allowed:
        return [option.named for option in self.cleaned_data.get("skills", ())]


class WordsForm(forms.Form):
    """What is told, and what it amounts to if it is about a secret."""

    text = ProseField(required=False)

    def __init__(self, *args: Any, secret: Fact | Deception | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["band"] = band_field(secret)


class TellForm(WordsForm):
    question = forms.CharField(label="About", max_length=limits.LINE, required=False)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["characters"] = who_field(viewer)


class HookForm(WordsForm):
    """A plot hook that nobody made goes to those who rolled highest, or to some of them."""

    def __init__(self, *args: Any, viewer: Member, fact: Fact, **kwargs: Any) -> None:
        super().__init__(*args, secret=fact, **kwargs)
        highest = [character_id for character_id, _ in highest_rollers([fact]).get(fact.detail, [])]
        everyone = Character.objects.filter(id__in=highest)
        self.fields["characters"] = who_field(viewer, everyone=everyone)


class WordingForm(forms.Form):
    """Has a text and a tick for each box that the page showed, named by its first result."""

    named = forms.CharField(required=False)  # every result on the card, for saying them aloud

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.boxes = [box for box in data.getlist("box")[:MOST_BOXES] if box.split()]
        for box in self.boxes:
            self.fields[f"text-{box.split()[0]}"] = ProseField(label="Text", required=False)
            self.fields[f"keep-{box.split()[0]}"] = forms.BooleanField(required=False)

    def clean_named(self) -> list[UUID]:
        return parse_ids(self.cleaned_data["named"])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["wordings"] = [
            Wording(parse_ids(box), data.get(f"text-{key}", ""), data[f"keep-{key}"])
            for box in self.boxes
            for key in box.split()[:1]
        ]
        return data


class RetellForm(forms.Form):
    with_question = forms.BooleanField(required=False)
    with_picture = forms.BooleanField(required=False)

    def __init__(self, *args: Any, entry: JournalEntry, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        party = Character.objects.filter(campaign=entry.campaign_id).party()
        others = party.exclude(id=entry.character_id)
        longest = JournalEntry.LONGEST if entry.is_handout else max(limits.TEXT, len(entry.text))
        self.fields["text"] = ProseField(required=False, max_length=longest)
        self.fields["characters"] = WhoField(others, label="To whom")


class MarksForm(forms.Form):
    """What a player makes of an entry. Each button sends one field, and leaves the others be."""

    stance = forms.ChoiceField(choices=JournalEntry.Stance.choices, required=False)
    starred = forms.BooleanField(required=False)
    remark = LineField(label="Your line", required=False)


class ResearchForm(forms.Form):
    how = forms.CharField(max_length=limits.LINE, required=False)


class TakeUpForm(forms.Form):
    """The skill with which an offer is taken up, and any edge or physical dice."""

    roll_with = forms.CharField(required=False)
    dice = forms.CharField(label="Physical dice", required=False, max_length=limits.LINE)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["edge"] = edge_field(viewer.campaign.game)


class FilterForm(forms.Form):
    """A list's address. A part that makes no sense is ignored."""

    q = forms.CharField(max_length=limits.LINE, required=False)
    scene = forms.UUIDField(required=False)
    character = forms.UUIDField(required=False)
    session = forms.UUIDField(required=False)
    show = forms.CharField(required=False)

    @property
    def values(self) -> dict[str, Any]:
        self.full_clean()
        return dict.fromkeys(self.fields) | {"q": "", "show": ""} | self.cleaned_data


class CorrectionForm(VersionedForm):
    text = ProseField(
        label="What their journal says",
        required=False,
        max_length=JournalEntry.LONGEST,
        help_text="It is marked unread again. History keeps the earlier words, for GMs only.",
    )

    def __init__(self, *args: Any, entry: JournalEntry, **kwargs: Any) -> None:
        super().__init__(*args, initial={"text": entry.text}, **kwargs)
        if entry.secret and not (entry.is_handout or entry.altered):
            bands = [("", "No change"), *entry.secret.band_choices]
            self.fields["band"] = forms.ChoiceField(
                label="It amounts to", choices=bands, required=False
            )
