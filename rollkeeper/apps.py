import gc

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class RollkeeperConfig(AppConfig):
    name = "rollkeeper"

    def ready(self) -> None:
        from rollkeeper.hosting.middleware import note_renewal

        user_logged_in.connect(note_renewal)
        # A page makes thousands of objects, so searching for garbage after every 700 is wasted.
        gc.set_threshold(20_000)
