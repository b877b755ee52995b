from django import forms

from campaign.forms.fields import ListField
from campaign.models import Unread


class ReadForm(forms.Form):
    section = forms.ChoiceField(choices=[(key, key) for key in Unread.KINDS], required=False)
    subject = ListField(forms.UUIDField())
    keep_card = forms.BooleanField(required=False)
