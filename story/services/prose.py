"""What the buttons in a GM's text do. Each sends its own words, which are read again here."""

from collections.abc import Iterable

from campaign.markdown import for_players, parse, plain_text
from campaign.models import Act, Campaign, Member, Picture
from campaign.services.acts import recording
from campaign.services.permissions import acting_as_gm
from campaign.text import sorted_names
from characters.models import Character
from characters.services.rules.loading import load_rules
from characters.services.subjects import subject_named
from rolls.models import Call, CallOption, JournalEntry, Visibility
from rolls.services.calls import make_call, named_by
from rolls.services.knowledge import journal
from rulebook.prose import WrittenOption
from rulebook.refusal import Refusal
from rulebook.skills import REQUIRED
from story.services.attachments import Attachments

READ_ALOUD = "Read aloud"


def call_check(gm: Member, words: str, characters: Iterable[Character]) -> Call:
    """The call has no task, since the sentence around a check often gives its secret away."""
    with acting_as_gm(gm):
        if not (checks := load_rules(gm.campaign).check_finder.checks_in(words)):
            raise Refusal(f"“{words}” is not a check with this campaign's skills.")
        options = [_call_option(gm.campaign, option) for option in checks[0].options]
        return make_call(gm, Call(visibility=Visibility.OPEN), characters, options)


def _call_option(campaign: Campaign, option: WrittenOption) -> CallOption:
    terms = {"dc": option.dc, "difficulty": option.difficulty, "modifier": option.modifier}
    called = CallOption(**named_by(campaign, option.key), **terms, edge=option.edge)
    if option.subject and called.skill and called.skill.specialization == REQUIRED:
        called.subject = subject_named(campaign, option.subject, secret=True)
        called.spelling = option.subject
    return called


def show_quote(gm: Member, source: str, characters: Iterable[Character]) -> list[JournalEntry]:
    """Passes over those who have it. What is marked in it stays where it is, in the GM's text."""
    text = for_players(source)
    with acting_as_gm(gm):
        pictures = _pictures_in(gm.campaign, source)
        first = next(iter(pictures), None)
        if not (text or first):
            raise Refusal("That has no words or pictures for players, so there is nothing to show.")
        chosen = list(characters)
        shown = JournalEntry.objects.filter(
            character__in=chosen, question=READ_ALOUD, text=text, picture=first
        )
        holders = set(shown.values_list("character", flat=True))
        readers = [character for character in chosen if character.id not in holders]
        if chosen and not readers:
            raise Refusal("Everyone chosen has been shown this already.")
        words = f"You read aloud to {sorted_names(readers)}"
        with recording(gm, Act.Kind.SHOWING, words, text=plain_text(text)):
            entries = journal.show_handout(gm, readers, READ_ALOUD, text, first)
            for picture in pictures[1:]:  # an entry holds only one
                journal.show_handout(gm, readers, READ_ALOUD, "", picture)
            return entries


def _pictures_in(campaign: Campaign, source: str) -> list[Picture]:
    attachments = Attachments(campaign.id)
    named = parse(source, for_players=True).pictures
    ids = dict.fromkeys(filter(None, (attachments.picture_id(picture.source) for picture in named)))
    stored = Picture.objects.only("campaign").in_bulk(ids)
    return [stored[picture_id] for picture_id in ids]
