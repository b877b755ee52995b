from campaign.models import EVERYONE, Member
from campaign.services.permissions import acting_as_gm
from campaign.services.sessions import start_session
from campaign.services.writing import publish
from characters.models import Character
from story.services.scenes import next_unplayed_scene, pin_scene


def clear_the_table(gm: Member) -> None:
    """Marks everyone absent, so that a club's GM can then seat the few who came."""
    with acting_as_gm(gm):
        Character.objects.known_to(gm).present().update(playing=False)
        publish(gm, EVERYONE)


def start_at_next_scene(gm: Member) -> None:
    """Starts a session with the scene that the page between sessions calls the next one."""
    with acting_as_gm(gm):
        start_session(gm)
        if scene := next_unplayed_scene(gm.campaign):
            pin_scene(gm, scene)
