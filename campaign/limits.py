"""Limits on what people send, set well above real use. docs/hosting.md lists them."""

from datetime import timedelta

USER_NAME = 50
PASSWORD = 500
NAME = 100
LINE = 300
TEXT = 10_000
PAGE_TEXT = 100_000  # a scene's notes, or each of the two texts of a page
LONG_TEXT = 50_000  # a handout, a character's notes or the party's page: about 20 pages
OTHER_NAMES = 30  # of one page
ITEMS_IN_A_SCENE = 100
WAYS_TO_A_MYSTERY = 30
POINTS = 1_000_000_000

SIGN_IN_FAILURES = 10  # for one name, from one place
SIGN_IN_FAILURES_BY_ADDRESS = 20  # for all names together
SIGN_IN_WINDOW = timedelta(minutes=5)
