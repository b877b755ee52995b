from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from campaign.models import Act, Picture
from campaign.services.acts import undo_act
from characters.models import Character, Page
from characters.services.editing import edit_character
from rolls.models import Deception, JournalEntry
from rolls.services.knowledge.attempts import roll_for
from rolls.services.knowledge.deceptions import make_deception
from rolls.services.knowledge.journal import annotate_entry, retell, tell
from rulebook.refusal import Refusal
from story.models import Attachment
from story.services import pages
from story.services.attachments import discard_unused_attachments
from story.services.handouts import create_handout
from story.services.notes import save_note
from story.services.scenes import create_adventure, create_scene
from tests.helpers import soup, words
from tests.story.preparing import fact, form_on, picture_file, submit

TITLED = (
    (create_scene, "Quay"),
    (create_adventure, "Wreck"),
    (partial(create_handout, text="X"), "Chart"),
)


@pytest.fixture
def party(gempunks):
    skills = {"History": 4, "Insight": 2}
    return (
        gempunks.character("Dov", gempunks.player, skills),
        gempunks.character("Isk", gempunks.other, skills),
    )


@pytest.fixture
def quince(gempunks, party):
    return pages.create_page(gempunks.gm, "Mother Quince", "person", role="Apothecary")


def write(table, who, name, row, key, text):
    data = form_on(table, who, name, row, edit=key) | {"text": text}
    return table.send(who, f"{table.url(name, row)}?edit={key}", data)


def texts(page, selector):
    return [" ".join(element.get_text(" ").split()) for element in soup(page).select(selector)]


