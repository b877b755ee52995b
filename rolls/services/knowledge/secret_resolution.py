"""How a secret is rolled at: with which skills, what is hidden in the roll, and what it tells."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from campaign.models import Campaign
from campaign.text import fold
from characters.models import Character, Skill, Subfield
from characters.services.rules.loading import load_rules
from characters.services.sheets import Ability, Sheet, load_sheets
from rolls.models import Deception, Fact, MakerCheck
from rolls.services.checks import Circumstances
from rolls.services.knowledge.scopes import (
    Scope,
    checks_of,
    scopes_of,
    skills_allowed,
    subfields_of,
)
from rulebook.game import Result
from rulebook.knowledge import Band
from rulebook.levels import Level
from rulebook.skills import REQUIRED

NO_IDEA = "You have no idea."
Allowed = Sequence[tuple[Skill, str]]


def allowed_by(secret: Fact | Deception) -> Allowed:
    if isinstance(secret, Fact):
        return skills_allowed(secret)
    return [(check.skill, "") for check in secret.checks.all()]


def names_of(allowed: Allowed) -> str:
    return " or ".join(
        f"{skill} [{subject}]" if subject else skill.name for skill, subject in allowed
    )


def usable(sheet: Sheet, allowed: Allowed) -> list[Ability]:
    """What a character can roll of the skills allowed. None named means any."""
    if not allowed:
        return sheet.rollable
    abilities = (a for skill, subject in allowed for a in _as_on_sheet(sheet, skill, subject))
    return list({ability.key: ability for ability in abilities if ability.level}.values())


def _as_on_sheet(sheet: Sheet, skill: Skill, subject: str) -> list[Ability]:
    if skill.specialization != REQUIRED:
        return [sheet.skill(sheet.catalogue[skill.id])]
    return [
        ability
        for ability in sheet.trained
        if (training := ability.training)
        and training.skill.id == skill.id
        and (not subject or fold(subject) == fold(training.subject))
    ] or [sheet.skill(sheet.catalogue[skill.id], subject=subject)]


def bears_on(ability: Ability, subfields: Sequence[Subfield], subjects: Sequence[str] = ()) -> bool:
    folded = {fold(subject) for subject in subjects}
    return any(
        topic.subfield in subfields or not folded.isdisjoint(map(fold, topic.subjects))
        for topic in ability.topics
    )


def _worth_rolling(sheet: Sheet, allowed: Allowed) -> list[Ability]:
    """If any skill is allowed, only trained ones and attributes: no other can be better."""
    own = [] if allowed else [row for row in (*sheet.trained, *sheet.attributes) if row.level]
    return own or usable(sheet, allowed)


class Odds(NamedTuple):
    level: Level
    bands: dict[Band, Fraction]  # those that can happen

    @property
    def of_answer(self) -> Fraction:
        return self.bands.get(Band.ANSWER, Fraction())


class SecretResolution(ABC):
    """The rules of one secret, read once and then applied to any number of characters."""

    secret: Fact | Deception
    allowed: Allowed
    is_held = False  # whether every result waits for the GM to word it

    @abstractmethod
    def circumstances(self, character: Character, ability: Ability) -> Circumstances: ...

    @abstractmethod
    def band(self, result: Result) -> Band: ...

    @abstractmethod
    def words(self, band: Band, tries: int) -> str:
        """What a character is told. `tries` counts this one."""

    def locks(self, band: str) -> bool:
        return True

    def best_ability(self, sheet: Sheet, allowed: Allowed = ()) -> Ability | None:
        """What to roll for a character: the best by the levels that their player can see.

        The player sees which skill was rolled, so choosing by a hidden bonus would reveal it.
        """
        abilities = _worth_rolling(sheet, allowed or self.allowed)
        return max(abilities, key=lambda ability: ability.rolled_at().value, default=None)

    def best_odds(self, sheet: Sheet) -> Odds | None:
        """The odds with the skill likeliest to give the answer, counting hidden modifiers."""
        abilities = _worth_rolling(sheet, self.allowed)
        if not self.allowed and (best := self.best_ability(sheet)):
            # All skills face the same DC here, so only one with a topic can beat the highest level.
            abilities = [best, *(ability for ability in abilities if ability.topics)]
        all_odds = (self._odds(sheet, ability) for ability in abilities)
        return max(all_odds, key=lambda odds: (odds.of_answer, odds.level.value), default=None)

    def _odds(self, sheet: Sheet, ability: Ability) -> Odds:
        circumstances = self.circumstances(sheet.character, ability)
        level = circumstances.level_of(ability)
        key = (level.value, circumstances.dc)
        if key not in self._known_odds:
            self._known_odds[key] = sheet.game.odds(*key, self.band)
        return Odds(level, self._known_odds[key])

    @cached_property
    def _known_odds(self) -> dict[tuple[int, int | None], dict[Band, Fraction]]:
        """Odds already worked out, by level and DC, which many characters share."""
        return {}


class FactResolution(SecretResolution):
    secret: Fact

    def __init__(self, fact: Fact, scope: Scope) -> None:
        self.secret, self.scope, self.allowed = fact, scope, scope.skills
        self.written, self.is_held = fact.written, fact.held
        self.foreigners = set() if fact.legendary else set(scope.foreign_for)

    def circumstances(self, character: Character, ability: Ability) -> Circumstances:
        fact, scope = self.secret, self.scope
        modifiers = fact.rules.modifiers(
            difficulty=fact.modifier, foreign=character in self.foreigners, deduced=fact.deduced
        )
        on_topic = bears_on(ability, scope.subfields, scope.subjects)
        return Circumstances(on_topic, tuple(modifiers), fact.rules.dc(fact.dc))

    def band(self, result: Result) -> Band:
        return self.secret.rules.band(result, self.written)

    def words(self, band: Band, tries: int) -> str:
        return text_of(self.secret, band)


def text_of(fact: Fact, band: str) -> str:
    return getattr(fact, band) or (NO_IDEA if band == Band.NO_IDEA else "")


class DeceptionResolution(SecretResolution):
    """Seeing through it is the answer. Something honest gives the words that a failure gives."""

    secret: Deception

    def __init__(
        self, deception: Deception, checks: Sequence[MakerCheck], subfields: Sequence[Subfield]
    ) -> None:
        self.secret, self.rules, self.subfields = deception, deception.rules, subfields
        self.allowed = [(check.skill, "") for check in checks]
        self.dcs: dict[Hashable, int | None] = {check.skill_id: check.dc for check in checks}

    def circumstances(self, character: Character, ability: Ability) -> Circumstances:
        assert ability.skill
        return Circumstances(bears_on(ability, self.subfields), dc=self.dcs[ability.skill.id])

    def band(self, result: Result) -> Band:
        # In some games a check succeeds with no DC, but there is nothing to find in the truth.
        return Band.ANSWER if result.success and not self.secret.honest else Band.NO_IDEA

    def words(self, band: Band, tries: int) -> str:
        saw_through = band == Band.ANSWER
        told = [self.rules.seen_through if saw_through else self.rules.nothing_found]
        if self.rules.repeatable:
            told.append(f"Time spent in all: {tries * self.secret.minutes} min.")
        return "\n".join([" ".join(told), self.secret.truth if saw_through else ""]).strip()

    def locks(self, band: str) -> bool:
        return band == Band.ANSWER or not self.rules.repeatable


def sheets_for(
    campaign: Campaign, characters: Iterable[Character], *skill_lists: Allowed
) -> list[Sheet]:
    """Sheets that hold only what is needed to roll these skills."""
    if not all(skill_lists):
        return load_sheets(campaign, characters)
    skill_ids = {skill.id for allowed in skill_lists for skill, _ in allowed}
    return load_sheets(campaign, characters, load_rules(campaign).with_sources(skill_ids))


def resolution_of(secret: Fact | Deception) -> SecretResolution:
    return resolutions_of([secret])[0]


def resolutions_of(secrets: Sequence[Fact | Deception]) -> list[SecretResolution]:
    """Takes the same few queries for any number of secrets."""
    facts = [secret for secret in secrets if isinstance(secret, Fact)]
    deceptions = [secret for secret in secrets if isinstance(secret, Deception)]
    scopes, checks, subfields = scopes_of(facts), checks_of(deceptions), subfields_of(deceptions)
    return [
        FactResolution(secret, scopes[secret.id])
        if isinstance(secret, Fact)
        else DeceptionResolution(secret, checks[secret.id], subfields[secret.id])
        for secret in secrets
    ]
