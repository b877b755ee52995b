"""Rolling at a secret, once. The lock is the database's constraint `no_rolling_again`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from django.db.models import F
from django.utils import timezone

from campaign.models import GMS, Act, Audience, Event, Member
from campaign.services.acts import continuing, recording
from campaign.services.permissions import acting, acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Character
from characters.services.permissions import require_control
from characters.services.play import obstacle_to_play
from characters.services.sheets import Ability, load_sheet
from rolls.models import Attempt, Deception, Fact, JournalEntry, Offer, Roll, Visibility
from rolls.services.checks import throw, unsaved_roll
from rolls.services.knowledge.facts import settle_skills
from rolls.services.knowledge.journal import delete_entries, entry_for, write_entries
from rolls.services.knowledge.offers import (
    Participation,
    ask,
    close_offers,
    free_to_roll,
    locks_on,
    made_by,
    pointing_to,
    recording_at,
)
from rolls.services.knowledge.secret_resolution import (
    Allowed,
    SecretResolution,
    allowed_by,
    names_of,
    resolution_of,
    sheets_for,
    usable,
)
from rolls.services.recording import record_all
from rulebook.knowledge import Band
from rulebook.refusal import Refusal

ROLLED_ELSEWHERE = "You rolled for this at the table."
TAKEN_BACK = "The GM has taken that question back."


class AlreadyRolled(Refusal):
    def __init__(self, lock: Attempt) -> None:
        super().__init__(f"{lock.character} has already rolled for this, and cannot roll again.")
        self.lock = lock


def attempt(
    member: Member, offer: Offer, ability_key: str, typed_dice: str = "", edge: int = 0
) -> Attempt:
    """A player takes up an offer, or the GM does for them."""
    character = offer.character
    require_control(member, character)
    with acting(member):
        current = (
            Offer.objects.select_related("fact", "deception", "act").filter(id=offer.id).first()
        )
        if current is None:
            raise Refusal(TAKEN_BACK)
        lock = _note_retry(member, current.secret, character)
        if lock is None:
            if current.state != Offer.State.OPEN:
                raise Refusal("That is no longer on offer. The GM can ask it again.")
            with _answering(member, current.act, current.secret, character):
                return _roll_one(
                    member, current.secret, character, ability_key, typed_dice, edge=edge
                )
    raise AlreadyRolled(lock)  # outside the transaction, so that the GM's note of it is kept


def examine(member: Member, entry: JournalEntry, typed_dice: str = "") -> Attempt:
    """A player examines a handout when they choose. An offer would hint that it is worth it."""
    character = entry.character
    require_control(member, character)
    with acting(member):
        if entry.deception_id is None or not entry.is_handout:
            raise Refusal("Only a handout can be examined, in a game that has forgeries.")
        deception = Deception.objects.get(id=entry.deception_id)
        shown = JournalEntry.objects.get(id=entry.original_id or entry.id)
        if shown.old_truth is not None:
            deception.truth = shown.old_truth  # for this roll alone: the row is not saved
        lock = _note_retry(member, deception, character)
        if lock is None:
            title = entry.question or "A handout"
            showing = entry.act if entry.act and entry.act.kind == Act.Kind.SHOWING else None
            with _answering(member, showing, deception, character):
                return _roll_one(member, deception, character, None, typed_dice, title)
    raise AlreadyRolled(lock)


def ask_or_roll(
    gm: Member,
    secret: Fact | Deception,
    characters: Iterable[Character],
    skills: Allowed = (),
    *,
    roll_now: bool,
    edge: int = 0,
) -> Participation:
    """`skills` are those that the GM has chosen for a fact that allows any."""
    if roll_now:
        return roll_for(gm, secret, characters, skills, edge)
    if edge:
        raise Refusal("Those who are asked choose their own edge. Roll for them, or choose none.")
    with acting_as_gm(gm), recording(gm) as act:
        if skills and isinstance(secret, Fact) and not allowed_by(secret):
            # An offer has no skills of its own, so the choice has to be the fact's.
            secret = settle_skills(gm, secret, skills)
            act.data["skills_settled_at"] = timezone.now().isoformat()
        return ask(gm, secret, characters)


def roll_for(
    gm: Member,
    secret: Fact | Deception,
    characters: Iterable[Character],
    skills: Allowed = (),
    edge: int = 0,
) -> Participation:
    """The GM rolls for whoever is free to, each with their best skill.

    `skills` are those to use if the fact itself allows any.
    """
    characters, outcome = list(characters), Participation(secret)
    require_own_campaign(gm, secret, *characters)
    with acting_as_gm(gm):
        resolution = resolution_of(secret)
        allowed = resolution.allowed or skills
        if not allowed:
            raise Refusal("Choose a skill for this fact, so that it can be rolled for them.")
        rollers = []
        for sheet in sheets_for(gm.campaign, free_to_roll(outcome, characters), allowed):
            ability = resolution.best_ability(sheet, allowed)
            if ability is None:
                outcome.skipped.append((sheet.character, f"cannot roll {names_of(allowed)}"))
            elif not _may_roll(sheet.character):
                outcome.skipped.append((sheet.character, "a draft that you have not accepted"))
            else:
                rollers.append((sheet.character, ability))
        outcome.refuse_if_nobody(rollers)
        rolling = [character for character, _ in rollers]
        with recording_at(gm, Act.Kind.ROLL, "You rolled for", secret, rolling):
            outcome.attempts = _roll(gm, resolution, rollers, edge=edge)
    return outcome


def record_away_rolls(
    gm: Member,
    secret: Fact | Deception,
    characters: Iterable[Character],
    band: str = "",
    told: str = "",
) -> Participation:
    """For rolls made away from the app. With no words given, the band's own are told."""
    characters, outcome = list(characters), Participation(secret)
    require_own_campaign(gm, secret, *characters)
    with acting_as_gm(gm):
        resolution = resolution_of(secret)
        free = free_to_roll(outcome, characters)
        outcome.refuse_if_nobody(free)
        with recording_at(gm, Act.Kind.TELLING, "You recorded a roll for", secret, free):
            outcome.attempts = attempts = _new_attempts(gm, secret, free)
            tries, entries = _tries_so_far(resolution), []
            for attempt in attempts:
                attempt.band, attempt.locks = band, resolution.locks(band)
                words = band and resolution.words(Band(band), tries[attempt.character_id] + 1)
                entry = entry_for(attempt, told or words or ROLLED_ELSEWHERE)
                entry.said_aloud = isinstance(secret, Fact) and not (told or words)
                entries.append(entry)
            _store(gm, resolution, attempts, entries)
    return outcome