class TestWriting:
    def test_a_person_has_a_sheet_and_either_can_be_edited(self, xina):
        submit_new = xina.post(xina.gm, "story:new_page", name="Brack", kind="person")
        brack = Character.objects.get(name="Brack")
        assert submit_new.url == brack.page.get_absolute_url()
        write(xina, xina.gm, "story:page", brack, "gm_notes", "Takes bribes.")
        edit_character(xina.gm, brack, name="Sergeant Brack", description="Tall.")
        page = Page.objects.get()
        assert (page.name, page.description, page.hidden) == ("Sergeant Brack", "Tall.", True)
        assert page.gm_notes == page.character.gm_notes == "Takes bribes."

    def test_a_note_can_become_a_person_but_not_the_reverse(self, xina):
        page = pages.create_page(xina.gm, "Brack", gm_notes="Takes bribes.")
        submit(xina, "story:edit_page", page, kind="person", other_names='Sarge, "Brack, Old"')
        assert Character.objects.get(id=page.id).gm_notes == "Takes bribes."
        assert [alias.name for alias in page.aliases.all()] == ["Sarge", "Brack, Old"]
        submit(xina, "story:edit_page", page, role="Watchman")
        assert [alias.name for alias in page.aliases.all()] == ["Sarge", "Brack, Old"]
        with pytest.raises(Refusal, match="has a sheet"):
            pages.edit_page(xina.gm, page, kind="place")

    def test_marked_text_moves_to_the_gm_s(self, xina):
        page = pages.create_page(xina.gm, "The Anchor", "place", gm_notes="Damp.")
        write(xina, xina.gm, "story:page", page, "description", "An inn. %%A front.%% [[Tar Lane]]")
        page.refresh_from_db()
        assert (page.description, page.gm_notes) == ("An inn. [[Tar Lane]]", "Damp.\n\nA front.")

    @pytest.mark.parametrize("name", ["story:scene", "story:adventure"])
    def test_two_gms_edits_of_notes_both_stand(self, xina, name):
        create = create_scene if name == "story:scene" else create_adventure
        row = create(xina.gm, "The quay", "Fog.\n\nGulls.")
        stale = form_on(xina, xina.gm, name, row, edit="notes")
        write(xina, xina.gm, name, row, "notes", "Thick fog.\n\nGulls.")
        xina.post(xina.gm, name, row, **stale | {"text": "Fog.\n\nGulls.\n\nA bell."})
        row.refresh_from_db()
        assert row.notes == "Thick fog.\n\nGulls.\n\nA bell."

    def test_a_merge_does_not_show_players_what_was_hidden_meanwhile(self, xina):
        page = pages.create_page(xina.gm, "Chapel", "place", description="Quiet. A wolf's den.")
        stale = form_on(xina, xina.gm, "story:page", page, edit="description")
        write(xina, xina.gm, "story:page", page, "description", "Quiet. %%A wolf's den.%%")
        url = f"{page.get_absolute_url()}?edit=description"
        reply = xina.send(xina.gm, url, stale | {"text": "Quiet. A wolf's den. Bees."})
        assert Page.objects.get().description == "Quiet."
        assert (
            soup(reply).find(id="typing-description").text.strip()
            == "Quiet.\nQuiet. A wolf's den. Bees."
        )
        base = soup(reply).select_one("[name=base]")["value"]
        xina.send(xina.gm, url, {"base": base, "text": "Quiet. Bees."})
        assert Page.objects.get().description == "Quiet. Bees."

    def test_saving_one_text_leaves_the_other_s_editor_open(self, xina):
        page = pages.create_page(xina.gm, "The Anchor", "place")
        gm, path = xina.client(xina.gm), page.get_absolute_url()
        second = soup(gm.get(f"{path}?edit=description")).find(id="edit-gm_notes")["href"]
        action = soup(gm.get(second)).find(id="form-description")["action"]
        reply = xina.send(xina.gm, action, {"text": "An inn.", "base": ""})
        assert [box["id"] for box in soup(gm.get(reply.url))("textarea", id=True)] == [
            "typing-gm_notes"
        ]
        page.refresh_from_db()
        assert (page.description, page.gm_notes) == ("An inn.", "")

    def test_a_link_outlives_the_renaming_of_a_scene_an_adventure_or_a_handout(self, xina):
        rows = [create(xina.gm, title) for create, title in TITLED]
        page = pages.create_page(xina.gm, "Index", gm_notes="[[Quay]] [[Wreck]] [[Chart]]")
        for row in rows:
            for title in (f"Old {row}", f"Older {row}"):
                submit(xina, f"story:edit_{row._meta.model_name}", row, title=title)
        links = soup(xina.get(xina.gm, "story:page", page)).select("#text-gm_notes .wiki-link")
        assert [link["href"] for link in links] == [row.get_absolute_url() for row in rows]

    def test_the_gm_is_told_of_another_page_with_the_same_name(self, xina):
        inn, other = (pages.create_page(xina.gm, name, "place") for name in ("Anchor", "Bell"))
        assert not soup(xina.get(xina.gm, "story:page", other)).find(id="namesakes")
        submit(xina, "story:edit_page", other, name="anchor")
        warning = soup(xina.get(xina.gm, "story:page", other)).find(id="namesakes")
        assert warning.a["href"] == inn.get_absolute_url()

    def test_a_player_changes_nothing_but_their_own_notes(self, gempunks, party, quince):
        pages.show_page(gempunks.gm, quince)
        url = f"{quince.get_absolute_url()}?edit=description"
        gempunks.send(gempunks.player, url, {"text": "Mine"})
        assert Page.objects.get(id=quince.id).description == ""
        with pytest.raises(PermissionDenied):
            pages.edit_page(gempunks.player, quince, role="Thief")

    def test_completion_offers_only_the_names_that_one_knows(self, gempunks, party, quince):
        pages.edit_page(gempunks.gm, quince, other_names=["Queen of Ghouls"])
        pages.create_page(gempunks.gm, "Quay Street", "place")
        pages.show_page(gempunks.gm, quince, party[:1])

        def offered(who):
            return [name for name, _ in gempunks.get(who, "story:complete", q="qu").json()["names"]]

        assert offered(gempunks.gm) == ["Quay Street", "Queen of Ghouls", "Mother Quince"]
        assert (offered(gempunks.player), offered(gempunks.other)) == (["Mother Quince"], [])


