from django.apps import AppConfig

from campaign.signals import campaign_created


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters.stocking import stock_catalogue

        campaign_created.connect(stock_catalogue)
