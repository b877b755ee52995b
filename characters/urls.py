from django.urls import include, path

from characters.views import (
    approvals,
    awards,
    characters,
    counters,
    game,
    plans,
    rules,
    seats,
    sessions,
    sheets,
)

app_name = "characters"

character_pages = [
    path("", sheets.sheet, name="sheet"),
    path("ledger/", sheets.ledger, name="ledger"),
    path("plan/", plans.plan, name="plan"),
    path("plan/preview/", plans.preview, name="preview_plan"),
    path("edit/", characters.edit, name="edit"),
    path("status/", characters.set_status, name="set_status"),
    path("counters/", counters.counter_list, name="counters_of"),
    path("propose/", characters.propose_skill, name="propose_skill"),
    path("practice/", characters.mark_practice, name="mark_practice"),
    path("hand-over/", characters.hand_over, name="hand_over"),
    path("copy/", characters.copy, name="copy"),
    path("retire/", characters.retire, name="retire"),
    path("ask-to-play/", characters.ask_to_play, name="ask_to_play"),
    path("accept/", characters.accept, name="accept"),
    path("show/", characters.show, name="show"),
    path("delete/", characters.delete, name="delete"),
]

rules_pages = [
    path("", rules.rules, name="rules"),
    path("game/", game.edit, name="edit_game"),
    path("game/chart/", game.chart, name="chart_game"),
    path("game/import/", game.load, name="load_game"),
    path("game.toml", game.export, name="export_game"),
    path("skills/names/", rules.skill_names, name="skill_names"),
    path("skills/common/", rules.add_common_skills, name="add_common_skills"),
    path("skills/new/", rules.edit_skill, name="add_skill"),
    path("skills/<uuid:skill_id>/", rules.edit_skill, name="edit_skill"),
    path("skills/<uuid:skill_id>/delete/", rules.delete_skill, name="delete_skill"),
    path("skills/<uuid:skill_id>/subfields/new/", rules.add_subfield, name="add_subfield"),
    path("subfields/<uuid:subfield_id>/", rules.edit_subfield, name="edit_subfield"),
    path("subfields/<uuid:subfield_id>/delete/", rules.delete_subfield, name="delete_subfield"),
    path("classes/new/", rules.edit_class, name="add_class"),
    path("classes/<uuid:characterclass_id>/", rules.edit_class, name="edit_class"),
    path("classes/<uuid:characterclass_id>/delete/", rules.delete_class, name="delete_class"),
]

urlpatterns = [
    path("characters/", sheets.character_list, name="list"),
    path("characters/mine/", sheets.own_sheet, name="own_sheet"),
    path("characters/new/", characters.create, name="create"),
    path("characters/new-npc/", characters.create_npc, name="create_npc"),
    path("characters/award/", awards.award, name="award"),
    path("characters/approvals/", approvals.queue, name="approvals"),
    path("characters/<uuid:character_id>/", include(character_pages)),
    path("counters/", counters.counter_list, name="counters"),
    path("counters/add/", counters.add, name="add_counter"),
    path("counters/change/", counters.change, name="change_counters"),
    path("counters/<uuid:counter_id>/", counters.edit, name="edit_counter"),
    path("counters/<uuid:counter_id>/remove/", counters.remove, name="remove_counter"),
    path("requests/<uuid:request_id>/approve/", approvals.approve, name="approve"),
    path("requests/<uuid:request_id>/refuse/", approvals.refuse, name="refuse"),
    path("requests/<uuid:request_id>/withdraw/", approvals.withdraw, name="withdraw"),
    path("rules/", include(rules_pages)),
    path("settings/rules/", rules.house_rules, name="house_rules"),
    path("settings/members/<uuid:member_id>/give/", seats.give, name="give_seat"),
    path("sessions/start/", sessions.start, name="start_session"),
    path("sessions/<uuid:gamesession_id>/end/", sessions.end, name="end_session"),
    path("sessions/<uuid:gamesession_id>/reopen/", sessions.reopen, name="reopen_session"),
]
