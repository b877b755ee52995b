"""How each kind of row in this app is taken back, with its act or as one journal entry."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.text import Truncator

from campaign.models import GMS, Act, Audience, Member, Unread
from campaign.services.acts import Undo, recording
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from campaign.text import sorted_names
from characters.models import Character
from characters.services.advancement.practice import unspent_practice
from characters.services.play import act_that_admitted, return_to_draft
from rolls.models import (
    Attempt,
    Call,
    Callee,
    Deception,
    Fact,
    JournalEntry,
    Observer,
    Offer,
    Research,
    Roll,
    Visibility,
)
from rolls.services.corrections import give_effect, hide_and_void
from rolls.services.knowledge.attempts import restore_failed_try
from rolls.services.knowledge.facts import is_in_use, relock
from rolls.services.knowledge.journal import (
    band_with_words,
    compare_retellings,
    delete_entries,
    rewrite_entry,
)
from rolls.services.knowledge.offers import deciding, locks_on
from rulebook.refusal import Refusal

QUOTED_LENGTH = 80
ORPHANED = "It was retold from words that you have taken back."
GONE = "That entry has been taken back already."


def take_back_act(undo: Undo, **kwargs: Any) -> None:
    """Receives `act_undone`. Each row goes before those that it points to."""
    _restore_request(undo)
    _take_back_entries(undo, JournalEntry.objects.filter(act=undo.act))
    _take_back_offers(undo)
    _take_back_attempts(undo)
    _take_back_calls(undo)
    _take_back_rolls(undo)
    _restore_secret(undo)


def correct_entry(gm: Member, entry: JournalEntry, text: str, band: str = "") -> None:
    """`band` is what the new words amount to, if that has changed. The record keeps the old."""
    with acting_as_gm(gm):
        entry = _current(gm, entry)
        if not (text or entry.is_handout):
            raise Refusal("Write what they were told, or take the entry back.")
        if text != entry.text and not (entry.is_handout or entry.altered):
            band = band or band_with_words(entry.secret, text)
        if band and entry.attempt:
            entry.attempt.band = band
            entry.attempt.save(update_fields=["band"])
        elif band:
            JournalEntry.objects.filter(id=entry.id).update(band=band)
            entry.band = band
        if text == entry.text:  # the player's page is the same, so they must hear nothing
            compare_retellings(entry)
            publish(gm, GMS)
            return
        words = f"You corrected {_named(entry)}, which had said"
        with recording(gm, Act.Kind.CORRECTION, words, text=entry.text, subject=entry):
            rewrite_entry(gm, entry, text)


def take_back_entry(gm: Member, entry: JournalEntry) -> Act:
    """A roll behind it stays, and so does its lock, which the GM can lift."""
    with acting_as_gm(gm):
        entry = _current(gm, entry)
        words = f"You took back {_named(entry)}"
        with recording(gm, Act.Kind.CORRECTION, words, text=entry.text, subject=entry) as act:
            undo = Undo(gm, act)
            _take_back_entries(undo, JournalEntry.objects.filter(id=entry.id))
            if entry.attempt_id:
                Attempt.objects.filter(id=entry.attempt_id).update(band="")
            undo.send_notices()
            act.remark = " ".join(undo.remarks)
    return act


def _current(gm: Member, entry: JournalEntry) -> JournalEntry:
    require_own_campaign(gm, entry)
    current = JournalEntry.objects.select_related("character", "attempt").filter(id=entry.id)
    if stored := current.first():
        return stored
    raise Refusal(GONE)


def _named(entry: JournalEntry) -> str:
    about = f" on “{entry.question}”" if entry.question else ""
    return f"{entry.character}’s entry{about}"


def _quoted(words: str) -> str:
    return f"“{Truncator(words).chars(QUOTED_LENGTH)}”"


def _take_back_entries(undo: Undo, entries: QuerySet[JournalEntry]) -> None:
    """What was retold is the teller's own doing, so it stays."""
    rows = list(entries.select_related("character"))
    if not rows:
        return
    marks = Unread.objects.filter(subject_id__in=entries, seen=False)
    unread = set(marks.values_list("subject_id", flat=True))
    readers = []
    for entry in rows:
        if entry.character.player_id and (entry.id not in unread or entry.remark):
            readers.append(entry.character.name)
            what = _quoted(entry.question or entry.text)
            undo.notify(entry.character.player_id, f"{entry.character}’s journal entry {what}")
            if entry.remark:
                undo.give_back(entry.character.player_id, entry.remark)
    if readers:
        undo.remarks.append(f"{sorted_names(readers)} had read it.")
    retold = JournalEntry.objects.filter(Q(retells__in=entries) | Q(original__in=entries))
    if passed_on := list(retold.values_list("heard_from", "character__name")):
        tellers, hearers = (sorted_names(set(names)) for names in zip(*passed_on, strict=True))
        undo.remarks.append(f"{tellers} had passed it on to {hearers}, and that stays.")
        Act.objects.filter(id__in=retold.values("act")).update(remark=ORPHANED)
    # A teller's own entry says to whom they passed it on.
    sources = JournalEntry.objects.filter(retellings__in=entries)
    players = [*sources.values_list("character__player", flat=True)]
    publish(undo.gm, Audience.gms_and(*players, *(entry.character.player_id for entry in rows)))
    delete_entries(entries)


