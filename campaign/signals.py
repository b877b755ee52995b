from django.dispatch import Signal

# Sent inside the creating transaction, with `campaign`, so higher apps can furnish it.
campaign_created = Signal()
