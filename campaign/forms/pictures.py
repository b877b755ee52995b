from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from campaign.models import Picture
from campaign.services import pictures
from rulebook.refusal import Refusal


class PictureField(forms.FileField):
    """Cleans to an unsaved picture, or to None."""

    widget = forms.FileInput(attrs={"accept": "image/*,.heic,.heif,.avif"})

    def __init__(self, longest_side: int, **kwargs: Any) -> None:
        hint = f"{pictures.FORMAT_NAMES}, up to {pictures.MOST_MEGABYTES} MB."
        super().__init__(help_text=hint, **kwargs)
        self.longest_side = longest_side

    def clean(self, data: UploadedFile | None, initial: Any = None) -> Picture | None:
        upload = super().clean(data)
        try:
            return pictures.read_picture(upload, self.longest_side) if upload else None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class PictureForm(forms.Form):
    def __init__(self, *args: Any, side: int = pictures.HANDOUT_SIDE, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["picture"] = PictureField(side)
