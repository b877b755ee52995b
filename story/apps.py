from django.apps import AppConfig


class StoryConfig(AppConfig):
    name = "story"

    def ready(self) -> None:
        from rolls.services.knowledge import scenes
        from story.services.knowledge_links import StoryScenes

        scenes.register(StoryScenes())
