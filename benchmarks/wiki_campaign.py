"""A campaign of 2,000 linked pages and 100 sessions. It runs inside the installation."""

import random
from io import BytesIO
from itertools import accumulate, product
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import timezone
from PIL import Image

from benchmarks import campaigns, club
from campaign.models import GameSession
from characters.models import Character, Page
from rollkeeper.demo.drawings import silhouette
from rollkeeper.demo.stage import Stage
from rolls.models import Fact, JournalEntry
from story.models import Improvisation, NoteToSelf, Scene, SceneItem
from story.services.attachments import attach
from story.services.mysteries import create_mystery
from story.services.pages import NewPage, create_pages
from story.services.scenes import create_scene, pin_scene

PAGES, LINKS_EACH, PICTURES, SESSIONS, ENTRIES, QUESTIONS = 2000, 10, 300, 100, 5000, 1000
WORDS_TO_A_LINK, SCENE_WORDS = 25, 10_000
PICTURE_SIZE = (1200, 900)
SYLLABLES = ("ka", "lo", "mer", "ith", "dun", "va", "sel", "tor", "bri", "an", "esh", "ul", "wen")
COMMON = ("the", "of", "a", "and", "to", "in", "was", "she", "that", "with", "road", "night")


class Writer:
    """A few names are everywhere and most are rare, as in any story."""

    def __init__(self) -> None:
        coined = ["".join(parts) for parts in product(SYLLABLES, repeat=4)]
        random.shuffle(coined)
        self.words = [*COMMON * 200, *coined[:2400]]
        pairs = zip(coined[3000::2], coined[3001::2], strict=False)
        self.names = [f"{first} {last}".title() for first, last in pairs][:PAGES]
        self.weights = list(accumulate(1 / rank for rank in range(1, PAGES + 1)))

    def sentence(self, length: int, form: str = "{}") -> str:
        words = random.choices(self.words, k=length - 2)
        (name,) = random.choices(self.names, cum_weights=self.weights)
        words.insert(random.randrange(len(words)), form.format(name))
        return " ".join(words) + "."

    def text(self, links: int) -> str:
        """For each link, one more name stands in plain words."""
        half = WORDS_TO_A_LINK // 2
        pairs = (f"{self.sentence(half, '[[{}]]')} {self.sentence(half + 1)}" for _ in range(links))
        return "\n\n".join(pairs)


def build(game: str) -> dict[str, Any]:
    random.seed(0)
    stage, writer = campaigns.new_stage(game), Writer()
    for number, player in enumerate(stage.players):
        stage.add(f"Hero {number}", player, stage.at("History", campaigns.LEVELS[game]))
    pages = _add_pages(stage, writer)
    sessions = _add_journals(stage, writer)
    _add_loose_ends(stage, writer, sessions)
    scene = create_scene(stage.gm, "A long night", writer.text(SCENE_WORDS // WORDS_TO_A_LINK))
    pin_scene(stage.gm, scene)
    return {
        "campaign": campaigns.describe(stage, stage.party[0]),
        "pages": {
            "The page that is mentioned most": pages[0].get_absolute_url(),
            "An ordinary page": pages[200].get_absolute_url(),
        },
        "scene": scene.get_absolute_url(),
        "searches": ["basilisk", writer.names[200].split()[0], "the"],
        "journal": ["", f"session={sessions[10].id}", "show=doubted", "page=40"],
    }


def write_vault(game: str, path: str) -> dict[str, Any]:
    """As many notes and pictures in a zip, and an empty campaign to import them into."""
    random.seed(0)
    writer, folders = Writer(), ("NPCs", "Locations", "Factions", "Items", "Lore")
    with ZipFile(path, "w", ZIP_DEFLATED) as vault:
        for number, name in enumerate(writer.names):
            embed = f"![[{number}.jpg]]\n\n" * (number < PICTURES)
            vault.writestr(f"{folders[number % 5]}/{name}.md", embed + writer.text(LINKS_EACH))
        photo = BytesIO()
        Image.effect_mandelbrot(PICTURE_SIZE, (-2, -1, 1, 1), 50).convert("RGB").save(photo, "JPEG")
        for number in range(PICTURES):
            vault.writestr(f"assets/{number}.jpg", photo.getvalue())
    stage = campaigns.new_stage(game)
    return campaigns.describe(stage, stage.add("Hero", stage.players[0]))


def _add_pages(stage: Stage, writer: Writer) -> list[Page]:
    """Every other page is known to the party."""
    kinds = Page.Kind.values
    drafts = [
        NewPage(
            name,
            kinds[number % len(kinds)],
            description=writer.text(2) + f"\n\n![[{number}.png]]" * (number < PICTURES),
            gm_notes=writer.text(LINKS_EACH - 2),
            other_names=[f"The {name.split()[1]} of Old"] * (number % 4 == 0),
        )
        for number, name in enumerate(writer.names)
    ]
    pages = create_pages(stage.gm, drafts)
    for model in (Page, Character):
        model.objects.filter(id__in=[page.id for page in pages[::2]]).update(hidden=False)
    for number in range(PICTURES):
        attach(stage.gm, silhouette("tan"), f"{number}.png")
    return pages


def _add_journals(stage: Stage, writer: Writer) -> list[GameSession]:
    campaign, party = stage.campaign, stage.party
    sessions = GameSession.objects.bulk_create(
        GameSession(
            campaign=campaign,
            number=number,
            summary=writer.text(3),
            ended_at=timezone.now() if number < SESSIONS else None,
        )
        for number in range(1, SESSIONS + 1)
    )
    facts = Fact.objects.bulk_create(
        Fact(campaign=campaign, question=writer.sentence(8), **club.fact(stage))
        for _ in range(QUESTIONS)
    )
    JournalEntry.objects.bulk_create(
        JournalEntry(
            campaign=campaign,
            character=random.choice(party),
            session=sessions[number * SESSIONS // ENTRIES],
            fact=fact,
            band=random.choice(["answer", "clue", "falsehood"]),
            question=fact.question,
            text=writer.sentence(30),
            stance=random.choice(["", "", "believed", "doubted"]),
            starred=number % 50 == 0,
        )
        for number in range(ENTRIES)
        for fact in [facts[number * QUESTIONS // ENTRIES]]
    )
    return sessions


def _add_loose_ends(stage: Stage, writer: Writer, sessions: list[GameSession]) -> None:
    """Each session leaves three played scenes, with unused facts, notes and improvisations."""
    campaign = stage.campaign
    told = list(Fact.objects.filter(campaign=campaign))
    for session in sessions:
        scenes = Scene.objects.bulk_create(
            Scene(campaign=campaign, title=writer.sentence(4), played=True) for _ in range(3)
        )
        *unused, made_up = Fact.objects.bulk_create(
            Fact(campaign=campaign, question=writer.sentence(8), kind=told[0].kind)
            for _ in range(4)
        )
        SceneItem.objects.bulk_create(
            SceneItem(campaign=campaign, scene=scene, fact=fact)
            for scene, spare in zip(scenes, unused, strict=True)
            for fact in (spare, told.pop(), told.pop(), told.pop())
        )
        when = {"campaign": campaign, "session": session, "scene": scenes[0]}
        Improvisation.objects.create(fact=made_up, **when)
        NoteToSelf.objects.bulk_create(
            NoteToSelf(text=writer.sentence(10), done=number > 0, **when) for number in range(5)
        )
        if session.number % 20 == 0:
            create_mystery(stage.gm, writer.sentence(6), unused)
