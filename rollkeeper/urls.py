from django.urls import include, path

from campaign.views import accounts
from rollkeeper import errors
from rollkeeper.hosting import first_start, health, host_page

urlpatterns = [
    # Patterns are tried in order, and most requests are for a Table, its log or a roll.
    path("c/<uuid:campaign_id>/", include("table.urls")),
    path("c/<uuid:campaign_id>/", include("rolls.urls")),
    path("healthz", health.healthz, name="healthz"),
    path("setup/<slug:token>/", first_start.set_up, name="set_up"),
    path("host/backup/", host_page.download_backup, name="download_backup"),
    path("accounts/login/", accounts.SignIn.as_view(), name="login"),
    path("accounts/logout/", accounts.SignOut.as_view(), name="logout"),
    path("accounts/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path(
        "accounts/reset/<slug:uidb64>/<slug:token>/",
        accounts.ResetPassword.as_view(),
        name="password_reset",
    ),
    path("c/<uuid:campaign_id>/", include("characters.urls")),
    path("c/<uuid:campaign_id>/", include("story.urls")),
    path("", include("campaign.urls")),
    path("", include("transfer.urls")),
    path("", include("notifications.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
