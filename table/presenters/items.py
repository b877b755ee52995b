"""Prepared things as lines with their buttons, for the pinned scene and for what the box finds."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from campaign.models import Member
from campaign.models.statements import prepared
from campaign.text import in_quotes
from campaign.web.pages import url_in
from characters.models import Character, Page
from characters.presenters.avatars import Avatar, avatar_of
from characters.services.sheets import Ability, Sheet, load_sheets
from rolls.models import Deception, Fact
from rolls.models.calls import terms_in_words
from rolls.presenters.knowledge.holdings import Holding, holdings, terms_of
from rolls.presenters.roller import choices_of, common_skills
from rolls.services.knowledge.scopes import skills_of
from rolls.services.knowledge.secret_resolution import Allowed
from story.models import Handout, PreparedCheck, PreparedOption, Showing
from story.presenters.excerpts import opening_of
from story.presenters.handouts import tag_of
from story.presenters.scenes import Contents

MOST_CHIPS = 3


class SecretItem(NamedTuple):
    id: UUID
    question: str
    is_fact: bool
    title: str
    terms: str
    holdings: tuple[Holding, ...]
    can_roll: bool
    url: str
    offer_url: str


class Chip(NamedTuple):
    key: str
    label: str


class PersonItem(NamedTuple):
    id: UUID
    name: str
    role: str
    description: str  # how it opens
    gm_notes: str  # how they open
    avatar: Avatar
    chips: list[Chip]
    statements: list[SecretItem]
    roll_url: str
    say_url: str


class NameCard(NamedTuple):
    """What the box shows for a name: a page's two texts and, for an NPC, what they can roll."""

    id: UUID
    name: str
    role: str
    description: str
    gm_notes: str
    url: str
    show_url: str  # empty once everyone knows of it
    person: PersonItem | None = None
    best: Sequence[Chip] = ()
    others: Sequence[Chip] = ()  # what anyone can roll
    choices: Mapping[str, Any] = {}


class PlainItem(NamedTuple):
    """A handout to show, or a check to call."""

    id: UUID
    title: str
    terms: str
    url: str
    act_url: str
    is_partly_shown: bool = False  # some who are playing have the handout, and some do not


class Things(NamedTuple):
    facts: list[SecretItem]
    people: list[PersonItem]
    deceptions: list[SecretItem]  # those that were not made by one of these people
    handouts: list[PlainItem]
    checks: list[PlainItem]


def things_of(
    viewer: Member,
    contents: Contents,
    sheets: Mapping[UUID, Sheet],
    seated: Sequence[Character],
) -> Things:
    secrets = secret_items(viewer, [*contents.facts, *contents.deceptions], seated)
    facts, deceptions = secrets[: len(contents.facts)], secrets[len(contents.facts) :]
    people = {npc.id: _person_item(viewer, sheets[npc.id]) for npc in contents.npcs}
    unowned: list[SecretItem] = []
    for deception, item in zip(contents.deceptions, deceptions, strict=True):
        if deception.maker_id in people:
            people[deception.maker_id].statements.append(item)
        else:
            whose = f", by {deception.maker}" if deception.maker_id else ""
            unowned.append(item._replace(terms=item.terms + whose))
    return Things(
        facts,
        list(people.values()),
        unowned,
        _handout_items(viewer, contents.handouts, seated),
        _check_items(viewer, contents.checks),
    )


def secret_items(
    viewer: Member, secrets: Sequence[Fact | Deception], seated: Sequence[Character]
) -> list[SecretItem]:
    held = holdings(secrets, seated) if secrets else {}
    skills = skills_of([secret for secret in secrets if isinstance(secret, Fact)])
    return [_secret_item(viewer, secret, held[secret.id], skills[secret.id]) for secret in secrets]


def _secret_item(
    viewer: Member, secret: Fact | Deception, held: list[Holding], allowed: Allowed
) -> SecretItem:
    noun = "fact" if isinstance(secret, Fact) else "deception"
    is_spoken = isinstance(secret, Deception) and secret.rules.is_spoken
    return SecretItem(
        id=secret.id,
        question=secret.question,
        is_fact=isinstance(secret, Fact),
        title=in_quotes(secret.question) if is_spoken else secret.question,
        terms=terms_of(secret, allowed),
        holdings=tuple(held),
        can_roll=any(holding.can_roll for holding in held),
        url=url_in(viewer, f"rolls:{noun}", secret.id),
        offer_url=url_in(viewer, f"rolls:offer_{noun}", secret.id),
    )