def restore_failed_try(code: Deception, characters: list[Character]) -> None:
    """After a try is undone, the failure that it replaced is in the journal again, as it was."""
    tries = code.attempt_set.filter(character__in=characters, lifted_at=None, locks=False)
    latest = {attempt.character_id: attempt for attempt in tries.exclude(band="")}
    for attempt in latest.values():
        if not hasattr(attempt, "entry"):
            resolution = resolution_of(code)
            count = _tries_so_far(resolution)[attempt.character_id]
            entry = entry_for(attempt, resolution.words(Band.NO_IDEA, count))
            entry.campaign_id, entry.session_id = attempt.campaign_id, attempt.session_id
            entry.created_at = attempt.created_at
            entry.save()


def _answering(
    member: Member, asked_in: Act | None, secret: Fact | Deception, character: Character
) -> AbstractContextManager[object]:
    """An answer is undone with the act that asked for it."""
    if asked_in is None and member.is_gm:
        return recording_at(member, Act.Kind.ROLL, "You rolled for", secret, [character])
    return continuing(asked_in)


def _note_retry(member: Member, secret: Fact | Deception, character: Character) -> Attempt | None:
    """The character's lock, if they have one. The GM gets to see that they tried again."""
    locks = locks_on(secret).filter(character=character)
    if not locks.update(refused_retries=F("refused_retries") + 1, last_refused_at=timezone.now()):
        return None
    close_offers(member, secret)
    return locks.get()


def _may_roll(character: Character) -> bool:
    if character.status == Character.Status.IN_PLAY or character.is_npc:
        return True
    character.refresh_from_db(fields=["status"])
    return character.status != Character.Status.RETIRED and not obstacle_to_play(character)


