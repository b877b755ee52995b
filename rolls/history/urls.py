from django.urls import path

from rolls.history import views

urlpatterns = [
    path("history/", views.history, name="history"),
    path("history/rolls.csv", views.export, name="export_history"),
    path("history/statistics/", views.statistics, name="statistics"),
    path("history/sessions/", views.sessions, name="sessions"),
    path("history/sessions/<uuid:gamesession_id>/", views.recap, name="recap"),
]
