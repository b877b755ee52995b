from django.apps import AppConfig

from campaign.signals import act_undone, campaign_created


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters.services.counters import take_back_changes
        from characters.services.rules.seed_catalogue import seed_catalogue

        act_undone.connect(take_back_changes)
        campaign_created.connect(seed_catalogue)
