"""Limits on what the story holds, set well above real use."""

# A handout's text, a character's notes or the party's page: about 20 pages.
LONG_TEXT = 50_000
OTHER_NAMES = 30  # of one page
ITEMS_IN_A_SCENE = 100
WAYS_TO_A_MYSTERY = 30