class TestShowing:
    def seen_by(self, table, page):
        return [
            table.get(who, "story:page", page).status_code for who in (table.player, table.other)
        ]

    def test_to_one_then_to_everyone_and_each_can_be_undone(self, gempunks, party, quince):
        gempunks.post(gempunks.gm, "story:show_page", quince, character=party[0].id)
        assert self.seen_by(gempunks, quince) == [200, 404]
        notice = soup(gempunks.get(gempunks.player, "table:table")).select_one(".told-text")
        assert notice.text == "You now know of Mother Quince: Apothecary."
        assert notice.a["href"] == quince.get_absolute_url()
        with pytest.raises(Refusal, match="already"):
            pages.show_page(gempunks.gm, quince, party[:1])
        gempunks.post(gempunks.gm, "story:show_page", quince)
        assert self.seen_by(gempunks, quince) == [200, 200]
        assert not Character.objects.get(id=quince.id).hidden
        assert JournalEntry.objects.count() == 2

        latest, first = Act.objects.all()
        undo_act(gempunks.gm, latest)
        assert self.seen_by(gempunks, quince) == [200, 404]
        undo_act(gempunks.gm, first)
        assert self.seen_by(gempunks, quince) == [404, 404]
        assert not JournalEntry.objects.exists()

    def test_a_speaker_is_named_only_to_those_who_know_her(self, gempunks, party, quince):
        pages.show_page(gempunks.gm, quince, party[:1])
        said = Deception(
            campaign=gempunks.campaign, kind="statement", maker=quince.character, question="Never."
        )
        make_deception(gempunks.gm, said, total=20)
        attempts = roll_for(gempunks.gm, said, party).attempts
        assert [attempt.entry.speaker for attempt in attempts] == ["Mother Quince", "Someone"]
        pages.show_page(gempunks.gm, quince, party[1:])
        assert "Never." in words(gempunks.get(gempunks.player, "story:page", quince))
        assert "Never." not in words(gempunks.get(gempunks.other, "story:page", quince))

    @pytest.mark.parametrize("remove", [pages.hide_page, pages.delete_page])
    def test_a_player_keeps_their_notes_when_the_page_goes(self, gempunks, party, remove):
        inn, dov = pages.create_page(gempunks.gm, "The Anchor", "place"), party[0]
        pages.show_page(gempunks.gm, inn)
        write(gempunks, gempunks.player, "story:page", inn, f"note-{dov.id}", "Pay the slate.")
        assert "Pay the slate." in words(gempunks.get(gempunks.gm, "story:page", inn))
        assert "Pay the slate." not in words(gempunks.get(gempunks.other, "story:page", inn))
        remove(gempunks.gm, inn)
        notes = gempunks.get(gempunks.player, "story:character_notes", dov)
        assert "On The Anchor Pay the slate." in words(notes)


