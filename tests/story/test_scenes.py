import pytest
from django.core.exceptions import PermissionDenied

from characters.models import Character
from rolls.models import Call, Fact
from rolls.models.calls import terms_in_words
from rolls.services.knowledge.improvising import improvise
from rolls.services.knowledge.scopes import Scope
from rulebook.refusal import Refusal
from story.models import Adventure, PreparedCheck, PreparedOption, Scene
from story.presenters.scenes import contents_of
from story.services import scenes
from story.services.handouts import create_handout
from tests.helpers import soup, words
from tests.story.preparing import fact, form_on, submit


@pytest.fixture
def quay(gempunks):
    return scenes.create_scene(gempunks.gm, "The quay", "Fog.")


def titles(table, name="story:story", *rows):
    return [title.text for title in soup(table.get(table.gm, name, *rows)).select(".scene-row b")]


def test_scenes_are_grouped_ordered_and_moved(xina):
    submit(xina, "story:new_adventure", title="Bitter Well")
    adventure = Adventure.objects.get()
    submit(xina, "story:new_scene", title="Loose")
    for title in "ABC":
        submit(xina, "story:new_scene", query={"adventure": adventure.id}, title=title)
    for title, way in (("C", "up"), ("C", "up"), ("C", "up"), ("A", "down"), ("A", "down")):
        xina.post(xina.gm, "story:move_scene", Scene.objects.get(title=title), **{way: ""})
    assert titles(xina) == ["C", "B", "A"]
    assert titles(xina, "story:other_scenes") == ["Loose"]

    submit(xina, "story:edit_scene", Scene.objects.get(title="Loose"), adventure=adventure.id)
    assert titles(xina, "story:adventure", adventure) == ["C", "B", "A", "Loose"]
    xina.post(xina.gm, "story:delete_adventure", adventure)
    assert titles(xina) == ["C", "B", "A", "Loose"]


def test_one_scene_is_pinned_and_a_late_unpin_leaves_the_new_one(gempunks, quay):
    office = scenes.create_scene(gempunks.gm, "The office")
    for scene in (quay, office):
        gempunks.post(gempunks.gm, "story:pin", scene)
    gempunks.post(gempunks.gm, "story:pin", quay, unpin="")
    assert scenes.pinned_scene(gempunks.campaign) == office
    assert scenes.next_unplayed_scene(gempunks.campaign) == office
    gempunks.post(gempunks.gm, "story:played", office, played="1")
    assert scenes.next_unplayed_scene(gempunks.campaign) == quay


def test_a_long_adventure_opens_at_the_pinned_scene(xina):
    Scene.objects.bulk_create(
        Scene(campaign=xina.campaign, title=f"Room {n}", position=n, pinned=n == 90)
        for n in range(200)
    )
    assert "Room 90" in titles(xina)
    assert len(titles(xina)) == 40


def test_each_kind_of_thing_is_made_in_place(gempunks, quay):
    gm, here = gempunks.gm, {"scene": quay.id}
    submit(gempunks, "story:new_handout", query=here, title="A letter")
    submit(gempunks, "story:new_check", query=here, task="Climb", skill0=gempunks.key("Nature"))
    for name, data in {
        "story:new_person": {"name": "Vale", "role": "Guildmaster"},
        "rolls:new_fact": {"question": "Who drowned?", "same_as": "new"},
        "rolls:new_deception": {"kind": "statement", "question": "I was out.", "total": 5},
    }.items():
        reply = gempunks.send(gm, f"{gempunks.url(name)}?scene={quay.id}", data)
        assert reply.url == quay.get_absolute_url()
    held = [[str(thing) for thing in kind] for kind in contents_of(quay)]
    assert held == [["Who drowned?"], ["Vale"], ["I was out."], ["A letter"], ["Climb"]]


def test_a_thing_is_found_added_to_several_scenes_and_taken_out_of_one(gempunks, quay):
    gm, office = gempunks.gm, scenes.create_scene(gempunks.gm, "The office")
    elodie = gempunks.character("Élodie")
    gempunks.character("Elodie the Player", gempunks.player)

    def found(scene):
        page = soup(gempunks.get(gm, "story:scene", scene, q="elodie"))
        return [(button["name"], button["value"]) for button in page.select("#results button")]

    assert found(quay) == [("person", str(elodie.id))]
    for scene in (quay, quay, office):
        gempunks.post(gm, "story:add_to_scene", scene, person=elodie.id)
    assert found(quay) == []
    assert "Scenes The quay The office" in words(gempunks.get(gm, "story:page", elodie))
    gempunks.post(gm, "story:remove_from_scene", quay, person=elodie.id)
    assert (contents_of(quay).npcs, contents_of(office).npcs) == ([], [elodie])
    gempunks.post(gm, "story:delete_scene", office)
    assert Character.objects.filter(id=elodie.id).exists()


