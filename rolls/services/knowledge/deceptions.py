"""Making statements, disguises, documents and codes, each with its maker's check kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from campaign.models import GMS, Act, Event, Member
from campaign.services.acts import recording
from campaign.services.permissions import acting, acting_as_gm, require_gm, require_own_campaign
from campaign.services.writing import publish
from characters.models import Character, Skill, Subfield
from characters.services.permissions import require_control
from characters.services.sheets import load_sheet
from rolls.models import Deception, MakerCheck, Offer, Roll, Visibility
from rolls.services.checks import PLAINLY, Circumstances, roll_check
from rolls.services.knowledge import scenes
from rolls.services.knowledge.facts import is_in_use
from rolls.services.knowledge.offers import deciding
from rolls.services.knowledge.secret_resolution import allowed_by, bears_on
from rulebook.refusal import Refusal


def make_deception(
    member: Member,
    deception: Deception,
    subfields: Sequence[Subfield] = (),
    total: int | None = None,
    circumstances: Circumstances = PLAINLY,
    addressed_to: Sequence[Character] = (),
) -> MakerCheck:
    """`total` stands in for the maker's roll, for one who has no sheet or rolled elsewhere."""
    require_own_campaign(member, deception, *subfields, *addressed_to)
    if deception.maker and total is None:
        require_control(member, deception.maker)
    else:
        require_gm(member)
    with acting(member):
        _save(deception, subfields)
        deception.addressed_to.add(
            *(listener for listener in addressed_to if listener != deception.maker)
        )
        if member.is_gm:
            publish(member, GMS)
        else:
            publish(member, GMS, Event.Kind.REQUESTED, deception)
        return _keep_first(member, deception, total, circumstances)


@contextmanager
def making(gm: Member, deception: Deception) -> Iterator[None]:
    """Records a deception that is made up in play, and so goes again if the act is undone."""
    require_gm(gm)
    verb = "said" if deception.rules.is_spoken else "made"
    words = f"{deception.maker} {verb}"
    with recording(gm, Act.Kind.ROLL, words, text=deception.question, subject=deception) as act:
        act.data["made"] = True
        yield


def edit_deception(
    gm: Member,
    deception: Deception,
    subfields: Sequence[Subfield] | None = None,
    total: int | None = None,
) -> None:
    """Stores the attributes that the caller has set. `total` replaces the maker's kept check."""
    require_own_campaign(gm, deception, *filter(None, [deception.maker]), *subfields or ())
    with acting_as_gm(gm):
        stored = Deception.objects.with_rules().get(id=deception.id)
        shown, kept = _shown_to_players(stored), stored.checks.all()[0]
        _save(deception, extra_subfields(stored) if subfields is None else subfields)
        remade = (stored.kind, stored.maker_id) != (deception.kind, deception.maker_id)
        retotalled = total not in (None, kept.total)
        if (remade or retotalled or stored.honest != deception.honest) and is_examined(deception):
            raise Refusal(
                "Someone has examined this, so its kind, maker, check and honesty must stay."
            )
        if remade or (kept.total is None and not deception.honest):
            stored.checks.all().delete()
            _keep_first(gm, deception, total, PLAINLY)
        elif retotalled:
            MakerCheck.objects.filter(id=kept.id).update(total=total, roll=None)
        if deception.maker:
            if deception.offer_set.filter(character=deception.maker, state=Offer.State.OPEN):
                publish(gm, deception.maker.controllers)
            deception.offer_set.filter(character=deception.maker).delete()
        edited = Deception.objects.with_rules().get(id=deception.id)
        publish(gm, GMS if shown == _shown_to_players(edited) else deciding(deception))


