from django.apps import AppConfig


class StoryConfig(AppConfig):
    name = "story"

    def ready(self) -> None:
        from campaign.signals import act_undone
        from rolls.services.knowledge import scenes
        from story.services.knowledge_links import StoryScenes
        from story.services.pages import take_back_showing

        scenes.register(StoryScenes())
        act_undone.connect(take_back_showing)
