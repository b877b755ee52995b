from django.apps import AppConfig


class StoryConfig(AppConfig):
    name = "story"

    def ready(self) -> None:
        from django.db.models.signals import pre_save

        from campaign.signals import act_undone, storing_in_bulk
        from characters.signals import game_changed
        from rolls.services.knowledge import scenes
        from story.services import gm_text, revelations
        from story.services.checks import fit_checks_to_game
        from story.services.improvising import take_back_improvising
        from story.services.knowledge_links import StoryScenes
        from story.services.pages import take_back_showing

        game_changed.connect(fit_checks_to_game)
        scenes.register(StoryScenes())
        act_undone.connect(take_back_improvising)
        act_undone.connect(take_back_showing)
        for model in gm_text.PLAYERS_READ:
            pre_save.connect(gm_text.before_saving, sender=model)
            storing_in_bulk.connect(gm_text.before_storing_in_bulk, sender=model)
        for model in revelations.TEXTS:
            pre_save.connect(revelations.follow_edits, sender=model)
