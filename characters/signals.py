from django.dispatch import Signal

# Sent inside the copying transaction, with `original` and `copy`, so that locks carry over.
character_copied = Signal()

# Sent inside the retiring transaction, with `character`, who can no longer answer anything.
character_retired = Signal()

# Sent inside the transaction, with `character`, who has its new player, and the `old_player`.
character_handed_over = Signal()

# Sent inside the transaction in which a `gm` edits the game, with the game as it was `before` and
# any attributes that were `renamed`. Receivers fit their rows to it, and say how in `notes`.
game_changed = Signal()