class TestPictures:
    def paste(self, table, colour):
        name = table.post(table.gm, "story:attach", picture=picture_file(colour)).json()["name"]
        return f"![[{name}]]", Attachment.objects.get(name=name).picture_id

    def test_a_player_gets_only_those_in_the_text_that_they_read(self, gempunks, party, quince):
        (shop, shown), (lair, secret) = self.paste(gempunks, "red"), self.paste(gempunks, "blue")
        pages.edit_page(gempunks.gm, quince, description=shop, gm_notes=lair)
        pages.show_page(gempunks.gm, quince, party[:1])
        edit_character(gempunks.player, party[0], description=lair)
        save_note(gempunks.player, None, lair)

        def gets(who, picture_id):
            return gempunks.get(who, "story:picture", picture_id).status_code == 200

        assert gets(gempunks.player, shown)
        assert not gets(gempunks.player, secret)
        assert not gets(gempunks.other, shown)
        page = gempunks.get(gempunks.player, "story:page", quince).text
        assert str(shown) in page
        assert "pasted" not in page
        assert not gempunks.get(gempunks.player, "story:search", q="pasted").context["groups"][1:]
        for own in (["story:page", party[0]], ["story:notes"]):
            assert str(secret) not in gempunks.get(gempunks.player, *own).text

    def test_one_that_no_text_shows_is_discarded_after_a_while(self, xina):
        (kept, kept_id), _ = self.paste(xina, "red"), self.paste(xina, "blue")
        create_scene(xina.gm, "The quay", kept)
        discard_unused_attachments()
        assert Picture.objects.count() == 2
        Attachment.objects.update(created_at=timezone.now() - timedelta(days=31))
        discard_unused_attachments()
        assert [picture.id for picture in Picture.objects.all()] == [kept_id]

    def test_a_scene_and_a_place_each_have_one_which_can_be_replaced_or_removed(self, xina):
        scene, inn = create_scene(xina.gm, "The quay"), pages.create_page(xina.gm, "Inn", "place")
        for name, row in (("scene", scene), ("page", inn)):
            for colour in ("red", "blue"):
                xina.post(xina.gm, f"story:{name}_picture", row, picture=picture_file(colour))
            cover = soup(xina.get(xina.gm, f"story:{name}", row)).select_one(".cover")
            assert cover["href"] == xina.url("story:picture", Picture.objects.get())
            xina.post(xina.gm, f"story:{name}_picture", row, remove="")
            assert not Picture.objects.exists()


def test_each_sees_the_mentions_that_they_can_read(gempunks, party, quince):
    gm = gempunks.gm
    pages.edit_page(gm, quince, other_names=["The Ghoul Queen"])
    lane = pages.create_page(gm, "Tar Lane", "place", description="Quince lives here.")
    crypt = pages.create_page(gm, "The Crypt", "place", gm_notes="Home of the Ghoul Queen.")
    pages.create_page(gm, "The Orchard", "place", description="Quinces, and a quince.")
    pages.create_page(gm, "The Cellar", "place", description="Mother Quince hides here.")
    create_scene(gm, "The shop", "They meet [[mother quince|a kind woman]].")
    for page in (quince, lane, crypt):
        pages.show_page(gm, page)

    def mentions(who):
        return texts(gempunks.get(who, "story:page", quince), "#mentions a")

    assert mentions(gm) == ["The shop", "Tar Lane", "The Cellar", "The Crypt"]
    assert mentions(gempunks.player) == ["Tar Lane"]


