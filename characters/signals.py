from django.dispatch import Signal

# Sent inside the copying transaction, with `original` and `copy`, so that locks carry over.
character_copied = Signal()
