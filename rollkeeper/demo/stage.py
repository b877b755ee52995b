"""What both sample campaigns are written with."""

import random
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import F

from campaign.models import Act, Event, GameSession, Member, User
from campaign.services.campaigns import create_campaign
from campaign.services.sessions import edit_recap, start_session
from campaign.services.unread import mark_read
from characters.models import Character, Page, Skill, Subfield, TopicChoice
from characters.services.advancement.plans import Change
from characters.services.advancement.purchases import save_plan
from characters.services.awards import end_session_with_award
from characters.services.lifecycle import create_character
from characters.services.play import accept
from characters.services.sheets import Ability, load_sheet, load_sheets
from rolls.forms.actions import actions_in
from rolls.models import Fact, JournalEntry, Roll, Visibility
from rolls.services.actions.context import ActionContext
from rolls.services.checks import Circumstances, modifiers_of, roll_check, throw, unsaved_roll
from rolls.services.indexing import index_campaign
from rolls.services.knowledge.facts import save_fact
from rolls.services.knowledge.scopes import Scope
from rulebook.game import Feature
from story.models import Adventure, PreparedCheck, PreparedOption, Scene, SceneContent
from story.services.checks import save_check
from story.services.pages import create_page
from story.services.scenes import add_to_scene, create_scene, mark_played, pin_scene, pinned_scene

Episode = Callable[["Stage"], object]
ROLLS_PER_SESSION = 250
ROLLS_PER_BATCH = 500
EVENING = timedelta(hours=4)


