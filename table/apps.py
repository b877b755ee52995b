from django.apps import AppConfig

from campaign.signals import act_undone


class TableConfig(AppConfig):
    name = "table"

    def ready(self) -> None:
        from campaign.signals import session_ended
        from story.services.scenes import finish_pinned_scene
        from table.services.turns import take_back_sorting

        act_undone.connect(take_back_sorting)
        session_ended.connect(finish_pinned_scene)