def _restore_request(undo: Undo) -> None:
    """A request for research waits for its answer again."""
    if undo.act.kind != Act.Kind.RESEARCH or undo.act.subject_id is None:
        return
    asked = JournalEntry.objects.filter(id=undo.act.subject_id).first()
    if asked and (answer := JournalEntry.objects.filter(act=undo.act).first()):
        Research.objects.get_or_create(
            campaign=undo.gm.campaign, entry=asked, defaults={"how": answer.how}
        )


def _take_back_attempts(undo: Undo) -> None:
    """Their locks go too, including any that a copy of the character inherited."""
    stored = Attempt.objects.filter(act=undo.act)
    attempts = list(stored.select_related("character", "fact", "deception"))
    if not attempts:
        return
    stored.delete()
    secret, characters = attempts[0].secret, [attempt.character for attempt in attempts]
    if isinstance(secret, Fact):
        relock(secret, secret.detail)
    else:
        restore_failed_try(secret, characters)
    # A question that the roll closed is not asked again.
    Offer.objects.filter(
        Q(fact__detail=secret.detail) | Q(deception__detail=secret.detail),
        character__in=characters,
        state=Offer.State.ROLLED,
    ).exclude(character__in=locks_on(secret).values("character")).delete()
    publish(undo.gm, Audience.gms_and(*(character.player_id for character in characters)))


def _take_back_offers(undo: Undo) -> None:
    offers = Offer.objects.filter(act=undo.act)
    deciding = offers.filter(state=Offer.State.OPEN).values_list("character__player", flat=True)
    publish(undo.gm, Audience.gms_and(*deciding))
    # An offer that is older than the act had been declined, and the act only reopened it.
    offers.filter(created_at__lt=undo.act.created_at).update(state=Offer.State.DECLINED, act=None)
    offers.delete()


def _take_back_calls(undo: Undo) -> None:
    """The call stays in the GM's history, as one that no player knows of."""
    for call in Call.objects.filter(act=undo.act):
        called = [callee.character for callee in call.callees.select_related("character")]
        publish(undo.gm, call.audience(called))
        Call.objects.filter(id=call.id).update(closed=True, visibility=Visibility.GM)


