"""What the GM's one box offers for the words in it.

Dice roll, a name shows its card, and words that end in a question mark are a question. Anything
else is a note to self, so that Enter never sends words to a player.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from campaign import limits
from campaign.models import Member
from campaign.text import fold, has_words, search_words
from campaign.web.pages import url_in
from characters.models import Character
from characters.models.sheets import CharacterQuerySet
from characters.services.sheets import ability_key, load_catalogue, load_sheet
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
from table.presenters.items import NpcCard, npc_card, things_of
from table.presenters.question import question_for

MOST_MATCHES = 2  # the note, with Tell and Ask beside it, is the third thing on offer
MOST_CANDIDATES = 8
MOST_SKILLS = 4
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
    people = Character.objects.known_to(viewer).active().filter(player=None)
    if npc := people.filter(id__in=typed.picked_ids).first():
        return shared | {"card": _card(viewer, npc)}
    fact = _fact_meant(viewer, typed)
    is_question = typed.as_question or typed.picked or words.endswith(QUESTION_MARKS)
    if not is_question and (npc := _only_one_called(words, people.matching(words))):
        return shared | {"card": _card(viewer, npc)}
    if shared["can_ask"] and (is_question or fact):
        who = [each for each in seated if str(each.id) in typed.characters] or seated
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


def _card(viewer: Member, npc: Character) -> NpcCard:
    npc.campaign = viewer.campaign
    return npc_card(viewer, load_sheet(npc))


def _fact_meant(viewer: Member, typed: Typed) -> Fact | None:
    """The fact that the GM picked or, failing that, the one that has these very words."""
    if typed.picked == NEW_DETAIL:
        return None
    facts = Fact.objects.with_rules().filter(campaign=viewer.campaign)
    picked = facts.filter(id__in=typed.picked_ids).first()
    return picked or with_same_words(viewer.campaign, typed.words)


def _only_one_called(words: str, people: CharacterQuerySet) -> Character | None:
    """By their whole name, or by whole words of it that nobody else's name has."""
    wanted = set(search_words(words))
    names = dict(people.values_list("id", "name")) if wanted else {}
    exact = [key for key, name in names.items() if fold(name) == fold(words)]
    ids = exact or [key for key, name in names.items() if wanted <= set(search_words(name))]
    return people.get(id=ids[0]) if len(ids) == 1 else None


def _new_npc(viewer: Member, words: str) -> dict[str, Any] | None:
    typed = read_npc(viewer.campaign, words)
    if typed is None:
        return None
    namesakes = Character.objects.known_to(viewer).matching(typed.name)
    if fold(typed.name) in map(fold, namesakes.values_list("name", flat=True)):
        return None  # "Dov, Nature +4" is a note about Dov
    try:
        errors = typed.form(viewer.campaign).errors
        problem = next((str(messages[0]) for messages in errors.values()), "")
    except Refusal as refusal:
        problem = str(refusal)
    return {
        "name": typed.name,
        "details": " · ".join(filter(None, [typed.role, *map(" ".join, typed.levels)])),
        "problem": problem,
        # Without a level, the words could as well be a note that starts with a name.
        "is_certain": bool(typed.levels),
    }


def _matches(viewer: Member, words: str, seated: list[Character], room: int) -> dict[str, Any]:
    """The first few things that have the words. Those that have them in their title come first."""
    campaign, wanted = viewer.campaign, search_words(words)
    if not wanted:
        return {}
    rules = skills_named(load_catalogue(campaign).values(), words)[:MOST_SKILLS] if seated else []
    sources = {key: (kind.rows(), kind.search_field) for key, kind in KINDS.items()}
    sources["person"] = (Character.objects.active().filter(player=None), "gm_search_text")
    sources["scene"] = (Scene.objects.filter(pinned=False).only("title"), "search_text")
    candidates = [
        (key, row)
        for key, (rows, field) in sources.items()
        for row in rows.filter(campaign=campaign).matching(words, field)[:MOST_CANDIDATES]
    ]
    candidates.sort(key=lambda candidate: not has_words(str(candidate[1]), wanted))
    shown = candidates[: room - bool(rules)]

    def of_kind(wanted_key: str) -> list[Any]:
        return [row for key, row in shown if key == wanted_key]

    contents = Contents(of_kind("fact"), [], *map(of_kind, ("deception", "handout", "check")))
    return {
        "has_matches": bool(shown or rules),
        "has_more": len(candidates) > len(shown),
        "skills_named": [(ability_key(rule.id), rule.name) for rule in rules],
        "things": things_of(viewer, contents, {}, seated),
        "people": [(npc.id, npc.name, npc.role) for npc in of_kind("person")],
        "scenes": [
            (scene.id, scene.title, url_in(viewer, "story:pin", scene.id))
            for scene in of_kind("scene")
        ],
    }
