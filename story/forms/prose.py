"""The buttons in a GM's text, and the short forms that selected words fill in."""

import re
from typing import Any, ClassVar

from django import forms
from django.utils.text import Truncator

from campaign import limits
from campaign.forms.fields import LineField, ProseField
from campaign.markdown import split
from campaign.models import Member
from characters.models import Character
from characters.services.rules.loading import load_rules
from rolls.forms.calls import MadeUpCheckForm
from rolls.forms.knowledge.deceptions import total_field
from rolls.forms.knowledge.facts import FactForm
from rolls.forms.pickers import PickCharacter, who_field
from rolls.models import Deception
from rolls.services.knowledge.deceptions import make_deception
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.improvising import kind_of_statement
from rulebook.prose import WrittenCheck, WrittenOption
from story.forms.fields import MarkdownField
from story.models import PreparedCheck, PreparedOption, SceneContent
from story.services.checks import save_check
from story.services.handouts import create_handout
from story.services.names import PageNames
from story.services.people import npc_named, write_up_npc

# A selection often stops short of the closing quotation mark.
SPEECH = re.compile(r'["“](?!\s)([^"“”]{3,})(?:["”]|$)')
CAPITALISED = re.compile(r"[^\W\da-z_][\w’'-]*(?: (?:of |the |van |de )?[^\W\da-z_][\w’'-]*)*")
# What stands between a task and its check: "with a", "takes a" or a colon.
LEADS_UP = re.compile(
    r"(?:\b(?:on|with|is|takes|needs|requires|calls for|an?|successful)\b|[\s:,(—–-])+$", re.I
)
# What stands between a check and what it finds: an arrow, a colon or "reveals that".
LEADS_TO = re.compile(
    r"\W*(?:(?:reveals?|shows?|(?:to )?(?:knows?|recalls?|notices?|learns?))\b(?: that\b)?\W*)?"
)


class ButtonForm(forms.Form):
    """Only the pressed button's field is sent."""

    check = forms.CharField(max_length=limits.LINE, required=False)
    dice = forms.CharField(max_length=limits.LINE, required=False)
    tell = ProseField(required=False)
    show = ProseField(max_length=limits.LONG_TEXT, required=False)

    def __init__(self, data: Any, *, viewer: Member) -> None:
        super().__init__(data)
        if not data.get("dice", "").strip():
            self.fields["characters"] = who_field(viewer)


class FromProse(forms.BaseForm):
    """Shows only the little that is needed in play. The rest is on the new thing's own page."""

    noun: ClassVar[str]
    shown: list[str]
    kinds_for: dict[str, str] = {}

    def fill_in(self, viewer: Member, words: str) -> None:
        raise NotImplementedError

    def make(self, gm: Member) -> SceneContent:
        raise NotImplementedError

    def shown_fields(self) -> list[tuple[forms.BoundField, str]]:
        """Each with the kinds that it is for, if not all. The first still needed gets the focus."""
        fields = [self[name] for name in self.shown]
        if empty := next((f for f in fields if f.field.required and not f.value()), None):
            empty.field.widget.attrs["autofocus"] = True
        return [(field, self.kinds_for.get(field.name, "")) for field in fields]


class FactFromProse(FromProse, FactForm):
    noun = "fact"

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, viewer=viewer, **kwargs)
        self.fields["question"].help_text = "Players see the question."
        self.shown = ["question", "answer", "skills"]
        if len(self.kinds) > 1:
            self.shown.append("kind")
        for name, kinds in self.kinds_reading().items():
            if kinds and name in ("dc", "modifier", "clue", "falsehood"):
                self.shown.append(name)
        if "kind" in self.shown:
            self.kinds_for = self.kinds_reading()

    def fill_in(self, viewer: Member, words: str) -> None:
        if check := _first_check(viewer, words):
            words = _without(words, check)
            self._take_terms(check.options)
        question, mark, answer = words.partition("?")
        if mark and len(question) < limits.LINE and not split(question).for_gm:
            self.initial.update(question=_as_a_line(question + mark), answer=answer.strip())
        else:
            self.initial["answer"] = words

    def _take_terms(self, options: list[WrittenOption]) -> None:
        game, first = self.campaign.game, options[0]
        self.initial["skills"] = [
            option.key for option in options if option.key not in game.attributes
        ]
        modifier = first.modifier + dict(game.difficulties).get(first.difficulty, 0)
        self.initial["modifier"] = modifier or None
        if first.dc is not None:
            self.initial.update(kind=game.usual_fact_kind(has_dc=True), dc=first.dc)

    def make(self, gm: Member) -> SceneContent:
        return save_fact(gm, self.instance, self.scope())