def _roll_one(
    member: Member,
    secret: Fact | Deception,
    character: Character,
    ability_key: str | None,
    typed_dice: str,
    question: str = "",
    edge: int = 0,
) -> Attempt:
    """Rolls the ability named, or given None the character's best."""
    if made_by(secret, character):
        raise Refusal(f"{character} made this, and has nothing to find out.")
    character.campaign = member.campaign
    resolution, sheet = resolution_of(secret), load_sheet(character)
    if ability_key is None:
        ability = resolution.best_ability(sheet)
    else:
        on_offer = usable(sheet, resolution.allowed)
        ability = next((option for option in on_offer if option.key == ability_key), None)
    if ability is None:
        raise Refusal("Choose one of the skills on offer.")
    return _roll(member, resolution, [(character, ability)], typed_dice, question, edge)[0]


def _roll(
    member: Member,
    resolution: SecretResolution,
    rollers: Sequence[tuple[Character, Ability]],
    typed_dice: str = "",
    question: str = "",
    edge: int = 0,
) -> list[Attempt]:
    secret, tries = resolution.secret, _tries_so_far(resolution)
    attempts, entries = _new_attempts(member, secret, [character for character, _ in rollers]), []
    for attempt, (character, ability) in zip(attempts, rollers, strict=True):
        circumstances = replace(
            resolution.circumstances(character, ability),
            visibility=_visibility(character),
            typed_dice=typed_dice,
            edge=edge,
        )
        check = throw(character, ability, circumstances)
        attempt.band = band = resolution.band(check.result)
        attempt.roll = unsaved_roll(
            member,
            check,
            kind=Roll.Kind.FACT if isinstance(secret, Fact) else Roll.Kind.DECEPTION,
            about=question or secret.question,
            effect=f"{secret.label_of(band)}.",
            known_level=ability.rolled_at().value,
        )
        attempt.locks, attempt.awaits_wording = resolution.locks(band), resolution.is_held
        if not resolution.is_held:
            entries.append(entry_for(attempt, resolution.words(band, tries[character.id] + 1)))
    record_all(member, [attempt.roll for attempt in attempts if attempt.roll])
    _store(member, resolution, attempts, entries)
    if resolution.is_held:
        publish(member, GMS, Event.Kind.NEEDS_WORDING, secret)
    return attempts


def _new_attempts(
    member: Member, secret: Fact | Deception, characters: list[Character]
) -> list[Attempt]:
    shared = {
        "campaign": member.campaign,
        "created_at": timezone.now(),
        "session": member.campaign.open_session(),
        "detail": secret.detail,
        **pointing_to(secret),
    }
    return [Attempt(character=character, **shared) for character in characters]


def _store(
    member: Member,
    resolution: SecretResolution,
    attempts: list[Attempt],
    entries: list[JournalEntry],
) -> None:
    if failed := [attempt.character for attempt in attempts if not attempt.locks]:
        _discard_failed_tries(resolution, failed)
    Attempt.objects.bulk_create(attempts)
    write_entries(member, entries)
    close_offers(member, resolution.secret)
    publish(member, Audience.gms_and(*(attempt.character.player_id for attempt in attempts)))


def _discard_failed_tries(resolution: SecretResolution, characters: list[Character]) -> None:
    """A new failure at a code says how long they have spent in all, so it replaces the last.

    One that anybody has worded, marked, retold or asked about is kept.
    """
    tries = _tries_so_far(resolution)
    failures = resolution.secret.journalentry_set.filter(
        character__in=characters,
        attempt__band=Band.NO_IDEA,
        text__in={resolution.words(Band.NO_IDEA, tries[character.id]) for character in characters},
    )
    delete_entries(
        failures.filter(remark="", stance="", starred=False, retellings=None, research=None)
    )


def _tries_so_far(resolution: SecretResolution) -> Counter[Any]:
    """How often each character has tried. Only a secret that can be retried has any tries."""
    if resolution.locks(Band.NO_IDEA):
        return Counter()
    return Counter(resolution.secret.attempt_set.values_list("character", flat=True))


def _visibility(character: Character) -> Visibility:
    if character.is_npc:
        return Visibility.GM
    return Visibility.DICE if character.campaign.open_dice else Visibility.BLIND
