"""A zipped folder of Markdown, in and out."""

from base64 import b64encode
from io import BytesIO
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign import limits as field_limits
from campaign.models import Picture
from characters.models import Character, Page
from rolls.models import JournalEntry
from story.models import Attachment, Handout, Scene
from story.services import pages, scenes
from story.services.handouts import create_handout, show_handout
from tests.cast import Table
from tests.helpers import soup, words
from tests.site.visiting import content_of
from tests.story.preparing import picture_file
from transfer import limits
from transfer.presenters.differences import difference
from transfer.services.folders.stored import stored_story

RED, BLUE = picture_file("red").read(), picture_file("blue", size=(60, 20)).read()
NOTION = " 0123456789abcdef0123456789abcdef"
QUINCE = "---\naliases: [The Ghoul Queen, No]\n---\n# Mother Quince\nKeeps shop in [[Tar Lane]]."


def zipped(files):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as folder:
        for path, content in files.items():
            folder.writestr(path, content)
    return file.getvalue()


def preview(table, files, name="notes.zip"):
    content = files if isinstance(files, bytes) else zipped(files)
    return table.post(table.gm, "transfer:import_folder", file=SimpleUploadedFile(name, content))


def press_import(table, shown, folders=None, tick=()):
    """Having chosen what some folders become, and ticked some more changes."""
    form, data = soup(shown).find(id="folder-preview"), {"confirm": "", "shown": [], "take": []}
    data["upload"] = form.select_one("[name=upload]")["value"]
    data |= {field["name"]: "" for field in form.select("[name^=previewed]")}
    for shelf in form.select(".shelf"):
        usual = (shelf.select_one("[selected]") or shelf.option)["value"]
        data[shelf.find("select")["name"]] = (folders or {}).get(shelf.b.text, usual)
    for box in form.select("[name=take]"):
        data["shown"].append(box["value"])
        if box.has_attr("checked") or box.parent.b.text.removeprefix("Update ") in tick:
            data["take"].append(box["value"])
    return table.post(table.gm, "transfer:import_folder", **data)


def confirm(table, shown, folders=None, tick=()):
    reply = press_import(table, shown, folders, tick)
    assert reply.status_code == 302, reply.context["form"].errors
    return words(table.client(table.gm).get(reply.url))


def bring(table, files, folders=None, **options):
    return confirm(table, preview(table, files, **options), folders)


def shown_pictures(table, name):
    """The widths of the pictures in a page's text, which tell ours apart."""
    page = soup(table.get(table.gm, "story:page", Page.objects.get(name=name)))
    ids = [link["href"].split("/")[-2] for link in page.select(".text-picture")]
    return [Picture.objects.get(id=picture_id).width for picture_id in ids]


def test_a_vault_becomes_hidden_pages_scenes_and_handouts_and_the_rest_is_named(gempunks):
    vault = {
        "NPCs/Mother Quince.md": QUINCE.replace("aliases", 'image: "[[face.png]]"\naliases'),
        "World/Locations/Tar Lane.md": "Narrow. ![[map.png|300]] ![[lost.png]] ![[broken.png]]",
        "Act 1/10 The end.md": "Fin.",
        "Act 1/2 The shop.md": "They meet [[Mother Quince|a kind woman]].",
        "Letters/A warning.md": "Trust nobody. %%She wrote it.%%\n![[map.png]]",
        "Templates/NPC.md": "<% tp.file.title %>",
        **{"assets/map.png": BLUE, "assets/face.png": RED, "assets/spare.png": RED},
        **{"assets/broken.png": b"none", "rules.pdf": b"%PDF", ".obsidian/app.json": "{}"},
    }
    shown = preview(gempunks, {f"Gull Point/{path}": text for path, text in vault.items()})
    left_out = soup(shown).find(id="left-out").text
    assert all(n in left_out for n in ("NPC.md", "spare.png", "lost.png", "rules.pdf", ".obsidian"))
    assert not Page.objects.exists()

    again = press_import(gempunks, shown, {"Act 1": "scene", "Letters": "handout"})
    assert "Trust nobody." in soup(again).find(id="handouts").text
    assert not Page.objects.exists()

    said = confirm(gempunks, again)
    assert "Left out assets/broken.png: That file is damaged" in said
    quince, lane = Page.objects.all()
    assert (quince.kind, lane.kind, quince.hidden, lane.hidden) == ("person", "place", True, True)
    assert [alias.name for alias in quince.aliases.order_by("name")] == ["No", "The Ghoul Queen"]
    assert (quince.description, quince.character.portrait.width) == ("", 40)
    assert shown_pictures(gempunks, "Tar Lane") == [60]
    assert [(s.adventure.title, s.title) for s in Scene.objects.all()] == [
        ("Act 1", "2 The shop"),
        ("Act 1", "10 The end"),
    ]
    letter = Handout.objects.get()
    assert (letter.text, letter.picture.width) == ("Trust nobody.", 60)
    assert "She wrote it." in letter.notes
    assert "Quince" not in words(gempunks.get(gempunks.player, "story:pages"))


