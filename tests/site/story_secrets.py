"""The secrets of the story, for the twin test. They are written as those in `secrets` are."""

from campaign.services.pictures import read_picture
from characters.services.editing import edit_character
from characters.services.lifecycle import create_character
from rolls.models import Call, CallOption, JournalEntry
from rolls.services.calls import make_call
from rolls.services.knowledge.journal import annotate_entry, tell
from story.models import Dismissal, PreparedCheck, PreparedOption
from story.services import checks, improvising, loose_ends, mysteries, pages, scenes
from story.services.attachments import attach
from story.services.notes import save_note, save_page_note
from story.services.revelations import revelation_of
from tests.story.preparing import fact, picture_file, show, submit, write_handout


def scenes_and_mysteries(twin):
    known = [create_character(twin.gm, name, None, hidden=False) for name in ("Abel", "Zed")]
    if twin.second:
        gm = twin.gm
        adventure = scenes.create_adventure(gm, "Zanzibar", "Zanzibar")
        scene = scenes.create_scene(gm, "Zanzibar", "Zanzibar", adventure)
        clue = fact(twin, "Who sailed to Zanzibar?", "History")
        option = PreparedOption(skill=twin.skill("History"))
        check = checks.save_check(gm, PreparedCheck(task="Zanzibar"), [option])
        for content in (clue, check, known[-1]):
            scenes.add_to_scene(gm, scene, content)
        twin.post(gm, "story:pin", scene)
        twin.post(gm, "story:played", scene, played="1")
        mysteries.create_mystery(gm, "Zanzibar", [clue])
        improvising.go_off_script(gm, "Zanzibar")
        improvising.write_note_to_self(gm, "Zanzibar")
        improvising.invent_npc(gm, "Zanzibar Sal", role="Zanzibar")
        loose_ends.dismiss(gm, Dismissal.Kind.UNUSED, clue.id)


def handouts_not_shown_to_them(twin):
    if twin.second:
        write_handout(twin, "Zanzibar", text="Zanzibar", picture=picture_file("blue"))
        theirs = write_handout(twin, "Map of Zanzibar", picture=picture_file("green"))
        show(twin, theirs, twin.rival)


def what_became_of_a_shown_handout(twin):
    handout = write_handout(twin, "A ledger", text="Forty carats.", picture=picture_file())
    show(twin, handout, twin.hero)
    if twin.second:
        edits = {"title": "Zanzibar", "text": "Zanzibar", "picture": picture_file("blue")}
        submit(twin, "story:edit_handout", handout, **edits)
        twin.post(twin.gm, "story:delete_handout", handout)


def a_hidden_npc_s_face_and_role(twin):
    if twin.second:
        npc = create_character(
            twin.gm, "Zanzibar Jo", None, role="Zanzibar", description="Zanzibar"
        )
        twin.post(twin.gm, "story:portrait", npc, picture=picture_file("black"))


def another_player_s_notes(twin):
    twin.post(twin.other, "story:notes", text="We need rope.")
    if twin.second:
        twin.post(twin.other, "story:character_notes", twin.rival, text="Zanzibar")
    yield twin.get(twin.player, "story:search", q="Zanzibar")


def _pasted(twin, colour, name):
    attach(twin.gm, read_picture(picture_file(colour)), name)
    return f"![[{name}]]"


def links_names_and_mentions(twin):
    """They know the nurse and the Queen, but not that the two are one, nor any other page."""
    gm, link = twin.gm, twin.either("the kind nurse", "[[Ghoul Queen|the kind nurse]]")
    nurse = pages.create_page(gm, twin.either("Sister Amity", "Zanzibar Amity"), "person")
    pages.edit_page(gm, nurse, name="Sister Amity")
    queen = pages.create_page(gm, "Ghoul Queen", "person")
    advice = f"Ask {link} about [[Tar Lane]], and beware of the Pale Lady."
    ward = pages.create_page(gm, "The Ward", "place", description=advice)
    for page in (nurse, queen, ward):
        pages.show_page(gm, page, [twin.hero])
    tell(gm, [twin.hero], "The Pale Lady walks in Tar Lane, says Amity.")
    if twin.second:
        pages.edit_page(gm, nurse, other_names=["The Pale Lady", "Zanzibar"])
        pages.edit_page(gm, queen, gm_notes="Passes for Sister Amity, in the Ward.")
        pages.create_page(gm, "Tar Lane", "place", description="Sister Amity came from Zanzibar.")
        pages.create_page(gm, "Brother Amity", "person")
        pages.show_page(gm, pages.create_page(gm, "Zanzibar", "group"), [twin.rival])
        pages.show_page(gm, nurse, [twin.rival])
        save_page_note(twin.other, twin.rival, nurse, "She has been to Zanzibar.")
        save_note(twin.other, twin.rival, "Sister Amity has the key to the Ward.")
        (entry,) = tell(gm, [twin.rival], "Sister Amity is the Ghoul Queen.")
        annotate_entry(twin.other, entry, stance="believed", starred=True, remark="Zanzibar")
    for query in ("", "pale", "tar", "Zanzibar"):
        yield twin.get(twin.player, "story:complete", q=query)
    for query in ("ghoul", "Zanzibar Amity"):
        yield twin.get(twin.player, "story:search", q=query)


