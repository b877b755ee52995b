"""Made the files beside it. It runs only in a checkout of commit 4854f9f, on an empty folder:

    python manage.py demo --password 'a long test phrase' --rolls 60
    python manage.py shell --command "import runpy; runpy.run_path('PATH/make.py')"

It plays on from the demo's story, then writes down what that release showed.
The database is that folder's own file, gzipped. The backups come from `backup`, before and after
`move_to_postgresql` (PostgreSQL 15). The secret key signs nothing but these sign-ins.
"""

import json
from datetime import UTC, datetime
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.utils import setup_test_environment
from PIL import Image

from campaign.models import Campaign, GameSession, Invite, Picture, User
from campaign.services.invites import create_invite
from campaign.services.members import add_player, remove_member
from campaign.services.pictures import read_picture
from campaign.services.sessions import edit_recap, schedule_next_game
from characters.models import Character
from characters.services.advancement.budgets import budget_of
from characters.services.awards import award_points
from characters.services.sheets import load_sheet
from rollkeeper.demo.stage import Stage
from rolls.models import JournalEntry
from rolls.services.corrections import reveal_roll, void_roll
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.improvising import make_statement
from rolls.services.knowledge.journal import ask_to_research, retell, tell
from rolls.services.knowledge.wording import say_aloud
from rolls.services.other_rolls import roll_dice, roll_opposed
from story.models import Adventure, Mystery
from story.services.handouts import create_handout, show_handout
from story.services.mysteries import close_mystery
from story.services.notes import save_note
from story.services.portraits import replace_portrait
from story.services.scenes import add_to_pinned_scene, create_scene
from transfer.services.adventures.exporting import adventure_markdown
from transfer.services.archives.packing import write_archive

HERE = Path(__file__).parent
FAR_OFF = datetime(2100, 1, 1, tzinfo=UTC)


def stage_of(game):
    stage = Stage.__new__(Stage)
    stage.campaign = campaign = Campaign.objects.get(game_key=game)
    stage.gm, *stage.players = campaign.members.all()
    stage.cast = {c.name: c for c in Character.objects.filter(campaign=campaign)}
    return stage


def picture(colour, size):
    file = BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return read_picture(SimpleUploadedFile("picture.png", file.getvalue()))


def play_on(stage, hero, friend, kind):
    gm, hero, friend = stage.gm, stage.cast[hero], stage.cast[friend]
    award_points(gm, 40, reason="For Élodie’s rescue")
    void_roll(gm, roll_dice(gm, "4d6kh3 + 1d4 supplies"), "A slip")
    reveal_roll(gm, roll_dice(gm, "d%", "Weather", "gm"))
    roll_opposed(gm, *(stage.side(c.name, load_sheet(c).trained[0].name) for c in (hero, friend)))

    key = stage.fact("Where did Élodie hide the key?", kind=kind, notes="In the well.")
    skill = load_sheet(friend).trained[0].skill
    roll_for(gm, key, [friend], [(skill, "")])
    say_aloud(gm, key)
    tell(gm, [hero], "Somewhere damp.")
    told = JournalEntry.objects.get(character=hero, text="Somewhere damp.")
    retell(hero.player, told, [friend], "Somewhere wet.")
    ask_to_research(hero.player, told, "I ask at the mill")

    ferryman = stage.add(
        "Old Ferryman",
        None,
        hidden=False,
        role="Rows the ferry",
        description="Tar on his cuffs. %%He drowned the miller.%%",
        gm_notes="Afraid of bells.",
    )
    stage.add("The Masked Rider", None, role="Nobody has met her", gm_notes="The miller's heir.")
    replace_portrait(gm, ferryman, picture("teal", (300, 300)))
    replace_portrait(hero.player, hero, picture("maroon", (64, 64)))
    add_to_pinned_scene(gm, ferryman)
    if stage.campaign.game_key == "gempunks":
        make_statement(gm, ferryman, "I was abed.", honest=False, listeners=[hero], roll_now=True)

    text = "Cross at dawn. <!-- The note is bait. -->"
    note = create_handout(gm, "A wet note", text, picture("navy", (1800, 1200)))
    show_handout(gm, note, [hero])
    create_handout(gm, "Never shown", "The rider's name.", picture("olive", (40, 30)))
    create_scene(gm, "In no adventure", "> Fog.\n\n- [ ] The bell is cracked.")
    close_mystery(gm, Mystery.objects.filter(campaign=stage.campaign).last())
    save_note(friend.player, friend, "Ask about the bell.")

    first = GameSession.objects.get(campaign=stage.campaign, number=1)
    edit_recap(gm, first, title="The crossing", summary="You met the **ferryman**.")
    schedule_next_game(gm, FAR_OFF)
    remove_member(gm, add_player(gm, "Departed"))


xina, gempunks = stage_of("xina"), stage_of("gempunks")
play_on(xina, "Ilsa Marrow", "Brother Odo", "fact")
play_on(gempunks, "Petra Voss", "Doctor Quill", "useful_fact")

setup_test_environment()
User.objects.filter(username="gm").update(is_host=True)
invite = create_invite(xina.gm)
Invite.objects.update(expires_at=FAR_OFF)
clients = {name: Client() for name in ("gm", "player1")}
for name, client in clients.items():
    client.force_login(User.objects.get(username=name))
Session.objects.update(expire_date=FAR_OFF)


def sheets(stage):
    return sorted(
        [
            character.name,
            None if character.is_npc else budget_of(character).left,
            {a.name: a.level and a.level.value for a in load_sheet(character).trained},
        ]
        for character in Character.objects.filter(campaign=stage.campaign)
    )


shown = {
    "sessions": {name: client.cookies["sessionid"].value for name, client in clients.items()},
    "invite": f"/join/{invite.token}/",
    "sheets": {stage.campaign.game_key: sheets(stage) for stage in (xina, gempunks)},
    "pictures": {
        f"/c/{each.campaign_id}/pictures/{each.id}/": sha256(each.content).hexdigest()
        for each in Picture.objects.all()
    },
}
(HERE / "shown.json").write_text(json.dumps(shown, indent=1, ensure_ascii=False) + "\n", "utf-8")
for stage in (xina, gempunks):
    game = stage.campaign.game_key
    with (HERE / f"{game}.zip").open("wb") as file:
        write_archive(stage.gm, file)
    adventure = Adventure.objects.get(campaign=stage.campaign)
    (HERE / f"{game}.md").write_text(adventure_markdown(stage.gm, adventure), "utf-8")