class TestWhatEachBelieves:
    @pytest.fixture
    def told(self, gempunks, party, quince):
        gm, (dov, isk) = gempunks.gm, party
        pages.edit_page(gm, quince, other_names=["The Ghoul Queen"])
        pages.show_page(gm, quince)
        texts = {"answer": "Only Quince stocks it.", "falsehood": "Quince never sold any."}
        secret = fact(gempunks, "Who sells widowbell?", "History", **texts)
        (true,) = tell(gm, [isk], texts["answer"], secret=secret)
        (false,) = tell(gm, [dov], texts["falsehood"], secret=secret)
        tell(gm, [dov], "The Ghoul Queen walks at night.")
        annotate_entry(gempunks.player, false, stance="doubted", remark="Ask Isk")
        return true, false

    def test_a_player_s_page_gathers_their_own_words_and_marks_none(self, gempunks, quince, told):
        dov, isk = (
            gempunks.get(who, "story:page", quince) for who in (gempunks.player, gempunks.other)
        )
        assert texts(dov, ".told-text") == ["Quince never sold any."]
        assert texts(isk, ".told-text") == ["Only Quince stocks it."]
        assert not soup(dov).select(".is-false, .mark")

    def test_the_gm_s_page_sets_them_side_by_side(self, gempunks, party, quince, told):
        retell(gempunks.other, told[0], party[:1], told[0].text)
        page = gempunks.get(gempunks.gm, "story:page", quince)
        assert texts(page, "#beliefs .version") == [
            "Answer Only Quince stocks it. I Isk D Dov from Isk",
            "Falsehood Quince never sold any. D Dov doubts it Ask Isk",
            "Told The Ghoul Queen walks at night. D Dov",
        ]
        assert texts(page, ".version.is-false .serif") == ["Quince never sold any."]
        their_page = soup(page).select_one(f"#reader-{party[0].id} a")["href"]
        assert texts(gempunks.client(gempunks.gm).get(their_page), ".told-text") == [
            "Only Quince stocks it.",
            "Quince never sold any.",
        ]

    def test_a_later_word_replaces_a_falsehood(self, gempunks, party, quince, told):
        tell(gempunks.gm, party[:1], told[0].text, secret=told[0].fact)
        assert not soup(gempunks.get(gempunks.gm, "story:page", quince)).select(".is-false")

    def test_the_truth_need_not_name_her_and_puts_hearsay_right_too(self, gempunks, party, quince):
        secret = fact(gempunks, "Who took it?", "History", answer="Pim.", falsehood="Quince.")
        (false,) = tell(gempunks.gm, party[:1], "Quince.", secret=secret)
        retell(gempunks.player, false, party[1:], false.text)

        def versions():
            return texts(gempunks.get(gempunks.gm, "story:page", quince), "#beliefs .version")

        tell(gempunks.gm, party[:1], "It was dark.", secret=secret)
        assert versions() == ["Told It was dark. D Dov", "Falsehood Quince. D Dov I Isk from Dov"]
        tell(gempunks.gm, party, "Pim.", secret=secret)
        assert [version.split()[0] for version in versions()] == ["Answer", "Told"]
        assert "misled" not in words(gempunks.get(gempunks.gm, "story:page", quince))

    def test_a_lie_told_to_her_is_on_the_liar_s_page_and_its_success_on_the_gm_s(
        self, gempunks, party, quince, dice
    ):
        pages.show_page(gempunks.gm, quince, party[:1])
        lie = Deception(
            campaign=gempunks.campaign,
            kind="statement",
            maker=party[0],
            question="We are insurers.",
        )
        dice(6, 1)
        make_deception(gempunks.player, lie, addressed_to=[quince.character])
        roll_for(gempunks.gm, lie, [quince.character])
        own = words(gempunks.get(gempunks.player, "story:page", quince))
        assert "Dov told Mother Quince: “We are insurers.”" in own
        assert "Fooled" not in own
        (belief,) = texts(gempunks.get(gempunks.gm, "story:page", quince), "#own-beliefs .belief")
        assert belief.startswith("Dov said “We are insurers.” Fooled")


def test_a_player_finds_a_page_by_an_old_name_that_they_knew(xina):
    wren = xina.character("Wren", xina.player)
    inn = pages.create_page(xina.gm, "Smugglers' Den", "place")
    pages.edit_page(xina.gm, inn, name="Red Inn")
    pages.show_page(xina.gm, inn, [wren])
    pages.edit_page(xina.gm, inn, name="Green Inn")
    assert list(Page.objects.found_by(xina.player, "red")) == [inn]
    assert not Page.objects.found_by(xina.player, "smugglers")


def test_a_page_that_takes_another_s_old_name_says_so(xina):
    red, blue = (pages.create_page(xina.gm, name, "place") for name in ("Red Inn", "Blue Inn"))
    pages.edit_page(xina.gm, red, name="Green Inn")
    pages.edit_page(xina.gm, blue, name="Red Inn")
    assert "Green Inn also goes by this name" in words(xina.get(xina.gm, "story:page", blue))
