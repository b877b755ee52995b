"""Facts, deceptions and journals. They share the `rolls` namespace."""

from django.urls import path

from rolls.views import acts
from rolls.views.knowledge import deceptions, facts, journal, records, telling

fact = "facts/<uuid:fact_id>/"
deception = "facts/deceptions/<uuid:deception_id>/"
entry = "journal/<uuid:journalentry_id>/"

urlpatterns = [
    path("facts/", records.fact_list, name="facts"),
    path("facts/new/", facts.edit, name="new_fact"),
    path("facts/ask/", facts.ask, name="ask"),
    path("facts/odds/", facts.odds, name="fact_odds"),
    path("facts/similar/", facts.similar, name="similar_facts"),
    path("facts/tell/", telling.tell, name="tell_anything"),
    path(fact, records.fact, name="fact"),
    path(fact + "edit/", facts.edit, name="edit_fact"),
    path(fact + "link/", facts.link, name="link_fact"),
    path(fact + "delete/", facts.delete, name="delete_fact"),
    path(fact + "offer/", telling.offer, name="offer_fact"),
    path(fact + "lock/", telling.record_away_roll, name="lock_fact"),
    path(fact + "release/", telling.release, name="release"),
    path(fact + "tell/", telling.tell, name="tell"),
    path(fact + "deliver/", telling.deliver_hook, name="deliver_hook"),
    path("facts/deceptions/", records.deception_list, name="deceptions"),
    path("facts/deceptions/new/", deceptions.edit, name="new_deception"),
    path(deception, records.deception, name="deception"),
    path(deception + "edit/", deceptions.edit, name="edit_deception"),
    path(deception + "skill/", deceptions.name_skill, name="name_skill"),
    path(deception + "settle/", deceptions.settle, name="settle"),
    path(deception + "delete/", deceptions.delete, name="delete_deception"),
    path(deception + "offer/", telling.offer, name="offer_deception"),
    path(deception + "lock/", telling.record_away_roll, name="lock_deception"),
    path(deception + "tell/", telling.tell, name="tell_deception"),
    path("facts/said-by/<uuid:character_id>/", deceptions.say, name="say"),
    path("locks/<uuid:attempt_id>/lift/", telling.lift, name="lift"),
    path("offers/<uuid:offer_id>/", journal.offer, name="offer"),
    path("offers/<uuid:offer_id>/withdraw/", telling.withdraw, name="withdraw"),
    path("journal/", journal.journal, name="journal"),
    path(entry, journal.entry, name="entry"),
    path(entry + "correct/", acts.correct, name="correct_entry"),
    path(entry + "take-back/", acts.take_back, name="take_back_entry"),
    path(entry + "marks/", journal.annotate, name="annotate"),
    path(entry + "retell/", journal.retell, name="retell"),
    path(entry + "examine/", journal.examine, name="examine"),
    path(entry + "research/", journal.research, name="research"),
    path("research/<uuid:research_id>/", telling.answer_research, name="answer_research"),
]
