from django.urls import URLPattern, URLResolver, include, path

from story.views import (
    checks,
    chronicle,
    handouts,
    loose_ends,
    mysteries,
    notes,
    pages,
    pictures,
    prose,
    scenes,
    search,
)

app_name = "story"

adventure_pages = [
    path("", scenes.adventure, name="adventure"),
    path("edit/", scenes.edit_adventure, name="edit_adventure"),
    path("delete/", scenes.delete_adventure, name="delete_adventure"),
]

scene_pages = [
    path("", scenes.scene, name="scene"),
    path("edit/", scenes.edit, name="edit_scene"),
    path("picture/", pictures.scene_picture, name="scene_picture"),
    path("pin/", scenes.pin, name="pin"),
    path("played/", scenes.played, name="played"),
    path("move/", scenes.move, name="move_scene"),
    path("add/", scenes.add, name="add_to_scene"),
    path("remove/", scenes.remove, name="remove_from_scene"),
    path("delete/", scenes.delete, name="delete_scene"),
]

page_pages = [
    path("", pages.page, name="page"),
    path("edit/", pages.edit, name="edit_page"),
    path("picture/", pictures.page_picture, name="page_picture"),
    path("show/", pages.show, name="show_page"),
    path("hide/", pages.hide, name="hide_page"),
    path("delete/", pages.delete, name="delete_page"),
]

check_pages = [
    path("", checks.edit, name="edit_check"),
    path("call/", checks.call, name="call_check"),
    path("delete/", checks.delete, name="delete_check"),
]

handout_pages = [
    path("", handouts.handout, name="handout"),
    path("edit/", handouts.edit, name="edit_handout"),
    path("show/", handouts.show, name="show_handout"),
    path("delete/", handouts.delete, name="delete_handout"),
]

mystery_pages = [
    path("", mysteries.mystery, name="mystery"),
    path("edit/", mysteries.edit, name="edit_mystery"),
    path("add/", mysteries.add_way, name="add_way"),
    path("remove/", mysteries.remove_way, name="remove_way"),
    path("close/", mysteries.close, name="close_mystery"),
    path("delete/", mysteries.delete, name="delete_mystery"),
]

story_pages: list[URLPattern | URLResolver] = [
    path("", scenes.story, name="story"),
    path("adventures/new/", scenes.edit_adventure, name="new_adventure"),
    path("adventures/<uuid:adventure_id>/", include(adventure_pages)),
    path("scenes/", scenes.adventure, name="other_scenes"),
    path("scenes/new/", scenes.edit, name="new_scene"),
    path("scenes/<uuid:scene_id>/", include(scene_pages)),
    path("checks/new/", checks.edit, name="new_check"),
    path("checks/<uuid:preparedcheck_id>/", include(check_pages)),
    path("handouts/", handouts.handout_list, name="handouts"),
    path("handouts/new/", handouts.edit, name="new_handout"),
    path("handouts/<uuid:handout_id>/", include(handout_pages)),
    path("loose-ends/", loose_ends.page, name="loose_ends"),
    path("loose-ends/dismiss/", loose_ends.dismiss, name="dismiss"),
    path("loose-ends/bring/", loose_ends.bring_secret_along, name="bring_secret_along"),
    path("loose-ends/flesh-out/", loose_ends.flesh_out, name="flesh_out"),
    path(
        "loose-ends/notes/<uuid:notetoself_id>/bring/",
        loose_ends.bring_note_along,
        name="bring_note_along",
    ),
    path("loose-ends/<uuid:sceneitem_id>/bring/", loose_ends.bring_along, name="bring_along"),
    path("mysteries/", mysteries.mystery_list, name="mysteries"),
    path("mysteries/new/", mysteries.edit, name="new_mystery"),
    path("mysteries/<uuid:mystery_id>/", include(mystery_pages)),
    path("prose/", prose.play, name="play_prose"),
    path("prose/make/", prose.make, name="make_from_prose"),
    path("pages/", pages.page_list, name="pages"),
    path("pages/new/", pages.new, name="new_page"),
    path("pages/complete/", pages.complete, name="complete"),
    path("pages/attach/", pictures.attach, name="attach"),
    path("pages/<uuid:page_id>/", include(page_pages)),
    path("people/", pages.page_list, {"kind": "person"}, name="people"),
    path("people/new/", pages.new_person, name="new_person"),
    path("people/<uuid:character_id>/", pages.person, name="person"),
    path("people/<uuid:character_id>/portrait/", pictures.portrait, name="portrait"),
    path("notes/", notes.notes, name="notes"),
    path("notes/<uuid:character_id>/", notes.notes, name="character_notes"),
]

urlpatterns = [
    path("history/chronicle/", chronicle.chronicle, name="chronicle"),
    path("story/", include(story_pages)),
    path("search/", search.search, name="search"),
    path("pictures/<uuid:picture_id>/", pictures.picture, name="picture"),
]
