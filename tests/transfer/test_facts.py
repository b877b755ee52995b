import pytest

from rolls.models import Fact, Offer
from tests.helpers import soup, words
from tests.transfer.bringing import bring, export, press, preview, problems, read

TABLE = """question,kind,skills,dc,answer,notes
Who dug the canal?,Plot Hook,History; people,,Prisoners.,
What lives in it?,critical detail,Nature,11,Eels.,=1+1
"""
FACTS = [("Who dug it?", "History", 'The "Duke" did.', "Elves"), ("Why?", "", "Salt.", "")]


@pytest.mark.parametrize(
    "text",
    [
        'Who dug it? (History)\nAnswer: The "Duke" did.\nFalsehood: Elves\n\nWhy?\nAnswer: Salt.',
        'Canal notes\nQ: Who dug it?\nSkills: History\nA: The "Duke" did.\nFalsehood: Elves\n'
        "Q: Why?\nA: Salt.",
        "---\ntags: lore\n---\n# Canal\n## Who dug it?\n**Skills:** [[History]]\n\n**Answer:**\n"
        'The "[[Red Duke|Duke]]" did.\n\n**Falsehood**: Elves\n---\n## Why?\nAnswer:: Salt.',
        '1. Who dug it? [History]\n   - Answer – The "Duke" did.\n   - Falsehood – Elves\n'
        "2. Why? Answer: Salt.",
        "| Question | Skills | Answer | Falsehood |\n|-|-|-|-|\n| Who dug it? | History | "
        'The "[[Red Duke\\|Duke]]" did. | Elves |\n\nMore\n\n| Question | Falsehood | Answer |\n'
        "|-|-|-|\n| Why? | | Salt. |",
        'question\tskills\tanswer\tfalsehood\nWho dug it?\tHistory\tThe "Duke" did.\tElves\n\n'
        "More\nanswer\tquestion\nSalt.\tWhy?",
    ],
)
def test_each_form_gives_the_same_facts(gempunks, text):
    assert read(gempunks, "facts", text, "question", "skills", "answer", "falsehood") == FACTS


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Who?\nAnswer: The miller,\nwho then fled.", "The miller,\nwho then fled."),
        ("Who?\nAnswer: 2*3*4 of them & more", "2*3*4 of them & more"),
        (
            '| Question | Answer |\n|-|-|\n| Who? | "Ask no more."<br>He left. |',
            '"Ask no more."\nHe left.',
        ),
        ('question\tanswer\nWho?\t"Ask," he said.', '"Ask," he said.'),
        ("The miller's fate\nAnswer: He fled.", "He fled."),
    ],
)
def test_an_answer_arrives_whole(xina, text, answer):
    assert read(xina, "facts", text, "answer") == [(answer,)]


@pytest.mark.parametrize(
    "text",
    [
        "Who dug it? (History, DC 6)\nAnswer: Monks.\nGM note: They stayed.\n\nWhy?",
        "Question\tSkills\tDC\tNotes\nWho dug it?\tHistory\tDC 6\tThey stayed.\nWhy?\t\t\t",
    ],
)
def test_a_dc_with_no_kind_takes_the_kind_that_has_one(gempunks, text):
    bring(gempunks, "facts", text)
    assert set(Fact.objects.values_list("question", "kind", "dc", "notes")) == {
        ("Who dug it?", "critical_detail", 6, "They stayed."),
        ("Why?", next(iter(gempunks.campaign.game.fact_kinds)), None, ""),
    }


