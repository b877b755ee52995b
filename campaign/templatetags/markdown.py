from django import template
from django.utils.safestring import SafeString

from campaign.markdown import plain_text, render

register = template.Library()
register.filter(plain_text)


@register.filter
def markdown(text: str) -> SafeString:
    return render(str(text))
