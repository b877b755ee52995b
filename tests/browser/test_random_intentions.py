"""What is stored is what was meant, whatever was typed, chosen or done before it.

`ROLLKEEPER_SEED=7 ROLLKEEPER_EVENINGS=50 make test-slow ARGS="-k random_intentions"` plays fifty
evenings in each engine, from seed 7 on.
"""

import os
import random

from rolls.services import checks
from tests.browser.engines import sign_in
from tests.browser.evening.intentions import Evening
from tests.browser.evening.people import Person
from tests.cast import Table
from tests.table.evening import set_the_evening

FIRST_SEED = int(os.environ.get("ROLLKEEPER_SEED", 1))
EVENINGS = int(os.environ.get("ROLLKEEPER_EVENINGS", 1))
GAMES = ("d20-degrees", "gempunks", "xina")
ACTS_IN_AN_EVENING = 8


def test_what_is_stored_is_what_was_meant(site, new_tab, monkeypatch):
    laptop, phone = new_tab(), new_tab()
    laptop.resize(1366, 900)
    phone.resize(500, 900)
    for seed in range(FIRST_SEED, FIRST_SEED + EVENINGS):
        chance = random.Random(seed)
        monkeypatch.setattr(checks, "random_source", random.Random(seed))
        table = set_the_evening(Table(GAMES[seed % len(GAMES)]))
        sign_in(laptop, site, table, table.gm)
        sign_in(phone, site, table, table.player)
        evening = Evening(table, site.url, Person(laptop, chance), Person(phone, chance), chance)
        try:
            evening.play(ACTS_IN_AN_EVENING)
        except AssertionError as error:
            error.add_note(f"Seed {seed}, after: {', '.join(evening.diary)}")
            raise
