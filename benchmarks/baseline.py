"""Stock Django, with `startproject`'s middleware: one view that returns the user's name."""

import sys

import uvicorn
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.http import HttpRequest, HttpResponse
from django.urls import path


def name(request: HttpRequest) -> HttpResponse:
    return HttpResponse(request.user.get_username())


urlpatterns = [path("", name)]


def main(database: str, port: str, session_key: str) -> None:
    settings.configure(
        SECRET_KEY="only for timing",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")],
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
        ],
    )
    application = get_asgi_application()
    call_command("migrate", verbosity=0)
    _sign_in(session_key)
    uvicorn.run(application, port=int(port), lifespan="off", log_level="warning")


def _sign_in(session_key: str) -> None:
    from django.contrib.auth import get_user_model
    from django.contrib.sessions.models import Session
    from django.test import Client

    Client().force_login(get_user_model().objects.create_user("someone"))
    Session.objects.update(session_key=session_key)


if __name__ == "__main__":
    main(*sys.argv[1:])