def test_they_are_stored_once_and_offered_to_nobody(gempunks):
    bring(gempunks, "facts", TABLE)
    gempunks.post(gempunks.gm, "transfer:import_facts", text=TABLE, confirm="")
    assert [(f.kind, f.dc, f.notes, f.skills.count()) for f in Fact.objects.reverse()] == [
        ("plot_hook", None, "", 2),
        ("critical_detail", 11, "=1+1", 1),
    ]
    assert Fact.objects.matching("eels").count() == 1
    assert not Offer.objects.exists()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (TABLE + "Who?,critical detail,,15,,", "Line 4: A critical detail's DC is never above 14"),
        (TABLE + "Who?,plot hook,,9,,", "Line 4: A plot hook always has DC 7"),
        (TABLE + '"Who?,plot hook,,,,', "Line 4: A cell opens a quotation mark"),
        (TABLE + "Who?,plot hook,,,Ann,Bo,Cy", "Line 4: “Cy” is past the last column"),
        (TABLE + "\nPrinted on Monday", "Line 5: “Printed on Monday” belongs to nothing"),
        ("| Question | Answer |\n|-|-|\n| Who? | Ann | Bo |", "Line 3: “Bo” is past the last"),
        ("Who?\nAnwser: Ann", "Line 2: “Anwser: Ann” has no label that is known. Did you mean"),
        ("Who?\nThe miller.", "Line 2: “The miller.” has no label"),
        ("Answer: Ann\nWho?", "Line 1: “Answer: Ann” has no question above it"),
        ("Who?\nAnswer: Ann\nAnswer: Bo", "Line 3: “Who?” has its answer already"),
    ],
)
def test_a_problem_names_its_line_and_cause(gempunks, text, problem):
    (reported,) = problems(gempunks, "facts", text)
    assert reported.startswith(problem)


def test_every_problem_is_given_in_order(gempunks):
    text = "question,kind,skills,dc\nWho?,rumour,Histery,x\n,,Nature,"
    assert [problem[:7] for problem in problems(gempunks, "facts", text)] == ["Line 2:"] * 3 + [
        "Line 3:"
    ]


def test_three_thousand_have_a_small_preview_and_take_few_queries(
    gempunks, django_assert_max_num_queries
):
    rows = "".join(f"Who lives at number {n}?,History,{'A tenant. ' * 20}\n" for n in range(3000))
    text = "question,skills,answer\n" + rows
    assert len(preview(gempunks, "facts", text.encode()).content) < 100_000
    with django_assert_max_num_queries(700):
        bring(gempunks, "facts", text.encode())
    assert len(read(gempunks, "facts", export(gempunks, "facts"), "question")) == 0
    assert Fact.objects.count() == 3000


def test_a_difficulty_is_a_name_or_a_number_and_an_unknown_name_is_answered_with_the_list(xina):
    text = "Who?\nDifficulty: complex\n\nWhy?\nDifficulty: -3"
    assert read(xina, "facts", text, "modifier") == [(-2,), (-3,)]
    (problem,) = problems(xina, "facts", "When?\nDifficulty: Hard")
    assert "Choose from: Effortless" in problem


def test_the_same_words_in_other_punctuation_share_the_stored_fact_s_locks(xina):
    for question in ("Who built the café?", "Who built the cafe"):
        bring(xina, "facts", f"question,answer\n{question},Masons.")
    first, second = Fact.objects.all()
    assert first.detail == second.detail


def test_a_corrected_fact_is_shown_and_changes_only_when_its_version_is_taken(xina):
    text = "question,skills,answer\nWho?,History,Monks. %%Not really.%%\nWhy?,,Salt."
    bring(xina, "facts", text)
    for unchanged in (text, "Who?", export(xina, "facts")):
        assert "nothing new" in words(preview(xina, "facts", unchanged))

    page = preview(xina, "facts", text.replace("Monks", "Nuns"))
    assert "The file differs from what is here" in words(page)
    assert [piece.text.strip() for piece in soup(page).select("del, ins")] == ["Monks.", "Nuns."]
    who = Fact.objects.get(answer="Monks.")

    page = press(xina, page, "Use the file's version")
    assert "changes to 1 fact" in words(page)
    press(xina, page, "Import")
    who.refresh_from_db()
    assert (who.answer, who.notes, who.skills.get().skill.name) == (
        "Nuns.",
        "Not really.",
        "History",
    )
    assert Fact.objects.count() == 2
