from uuid import UUID

from django.db.models import QuerySet

from characters.models import Subfield
from rolls.models import Fact
from rolls.models.secrets import FACT_FLAGS, FACT_TEXTS
from rolls.services.knowledge.scopes import Scope, skills_allowed
from transfer.services.importing import Record
from transfer.services.reading.cells import listed, yes
from transfer.services.reading.skill_names import with_subject

# In the order of an export, each with the other headings that an import takes for it.
COLUMNS: dict[str, tuple[str, ...]] = {
    "question": ("questions", "fact", "Q"),
    "kind": ("type",),
    "skills": ("skill",),
    "dc": ("difficulty class",),
    "answer": ("answers", "A"),
    "clue": ("clues",),
    "lead": ("leads",),
    "falsehood": ("falsehoods",),
    "notes": ("note", "GM notes", "GM note"),
    "no_idea": (),
    "modifier": ("difficulty",),
    "subfields": ("subfield",),
    "subjects": ("subject", "specializations", "specialisations"),
    "foreign_for": ("foreign",),
    "legendary": (),
    "deduced": (),
    "always_held": ("held",),
    "delivered": (),
    "same_as": (),
}
COLUMNS |= {name: () for name in (*FACT_TEXTS, *FACT_FLAGS) if name not in COLUMNS}
TEXTS = tuple(name for name in COLUMNS if name in FACT_TEXTS)
LISTS = ("skills", "subfields", "subjects", "foreign_for")
FLAGS = tuple(name for name in COLUMNS if name in FACT_FLAGS)
# These belong to one table's play, or name another fact.
NOT_ITS_OWN = ("question", "foreign_for", "delivered", "same_as")


def fact_records(facts: QuerySet[Fact]) -> dict[UUID, Record]:
    """Oldest first. Of those that are the same detail, the later ones name the first."""
    first: dict[UUID, Fact] = {}
    return {
        fact.id: fact_record(fact, _scope_of(fact, same_as=first.setdefault(fact.detail, fact)))
        for fact in facts.select_related("campaign")
        .order_by("created_at")
        .prefetch_related(
            "skills__skill", "skills__subject", "subfields__skill", "subjects", "foreign_for"
        )
    }


def _scope_of(fact: Fact, same_as: Fact) -> Scope:
    return Scope(
        skills=skills_allowed(fact),
        subfields=list(fact.subfields.all()),
        subjects=[subject.name for subject in fact.subjects.all()],
        foreign_for=list(fact.foreign_for.all()),
        same_as=same_as,
    )


def fact_record(fact: Fact, scope: Scope) -> Record:
    same_as = scope.same_as
    return {
        "question": fact.question,
        "kind": fact.rules.name.lower(),
        "skills": listed(with_subject(skill.name, subject) for skill, subject in scope.skills),
        "dc": fact.campaign.game.written_dc(fact.dc),
        **{name: getattr(fact, name) for name in TEXTS},
        "modifier": fact.modifier or None,
        "subfields": listed(sorted(map(subfield_title, scope.subfields))),
        "subjects": listed(sorted(scope.subjects)),
        "foreign_for": listed(sorted(character.name for character in scope.foreign_for)),
        **{name: yes(getattr(fact, name)) for name in FLAGS},
        "same_as": same_as.question if same_as and same_as is not fact else "",
    }


def own_labels(record: Record) -> Record:
    return {label: value for label, value in record.items() if label not in NOT_ITS_OWN}


def subfield_title(subfield: Subfield) -> str:
    """Two skills may each have a subfield of one name."""
    return f"{subfield.skill.name}: {subfield.name}"
