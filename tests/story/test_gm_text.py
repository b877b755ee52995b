"""What the GM marks as theirs stays theirs, in any field and by any route."""

import pytest
from django.apps import apps

from campaign.models import GameSession, SignallingQuerySet
from campaign.services.sessions import end_session
from characters.models import Character
from characters.services.counters import add_counters
from rolls.models import Call, CallOption, Deception, Fact, JournalEntry, Roll
from rolls.services.calls import make_call
from rolls.services.corrections import void_roll
from rolls.services.knowledge import journal
from rolls.services.knowledge.attempts import examine, roll_for
from rolls.services.knowledge.improvising import make_statement
from rolls.services.knowledge.wording import Wording, word_results
from rolls.services.other_rolls import roll_dice
from rulebook.refusal import Refusal
from story.models import Handout, Note, NoteToSelf
from story.services.gm_text import PLAYERS_READ
from story.services.handouts import Authenticity, create_handout, edit_handout, show_handout
from story.services.permissions import preparing
from story.upgrades import move_marked_text
from tests.helpers import soup, words
from tests.story.preparing import fact, show, submit, write_handout
from tests.transfer.bringing import bring, export, preview

MARKED = "Ink %%wolf%% and [[The wolf|oil]]."


@pytest.fixture
def ann(gempunks):
    return gempunks.character("Ann", gempunks.player)


def all_that_the_player_reads(table, ann):
    names = ("table:table", "rolls:journal", "rolls:history", "characters:list")
    pages = [table.get(table.player, name) for name in names]
    pages += [
        table.get(table.player, "rolls:recap", session) for session in GameSession.objects.all()
    ]
    npcs = Character.objects.filter(player=None, hidden=False)
    pages += [table.get(table.player, "story:page", npc) for npc in npcs]
    assert {page.status_code for page in pages} == {200}
    exported = export(table, "journal", ann, who=table.player)
    return b"".join([exported, *(page.content for page in pages)]).decode()


def finds(table, query):
    def hits(query):
        pages = (
            table.get(table.player, view, q=query) for view in ("story:search", "rolls:history")
        )
        return [words(page).count("and oil") for page in pages]

    return hits(query) != hits("zebra")


def notes_to_self():
    return [note.text for note in NoteToSelf.objects.order_by("created_at")]


def test_a_note_pasted_into_the_handout_form_keeps_its_secrets(gempunks, ann):
    pasted = "---\nby: the wolf\n---\nTrust [[Wolf Queen|the nurse]].\n\n> [!secret]\n> A wolf."
    handout = write_handout(gempunks, "A note %%wolf%%", text=pasted, notes="Mine.")
    assert (handout.title, handout.text) == ("A note", "Trust the nurse.")
    page = soup(gempunks.get(gempunks.gm, "story:handout", handout))
    assert page.find(id="paper").text.strip() == "Trust the nurse."
    assert all(kept in page.find(id="notes").text for kept in ("Mine.", "by: the wolf", "Queen"))
    show(gempunks, handout, ann)
    assert "wolf" not in all_that_the_player_reads(gempunks, ann).lower()
    submit(gempunks, "story:edit_handout", handout)
    assert Handout.objects.get().notes == handout.notes