def test_folders_called_scenes_and_handouts_become_those(xina):
    bring(xina, {"Scenes/The ford.md": "Rain.", "Handouts/A note.md": "Come. %%A trap.%%"})
    assert (Scene.objects.get().title, Handout.objects.get().text) == ("The ford", "Come.")


@pytest.mark.parametrize("mark", ["%%{}%%", "> [!secret]\n> {}", "## DM Notes\n{}\n## Reward"])
def test_a_handout_s_picture_is_never_one_that_is_marked_as_the_gm_s(xina, mark):
    text = f"Wanted.\n\n{mark.format('![[face.png]]')}\n\n![[map.png]]"
    bring(xina, {"Handouts/A notice.md": text, "face.png": RED, "map.png": BLUE})
    assert Handout.objects.get().picture.width == 60


def test_notion_s_export_with_its_ids_its_inner_zip_and_its_pictures_of_one_name(xina):
    quay = f"The qu{NOTION}.md"
    inner = {
        f"Inn{NOTION}.md": f"# Inn\n\n![](Inn/Untitled.png) See [the quay]({quote(quay)}).",
        quay: "# The quay\n\n![](The%20qu/Untitled.png)",
        "Inn/Untitled.png": RED,
        "The qu/Untitled.png": BLUE,
    }
    bring(xina, {"Export-Part-1.zip": zipped(inner)})
    assert [shown_pictures(xina, name) for name in ("Inn", "The quay")] == [[40], [60]]
    inn = soup(xina.get(xina.gm, "story:page", Page.objects.get(name="Inn")))
    link = inn.select_one("#text-gm_notes .wiki-link")
    assert link["href"] == Page.objects.get(name="The quay").get_absolute_url()


def test_the_properties_of_a_row_in_a_notion_database_stay_the_gm_s(xina):
    author = f"Author: Ghoul Queen (../NPCs/{quote(f'Ghoul Queen{NOTION}.md')})"
    bring(
        xina,
        {
            f"Handouts{NOTION}.csv": "Name,Status",
            f"Handouts/A bill{NOTION}.md": "# A bill\n\nStatus: Forged\n\nFifty crowns.",
            f"More handouts/A note{NOTION}.md": f"# A note\n\n{author}\n\nCome.",
            f"More handouts/A slip{NOTION}.md": "# A slip\n\nTo: Ann\n\nGo.",
        },
    )
    assert sorted(Handout.objects.values_list("text", "notes")) == [
        ("Come.", "Author: Ghoul Queen"),
        ("Fifty crowns.", "Status: Forged"),
        ("To: Ann\n\nGo.", ""),
    ]


def test_a_google_doc_with_its_picture_inside_it(xina):
    text = (
        f"The well\\! ![][image1]\n\n[image1]: <data:image/png;base64,{b64encode(BLUE).decode()}>"
    )
    bring(xina, text.encode(), name="The well.md")
    assert Page.objects.get().gm_notes == "The well\\! ![[The well image1.png]]"
    assert shown_pictures(xina, "The well") == [60]


def test_notes_and_pictures_of_one_name_are_kept_apart(xina):
    files = {f"{place}/Guard.md": f"Of {place}. ![](img/1.png)" for place in ("Keep", "Quay")}
    files |= {"Keep/img/1.png": RED, "Quay/img/1.png": BLUE, "Index.md": "[[Quay/Guard]]"}
    bring(xina, files)
    assert [shown_pictures(xina, f"Guard ({place})") for place in ("Keep", "Quay")] == [[40], [60]]
    index = soup(xina.get(xina.gm, "story:page", Page.objects.get(name="Index")))
    assert (
        index.select_one(".wiki-link")["href"]
        == Page.objects.get(name__contains="Quay").get_absolute_url()
    )
    assert "There is nothing new" in words(preview(xina, files))


