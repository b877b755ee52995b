from django.urls import path

from table.views import box, gm, table, turns

app_name = "table"

urlpatterns = [
    path("", table.table, name="table"),
    path("log/", table.log, name="log"),
    path("box/", box.box, name="box"),
    path("box/note/", box.note, name="note"),
    path("box/npc/", box.invent, name="invent"),
    path("notes-to-self/<uuid:notetoself_id>/", box.tick_note, name="tick_note"),
    path("off-script/", gm.off_script, name="off_script"),
    path("call/", gm.call, name="call"),
    path("start/", gm.start, name="start"),
    path("playing/", gm.playing, name="playing"),
    path("turns/", turns.change, name="turns"),
    path("battle/", gm.new_battle, name="new_battle"),
    path("characters/<uuid:character_id>/turn/", gm.take_turn, name="take_turn"),
]