def test_what_is_improvised_joins_the_pinned_scene(gempunks, quay):
    petra = gempunks.character("Petra", gempunks.player)
    scenes.pin_scene(gempunks.gm, quay)
    asked = Fact(campaign=gempunks.campaign, question="Who runs the eel shop?", kind="useful_fact")
    improvise(gempunks.gm, asked, Scope(), [petra], roll_now=False)
    assert contents_of(quay).facts == [asked]


def test_a_handout_s_forgery_is_in_a_scene_as_that_handout(gempunks, quay):
    handout = create_handout(gempunks.gm, "A letter")
    scenes.add_to_scene(gempunks.gm, quay, handout.deception)
    assert (contents_of(quay).handouts, contents_of(quay).deceptions) == ([handout], [])


def test_a_stale_edit_is_refused_with_the_typing_kept(gempunks, quay):
    stale = form_on(gempunks, gempunks.gm, "story:edit_scene", quay)
    submit(gempunks, "story:edit_scene", quay, title="The wharf")
    reply = gempunks.post(gempunks.gm, "story:edit_scene", quay, **stale | {"notes": "Rain."})
    assert "Title is now “The wharf”" in words(reply)
    assert soup(reply).select_one("[name=notes]").text.strip() == "Rain."


def test_an_edit_leaves_the_pin_that_was_set_meanwhile(gempunks, quay):
    scenes.pin_scene(gempunks.gm, Scene.objects.get())
    scenes.edit_scene(gempunks.gm, quay, "The wharf", "", None)
    assert Scene.objects.get().pinned


def test_the_services_refuse_players_other_campaigns_and_deleted_rows(gempunks, xina, quay):
    with pytest.raises(PermissionDenied):
        scenes.pin_scene(gempunks.player, quay)
    with pytest.raises(PermissionDenied):
        scenes.add_to_scene(gempunks.gm, quay, fact(xina, "Whose?"))
    scenes.delete_scene(gempunks.gm, Scene.objects.get())
    with pytest.raises(Refusal, match="has been deleted"):
        scenes.pin_scene(gempunks.gm, quay)


class TestPreparedChecks:
    def test_one_is_called_as_it_was_written(self, gempunks):
        petra, (items, nature) = (
            gempunks.character("Petra", gempunks.player),
            map(gempunks.key, ("Items", "Nature")),
        )
        terms = {"skill0": items, "dc0": 6, "skill1": nature, "dc1": 8, "visibility": "blind"}
        submit(gempunks, "story:new_check", task="Shore it up", **terms)
        check = PreparedCheck.objects.get()
        assert (
            terms_in_words(gempunks.campaign.game, check.options.all())
            == "Items (DC 6) or Nature (DC 8)"
        )
        gempunks.post(gempunks.gm, "story:call_check", check, characters=petra.id)
        call = Call.objects.get()
        assert (call.task, call.visibility) == ("Shore it up", "blind")
        assert [(str(option), option.dc) for option in call.options.all()] == [
            ("Items", 6),
            ("Nature", 8),
        ]

    def test_an_edit_keeps_what_was_not_touched_and_can_drop_a_skill(self, xina):
        terms = {"skill0": "HT", "difficulty0": "Complex", "skill1": xina.key("Hiking")}
        submit(xina, "story:new_check", task="Stand", modifier0=-1, **terms)
        submit(xina, "story:edit_check", PreparedCheck.objects.get(), task="Stay up")
        assert (
            terms_in_words(xina.campaign.game, PreparedOption.objects.all())
            == "HT (Complex, −1) or Hiking (Average)"
        )
        submit(xina, "story:edit_check", PreparedCheck.objects.get(), skill1="")
        assert (
            terms_in_words(xina.campaign.game, PreparedOption.objects.all()) == "HT (Complex, −1)"
        )

    def test_a_skill_that_one_uses_is_not_deleted_from_under_it(self, xina):
        submit(xina, "story:new_check", task="Jump", skill0=xina.key("Jumping"))
        reply = xina.post(xina.gm, "characters:delete_skill", xina.skill("Jumping"))
        assert reply.status_code < 500
        assert terms_in_words(xina.campaign.game, PreparedOption.objects.all()).startswith(
            "Jumping"
        )