def linked_notes(table, name):
    """The GM's text of each page that this one links to."""
    page = soup(table.get(table.gm, "story:page", Page.objects.get(name=name)))
    texts = {other.get_absolute_url(): other.gm_notes for other in Page.objects.all()}
    return [texts[link["href"]] for link in page.select("#text-gm_notes .wiki-link")]


def test_namesakes_in_folders_of_one_name_are_told_apart_however_a_link_is_written(xina):
    files = {f"World/{tale}/NPCs/Cook.md": tale for tale in ("Bats", "Rats")}
    files["Index.md"] = (
        "[[Rats/NPCs/Cook]] [[World/Rats/NPCs/Cook#Past|her]] [her](World/Rats/NPCs/Cook.md) "
        "[him](./World/Bats/NPCs/Cook.md)"
    )
    bring(xina, files)
    assert {page.name for page in Page.objects.all()} == {"Cook (Bats)", "Cook (Rats)", "Index"}
    assert linked_notes(xina, "Index") == ["Rats", "Rats", "Rats", "Bats"]
    assert "There is nothing new" in words(preview(xina, files))


def test_notion_s_pages_of_one_title_in_one_folder_are_told_apart_by_their_ids(xina):
    files = {f"NPCs{NOTION}/Guard {digit * 32}.md": f"# Guard\n\n{digit}" for digit in "12"}
    files["Index.md"] = " ".join(f"[one]({quote(path)})" for path in files)
    shown = preview(xina, files)
    assert "NPCs" in [shelf.b.text for shelf in soup(shown).select(".shelf")]
    confirm(xina, shown)
    assert linked_notes(xina, "Index") == ["1", "2"]