def test_every_field_that_players_read_moves_its_marks(gempunks, ann):
    gm, session = gempunks.gm, gempunks.start_session()
    npc = gempunks.character("Orrin")
    with preparing(gm):
        npc.role = npc.description = MARKED
        npc.save(update_fields=["role", "description"])
    held = fact(gempunks, MARKED, "Nature", answer=MARKED, always_held=True)
    roll_for(gm, held, [ann])
    word_results(gm, held, [Wording([held.attempt_set.get().id], MARKED)])
    make_statement(gm, npc, MARKED, honest=False, listeners=[ann], roll_now=True)
    journal.tell(gm, [ann, npc], "Told %%a telling's wolf%%", MARKED)
    option = CallOption(skill=gempunks.skill("Nature"))
    make_call(gm, Call(task="Climb <!-- a call's wolf", visibility="open"), [ann], [option])
    void_roll(gm, roll_dice(gm, "d6", "Rats (GM: a roll's wolf)"), "Slip %%a void's wolf%%")
    end_session(gm, session, title=MARKED, summary="Rain.\n\n**GM note:** a recap's wolf")

    read = all_that_the_player_reads(gempunks, ann)
    assert "Ink and oil." in read
    assert "wolf" not in read
    assert (finds(gempunks, "ink"), finds(gempunks, "wolf")) == (True, False)
    for notes in (Fact.objects.get().notes, Deception.objects.get().notes, npc.page.gm_notes):
        assert "wolf" in notes
    assert "a recap's wolf" in GameSession.objects.get().gm_notes
    for source in ("telling", "call", "roll", "void"):
        assert sum(f"a {source}'s wolf" in note for note in notes_to_self()) == 1


def test_no_such_field_can_be_stored_in_bulk_unseen():
    assert all(isinstance(model.objects.all(), SignallingQuerySet) for model in PLAYERS_READ)


def test_a_new_counter_or_clock_leaves_its_marks_with_the_gm(gempunks, ann):
    add_counters(gempunks.gm, [None, ann], MARKED, maximum=6, visibility="everyone")
    read = all_that_the_player_reads(gempunks, ann)
    assert "and oil" in read
    assert "wolf" not in read
    assert "wolf" in notes_to_self()[0]


def test_words_that_are_all_the_gm_s_are_refused(gempunks, ann):
    with pytest.raises(Refusal, match="Players would read nothing of “%%Tell her later”"):
        journal.tell(gempunks.gm, [ann], "%%Tell her later")
    reply = submit(gempunks, "story:new_handout", title="GM: a decoy", text="Dear Ann")
    assert "Players would read nothing" in words(reply)
    assert not any(model.objects.exists() for model in (JournalEntry, Handout, NoteToSelf))


def test_a_player_s_own_marks_stay_even_when_the_gm_adds_to_their_page(gempunks, ann):
    (entry,) = journal.tell(gempunks.gm, [ann], "Run.")
    bo = gempunks.character("Bo", gempunks.other)
    (retold,) = journal.retell(gempunks.player, entry, [bo], "I am 100%% sure.")
    assert retold.text == "I am 100%% sure."

    page = Note.objects.create(campaign=gempunks.campaign, text="## Secrets\n- The duke bites")
    with preparing(gempunks.gm):
        page.text += "\n- So does his dog %%wolf%%"
        page.save()
    assert Note.objects.get().text == "## Secrets\n- The duke bites\n- So does his dog"
    assert notes_to_self()[0].startswith("wolf")


@pytest.mark.parametrize("where", ["the party's page", "a notebook", "a description"])
def test_a_text_that_a_player_can_edit_keeps_none_of_the_gm_s_targets(gempunks, ann, where):
    theirs = "Ask [[Orrin|the boss]]."
    if where == "a description":
        row, field = ann, "description"
    else:
        owner = ann if where == "a notebook" else None
        row, field = Note(campaign=gempunks.campaign, character=owner), "text"
    setattr(row, field, theirs)
    row.save()
    added = "[[Bo]] met [[Wolf 1|a nurse]] at [home](wolf%202.md) ![[wolf 3.png]] %%wolf 4%%"
    with preparing(gempunks.gm):
        setattr(row, field, f"{theirs} {added}")
        row.save()
    row.refresh_from_db()
    assert getattr(row, field) == f"{theirs} [[Bo]] met a nurse at home"
    kept = " ".join([ann.gm_notes, *notes_to_self()]).lower()
    assert all(f"wolf {number}" in kept for number in range(1, 5))


