"""What the GM's one box offers for the words in it.

Dice roll, a name shows its card, and words that end in a question mark are a question. Anything
else is a note to self, so that Enter never sends words to a player.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from campaign import limits
from campaign.models import Member
from campaign.text import has_words, search_words, searchable
from campaign.web.pages import url_in
from characters.models import Alias, Character, Page
from characters.models.pages import PageQuerySet
from characters.services.sheets import ability_key, load_catalogue
from rolls.forms.knowledge.questions import NEW_DETAIL
from rolls.models import Fact
from rolls.presenters.roller import skills_named
from rolls.services.knowledge.similar_facts import with_same_words
from rulebook.dice_notation import is_dice, read_dice
from rulebook.refusal import Refusal
from story.models import Scene
from story.presenters.scenes import Contents
from story.services.contents import KINDS
from table.forms.box import read_npc
from table.presenters.gm import party_of, seated_of
from table.presenters.items import name_card, things_of
from table.presenters.question import question_for

MOST_MATCHES = 2  # the note, with Tell and Ask beside it, is the third thing on offer
MOST_CANDIDATES = 8
QUESTION_MARKS = ("?", "？", "؟")


class Typed(NamedTuple):
    """The box's words, and what the GM has chosen for them. It holds none of our own guesses."""

    words: str
    as_question: bool = False
    picked: str = ""
    characters: Sequence[str] = ()
    skills: Sequence[str] = ()

    @property
    def picked_ids(self) -> list[UUID]:
        try:
            return [UUID(self.picked)]
        except ValueError:
            return []


def options_for(viewer: Member, typed: Typed) -> dict[str, Any]:
    words = typed.words
    if not words:
        return {}
    party = party_of(viewer)
    seated = seated_of(party)
    shared = {
        "words": words,
        "can_tell": bool(seated),
        "can_ask": bool(seated) and len(words) <= limits.LINE,
    }
    if is_dice(words) and not (typed.as_question or typed.picked):
        return shared | {"dice": _dice(words)}
    if page := _pages(viewer).filter(id__in=typed.picked_ids).first():
        return shared | {"card": name_card(viewer, page)}
    fact = _fact_meant(viewer, typed)
    is_question = typed.as_question or typed.picked or words.endswith(QUESTION_MARKS)
    if not is_question and (page := _only_one_called(viewer, words)):
        return shared | {"card": name_card(viewer, page)}
    if shared["can_ask"] and (is_question or fact):
        who = [character for character in seated if str(character.id) in typed.characters] or seated
        return shared | {"question": question_for(viewer, words, fact, typed.skills, who, seated)}
    new_npc = _new_npc(viewer, words)
    room = MOST_MATCHES - bool(new_npc)
    return shared | _matches(viewer, words, seated, room) | {"new_npc": new_npc}


def _dice(words: str) -> dict[str, str]:
    try:
        expression, label = read_dice(words)
    except Refusal as refusal:
        return {"problem": str(refusal)}
    return {"expression": str(expression), "label": label}


def _pages(viewer: Member) -> PageQuerySet:
    """Those that have a card: all but the party's own, and those of retired NPCs."""
    pages = Page.objects.known_to(viewer).filter(character__player=None)
    return pages.exclude(character__status=Character.Status.RETIRED)


def _fact_meant(viewer: Member, typed: Typed) -> Fact | None:
    """The fact that the GM picked or, failing that, the one that has these very words."""
    if typed.picked == NEW_DETAIL:
        return None
    facts = Fact.objects.with_rules().filter(campaign=viewer.campaign)
    picked = facts.filter(id__in=typed.picked_ids).first()
    return picked or with_same_words(viewer.campaign, typed.words)


def _only_one_called(viewer: Member, words: str) -> Page | None:
    """By its whole name or another name, or by whole words of its name that no other's has."""
    if not (wanted := search_words(words)):
        return None
    pages, name = _pages(viewer), searchable(words)
    aliases = Alias.objects.known_to(viewer).filter(name_words=name)
    similar = pages.matching(words, "name_words").values_list("id", "name_words")
    names = dict(similar)
    ids = (
        [page_id for page_id, held in names.items() if held == name]
        or list(aliases.values_list("page", flat=True))
        or [page_id for page_id, held in names.items() if set(wanted) <= set(held.split())]
    )
    return pages.filter(id=ids[0]).first() if len(ids) == 1 else None


def _new_npc(viewer: Member, words: str) -> dict[str, Any] | None:
    typed = read_npc(viewer.campaign, words)
    if typed is None:
        return None
    if Page.objects.known_to(viewer).filter(name_words=searchable(typed.name)).exists():
        return None  # "Dov, Nature +4" is a note about Dov
    try:
        errors = typed.form(viewer.campaign).errors
        problem = next((str(messages[0]) for messages in errors.values()), "")
    except Refusal as refusal:
        problem = str(refusal)
    notes = typed.gm_notes and f"In your notes: {typed.gm_notes}"
    return {
        "name": typed.name,
        "details": " · ".join(filter(None, [typed.role, *map(" ".join, typed.levels), notes])),
        "problem": problem,
        # Without a level, the words could as well be a note that starts with a name.
        "is_certain": bool(typed.levels),
    }


def _matches(viewer: Member, words: str, seated: list[Character], room: int) -> dict[str, Any]:
    """The first few things that have the words. Those that have them in their title come first."""
    campaign, wanted = viewer.campaign, search_words(words)
    if not wanted:
        return {}
    rules = skills_named(load_catalogue(campaign).values(), words) if seated else []
    sources = {key: (kind.rows(), kind.search_field) for key, kind in KINDS.items()}
    sources["person"] = (_pages(viewer).only("name", "role"), "search_text")
    sources["scene"] = (Scene.objects.filter(pinned=False).only("title"), "search_text")
    candidates = [
        (key, row)
        for key, (rows, field) in sources.items()
        for row in rows.filter(campaign=campaign).matching(words, field)[:MOST_CANDIDATES]
    ]
    candidates.sort(key=lambda candidate: not has_words(str(candidate[1]), wanted))
    # Skills come first, but several of them do not crowd out everything else.
    skills = rules[: max(1, room - bool(candidates))]
    shown = candidates[: room - len(skills)]

    def of_kind(wanted_key: str) -> list[Any]:
        return [row for key, row in shown if key == wanted_key]

    contents = Contents(of_kind("fact"), [], *map(of_kind, ("deception", "handout", "check")))
    return {
        "has_matches": bool(shown or skills),
        "has_more": len(candidates) + len(rules) > room,
        "skills_named": [(ability_key(rule.id), rule.name) for rule in skills],
        "things": things_of(viewer, contents, {}, seated),
        "pages": [(page.id, page.name, page.role) for page in of_kind("person")],
        "scenes": [
            (scene.id, scene.title, url_in(viewer, "story:pin", scene.id))
            for scene in of_kind("scene")
        ],
    }