def pictures_in_pages(twin):
    """The same picture under another name, and others that they can only guess at."""
    gm, embed = twin.gm, _pasted(twin, "red", twin.either("inn.png", "zanzibar.png"))
    inn = pages.create_page(gm, "The Anchor", "place", description=embed)
    pages.show_page(gm, inn)
    if twin.second:
        pages.edit_page(gm, inn, gm_notes=_pasted(twin, "blue", "cellar.png"))
        lair = pages.create_page(
            gm, "The Lair", "place", description=_pasted(twin, "tan", "map.png")
        )
        twin.post(gm, "story:page_picture", lair, picture=picture_file("black"))
        twin.post(
            gm, "story:scene_picture", scenes.create_scene(gm, "Dusk"), picture=picture_file()
        )
    guesses = "![[cellar.png]] ![](map.png)"
    save_page_note(twin.player, twin.hero, inn, guesses)
    edit_character(twin.player, twin.hero, description=guesses)


def whether_a_page_was_deleted_or_hidden_again(twin):
    page = pages.create_page(twin.gm, "The Old Mill", "place")
    pages.show_page(twin.gm, page, [twin.hero])
    save_page_note(twin.player, twin.hero, page, "Look under the wheel.")
    twin.either(pages.delete_page, pages.hide_page)(twin.gm, page)
    if twin.second:
        pages.edit_page(twin.gm, page, name="Zanzibar")


def what_the_gm_marked_as_their_own(twin):
    gm, aside = twin.gm, twin.either("", " %%Zanzibar%%")
    text = twin.either("Trust the nurse.", "---\nby: Zanzibar\n---\nTrust [[Zanzibar|the nurse]].")
    show(twin, write_handout(twin, f"A warning{aside}", text=text), twin.hero)
    tell(gm, [twin.hero], f"The well is dry.{aside}", f"What of the well?{aside}")
    create_character(gm, f"Maud{aside}", None, hidden=False, role=f"Ferrywoman{aside}")
    option = CallOption(skill=twin.skill("History"))
    make_call(gm, Call(task=f"Recall{aside}", visibility="open"), [twin.hero], [option])


def the_notes_behind_a_button(twin):
    """They get the same words, whether from a tick box and a quotation or typed afresh."""
    gm, words = twin.gm, "The bell is cracked."
    if twin.second:
        scene = scenes.create_scene(gm, "Zanzibar", f"- [ ] {words}\n- [ ] Zanzibar")
        twin.post(gm, "story:play_prose", tell="Zanzibar", characters=[twin.rival.id])
        mysteries.create_mystery(gm, "Zanzibar", [revelation_of(gm, words)])
        twin.post(gm, "story:play_prose", tell=words, characters=[twin.hero.id])
        scenes.set_notes(gm, scene, "- [ ] The Zanzibar bell is cracked.")
    else:
        tell(gm, [twin.hero], words)
    quote = twin.either("Gulls wheel.", "Gulls wheel. %%Zanzibar%%")
    twin.post(gm, "story:play_prose", show=quote, characters=[twin.hero.id])


def whether_a_handout_is_forged(twin):
    forged = {"nature": "forged", "total": 12, "truth": "Zanzibar"}
    handout = write_handout(twin, "A farewell", text="Forgive me.", **twin.either({}, forged))
    show(twin, handout, twin.hero)
    if twin.second:
        submit(twin, "story:edit_handout", handout, title="The Zanzibar forgery")
    twin.throw_at_secret(6, 1)
    entry = JournalEntry.objects.get(showing__handout=handout)
    yield twin.post(twin.player, "rolls:examine", entry, htmx=True)


IN_BOTH_GAMES = (
    scenes_and_mysteries,
    handouts_not_shown_to_them,
    what_became_of_a_shown_handout,
    a_hidden_npc_s_face_and_role,
    another_player_s_notes,
    links_names_and_mentions,
    pictures_in_pages,
    what_the_gm_marked_as_their_own,
    the_notes_behind_a_button,
    whether_a_page_was_deleted_or_hidden_again,
)