def _take_back_rolls(undo: Undo) -> None:
    rolls = list(Roll.objects.filter(act=undo.act).select_related("character"))
    answered = [roll for roll in rolls if roll.author_id == roll.player_id and roll.character]
    for roll in answered:
        what = f"{roll.who}’s roll for {_quoted(roll.about or roll.what)}"
        undo.notify(roll.author_id, what)
    if answered:
        undo.remarks.append(f"{sorted_names({roll.who for roll in answered})} had rolled.")
    _remark_on_spent_practice(undo)
    hide_and_void(undo.gm, rolls, f"Undone by {undo.gm}.")
    for character in dict.fromkeys(roll.character for roll in rolls if roll.player_id):
        if character and character.status == Character.Status.IN_PLAY:
            _take_out_of_play(undo, character)
    # The GM may have answered a call that is not part of this act.
    elsewhere = Callee.objects.filter(roll__act=undo.act).exclude(call__act=undo.act)
    elsewhere.update(roll=None, declined=True)
    settled = Observer.objects.filter(settled_in=undo.act)
    for sleight in Roll.objects.filter(id__in=settled.values("roll")):
        give_effect(undo.gm, sleight, "")
    settled.update(settled_in=None)


def _remark_on_spent_practice(undo: Undo) -> None:
    """What a player has bought is their own doing, so it stays."""
    practised = Roll.objects.filter(act=undo.act, practised=True).not_voided()
    for roll in practised.select_related("character"):
        if (
            roll.character
            and roll.skill_id
            and not unspent_practice(
                roll.character, roll.skill_id, roll.subject_id, roll.created_at
            )
        ):
            undo.remarks.append(
                f"{roll.who} has since used this roll of {roll.what} to advance. "
                "That stays, unless you change their sheet."
            )


def _take_out_of_play(undo: Undo, character: Character) -> None:
    """A draft that entered play by an undone roll stays only if a later roll would admit it."""
    admission = act_that_admitted(character)
    if not (admission and (admission == undo.act or admission.undone_at)):
        return
    later = Roll.objects.filter(
        Q(session__isnull=False) | Q(kind__in=Roll.AT_A_SECRET),
        campaign=undo.gm.campaign,
        character=character,
        created_at__gte=admission.created_at,
    )
    seen_as = set(later.order_by().values_list("visibility", flat=True)) - {Visibility.GM}
    # Where sheets are open, staying in play for a hidden roll would tell the others of it.
    has_rolled = Visibility.OPEN in seen_as or (seen_as and not undo.gm.campaign.open_sheets)
    if not has_rolled and return_to_draft(character, admission.created_at):
        undo.remarks.append(f"{character} is a draft again.")
        return
    if has_rolled and Visibility.OPEN not in seen_as:
        Character.objects.filter(id=character.id).update(entered_play_unseen=True)
    if admission == undo.act:
        since = "they have rolled" if has_rolled else "their sheet has changed"
        undo.remarks.append(f"This brought {character} into play, where they stay: {since} since.")


def _restore_secret(undo: Undo) -> None:
    """A secret that the act made up is deleted, unless the GM has since written for it."""
    act = undo.act
    if act.subject_id is None:
        return
    if act.data.get("delivered"):
        tellings = JournalEntry.objects.filter(fact=act.subject_id, attempt=None, heard_from="")
        Fact.objects.filter(id=act.subject_id).update(delivered=tellings.exists())
    _restore_skills(undo, act.subject_id)
    if not act.data.get("made"):
        return
    if fact := Fact.objects.filter(id=act.subject_id).first():
        if not (_is_used(fact) or fact.written or fact.notes):
            fact.delete()
    elif deception := Deception.objects.filter(id=act.subject_id).first():
        if deception.attempt_set.exists() or _is_offered(deception):
            raise Refusal("Others have been asked about this since. Undo that first.")
        if not (_is_used(deception) or deception.truth or deception.notes):
            deception.delete()


def _restore_skills(undo: Undo, fact_id: UUID) -> None:
    """A fact allows any skill again. An edit stores its skills anew, so the GM's edit stands."""
    settled_at = undo.act.data.get("skills_settled_at")
    if settled_at and (fact := Fact.objects.filter(id=fact_id).first()):
        fact.skills.filter(created_at__lte=settled_at).delete()
        publish(undo.gm, deciding(fact))


def _is_offered(secret: Fact | Deception) -> bool:
    return secret.offer_set.filter(state=Offer.State.OPEN).exists()


def _is_used(secret: Fact | Deception) -> bool:
    return is_in_use(secret) or secret.offer_set.exists() or secret.ways.exists()
