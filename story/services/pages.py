"""Writing pages, and showing them. A person's words are changed through their character."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from campaign import limits
from campaign.markdown import for_players
from campaign.models import EVERYONE, Act, Member, Picture
from campaign.services.acts import Undo, recording
from campaign.services.pictures import discard_if_unused, store_picture
from campaign.services.quotas import check_room_for_characters, check_room_for_pages
from campaign.services.writing import publish
from campaign.text import searchable, sorted_names
from characters.models import Alias, Character, Page, PageShowing
from characters.services.editing import edit_character
from characters.services.lifecycle import delete_character
from rolls.services.knowledge import journal
from rulebook.refusal import Refusal
from story.services.permissions import preparing
from story.services.portraits import replace_portrait


@dataclass(frozen=True)
class NewPage:
    name: str
    kind: str = Page.Kind.NOTE
    role: str = ""
    description: str = ""
    gm_notes: str = ""
    other_names: Sequence[str] = ()


def create_page(gm: Member, name: str, kind: str = Page.Kind.NOTE, **words: Any) -> Page:
    """Takes the fields of a `NewPage`."""
    return create_pages(gm, [NewPage(name, kind, **words)])[0]


def create_pages(gm: Member, drafts: Sequence[NewPage]) -> list[Page]:
    """All hidden, in the order given, in a few queries. A person gets an empty sheet."""
    pages = [
        Page(
            campaign=gm.campaign,
            kind=draft.kind,
            name=draft.name,
            role=draft.role,
            description=draft.description,
            gm_notes=draft.gm_notes,
        )
        for draft in drafts
    ]
    aliases = [
        Alias(campaign=gm.campaign, page_id=page.id, name=name)
        for page, draft in zip(pages, drafts, strict=True)
        for name in _distinct(draft.other_names, draft.name).values()
    ]
    with preparing(gm):
        people = [_npc_for(page) for page in pages if page.kind == Page.Kind.PERSON]
        check_room_for_pages(Page.objects.known_to(gm).count() + len(pages))
        if people:
            check_room_for_characters(gm, Character.objects.known_to(gm).count() + len(people))
            Character.objects.bulk_create(people)
        Page.objects.bulk_create(page for page in pages if page.kind != Page.Kind.PERSON)
        Alias.objects.bulk_create(aliases)
        stored = Page.objects.in_bulk(page.id for page in pages)
    return [stored[page.id] for page in pages]


def edit_page(gm: Member, page: Page, **words: Any) -> None:
    """Takes any of the fields of a `NewPage`. Players hear only of a change that they can see."""
    with preparing(gm, page):
        page.refresh_from_db()
        if (other_names := words.pop("other_names", None)) is not None:
            _set_other_names(gm, page, other_names)
        seen = _as_players_see(page)
        if (kind := words.pop("kind", page.kind)) != page.kind:
            _change_kind(gm, page, kind)
        if page.character:
            edit_character(gm, page.character, **words)
            page.refresh_from_db()
        else:
            page.change(**words)
        if _as_players_see(page) != seen:
            publish(gm, page.audience)


def set_picture(gm: Member, page: Page, picture: Picture | None) -> None:
    """`picture` is an unsaved one from `read_picture`, or None to remove it."""
    with preparing(gm, page):
        page.refresh_from_db()
        if page.character:
            replace_portrait(gm, page.character, picture)
            return
        earlier = page.picture_id
        page.change(picture=picture and store_picture(gm.campaign, picture))
        discard_if_unused(earlier)
        publish(gm, page.audience)


def delete_page(gm: Member, page: Page) -> None:
    """Links to it become links to nothing. What players were told, and wrote on it, stays."""
    with preparing(gm, page):
        page.refresh_from_db()
        if page.character:
            delete_character(gm, page.character)
        else:
            publish(gm, page.audience)
            page.delete()


def show_page(gm: Member, page: Page, characters: Iterable[Character] | None = None) -> None:
    """With no characters it is known to everyone, including whoever joins later.

    Each who had not heard of it gets a line in their journal, which is how they notice.
    """
    with preparing(gm, page):
        page.refresh_from_db()
        party = Character.objects.known_to(gm).party()
        knowing = set(page.showings.values_list("character", flat=True))
        chosen = party if characters is None else characters
        readers = [character for character in chosen if character.id not in knowing]
        if not page.hidden or not (readers or characters is None):
            raise Refusal(f"They know of {page} already.")
        if any(reader.is_npc for reader in readers):
            raise Refusal("Only a player’s character is shown a page.")
        to_whom = "everyone" if characters is None else sorted_names(readers)
        with recording(
            gm, Act.Kind.SHOWING, f"You showed {page} to {to_whom}", subject=page
        ) as act:
            PageShowing.objects.bulk_create(
                PageShowing(campaign=gm.campaign, page=page, character=reader, session=act.session)
                for reader in readers
            )
            if characters is None:
                act.data["to_everyone"] = True
                _set_hidden(page, hidden=False)
                publish(gm, EVERYONE)
            if readers:
                words = ": ".join(filter(None, (page.name, for_players(page.role)))).rstrip(".")
                journal.introduce(gm, readers, page, f"You now know of {words}.")


def take_back_showing(undo: Undo, **kwargs: Any) -> None:
    """Receives `act_undone`. Those who knew of the page before still do."""
    act = undo.act
    pages = Page.objects.filter(id__in=filter(None, [act.subject_id])).select_related("character")
    if act.kind != Act.Kind.SHOWING or not (page := pages.first()):
        return
    publish(undo.gm, page.audience)
    page.showings.filter(act=act).delete()
    if act.data.get("to_everyone"):
        _set_hidden(page, hidden=True)


def hide_page(gm: Member, page: Page, character: Character | None = None) -> None:
    """From one who was shown it or, with None, from everyone. Journals keep what they say."""
    with preparing(gm, page):
        page.refresh_from_db()
        if character and not page.hidden:
            raise Refusal(f"Everyone knows of {page} now. Hide it from them all first.")
        if page.character and not page.character.is_npc:
            raise Refusal("A player’s character cannot be hidden.")
        publish(gm, character.controllers if character else page.audience)
        (page.showings.filter(character=character) if character else page.showings.all()).delete()
        _set_hidden(page, hidden=True)


def _set_hidden(page: Page, *, hidden: bool) -> None:
    page.hidden = hidden
    named = page.character or page
    named.hidden = hidden
    named.save(update_fields=["hidden"])


def _as_players_see(page: Page) -> tuple[str, ...]:
    return page.kind, page.name, page.role, page.description


def _npc_for(page: Page) -> Character:
    same = ("id", "campaign", "name", "role", "description", "gm_notes", "picture_id", "hidden")
    fields = {name: getattr(page, name) for name in same}
    portrait_id = fields.pop("picture_id")
    return Character(status=Character.Status.IN_PLAY, portrait_id=portrait_id, **fields).assign()


def _change_kind(gm: Member, page: Page, kind: str) -> None:
    if page.character:
        raise Refusal("A person has a sheet, so their page cannot become another kind.")
    if kind == Page.Kind.PERSON:
        check_room_for_characters(gm, Character.objects.known_to(gm).count() + 1)
        npc = _npc_for(page)
        npc.save_base(force_insert=True)  # its `save` would make a second page
        page.change(kind=kind, character=npc)
    else:
        page.change(kind=kind)


def _set_other_names(gm: Member, page: Page, names: Sequence[str]) -> None:
    """A name that stays keeps the record of which players know it."""
    wanted = _distinct(names, page.name)
    for alias in page.aliases.all():
        if name := wanted.pop(alias.name_words, None):
            alias.name = name
            alias.save(update_fields=["name"])
        else:
            if alias.public or alias.known_by.exists():
                publish(gm, page.audience)
            alias.delete()
    for name in wanted.values():
        page.aliases.create(campaign=gm.campaign, name=name)


def _distinct(names: Sequence[str], own_name: str) -> dict[str, str]:
    """Without repeats or the page's own name, and keyed by their folded words."""
    useless = ("", searchable(own_name))
    by_words = {words: name for name in names if (words := searchable(name)) not in useless}
    if len(by_words) > limits.OTHER_NAMES or any(
        len(name) > limits.NAME for name in by_words.values()
    ):
        raise Refusal(
            f"A page can have {limits.OTHER_NAMES} other names, of {limits.NAME} characters each."
        )
    return by_words
