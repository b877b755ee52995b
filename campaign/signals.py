from django.dispatch import Signal

# Sent inside the creating transaction, with `campaign`, so higher apps can furnish it.
campaign_created = Signal()

# Sent inside the ending transaction, with `gm`, `session` and `backdated`. The last is true if
# the GM named an earlier time, so that whatever came after `session.ended_at` is not part of it.
session_ended = Signal()

# Sent inside the joining transaction, with `seat`, once every row of the other seat points to it.
seats_joined = Signal()

# Sent inside the transaction, with `seat`, when its member has left or been removed.
seat_vacated = Signal()

# Sent inside the undoing transaction, with `undo`. See `campaign/services/acts.py`.
act_undone = Signal()

# Sent with `rows` before a `SignallingQuerySet` stores them in bulk.
storing_in_bulk = Signal()
