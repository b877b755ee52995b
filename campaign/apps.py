from django.apps import AppConfig


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        from campaign.services.pictures import discard_with_their_rows

        discard_with_their_rows()
