from django import forms

from campaign import limits


class PlayingForm(forms.Form):
    """The pressed button names one character who comes or goes, or sends everyone away."""

    playing = forms.UUIDField(required=False)
    absent = forms.UUIDField(required=False)
    nobody = forms.BooleanField(required=False)


class TurnsForm(forms.Form):
    """Each button of the turn order sends one of these. Those that are ids name a character."""

    start = forms.BooleanField(required=False)
    end = forms.BooleanField(required=False)
    step = forms.ChoiceField(choices=[("next", "Next"), ("back", "Back")], required=False)
    after = forms.IntegerField(min_value=-limits.POINTS, max_value=limits.POINTS, required=False)
    sort_by = forms.CharField(max_length=limits.LINE, required=False)
    add = forms.UUIDField(required=False)
    remove = forms.UUIDField(required=False)
    earlier = forms.UUIDField(required=False)
    later = forms.UUIDField(required=False)