def name_card(viewer: Member, page: Page) -> NameCard:
    card = NameCard(
        page.id,
        page.name,
        page.role or page.get_kind_display(),
        page.description,
        page.gm_notes,
        url_in(viewer, "story:page", page.id),
        url_in(viewer, "story:show_page", page.id) if page.hidden else "",
    )
    if not (npc := page.character):
        return card
    (sheet,) = load_sheets(viewer.campaign, [npc])
    others = [skill for skill in common_skills(sheet) if skill.key not in sheet.lines]
    return card._replace(
        person=_person_item(viewer, sheet),
        best=_chips(sheet, _best_first(sheet)),
        others=_chips(sheet, others),
        choices=choices_of(viewer, npc),
    )


def _best_first(sheet: Sheet) -> list[Ability]:
    """What they are trained in, and after that their attributes."""

    def ranked(abilities: list[Ability]) -> list[Ability]:
        rollable = (ability for ability in abilities if ability.level)
        return sorted(rollable, key=lambda ability: -ability.rolled_at().value)

    return ranked(sheet.trained) + ranked(sheet.attributes)


def _chips(sheet: Sheet, abilities: list[Ability]) -> list[Chip]:
    return [
        Chip(ability.key, f"{ability.name} {sheet.game.show(ability.rolled_at().value)}")
        for ability in abilities
    ]


def _person_item(viewer: Member, sheet: Sheet) -> PersonItem:
    npc = sheet.character
    return PersonItem(
        id=npc.id,
        name=npc.name,
        role=npc.role,
        description=opening_of(npc.description),
        gm_notes=opening_of(npc.gm_notes),
        avatar=avatar_of(npc),
        chips=_chips(sheet, _best_first(sheet)[:MOST_CHIPS]),
        statements=[],
        roll_url=url_in(viewer, "rolls:check", npc.id),
        say_url=url_in(viewer, "rolls:say", npc.id),
    )


def _handout_items(
    viewer: Member, handouts: Sequence[Handout], seated: Sequence[Character]
) -> list[PlainItem]:
    seen = set(
        _showings([handout.id for handout in handouts], [character.id for character in seated])
    )
    items = []
    for handout in handouts:
        readers = [character.name for character in seated if (handout.id, character.id) in seen]
        whom = "everyone playing" if len(readers) == len(seated) else ", ".join(readers)
        terms = [tag_of(handout), f"Shown to {whom}" if readers else ""]
        items.append(
            PlainItem(
                handout.id,
                handout.title,
                " · ".join(filter(None, terms)),
                url_in(viewer, "story:handout", handout.id),
                url_in(viewer, "story:show_handout", handout.id),
                is_partly_shown=0 < len(readers) < len(seated),
            )
        )
    return items


@prepared
def _showings(handout_ids: list[UUID], character_ids: list[UUID]) -> QuerySet[Showing, tuple]:
    showings = Showing.objects.filter(handout__in=handout_ids, entry__character__in=character_ids)
    return showings.order_by().values_list("handout", "entry__character")


def _check_items(viewer: Member, checks: Sequence[PreparedCheck]) -> list[PlainItem]:
    game, options = viewer.campaign.game, _options([check.id for check in checks])
    items = []
    for check in checks:
        own = (option for option in options if option.prepared_check_id == check.id)
        items.append(
            PlainItem(
                check.id,
                check.task,
                f"{terms_in_words(game, own)} · {check.get_visibility_display()}",
                url_in(viewer, "story:edit_check", check.id),
                url_in(viewer, "story:call_check", check.id),
            )
        )
    return items


@prepared
def _options(check_ids: list[UUID]) -> QuerySet[PreparedOption]:
    options = PreparedOption.objects.filter(prepared_check__in=check_ids)
    return options.select_related("skill", "subject")
