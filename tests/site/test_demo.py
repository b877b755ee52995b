from io import StringIO

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command

from campaign.models import Campaign, User
from rolls.models import Roll
from story.presenters.loose_ends.groups import KINDS
from tests.cast import account
from tests.helpers import soup


def demo(*arguments):
    call_command("demo", "--password=secret", *arguments, stdout=StringIO())


@pytest.mark.parametrize("rolls", [0, 12, 80])
def test_it_adds_four_accounts_and_two_campaigns_with_so_many_rolls(transactional_db, rolls):
    demo(f"--rolls={rolls}")
    counts = {c.name: Roll.objects.filter(campaign=c).count() for c in Campaign.objects.all()}
    assert counts == {"The Salt Road": rolls, "Harrow Deep": rolls}
    assert authenticate(username="player3", password="secret").seats.count() == 2


def test_the_samples_show_every_kind_of_roll(samples):
    assert set(Roll.objects.values_list("kind", flat=True)) == set(Roll.Kind)


def test_it_never_touches_an_existing_account(transactional_db):
    account("Player2")
    with pytest.raises(CommandError, match="player2"):
        demo()
    assert (User.objects.count(), Campaign.objects.count()) == (1, 0)


def test_the_samples_show_every_kind_of_loose_end(samples):
    pages = [soup(table.get(table.gm, "story:loose_ends")) for table in samples]
    shown = {section["id"] for page in pages for section in page.select("#loose-ends section")}
    assert shown == {f"loose-{kind}" for kind in KINDS}