class LieFromProse(FromProse, forms.Form):
    noun, shown = "lie", ["question", "maker", "total", "truth"]

    question = LineField(label="What they say")
    total = total_field()
    truth = ProseField(label="What is learned on seeing through it", required=False)

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        npcs = Character.objects.known_to(viewer).filter(player=None)
        self.fields["maker"] = self.speakers = PickCharacter(
            npcs, label="Who says it", required=False
        )

    def fill_in(self, viewer: Member, words: str) -> None:
        speech = SPEECH.search(line := _as_a_line(words))
        self.initial["question"] = Truncator(speech[1] if speech else line).chars(limits.LINE)
        mentions = PageNames(viewer).mentions_in(SPEECH.sub(" ", words))
        named = (str(page_id) for mention in mentions for page_id in mention.page_ids)
        self.initial["maker"] = next((key for key in named if key in self.speakers.labels), "")

    def make(self, gm: Member) -> SceneContent:
        fields = dict(self.cleaned_data)
        total = fields.pop("total")
        lie = Deception(campaign=gm.campaign, kind=kind_of_statement(gm.campaign), **fields)
        return make_deception(gm, lie, total=total).deception


class CheckFromProse(FromProse, MadeUpCheckForm):
    noun = "check"

    task = LineField(label="What they are trying", help_text="Players see this.")

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, viewer=viewer, rows=1, **kwargs)
        self.shown = ["task", "skill0", *(f"{term}0" for term in self.terms), "visibility"]

    def fill_in(self, viewer: Member, words: str) -> None:
        words = _as_a_line(words)
        if check := _first_check(viewer, words):
            option, words = check.options[0], _without(words, check)
            self.initial.update(skill0=option.key, dc0=option.dc, modifier0=option.modifier or None)
            if option.edge:
                self.initial["edge0"] = option.edge
            if option.difficulty:
                self.initial["difficulty0"] = option.difficulty
        self.initial["task"] = Truncator(words.rstrip(".")).chars(limits.LINE)

    def make(self, gm: Member) -> SceneContent:
        options = [PreparedOption(**fields) for fields in self.option_fields()]
        return save_check(gm, PreparedCheck(**self.check_fields()), options)


class NpcFromProse(FromProse, forms.Form):
    noun, shown = "NPC", ["name", "role", "gm_notes"]

    name = LineField(max_length=limits.NAME, help_text="They stay hidden until you show them.")
    role = LineField(max_length=limits.NAME, required=False)
    gm_notes = MarkdownField(label="GM notes", help_text="")

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["gm_notes"].widget.attrs.update({"rows": 3, "data-selection": True})

    def fill_in(self, viewer: Member, words: str) -> None:
        """Takes capitalised words for the name, but a sentence's first word only if no others."""
        line = _as_a_line(words)
        names = [m for m in CAPITALISED.finditer(line) if m[0] not in ("A", "An", "The", "I")]
        best = next((m for m in names if m.start() or " " in m[0]), names[0] if names else None)
        name = line if len(line.split()) <= 4 else ""
        if best:
            name = re.sub("['’]s$", "", best[0])
        after = line[best.end() :] if best else ""
        role = re.match(r", (?:an?|the) ([^,.;:(]{3,40}?)(?:[,.;:]| \(| wh(?:o|ose)\b)", after)
        self.initial.update(
            name=name[: limits.NAME],
            role=role[1].capitalize() if role else "",
            gm_notes=words if words != name else "",
        )
        if npc := npc_named(viewer, name):
            self["name"].help_text = (
                f"You have {npc} already, and this adds to your notes on them. "
                "For someone else, change the name."
            )

    def make(self, gm: Member) -> SceneContent:
        return write_up_npc(gm, **self.cleaned_data)


class HandoutFromProse(FromProse, forms.Form):
    noun, shown = "handout", ["title", "text"]

    title = LineField(help_text="Players see the title too.")
    text = MarkdownField(help_text="")

    def __init__(self, *args: Any, viewer: Member, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["text"].widget.attrs.update({"rows": 6, "data-selection": True})

    def fill_in(self, viewer: Member, words: str) -> None:
        self.initial["text"] = words

    def make(self, gm: Member) -> SceneContent:
        return create_handout(gm, **self.cleaned_data)


FORMS: dict[str, type[FromProse]] = {
    form.noun.lower(): form
    for form in (FactFromProse, LieFromProse, CheckFromProse, NpcFromProse, HandoutFromProse)
}


def _as_a_line(words: str) -> str:
    """For a one-line field that players read. Marks go first, since they end with their lines."""
    return " ".join((split(words).for_players or words).split())


def _first_check(viewer: Member, words: str) -> WrittenCheck | None:
    return next(iter(load_rules(viewer.campaign).check_finder.checks_in(words)), None)


def _without(words: str, check: WrittenCheck) -> str:
    """What comes before the check or, if that says little, what comes after it."""
    before = LEADS_UP.sub("", words[: check.start])
    after = words[check.end :]
    if leads_to := LEADS_TO.match(after):
        after = after[leads_to.end() :]
    if before.endswith("?"):
        return f"{before} {after[:1].upper()}{after[1:]}"
    says_what_is_found = leads_to and re.search(r"[\w→>:]", leads_to[0])
    kept = after if after and (says_what_is_found or len(before.split()) < 3) else before
    return kept[:1].upper() + kept[1:]
