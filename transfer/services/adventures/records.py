"""Each thing as its labels and their values, which an export writes and an import compares."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from django.db.models import prefetch_related_objects

from campaign.models import Campaign
from campaign.text import sort_key
from characters.models import Character, TopicChoice
from characters.services.sheets import Sheet, load_sheets
from rolls.models import Deception, Fact
from rulebook.game import Feature
from rulebook.skills import Training
from story.models import Handout, Mystery, PreparedCheck
from story.services.handouts import Authenticity
from transfer.services.adventures.checks import check_record
from transfer.services.adventures.vocabulary import TEXT, TRUTH
from transfer.services.facts.exporting import fact_records, own_labels
from transfer.services.importing import Record
from transfer.services.reading.cells import yes
from transfer.services.sheets.exporting import skill_record

RELATED = {
    PreparedCheck: ("options__skill", "options__subject"),
    Deception: ("maker", "checks"),
    Handout: ("deception__maker", "deception__checks"),
}


def stored_records(campaign: Campaign, things: Collection[Any]) -> dict[Any, Record]:
    for model, paths in RELATED.items():
        prefetch_related_objects([thing for thing in things if isinstance(thing, model)], *paths)
    facts = fact_records(Fact.objects.filter(id__in=[t.id for t in things if isinstance(t, Fact)]))
    npcs = [thing for thing in things if isinstance(thing, Character)]
    sheets = {sheet.character: sheet for sheet in load_sheets(campaign, npcs)}

    def record_of(thing: Any) -> Record:
        match thing:
            case Fact():
                return own_labels(facts[thing.id])
            case Character():
                lines = sheets[thing].lines.values()
                return npc_record(sheets[thing], ((line.training, line.topics) for line in lines))
            case PreparedCheck():
                return check_record(campaign.game, thing, list(thing.options.all()))
            case Handout():
                return handout_record(_terms_of(thing.deception), thing.notes, thing.text)
            case Deception():
                return deception_record(_terms_of(thing), thing.notes)
            case Mystery():
                return {"needed": thing.needed}
        return {TEXT: thing.notes}

    return {thing: record_of(thing) for thing in things}


def npc_record(sheet: Sheet, skills: Iterable[tuple[Training, tuple[TopicChoice, ...]]]) -> Record:
    npc, game, listed = sheet.character, sheet.game, []
    for training, topics in sorted(skills, key=lambda skill: sort_key(skill[0].name)):
        level = game.show(game.bought_level(sheet.build, training) or 0)
        named = f"({skill_record(sheet, training, topics)['specialization']})" if topics else ""
        order = (level, named) if game.has(Feature.SUBFIELDS) else (named, level)
        listed.append(" ".join(filter(None, [training.name, *order])))
    return {
        "role": npc.role,
        "description": npc.description,
        "class": npc.character_class,
        "regiment": npc.regiment_size if npc.regiment_size > 1 else None,
        "attributes": ", ".join(f"{name} {score}" for name, score in npc.scores.items()),
        "skills": "; ".join(listed),
        "notes": npc.gm_notes,
        "sheet_notes": npc.notes,
    }


def handout_record(terms: Authenticity, notes: str, text: str) -> Record:
    if terms.honest:
        return {TRUTH: terms.truth, "notes": notes, TEXT: text}
    flag, maker = ("in_code", "coded_by") if terms.kind == "code" else ("forged", "forged_by")
    return {flag: yes(not terms.maker), **_labels(terms, maker), "notes": notes, TEXT: text}


def deception_record(terms: Authenticity, notes: str) -> Record:
    return _labels(terms, "said_by" if terms.kind == "statement" else "made_by") | {"notes": notes}


def is_a_players(deception: Deception | None) -> bool:
    return bool(deception and deception.maker and not deception.maker.is_npc)


def _labels(terms: Authenticity, maker: str) -> Record:
    minutes = terms.minutes or None
    return {maker: terms.maker, "total": terms.total, "minutes": minutes, TRUTH: terms.truth}


def _terms_of(secret: Deception | None) -> Authenticity:
    """A maker's roll belongs to one table's play, and is rolled afresh. A typed total is kept."""
    if secret is None:
        return Authenticity()
    maker = None if is_a_players(secret) else secret.maker
    terms = Authenticity(secret.kind, secret.honest, maker, secret.truth, secret.minutes)
    kept = next(iter(secret.checks.all()), None)
    return replace(terms, total=kept.total) if kept and not (maker and kept.roll_id) else terms
