from django.apps import AppConfig

from campaign.signals import act_undone


class NotificationsConfig(AppConfig):
    name = "notifications"

    def ready(self) -> None:
        from notifications.services.delivery import discard_unsent

        act_undone.connect(discard_unsent)
