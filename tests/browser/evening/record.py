"""What has been stored, in the words in which a person would say what they meant."""

from typing import NamedTuple

from characters.models import CounterChange
from rolls.models import Attempt, Call, JournalEntry, Offer, Roll
from story.models import NoteToSelf


class Rolled(NamedTuple):
    who: str
    what: str  # a skill, or plain dice
    visibility: str
    difficulty: str = ""
    modifier: int = 0
    faces: str = ""  # those that were typed


class Called(NamedTuple):
    who: str
    skill: str
    visibility: str
    difficulty: str
    modifier: int
    task: str


class Asked(NamedTuple):
    who: str
    question: str
    skills: str


class Attempted(NamedTuple):
    who: str
    question: str
    skill: str


class Told(NamedTuple):
    who: str
    words: str  # or a handout's title


class Noted(NamedTuple):
    words: str


class Counted(NamedTuple):
    who: str
    amount: int


def stored(campaign):
    """By each row's id."""
    kinds = {
        Roll.objects.exclude(kind=Roll.Kind.FACT).not_voided(): _rolled,
        Call.objects.filter(act__undone_at=None): _called,
        Offer.objects.filter(state=Offer.State.OPEN, fact__isnull=False): _asked,
        Attempt.objects.filter(fact__isnull=False, lifted_at=None): _attempted,
        JournalEntry.objects.filter(attempt=None): _told,
        CounterChange.objects.all(): _counted,
        NoteToSelf.objects.all(): lambda note: Noted(note.text),
    }
    return {
        row.id: read(row) for rows, read in kinds.items() for row in rows.filter(campaign=campaign)
    }


def in_order(records):
    return sorted(records, key=lambda record: (type(record).__name__, record[0]))


def _rolled(roll):
    parts, game = dict(map(tuple, roll.parts)), roll.campaign.game
    difficulty = next((name for name in parts if name in dict(game.difficulties)), "")
    if game.usual_dcs and roll.target:
        difficulty = f"DC {roll.target}"
    return Rolled(
        roll.character.name if roll.character else "",
        roll.skill.name if roll.skill else roll.what,
        roll.visibility,
        difficulty,
        sum(value for label, value in roll.parts if label == "modifier"),
        " ".join(map(str, roll.faces)) if roll.physical else "",
    )


def _called(call):
    (option,) = call.options.all()
    who = ", ".join(sorted(callee.character.name for callee in call.callees.all()))
    is_plain = not dict(call.campaign.game.difficulties).get(option.difficulty)
    difficulty = f"DC {option.dc}" if option.dc else "" if is_plain else option.difficulty
    return Called(who, option.skill.name, call.visibility, difficulty, option.modifier, call.task)


def _asked(offer):
    skills = ", ".join(allowed.skill.name for allowed in offer.fact.skills.all())
    return Asked(offer.character.name, offer.fact.question, skills)


def _attempted(attempt):
    return Attempted(attempt.character.name, attempt.fact.question, attempt.roll.skill.name)


def _told(entry):
    return Told(entry.character.name, entry.question if entry.is_handout else entry.text)


def _counted(change):
    return Counted(change.counter.character.name, change.amount)
