from django.contrib.auth import views as auth_views
from django.urls import include, path

urlpatterns = [
    path(
        "accounts/login/",
        auth_views.LoginView.as_view(
            template_name="form_page.html", extra_context={"title": "Sign in", "submit": "Sign in"}
        ),
        name="login",
    ),
    path("accounts/logout/", auth_views.LogoutView.as_view(), name="logout"),
    path(
        "accounts/password/",
        auth_views.PasswordChangeView.as_view(template_name="form_page.html"),
        name="password_change",
    ),
    path("", include("campaign.urls")),
    path("", include("rollkeeper.transfer.urls")),
    path("c/<uuid:campaign_id>/", include("characters.urls")),
    path("c/<uuid:campaign_id>/", include("rolls.urls")),
]