def test_each_folder_of_scenes_is_an_adventure_of_its_own(xina):
    folders = ("Bats/Scenes", "Rats/Scenes", "Scenes/Cats/Act 1", "Scenes/Gnats/Act 1")
    bring(xina, {f"{folder}/Start.md": folder for folder in folders})
    assert [scene.adventure.title for scene in Scene.objects.all()] == [
        "Bats",
        "Rats",
        "Act 1 (Cats)",
        "Act 1 (Gnats)",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_note_as_windows_saves_it(xina, encoding):
    text = "---\r\naliases: Élo\r\n---\r\nCafé ’s owner.\r\n"
    bring(xina, {"NPCs\\E\u0301lodie.MD": text.encode(encoding)})
    page = Page.objects.get()
    assert (page.name, page.kind, page.aliases.get().name) == ("Élodie", "person", "Élo")
    assert page.gm_notes.endswith("---\nCafé ’s owner.")


def test_no_prose_is_refused(xina, monkeypatch):
    monkeypatch.setattr(field_limits, "PAGE_TEXT", 500)
    long = "\n".join(f"Line {number}." for number in range(60))
    bring(
        xina,
        {
            "Long.md": long,
            "Bad.md": "---\na: [\n---\nWords.",
            "%%x%%.md": "",
            "x" * 200 + ".md": "",
        },
    )
    texts = dict(Page.objects.values_list("name", "gm_notes"))
    assert texts["Long"].replace("\nContinued in [[Long, part 2]].", texts["Long, part 2"]) == long
    assert {"Bad", "Untitled", "x" * 100} < texts.keys()


class TestImportingAgain:
    VAULT = {"NPCs/Mother Quince.md": QUINCE, "Inn.md": "It is damp.", "Quay.md": "Gulls."}

    def test_only_what_changed_in_the_file_is_offered_and_an_edit_here_is_not_lost(self, xina):
        bring(xina, self.VAULT)
        quince, quay = (Page.objects.get(name=name) for name in ("Mother Quince", "Quay"))
        pages.edit_page(xina.gm, quince, name="Old Quince", gm_notes="Mine now.")
        pages.edit_page(xina.gm, quay, gm_notes="Gulls, and my own words.")
        edited = self.VAULT | {"Inn.md": "It is dry.", "Quay.md": "Terns.", "Well.md": "Deep."}
        shown = preview(xina, edited)
        assert [mark.text.strip() for mark in soup(shown).select("ins")] == ["Terns.", "dry."]
        assert "Imported 1 note and 1 change." in confirm(xina, shown)
        assert dict(Page.objects.values_list("name", "gm_notes")) == {
            "Old Quince": "Mine now.",
            "Inn": "It is dry.",
            "Quay": "Gulls, and my own words.",
            "Well": "Deep.",
        }
        confirm(xina, preview(xina, edited), tick=["Quay"])
        assert Page.objects.get(id=quay.id).gm_notes == "Terns."
        assert "There is nothing new" in words(preview(xina, edited))

    def test_the_preview_counts_what_is_ticked_and_keeps_the_ticks(self, xina):
        bring(xina, self.VAULT)
        pages.edit_page(xina.gm, Page.objects.get(name="Quay"), gm_notes="My own words.")
        shown = preview(xina, self.VAULT | {"Inn.md": "It is dry.", "Quay.md": "Terns."})
        assert "This will import 1 change" in words(shown)
        quay, inn = (box["value"] for box in soup(shown).select("[name=take]"))
        sent = {"upload": shown.context["upload"], "shown": [quay, inn]}

        shown = xina.post(xina.gm, "transfer:import_folder", **sent)
        assert "Tick what to take" in words(shown)
        assert soup(shown).select("[name=confirm]")

        confirm(xina, xina.post(xina.gm, "transfer:import_folder", **sent, take=[quay]))
        notes = dict(Page.objects.values_list("name", "gm_notes"))
        assert (notes["Inn"], notes["Quay"]) == ("It is damp.", "Terns.")

    def test_an_edit_made_after_the_preview_stands(self, xina):
        bring(xina, self.VAULT)
        shown = preview(xina, self.VAULT | {"Inn.md": "It is dry."})
        pages.edit_page(xina.gm, Page.objects.get(name="Inn"), gm_notes="Just now.")
        assert "Left out the change to Inn" in confirm(xina, shown)
        assert Page.objects.get(name="Inn").gm_notes == "Just now."

    def test_a_renamed_file_and_a_second_press_double_nothing(self, xina):
        bring(xina, {"Inn.md": "It is damp."})
        shown = preview(xina, {"The Anchor.md": "It is damp."})
        confirm(xina, shown)
        assert "Nothing was new." in confirm(xina, shown)
        assert [(page.name, page.aliases.get().name) for page in Page.objects.all()] == [
            ("The Anchor", "Inn")
        ]

    def test_a_change_that_replaces_nothing_written_here_needs_no_tick(self, xina):
        bring(xina, {"Cook.md": "She salts it all.", "Inn.md": "It is damp."})
        pages.edit_page(xina.gm, Page.objects.get(name="Cook"), description="Stout.")
        pages.edit_page(xina.gm, Page.objects.get(name="Inn"), gm_notes="It is dry.")
        bring(xina, {"Cook.md": "She salts it all twice.", "Tavern.md": "It is damp."})
        assert sorted(Page.objects.values_list("name", "description", "gm_notes")) == [
            ("Cook", "Stout.", "She salts it all twice."),
            ("Tavern", "", "It is dry."),
        ]

    def test_a_renamed_file_s_picture_is_known_again(self, xina):
        for name in ("Inn", "The Anchor"):
            files = {f"{name}.md": "---\nimage: inn.png\n---\nIt is damp.", "inn.png": RED}
            bring(xina, files)
        assert "nothing new" in words(preview(xina, files))

    def test_a_new_scene_goes_in_its_place_though_its_adventure_was_renamed(self, xina):
        bring(xina, {f"Scenes/{number}.md": f"At {number}." for number in (2, 10)})
        scenes.edit_adventure(xina.gm, Scene.objects.first().adventure, "The ford", "")
        bring(xina, {f"Scenes/{number}.md": f"At {number}." for number in (1, 2, 3, 4, 10, 11)})
        assert list(Scene.objects.values_list("adventure__title", "title")) == [
            ("The ford", str(number)) for number in (1, 2, 3, 4, 10, 11)
        ]

    @pytest.mark.parametrize("shared", [{}, {"Scenes/Intro.md": "The party is hired at sea."}])
    def test_another_folder_with_the_same_paths_replaces_nothing(self, xina, shared):
        mine = {"Shaft.md": "![[map.png]]", "map.png": RED, "Scenes/Intro.md": "Down in the dark."}
        bring(xina, {f"Mine/{path}": content for path, content in mine.items()})
        [width] = shown_pictures(xina, "Shaft")
        reef = {"Wreck.md": "![[map.png]]", "map.png": BLUE, **shared}
        bring(xina, {f"Reef/{path}": content for path, content in reef.items()})
        assert (shown_pictures(xina, "Shaft"), shown_pictures(xina, "Wreck")) == ([width], [60])
        assert dict(Scene.objects.values_list("adventure__title", "notes")) == {
            "Mine": "Down in the dark.",
            **({"Reef": shared["Scenes/Intro.md"]} if shared else {}),
        }

    def test_a_namesake_from_another_folder_waits_for_a_tick(self, xina):
        bring(xina, {"Cook.md": "She salts all that she serves."})
        bring(xina, {"Cook.md": "He is a spy of the duke."})
        assert Page.objects.get().gm_notes == "She salts all that she serves."

    def test_what_was_shown_stays_and_a_changed_picture_is_replaced(self, xina):
        wren = xina.character("Wren", xina.player)
        files = {"Handouts/Note.md": "Come at dusk.", "Map.md": "![[map.png]]", "map.png": RED}
        bring(xina, files)
        show_handout(xina.gm, Handout.objects.get(), [wren])
        bring(xina, files | {"Handouts/Note.md": "Come at dawn.", "map.png": BLUE})
        assert Handout.objects.get().text == "Come at dawn."
        assert JournalEntry.objects.get().text == "Come at dusk."
        assert (shown_pictures(xina, "Map"), Picture.objects.count()) == ([60], 1)


def test_pictures_of_one_file_name_come_back_from_an_export_as_they_were(xina):
    notes = {"Hut.md": "![[plan.png]]", "Tower.md": "![[Pictures/plan.png]]"}
    bring(xina, notes | {"plan.png": RED, "Pictures/plan.png": BLUE})
    exported = content_of(xina.get(xina.gm, "transfer:export_folder"))
    assert "There is nothing new" in words(preview(xina, exported))


def test_a_zip_of_nothing_but_scenes_is_named_by_their_parent(xina):
    bring(xina, {"Alpha/Scenes/Start.md": "A dry well."})
    bring(xina, {"Beta/Scenes/Start.md": "Rain on the roof."})
    assert sorted(Scene.objects.values_list("adventure__title", flat=True)) == ["Alpha", "Beta"]


class TestAnExportEditedElsewhere:
    @pytest.fixture
    def files(self, xina):
        pages.create_page(xina.gm, "Dray", "person", description="Tall.", gm_notes="A smuggler.")
        adventure = scenes.create_adventure(xina.gm, "Salt: a road")
        scenes.create_scene(xina.gm, "The gate", "Shut.", adventure)
        with ZipFile(BytesIO(content_of(xina.get(xina.gm, "transfer:export_folder")))) as folder:
            return {path: folder.read(path).decode() for path in folder.namelist()}

    @pytest.mark.parametrize("original", ["A smuggler.", "A retired smuggler."])
    def test_a_copied_file_is_a_new_page(self, xina, files, original):
        dray, text = Page.objects.get(), files["People/Dray.md"]
        files["People/Bex.md"] = text.replace("A smuggler.", "An assassin.")
        files["People/Dray.md"] = text.replace("A smuggler.", original)
        bring(xina, files)
        assert Page.objects.values_list("name", "gm_notes").get(id=dray.id) == ("Dray", original)
        assert Page.objects.get(name="Bex").gm_notes == "An assassin."
        assert "There is nothing new" in words(preview(xina, files))

    @pytest.mark.parametrize(
        "edit", [("# What players", "#npc\n\n# What players"), ("# For the GM", "# My notes")]
    )
    def test_an_edit_around_the_headings_leaves_what_players_read(self, xina, files, edit):
        bring(xina, files | {"People/Dray.md": files["People/Dray.md"].replace(*edit)})
        dray = Page.objects.get()
        assert (dray.description, edit[1][:4] in dray.gm_notes) == ("Tall.", True)

    def test_a_renamed_file_renames_its_page(self, xina, files):
        files["People/Captain Dray.md"] = files.pop("People/Dray.md")
        bring(xina, files)
        assert Page.objects.get().name == "Captain Dray"

    def test_a_new_file_among_scenes_is_a_scene(self, xina, files):
        bring(xina, files | {"Adventures/Salt a road/02 Epilogue.md": "Home."})
        assert list(Scene.objects.values_list("title", "adventure__title")) == [
            ("The gate", "Salt: a road"),
            ("Epilogue", "Salt: a road"),
        ]


def test_the_story_exports_as_a_folder_that_imports_unchanged(gempunks):
    gm = gempunks.gm
    name = gempunks.post(gm, "story:attach", picture=picture_file()).json()["name"]
    odd = {
        "role": "No: 1 #a",
        "description": f"---\nA shop. ![[{name}]]",
        "other_names": ["No", "7"],
    }
    quince = pages.create_page(gm, 'Quince/"Q": yes?', "person", gm_notes="# For the GM\nx", **odd)
    gempunks.post(gm, "story:page_picture", quince, picture=picture_file("blue"))
    pages.create_pages(gm, [pages.NewPage("Guard", "person", gm_notes=text) for text in "ab"])
    adventure = scenes.create_adventure(gm, "The cold light", "Fog.")
    for title in ("Zenith", "After", "After"):
        scenes.create_scene(gm, title, f"---\na: b\n---\nAt {title}.", adventure)
    scenes.create_scene(gm, "Alone")
    create_handout(gm, "A letter", "Come.", notes="Forged?")

    def story(table):
        rows = [
            (s.kind, s.adventure, s.words, bool(s.picture_id)) for s in stored_story(table.campaign)
        ]
        return [r for r in rows if r[0] == "scene"], sorted(map(str, rows))

    exported = content_of(gempunks.get(gm, "transfer:export_folder"))
    assert "There is nothing new" in words(preview(gempunks, exported))
    elsewhere = Table("xina")
    bring(elsewhere, exported)
    assert story(elsewhere) == story(gempunks)
    assert Attachment.objects.filter(name=name).count() == 2
    assert "There is nothing new" in words(preview(elsewhere, exported))

    with ZipFile(BytesIO(exported)) as folder:
        files = {path: folder.read(path) for path in folder.namelist()}
    files["Handouts/A letter.md"] = files["Handouts/A letter.md"].replace(b"Come.", b"Go.")
    pages.edit_page(gm, quince, role="Edited since")
    assert "Imported 1 change." in bring(gempunks, files)
    assert Handout.objects.get(campaign=gempunks.campaign).text == "Go."
    assert Character.objects.get(id=quince.id).role == "Edited since"


def spoiled(content):
    return content[:45] + bytes(byte ^ 255 for byte in content[45:50]) + content[50:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Not a zip at all", "not a zip"),
        (zipped({"a.md": "Words."})[:-30], "not a zip"),
        (spoiled(zipped({"map.png": RED, "a.md": "![[map.png]]"})), "damaged"),
        (zipped({"a.md": "", "../b.md": ""}), "outside its own folder"),
        (zipped({"/etc/b.md": ""}), "outside its own folder"),
        (zipped({"C:\\b.md": ""}), "outside its own folder"),
        (zipped({"a.png": bytes(200_000)}), "Import it in parts"),
        (zipped({f"{number}.md": "" for number in range(11)}), "Import it in parts"),
        (zipped({"manifest.json": "{}"}), "campaign archive"),
    ],
    ids=range(9),
)
def test_a_bad_zip_is_refused_with_its_cause(xina, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "FOLDER_BYTES", 100_000)
    monkeypatch.setattr(limits, "FOLDER_FILES", 10)
    reply = preview(xina, content)
    assert (reply.status_code, cause in words(reply)) == (422, True)


def test_a_folder_that_cannot_fit_is_not_begun(xina, settings):
    settings.QUOTAS = settings.QUOTAS | {"PAGES": 12}
    shown = preview(xina, {f"{number}.md": "" for number in range(13)})
    with pytest.raises(AssertionError, match="can hold 12 pages"):
        confirm(xina, shown)
    assert not Page.objects.exists()


def test_a_difference_keeps_a_few_words_around_each_change():
    old = " ".join(f"w{number}" for number in range(100))
    pieces = difference(old, old.replace("w50", "new"))
    assert [piece for piece in pieces if piece.tag] == [("del", " w50"), ("ins", " new")]
    assert len("".join(piece.words for piece in pieces).split()) == 20
