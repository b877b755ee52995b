from django.apps import AppConfig

from campaign.signals import campaign_created


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters.services.rules.seed_catalogue import seed_catalogue

        campaign_created.connect(seed_catalogue)
