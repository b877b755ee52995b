from typing import Any, cast

from django import forms, template

from campaign.text import has_words, search_words, sort_key
from rolls.forms.pickers import EVERYONE, Picker

register = template.Library()
MOST_SHOWN = 16


@register.inclusion_tag("rolls/picker.html", takes_context=True)
def picker(context: template.Context, field: forms.BoundField) -> dict[str, Any]:
    """Draws a picker as chips: those chosen, and the first few of the others.

    If there are more, a search box fetches the same page again with its words and the ticks so
    far, and swaps in this field's chips. The view therefore needs to know nothing of it.
    """
    request, name = context["request"], field.html_name
    query = request.GET.get(f"find-{name}")
    value = field.value() if query is None else request.GET.getlist(name)
    chosen = set(map(str, value if isinstance(value, list | tuple) else [value or ""]))
    choices = list(cast(Picker, field.field).labels.items())
    others = [choice for choice in choices if choice[0] not in chosen]
    if words := search_words(query or ""):
        others = [choice for choice in others if has_words(choice[1], words)]
    shown = [choice for choice in choices if choice[0] in chosen] + others[:MOST_SHOWN]
    shown.sort(key=lambda choice: (choice[0] != "", sort_key(choice[1])))
    # The search sends this field's ticks itself, so any that the address holds are left out.
    address = request.GET.copy()
    address.pop(name, None)
    return {
        "field": field,
        "everyone": EVERYONE in chosen,
        "type": field.field.widget.input_type,
        "chips": [(value, label, value in chosen) for value, label in shown],
        "search_url": f"{request.path}?{address.urlencode()}" if len(choices) > MOST_SHOWN else "",
        "more": len(others[MOST_SHOWN:]),
        "nothing_found": words and not others,
    }
