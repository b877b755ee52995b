from django.apps import AppConfig

from campaign.signals import act_undone, seat_vacated, seats_joined, session_ended
from characters.signals import (
    character_copied,
    character_handed_over,
    character_retired,
    game_changed,
)


class RollsConfig(AppConfig):
    name = "rolls"

    def ready(self) -> None:
        from rolls.services.actions.gempunks import restore_scares
        from rolls.services.counter_moves import take_back_changes
        from rolls.services.endings import (
            stop_waiting_for,
            stop_waiting_for_player,
            wind_up_session,
        )
        from rolls.services.game_changes import fit_to_game
        from rolls.services.indexing import rekey_tallies
        from rolls.services.knowledge.journal import pass_on_journal
        from rolls.services.knowledge.offers import copy_locks
        from rolls.services.undoing import take_back_act

        act_undone.connect(restore_scares)
        act_undone.connect(take_back_act)
        act_undone.connect(take_back_changes)
        character_copied.connect(copy_locks)
        character_handed_over.connect(pass_on_journal)
        character_retired.connect(stop_waiting_for)
        game_changed.connect(fit_to_game)
        seat_vacated.connect(stop_waiting_for_player)
        seats_joined.connect(rekey_tallies)
        session_ended.connect(wind_up_session)