class Stage:
    def __init__(self, gm: User, name: str, game: str, players: Sequence[User | str]) -> None:
        self.gm = create_campaign(gm, name, game)
        self.campaign = self.gm.campaign
        self.players = [
            Member.objects.create(
                campaign=self.campaign, name=str(who), user=who if isinstance(who, User) else None
            )
            for who in players
        ]
        self.cast: dict[str, Character] = {}
        self.prepared: dict[str, Any] = {}  # what the adventure holds, by its title

    @property
    def party(self) -> list[Character]:
        return [character for character in self.cast.values() if not character.is_npc]

    def skill(self, name: str) -> Skill:
        return Skill.objects.get(campaign=self.campaign, name=name)

    def at(self, name: str, level: int, *topics: str, subject: str = "", study: str = "") -> Change:
        """A topic is a specialization, a subfield, or `a specific subfield: its subject`."""
        skill = self.skill(name)
        chosen = tuple(self._topic(skill, topic) for topic in topics)
        return Change(skill, subject, level, topics=chosen or None, study=study)

    def add(self, name: str, player: Member | None, *skills: Change, **fields: Any) -> Character:
        character = create_character(player or self.gm, name, player, **fields)
        save_plan(self.gm, character, skills)
        if player:
            accept(self.gm, character)
        self.cast[name] = character
        return character

    def fact(
        self, question: str, *skills: str, subjects: Sequence[str] = (), **fields: Any
    ) -> Fact:
        allowed = [(self.skill(name), "") for name in skills]
        fact = Fact(campaign=self.campaign, question=question, **fields)
        return save_fact(self.gm, fact, Scope(skills=allowed, subjects=subjects))

    def prepare_check(
        self, task: str, action_cost: str, *options: tuple[str, dict[str, Any]]
    ) -> PreparedCheck:
        """Each option is the name of a skill or an attribute, with its terms."""
        rows = [
            PreparedOption(attribute=name, **terms)
            if name in self.campaign.game.attributes
            else PreparedOption(skill=self.skill(name), **terms)
            for name, terms in options
        ]
        return save_check(self.gm, PreparedCheck(task=task, action_cost=action_cost), rows)

    def scene(
        self,
        adventure: Adventure,
        title: str,
        notes: str,
        *contents: SceneContent,
        played: bool = False,
        pinned: bool = False,
    ) -> None:
        scene = create_scene(self.gm, title, notes, adventure)
        for content in contents:
            add_to_scene(self.gm, scene, content)
            self.prepared[str(content)] = content
        if played:
            mark_played(self.gm, scene)
        if pinned:
            pin_scene(self.gm, scene)

    def page(self, name: str, kind: str, *, shown: bool = False, **words: Any) -> Page:
        """One that is shown has been known to everyone from the start."""
        page = self.prepared[name] = create_page(self.gm, name, kind, **words)
        page.change(hidden=not shown)
        return page

    def sum_up(self, title: str, summary: str, gm_notes: str) -> None:
        session = self.campaign.open_session()
        assert session
        edit_recap(self.gm, session, title=title, summary=summary, gm_notes=gm_notes)

    def side(self, who: str, what: str, **terms: Any) -> tuple[Character, Ability, Circumstances]:
        sheet = load_sheet(self.cast[who])
        ability = next(ability for ability in sheet.rollable if ability.name == what)
        return sheet.character, ability, Circumstances(**terms)

    def check(self, who: str, what: str, **terms: Any) -> Roll:
        return roll_check(self.cast[who].player or self.gm, *self.side(who, what, **terms))

    def act(self, who: str, what: str, action: str, **fields: Any) -> Roll:
        character, ability, _ = self.side(who, what)
        context = ActionContext(character.player or self.gm, load_sheet(character), ability)
        return actions_in(self.campaign.game)[action].perform(context, **fields)

    def play(self, last_time: Episode, episodes: Sequence[Episode], rolls: int) -> None:
        """Ends with exactly `rolls` rolls: tonight's episodes as they fit, and the rest earlier."""
        past = [self._past_session() for _ in range(max(2, rolls // ROLLS_PER_SESSION) - 1)]
        past.append(self._past_session(last_time))
        start_session(self.gm)
        stored = Roll.objects.filter(campaign=self.campaign)
        for episode in episodes:
            with transaction.atomic():
                episode(self)
                transaction.set_rollback(stored.count() > rolls)
        self._backdate(past)
        earlier = self._ordinary_rolls(past, rolls - stored.count())
        while batch := list(islice(earlier, ROLLS_PER_BATCH)):
            Roll.objects.bulk_create(batch)
        index_campaign(self.campaign)

    def _topic(self, skill: Skill, topic: str) -> TopicChoice:
        name, *subjects = topic.split(": ")
        subfield = Subfield.objects.filter(skill=skill, name=name).first()
        return TopicChoice(subfield, tuple(subjects) if subfield else (topic,))

    def _past_session(self, episode: Episode | None = None) -> GameSession:
        session = start_session(self.gm)
        if episode:
            tonight = pinned_scene(self.campaign)
            pin_scene(self.gm, Scene.objects.filter(campaign=self.campaign, played=True).first())
            episode(self)
            pin_scene(self.gm, tonight)
            for player in self.players:
                mark_read(player, [Event.Kind.TOLD])
        awards = session.number <= 2 and self.campaign.game.has(Feature.POINTS)
        end_session_with_award(self.gm, session, points=3 if awards else 0)
        return session

    def _backdate(self, sessions: list[GameSession]) -> None:
        for weeks, session in enumerate(reversed(sessions), start=1):
            earlier_by = timedelta(weeks=weeks)
            for model in (Act, JournalEntry):
                model.objects.filter(session=session).update(
                    created_at=F("created_at") - earlier_by
                )
            session.created_at -= earlier_by
            session.ended_at = session.created_at + EVENING
        GameSession.objects.bulk_update(sessions, ["created_at", "ended_at"])

    def _ordinary_rolls(self, sessions: list[GameSession], count: int) -> Iterator[Roll]:
        game, pick = self.campaign.game, random.choice
        sheets = load_sheets(self.campaign, self.party)
        visibilities = [Visibility.OPEN] * 12 + [
            Visibility.PRIVATE,
            Visibility.BLIND,
            Visibility.GM,
        ]
        for number in range(count):
            index, part = divmod(number * len(sessions), count)
            sheet, session = pick(sheets), sessions[index]
            circumstances = Circumstances(
                modifiers=modifiers_of(game, pick([*dict(game.difficulties), ""]), 0),
                dc=pick([*game.usual_dcs, None]),
                visibility=pick(visibilities),
            )
            check = throw(sheet.character, pick(sheet.trained), circumstances)
            at = session.created_at + EVENING * part / count
            yield unsaved_roll(self.gm, check, kind=Roll.Kind.CHECK, session=session, created_at=at)
