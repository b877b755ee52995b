class Refusal(Exception):
    """The rules or the GM do not allow this. The message is worded for the player."""
