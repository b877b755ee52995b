"""Two campaigns differ only in what a player may not know, so nothing that reaches them differs."""

import re
from dataclasses import replace
from difflib import unified_diff
from itertools import zip_longest

import pytest
from django.core.management import call_command

from campaign.models import EVERYONE
from campaign.models.statements import prepared
from characters.models import Alias, Character
from characters.models.pages import AliasQuerySet
from characters.models.sheets import CharacterQuerySet
from notifications.services import discord_text
from rolls.models import Roll
from rolls.models.visibility import Known, VisibilityQuerySet
from rolls.presenters import log
from rolls.presenters.knowledge import journal
from rolls.services import recording
from rulebook.defined.files import PRESET_KEYS
from tests.site import preset_secrets, secrets, story_secrets
from tests.site.twins import Twin, record

# Rows whose very ids no player may be sent.
SECRET_IDS = re.compile(r"<(Fact|Deception|MakerCheck|Adventure|Scene|Mystery|hidden page) \d+>")
OPENED = {"open_dice": True, "open_sheets": True, "physical_dice": True}


@pytest.fixture
def leaks(site, dice):
    """Plays each twin on an empty database. Returns the places where they differ, with how."""

    def play(game, kept, settings, second, **how):
        call_command("flush", interactive=False)
        dice.faces.clear()
        return record(Twin(game, settings, dice, second=second), site, kept, **how)

    def compare(game, kept, settings=None, **how):
        twins = [play(game, kept, settings or {}, second, **how) for second in (False, True)]
        exposed = [
            (place, f"holds the id of a {match[1]}")
            for place, got in (*twins[0], *twins[1])
            if (match := SECRET_IDS.search(got))
        ]
        return exposed + [
            (place or other, "\n".join(unified_diff(first.split("\n"), second.split("\n"), n=0)))
            for (place, first), (other, second) in zip_longest(*twins, fillvalue=("", ""))
            if (place, first) != (other, second)
        ]

    return compare


@pytest.mark.parametrize("settings", [{}, OPENED], ids=["by default", "opened"])
@pytest.mark.parametrize("game", secrets.SECRETS)
def test_a_player_cannot_tell_the_twins_apart(leaks, game, settings):
    leaked = leaks(game, secrets.SECRETS[game], settings)
    assert not leaked, "\n".join(f"{place}\n{difference}" for place, difference in leaked[:8])


@pytest.mark.parametrize("game", PRESET_KEYS)
def test_nor_in_a_preset(leaks, game):
    """Every other one has its settings opened, and one has every button pressed too."""
    settings = OPENED if PRESET_KEYS.index(game) % 2 else {}
    leaked = leaks(game, preset_secrets.SECRETS, settings, posts=game == "percentile")
    assert not leaked, "\n".join(f"{place}\n{difference}" for place, difference in leaked[:8])


class TestAPlantedLeakIsCaught:
    @pytest.fixture
    def places(self, leaks):
        return lambda secret: {place for place, _ in leaks("gempunks", [secret], posts=False)}

    @pytest.fixture
    def prepared_afresh(self, monkeypatch):
        """A leak that is planted in a queryset must reach prepared queries, and not outlast it."""
        call, seen = prepared.__call__, set()

        def afresh(query, *args, **kwargs):
            if query not in seen:
                seen.add(query)
                monkeypatch.setattr(query, "_statement", prepared(query.build)._statement)
            return call(query, *args, **kwargs)

        monkeypatch.setattr(prepared, "__call__", afresh)

    def test_in_a_reply(self, places, monkeypatch):
        monkeypatch.setattr(log, "known_of", lambda *_, **__: Known.EVERYTHING)
        assert "a reply in their_own_blind_rolls" in places(secrets.their_own_blind_rolls)

    def test_in_a_signal(self, places, monkeypatch):
        monkeypatch.setattr(recording, "audience_of", lambda *_, **__: EVERYONE)
        # The signals name versions, which shift the labels on later pages too.
        assert "the signals of gm_only_rolls" in places(secrets.gm_only_rolls)

    def test_on_discord(self, places, monkeypatch):
        def as_the_gm_knows_it(campaign, event):
            gm = campaign.members.get(role="gm")
            return log.entries(gm, Roll.objects.filter(id=event.subject_id))[0]

        monkeypatch.setattr(discord_text, "_open_roll", as_the_gm_knows_it)
        assert places(secrets.gm_only_rolls) == {"what was sent out after gm_only_rolls"}

    def test_in_the_statistics(self, places, monkeypatch):
        monkeypatch.setattr(VisibilityQuerySet, "numbers_known_to", VisibilityQuerySet.known_to)
        assert "rolls:statistics" in places(secrets.their_own_blind_rolls)

    def test_in_an_id_alone(self, places, monkeypatch):
        ask = journal._ask

        def under_the_secret_s_id(viewer, offer, *args):
            return replace(ask(viewer, offer, *args), id=offer.secret.id)

        monkeypatch.setattr(journal, "_ask", under_the_secret_s_id)
        assert "table:table" in places(secrets.an_offered_fact_s_terms)

    def test_in_a_link(self, places, prepared_afresh, monkeypatch):
        monkeypatch.setattr(AliasQuerySet, "known_to", lambda *_: Alias.objects.all())
        assert {"story:page", "rolls:journal"} <= places(story_secrets.links_names_and_mentions)

    def test_in_a_list(self, places, prepared_afresh, monkeypatch):
        monkeypatch.setattr(CharacterQuerySet, "known_to", lambda *_: Character.objects.all())
        assert "characters:list" in places(secrets.hidden_npcs)
