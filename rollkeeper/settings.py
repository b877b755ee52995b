from pathlib import Path
from typing import Any

import environ
from csp.constants import NONE, SELF

from rollkeeper import __version__
from rollkeeper.hosting.address import address_settings
from rollkeeper.hosting.data_folder import open_data_folder, refuse_if_moved, secret_key

env = environ.Env()
DAY = 24 * 60 * 60

DATA_FOLDER = open_data_folder()
SECRET_KEY = env.str("ROLLKEEPER_SECRET_KEY", default="") or secret_key(DATA_FOLDER)
DEBUG = False

PUBLIC_URL: str = env.str("ROLLKEEPER_PUBLIC_URL", default="")
globals().update(address_settings(PUBLIC_URL))

# A wheel carries templates and static files inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
ASSETS = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "rollkeeper",
    "transfer",
    "notifications",
    "table",
    "story",
    "rolls",
    "characters",
    "campaign",
    "crispy_bootstrap5",
    "crispy_forms",
    "django_htmx",
    "template_partials",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "rollkeeper.hosting.middleware.HttpsRedirectMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "rollkeeper.hosting.middleware.CompressionMiddleware",
    "csp.middleware.CSPMiddleware",
    "campaign.web.middleware.PrivatePagesMiddleware",
    "campaign.web.preview.PreviewMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "rollkeeper.hosting.middleware.StaySignedInMiddleware",
    "campaign.web.middleware.KnownDeviceMiddleware",
    "campaign.web.middleware.SignInRequiredMiddleware",
    "campaign.web.middleware.SavedFormMiddleware",
    "campaign.web.middleware.TimeZoneMiddleware",
    "campaign.web.middleware.RefusalMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "table.views.middleware.TableReplyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "rollkeeper.urls"
WSGI_APPLICATION = "rollkeeper.wsgi.application"
CSRF_FAILURE_VIEW = "rollkeeper.errors.csrf_failure"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "campaign.presenters.navigation.context",
                "notifications.presenters.attention.context",
            ],
            "builtins": [
                "campaign.templatetags.controls",
                "story.templatetags.story",
                "crispy_forms.templatetags.crispy_forms_tags",
                "crispy_forms.templatetags.crispy_forms_filters",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"

SQLITE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_FOLDER / "rollkeeper.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        # A transaction that reads before it writes fails unless it takes the lock first.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # Without fullfsync, macOS leaves a commit in the drive's own cache.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
    },
}
DATABASES = {"default": SQLITE}
if _database_url := env.str("DATABASE_URL", default=""):
    if not _database_url.startswith("postgres"):
        raise SystemExit("DATABASE_URL must start with postgres://. Unset it to use SQLite.")
    _kept = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    DATABASES = {"default": env.db_url_config(_database_url) | _kept}
else:
    refuse_if_moved(DATA_FOLDER)
    # Only with SQLite is there sure to be one process, whose cache sees every signing out.
    SESSION_ENGINE = "django.contrib.sessions.backends.cached_db"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
    "presence": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "presence",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
}
VERSION = __version__  # for the apps, which import nothing from above them
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "campaign.web.layers.LocalLayer"}}
if REDIS_URL := env.str("REDIS_URL", default=""):
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }
    CACHES["presence"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
    }

AUTH_USER_MODEL = "campaign.User"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "campaign:home"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
PASSWORD_RESET_TIMEOUT = DAY
SESSION_COOKIE_AGE = 180 * DAY  # since its last use; some groups meet once a month

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STATIC_ROOT = DATA_FOLDER / "static"
# Not the apps' own folders: packages ship files that no page uses.
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
STORAGES = {"staticfiles": {"BACKEND": "rollkeeper.hosting.assets.Storage"}}
SERVESTATIC_KEEP_ONLY_HASHED_FILES = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "safe": {
            "class": "rollkeeper.hosting.logs.WithoutTokens",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "safe"},
        "file": {
            "class": "logging.handlers.RotatingFileHandler",
            "formatter": "safe",
            "filename": DATA_FOLDER / "rollkeeper.log",
            "encoding": "utf-8",
            "maxBytes": 5_000_000,
            "backupCount": 2,
            "delay": True,
        },
    },
    "root": {"handlers": ["console", "file"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # a refusal or a missing page is no fault
    },
}

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False

ROLLS_PER_MINUTE = env.int("ROLLKEEPER_ROLLS_PER_MINUTE", default=1200)
QUOTAS = {
    name: env.int(f"ROLLKEEPER_MAX_{name}", default=default)
    for name, default in {
        "CAMPAIGNS": 50,  # that one account runs
        "CHARACTERS": 5000,  # in a campaign, NPCs included
        "PLAYER_CHARACTERS": 50,  # of one player in a campaign
        "PAGES": 10_000,  # in a campaign, characters' included
        "PICTURES": 2000,  # in a campaign
        "MEGABYTES": 1000,  # of pictures and imports, in all the campaigns that one account runs
        "PICTURE_MEMORY": 265,  # megabytes, to open one; a 48-megapixel HEIC takes about 250
        "SOCKETS": 50,  # live pages that one account has open, in each worker
    }.items()
}
LARGEST_UPLOAD = 110 * 1024 * 1024
STALLED_AFTER_SECONDS = 30
