from django.urls import path

from rolls import knowledge_urls
from rolls.views import actions, acts, calls, checks, history, recaps, rolls

app_name = "rolls"
character = "characters/<uuid:character_id>/"

urlpatterns = [
    path(character + "roll/", checks.check, name="check"),
    path(character + "odds/", checks.odds, name="odds"),
    path(character + "improve/", checks.improve, name="improve"),
    path(character + "untrained/", checks.untrained, name="untrained"),
    path(character + "roll/<slug:action>/", actions.action, name="action"),
    path("dice/", rolls.dice, name="dice"),
    path("opposed/", rolls.opposed, name="opposed"),
    path("history/<uuid:roll_id>/", rolls.roll, name="roll"),
    path("history/<uuid:roll_id>/push/", checks.push, name="push"),
    path("history/<uuid:roll_id>/void/", rolls.void, name="void"),
    path("history/<uuid:roll_id>/reveal/", rolls.reveal, name="reveal"),
    path("history/<uuid:roll_id>/settle/", actions.settle_legerdemain, name="settle_legerdemain"),
    path("calls/new/", calls.new_call, name="new_call"),
    path("calls/open/", calls.open_calls, name="open_calls"),
    path("calls/<uuid:call_id>/", calls.show_call, name="show_call"),
    path("calls/<uuid:call_id>/wrap-up/", calls.wrap_up, name="wrap_up_call"),
    path("called/<uuid:callee_id>/", calls.answer, name="answer_call"),
    path("called/<uuid:callee_id>/topic/", calls.settle, name="settle_topic"),
    path("called/<uuid:callee_id>/related/", calls.offer_related, name="offer_related"),
    path("history/", history.history, name="history"),
    path("history/acts/", acts.act_list, name="acts"),
    path("history/acts/<uuid:act_id>/undo/", acts.undo, name="undo"),
    path("notices/<uuid:notice_id>/dismiss/", acts.dismiss, name="dismiss_notice"),
    path("history/rolls.csv", history.export, name="export_history"),
    path("history/statistics/", history.statistics, name="statistics"),
    path("history/sessions/", recaps.sessions, name="sessions"),
    path("history/sessions/<uuid:gamesession_id>/", recaps.recap, name="recap"),
    path("history/sessions/<uuid:gamesession_id>/edit/", recaps.edit, name="edit_recap"),
    *knowledge_urls.urlpatterns,
]
