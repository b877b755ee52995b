"""Writing facts, and linking those that are the same detail."""

from collections.abc import Sequence
from uuid import UUID, uuid4

from campaign.models import GMS, Member
from campaign.services.permissions import acting_as_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Skill, TopicChoice
from characters.services.subjects import subject_named
from rolls.models import Attempt, Deception, Fact, FactSkill
from rolls.services.knowledge.offers import close_offers, deciding
from rolls.services.knowledge.scopes import Scope, skills_allowed
from rulebook.refusal import Refusal

SUBFIELD_KEY, SUBJECT_KEY = "subfield:", "subject:"


def topic_keys(topic: TopicChoice, *, cybergems: bool) -> list[tuple[str, str]]:
    """What a fact must name for a sheet's topic to count: each with its key in a form."""
    if topic.subfield and not topic.subjects:
        return [(f"{SUBFIELD_KEY}{topic.subfield.id}", topic.name_in(cybergems=cybergems))]
    return [(SUBJECT_KEY + subject, subject) for subject in topic.subjects]


def save_fact(gm: Member, fact: Fact, scope: Scope) -> Fact:
    """Stores a new fact or an edit."""
    require_own_campaign(gm, fact, *scope.subfields, *scope.foreign_for)
    require_own_campaign(gm, *(skill for skill, _ in scope.skills))
    fact.rules.dc(fact.dc)
    with acting_as_gm(gm):
        stored = None if fact._state.adding else Fact.objects.get(id=fact.id)
        shown = stored and _shown_to_players(stored)
        if stored:
            fact.detail, fact.delivered = stored.detail, stored.delivered
            _clear_scope(fact)
        fact.save()
        _store_skills(fact, scope.skills or skills_of_preset(fact))
        _add_to_scope(fact, scope)
        if scope.same_as:
            link_facts(gm, fact, scope.same_as)
        publish(gm, deciding(fact) if shown and shown != _shown_to_players(fact) else GMS)
    return fact


def widen_scope(gm: Member, fact: Fact, scope: Scope, *, deduced: bool = False) -> Fact:
    """Adds to what helps or hinders a roll at a fact, and takes nothing away."""
    require_own_campaign(gm, fact, *scope.subfields, *scope.foreign_for)
    with acting_as_gm(gm):
        _add_to_scope(fact, scope)
        if deduced:
            fact.deduced = True
            fact.save(update_fields=["deduced"])
        publish(gm, GMS)
    return fact


def settle_skills(gm: Member, fact: Fact, skills: Sequence[tuple[Skill, str]]) -> Fact:
    """Gives a fact that allows any skill these instead, and returns it as it now stands."""
    require_own_campaign(gm, fact, *(skill for skill, _ in skills))
    with acting_as_gm(gm):
        if not FactSkill.objects.filter(fact=fact).exists():
            _store_skills(fact, skills)
            publish(gm, deciding(fact))
        return Fact.objects.with_rules().get(id=fact.id)


def skills_of_preset(fact: Fact) -> list[tuple[Skill, str]]:
    """A preset such as sabotage names its own skill."""
    if not fact.rules.skill_key:
        return []
    skills = Skill.objects.filter(campaign=fact.campaign, key=fact.rules.skill_key)
    return [(skill, "") for skill in skills]


def link_facts(gm: Member, fact: Fact, other: Fact) -> None:
    """From now on, whoever has rolled for either is locked out of both."""
    require_own_campaign(gm, fact, other)
    with acting_as_gm(gm):
        details = dict(Fact.objects.filter(id__in=[fact.id, other.id]).values_list("id", "detail"))
        linked = Fact.objects.filter(campaign=gm.campaign, detail=details[fact.id])
        fact.detail = details[other.id]
        _move(list(linked), fact.detail)
        close_offers(gm, fact)


def unlink_fact(gm: Member, fact: Fact) -> None:
    require_own_campaign(gm, fact)
    with acting_as_gm(gm):
        fact.refresh_from_db(fields=["detail"])
        _move([fact], uuid4())
        relock(fact, fact.detail)
        publish(gm, GMS)


def is_in_use(secret: Fact | Deception) -> bool:
    """Journals and locks point to a secret, so one that has either cannot be deleted."""
    return secret.attempt_set.exists() or secret.journalentry_set.exists()


def delete_fact(gm: Member, fact: Fact) -> None:
    require_own_campaign(gm, fact)
    with acting_as_gm(gm):
        if is_in_use(fact):
            raise Refusal("Someone has rolled for this fact or been told of it, so it stays.")
        publish(gm, deciding(fact))
        fact.offer_set.all().delete()
        fact.delete()


def mark_delivered(gm: Member, fact: Fact) -> None:
    """The GM will get a plot hook that nobody made to the party some other way."""
    require_own_campaign(gm, fact)
    with acting_as_gm(gm):
        Fact.objects.filter(id=fact.id).update(delivered=True)
        publish(gm, GMS)


def _shown_to_players(fact: Fact) -> tuple[str, list[tuple[Skill, str]]]:
    return fact.question, skills_allowed(fact)


def _clear_scope(fact: Fact) -> None:
    fact.skills.all().delete()
    fact.subfields.clear()
    fact.subjects.clear()
    fact.foreign_for.clear()


def _store_skills(fact: Fact, skills: Sequence[tuple[Skill, str]]) -> None:
    FactSkill.objects.bulk_create(
        FactSkill(
            campaign=fact.campaign,
            fact=fact,
            skill=skill,
            subject=subject_named(fact.campaign, subject, secret=True) if subject else None,
            spelling=subject,
        )
        for skill, subject in dict.fromkeys(skills)
    )


def _add_to_scope(fact: Fact, scope: Scope) -> None:
    fact.subfields.add(*scope.subfields)
    fact.subjects.add(*(subject_named(fact.campaign, name, secret=True) for name in scope.subjects))
    fact.foreign_for.add(*scope.foreign_for)


def _move(facts: list[Fact], detail: UUID) -> None:
    Fact.objects.filter(id__in=[fact.id for fact in facts]).update(detail=detail)
    Attempt.objects.filter(fact__in=facts).update(detail=detail, locks=False)
    relock(facts[0], detail)


def relock(fact: Fact, detail: UUID) -> None:
    """Of one character's attempts at a detail, the first that is not lifted holds the lock."""
    attempts = Attempt.objects.filter(campaign=fact.campaign_id, detail=detail, lifted_at=None)
    first = dict(attempts.order_by("-created_at").values_list("character", "id"))
    attempts.update(locks=False)
    attempts.filter(id__in=first.values()).update(locks=True)