def allow_knowledge(
    gm: Member, deception: Deception, skill: Skill, total: int | None = None
) -> MakerCheck:
    """Lets listeners use a fitting skill in place of the usual one, against the liar's own."""
    require_own_campaign(gm, deception, skill)
    if not deception.contest.allows_knowledge:
        raise Refusal("Only a statement can be checked with knowledge.")
    with acting_as_gm(gm):
        if deception.checks.filter(skill=skill).exists():
            raise Refusal(f"The check against {skill} is made already, and is kept.")
        publish(gm, deciding(deception))
        # Unseen by the liar, who would otherwise learn that someone is checking.
        return _keep(gm, deception, skill, skill, total, Circumstances(visibility=Visibility.GM))


def delete_deception(gm: Member, deception: Deception) -> None:
    require_own_campaign(gm, deception)
    with acting_as_gm(gm):
        if is_in_use(deception):
            raise Refusal("Someone has examined this or has it in their journal, so it stays.")
        if scenes.handout_url(deception):
            raise Refusal("This belongs to a handout. Delete the handout instead.")
        publish(gm, deciding(deception))
        deception.offer_set.all().delete()
        deception.delete()


def is_examined(deception: Deception) -> bool:
    """Whether some roll stands that was made against its terms as they are."""
    return deception.attempt_set.filter(lifted_at=None).exists()


def extra_subfields(deception: Deception) -> list[Subfield]:
    """The subfields that the GM chose, beyond those that always count for this kind."""
    return list(deception.subfields.exclude(key__in=deception.contest.subfields))


def _save(deception: Deception, subfields: Sequence[Subfield]) -> None:
    # A code has no honest version, since it always hides a message.
    deception.honest = deception.honest and not deception.rules.repeatable
    deception.save()
    usual = Subfield.objects.filter(
        campaign=deception.campaign_id, key__in=deception.contest.subfields
    )
    deception.subfields.set([*subfields, *usual])


def _shown_to_players(deception: Deception) -> tuple[object, ...]:
    minutes = deception.rules.repeatable and deception.minutes
    asked = deception.offer_set.filter(state=Offer.State.OPEN).select_related("character")
    speakers = [deception.speaker_to(offer.character) for offer in asked]
    return deception.kind, deception.question, speakers, minutes, allowed_by(deception)


def _keep_first(
    member: Member, deception: Deception, total: int | None, circumstances: Circumstances
) -> MakerCheck:
    rules = deception.contest
    by_player = deception.maker is not None and not deception.maker.is_npc
    hidden = replace(circumstances, visibility=Visibility.BLIND if by_player else Visibility.GM)
    maker, examiner = (_skill(deception, key) for key in (rules.maker_skill, rules.examiner_skill))
    return _keep(member, deception, maker, examiner, total, hidden)


def _keep(
    author: Member,
    deception: Deception,
    made_with: Skill,
    examined_with: Skill,
    total: int | None,
    circumstances: Circumstances,
) -> MakerCheck:
    roll = None
    if total is None and deception.maker:
        roll = _roll_for_maker(author, deception, made_with, circumstances)
        total = author.campaign.game.kept_check(roll.total, roll.outcome)
    if total is None and not deception.honest:
        raise Refusal("Choose who made it, or type the total of their check.")
    return MakerCheck.objects.create(
        campaign=author.campaign, deception=deception, skill=examined_with, total=total, roll=roll
    )


def _roll_for_maker(
    author: Member, deception: Deception, skill: Skill, circumstances: Circumstances
) -> Roll:
    assert deception.maker
    sheet = load_sheet(deception.maker)
    ability = sheet.skill(sheet.catalogue[skill.id])
    on_topic = circumstances.on_topic or bears_on(ability, list(deception.subfields.all()))
    return roll_check(
        author,
        sheet.character,
        ability,
        replace(circumstances, on_topic=on_topic),
        kind=Roll.Kind.DECEPTION,
        about=deception.question,
    )


def _skill(deception: Deception, key: str) -> Skill:
    skill = Skill.objects.filter(campaign=deception.campaign, key=key).first()
    if skill is None:
        raise Refusal(f"This needs {key.title()}, which is no longer in this campaign's catalogue.")
    return skill