def test_text_that_was_stored_with_its_marks_stops_showing_them(gempunks, ann):
    gm, session = gempunks.gm, gempunks.start_session()
    make_statement(gm, gempunks.character("Orrin"), "No.", honest=True, listeners=[ann])
    show_handout(gm, create_handout(gm, "A note", "Ink."), [ann])
    roll_for(gm, fact(gempunks, "Who?", "Nature"), [ann])
    end_session(gm, session)
    for model in (Handout, Fact, Deception, JournalEntry, Roll, GameSession, "characters.Page"):
        model = apps.get_model(model) if isinstance(model, str) else model
        fields = {"title", "text", "question", "about", "summary", "role"}
        fields &= {field.name for field in model._meta.fields}
        model.objects.exclude(id=ann.id).update(**dict.fromkeys(fields, MARKED))
    Roll.objects.update(what="Nature %%Only here%%")
    assert "wolf" in all_that_the_player_reads(gempunks, ann)

    move_marked_text(lambda label: apps.get_model(label).objects.all())
    assert "wolf" not in all_that_the_player_reads(gempunks, ann)
    assert (finds(gempunks, "ink"), finds(gempunks, "wolf")) == (True, False)
    assert "[[The wolf]]" in Handout.objects.get().notes
    assert notes_to_self() == ["Only here"]


ADVENTURE = """# The Salt Stair
## The landing
See [[Orrin|the ferryman]].

### Handout: A likeness %%wolf 1%%
![[wolf 2.png|250]]
Seen by [[Wolf 3#North wall]]. <!-- wolf 4 -->
![[wolf 5.png]]

> [!secret]- For the GM
> wolf 6

#### DM Notes
wolf 7

### Handout: A card
Come on Friday.

**GM note:** wolf 8

### NPC: Orrin
Role: Ferryman %%wolf 9%%
Description: Wet boots.
> [!gm]
> wolf 10

### Lie: I was home. %%wolf 11%%
Said by: Orrin
Truth: He shivers.
{{note
wolf 12
}}

### Fact: Who rows? %%wolf 13%%
Answer: Orrin does. ![[wolf 14.png]]
He is paid in salt.
%%
### Fact: wolf 15?
Clue: wolf 16
%%
Clue: A ferryman.
"""


def test_an_import_moves_marked_text_and_previews_what_players_will_read(gempunks):
    page = preview(gempunks, "adventure", ADVENTURE)
    assert [text.text for text in soup(page).select(".import-read .serif")] == [
        *("Seen by North wall.", "Come on Friday.", "Ferryman", "Wet boots.", "He shivers."),
        *("Orrin does.\nHe is paid in salt.", "A ferryman."),
    ]
    assert "2 pictures were not supplied: “wolf 2.png” and “wolf 5.png”" in words(page)

    bring(gempunks, "adventure", ADVENTURE)
    npc, lie = Character.objects.get(), Deception.objects.get(handout=None)
    rows = [*Handout.objects.all(), lie, Fact.objects.get()]
    assert [str(row) for row in rows] == ["A likeness", "A card", "I was home.", "Who rows?"]
    notes = " ".join([npc.gm_notes, *(row.notes for row in rows)]).lower()
    assert [n for n in range(1, 17) if f"wolf {n}" not in notes] == []
    assert npc.scene_items.get().scene.notes == "See [[Orrin|the ferryman]]."


def test_an_old_copy_of_a_forgery_tells_its_own_secret(gempunks, ann):
    gm = gempunks.gm
    bo, cy = (gempunks.character(name, gempunks.other) for name in ("Bo", "Cy"))

    def forged(truth):
        return Authenticity(honest=False, total=-20, truth=truth)

    handout = create_handout(gm, "A will", "All to Ann.", authenticity=forged("Typo."))
    (old,) = show_handout(gm, handout, [ann])
    edit_handout(gm, handout, "A will", "All to Ann.", None, forged("The reeve wrote it."))
    edit_handout(gm, handout, "A will", "All to Bo.", None, forged("The duke wrote it."))
    (new,) = show_handout(gm, handout, [bo])
    (passed_on,) = journal.retell(gempunks.player, old, [cy], old.text)
    learned = [examine(gm, entry).entry.text.split("\n")[-1] for entry in (old, passed_on, new)]
    assert learned == ["The reeve wrote it.", "The reeve wrote it.", "The duke wrote it."]
