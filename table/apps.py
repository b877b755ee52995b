from django.apps import AppConfig

from campaign.signals import act_undone


class TableConfig(AppConfig):
    name = "table"

    def ready(self) -> None:
        from table.services.turns import take_back_sorting

        act_undone.connect(take_back_sorting)
