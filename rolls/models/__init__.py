from rolls.models.attempts import Attempt, Offer
from rolls.models.calls import Call, Callee, CallOption
from rolls.models.effects import Observer, Recovery, Scare, Treatment
from rolls.models.journal import JournalEntry, Research
from rolls.models.rolls import Reveal, Roll, Void
from rolls.models.search import RollText
from rolls.models.secrets import Deception, Fact, FactSkill, MakerCheck, Secret
from rolls.models.tallies import Tally
from rolls.models.visibility import Visibility
from rolls.models.witnesses import Witness

__all__ = [
    "Attempt",
    "Call",
    "CallOption",
    "Callee",
    "Deception",
    "Fact",
    "FactSkill",
    "JournalEntry",
    "MakerCheck",
    "Observer",
    "Offer",
    "Recovery",
    "Research",
    "Reveal",
    "Roll",
    "RollText",
    "Scare",
    "Secret",
    "Tally",
    "Treatment",
    "Visibility",
    "Void",
    "Witness",
]
