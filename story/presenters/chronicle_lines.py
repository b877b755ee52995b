"""The lines of a chronicle, from journals, rolls and acts. Their wording is fixed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce, Left
from django.utils.text import Truncator

from campaign.markdown import plain_text
from campaign.models import EVERYONE, GMS, Act, Audience, Member
from campaign.text import in_quotes, sorted_names
from characters.models import CounterChange, Page
from rolls.models import JournalEntry, MakerCheck, Roll
from rolls.models.rolls import NOT_A_CHECK
from rolls.models.visibility import Visibility, is_public
from rolls.presenters.knowledge.holdings import band_believed
from rolls.services.knowledge.secret_resolution import NO_IDEA
from rulebook.knowledge import DECEPTION_KINDS, Band
from rulebook.numbers import signed
from story.models import Mystery
from story.services.prose import READ_ALOUD

EXCERPT = 240
WORDS_IN_BRIEF = 8
# In some games a roll in four is critical, and those would bury the story.
MOST_BARE_CRITICALS = 5
ENTRY_COLUMNS = (
    *("id", "created_at", "session", "question", "speaker", "heard_from", "how"),
    *("is_handout", "said_aloud", "attempt", "deception", "page", "act__kind"),
    *("character__name", "character__player"),
)
# What would say whether the words are true. Only a GM's query reads these.
GM_COLUMNS = (
    *("altered", "retells__character__player"),
    *("deception__kind", "deception__honest", "deception__maker__name"),
)
ROLL_COLUMNS = (
    *("id", "created_at", "session", "who", "what", "about", "outcome", "effect", "contest"),
    *("visibility", "player", "reveal", "callee__call", "witness__about", "witness__effect"),
)


class Period(NamedTuple):
    """Some sessions, with the time after each until the next one starts."""

    session_ids: list[UUID]
    since: datetime
    until: datetime | None

    def covers(self, field: str = "created_at") -> Q:
        before_the_next = Q(**{f"{field}__lt": self.until}) if self.until else Q()
        return Q(**{f"{field}__gte": self.since}) & before_the_next

    def in_sessions(self) -> Q:
        return Q(session__in=self.session_ids)

    def holds(self) -> Q:
        # The first condition lets the database seek. Its slack is for a clock that stepped back.
        not_before = Q(created_at__gte=self.since - timedelta(days=1))
        return not_before & (self.in_sessions() | Q(self.covers(), session=None))


@dataclass
class ChronicleLine:
    id: UUID
    at: datetime
    session_id: UUID | None  # without one, it is placed by its time
    mark: str  # a band for a GM; else "met", "shown", "learned", "retold" or "roll"
    words: str  # with `quote`, only what the audience knows
    quote: str = ""
    verdict: str = ""  # for a GM
    audience: Audience = GMS
    unknown_to: str = ""  # for a GM who is writing a summary: the other players

    @property
    def sentence(self) -> str:
        return self._with(self.quote)

    @property
    def in_brief(self) -> str:
        """For a timeline that is read at a glance. A question says enough without its answer."""
        start = "" if self.words.endswith("”") else Truncator(self.quote).words(WORDS_IN_BRIEF, "…")
        return self._with(start + "”" * (start.count("“") > start.count("”")))

    def _with(self, quote: str) -> str:
        sentence = f"{self.words}: {quote}" if quote else self.words
        return sentence if sentence.endswith(tuple(".?!…”")) else f"{sentence}."


def lines_in(viewer: Member, period: Period) -> Iterator[ChronicleLine]:
    yield from _from_journals(viewer, period)
    yield from _from_rolls(viewer, period)
    yield from _from_deceptions(viewer, period)
    yield from _for_gm(viewer, period) if viewer.is_gm else _own_retellings(viewer, period)


def _from_journals(viewer: Member, period: Period) -> Iterator[ChronicleLine]:
    """One line for all who were given the same words in the same way."""
    entries = JournalEntry.objects.readable_by(viewer).filter(period.holds())
    columns: dict[str, Any] = {"start": Left("text", EXCERPT + 1)}
    if viewer.is_gm:
        columns["result"] = Coalesce("attempt__band", "band")
    stored = ENTRY_COLUMNS + GM_COLUMNS if viewer.is_gm else ENTRY_COLUMNS
    rows = entries.reverse().values(*stored, **columns)
    groups: dict[Hashable, list[dict[str, Any]]] = defaultdict(list)
    same = ("session", "question", "start", "speaker", "heard_from", "is_handout", "result")
    for row in rows:
        groups[tuple(row.get(column) for column in same)].append(row)
    blanks = {NO_IDEA, *(kind.nothing_found for kind in DECEPTION_KINDS.values())}
    page_ids = {row["page"] for row in rows if row["page"]}
    pages = Page.objects.known_to(viewer).filter(id__in=page_ids).only("name", "kind").in_bulk()
    for group in groups.values():
        first = group[0]
        who = sorted_names({row["character__name"] for row in group})
        players = (row["character__player"] for row in group)
        quote = "" if first["said_aloud"] or first["start"] in blanks else _excerpt(first["start"])
        wording = _told(first, who, quote, pages.get(first["page"]))
        line = ChronicleLine(first["id"], first["created_at"], first["session"], *wording)
        line.audience = Audience.gms_and(*players, first.get("retells__character__player"))
        if viewer.is_gm:
            _add_verdict(line, first)
        # A player's failure is left out by its stock words alone. If one that the GM had worded
        # were left out too, its absence would reveal that it was one.
        is_blank = first["start"] in blanks or first.get("result") == Band.NO_IDEA
        if not is_blank or first["speaker"] or line.mark == Band.FALSEHOOD:
            yield line


def _told(entry: dict[str, Any], who: str, quote: str, page: Page | None) -> tuple[str, str, str]:
    """The mark, the words and the quote."""
    question, teller = entry["question"], entry["heard_from"]
    if teller and entry["is_handout"]:
        return "retold", f"{teller} passed {question or 'a handout'} to {who}", ""
    if teller:
        about = f" about {in_quotes(question)}" if question else ""
        return "retold", f"{teller} told {who}{about}", quote and in_quotes(quote)
    if entry["is_handout"] and question == READ_ALOUD:
        return "shown", f"{who} heard", plain_text(quote, for_players=True)
    if entry["is_handout"]:
        return "shown", f"{who} saw {question or 'a handout'}", ""
    if page and entry["act__kind"] == Act.Kind.SHOWING:
        return "met", f"{who} {'met' if page.kind == Page.Kind.PERSON else 'heard of'} {page}", ""
    if entry["speaker"]:
        return (
            "learned",
            f"{entry['speaker']} said to {who}",
            f"{in_quotes(question)} {quote}".strip(),
        )
    if not question:
        return "learned", f"{who} learned", quote
    is_examination = entry["deception"] and entry["attempt"]
    verb = "examined" if is_examination else "looked into" if entry["how"] else "learned of"
    return "learned", f"{who} {verb} {in_quotes(question)}", quote


def _add_verdict(line: ChronicleLine, entry: dict[str, Any]) -> None:
    band, kind, honest = entry["result"], entry["deception__kind"], entry["deception__honest"]
    if entry["altered"]:
        line.verdict = "In other words"
    elif not band or entry["is_handout"]:
        return
    elif kind is None:
        line.verdict = "" if band == Band.ANSWER else Band(band).label
        line.mark = line.mark if entry["heard_from"] else band
    elif not honest:
        line.mark = band_believed(band, kind, honest)
        maker = entry["deception__maker__name"]
        by = f" by {maker}" if maker and maker != entry["speaker"] else ""
        fate = "believed" if line.mark == Band.FALSEHOOD else "seen through"
        line.verdict = f"{DECEPTION_KINDS[kind].if_false}{by}, {fate}"


def _from_rolls(viewer: Member, period: Period) -> Iterator[ChronicleLine]:
    """Criticals, contests, actions, and the calls for which the GM named a task."""
    for_a_task = Q(callee__isnull=False) & ~Q(about="") & ~Q(outcome="")
    had_effect = Q(kind__in=[Roll.Kind.ACTION, Roll.Kind.OPPOSED]) & (
        ~Q(effect="") | Q(witness__effect__gt="")
    )
    rolls = Roll.objects.outcome_known_to(viewer).not_voided().filter(period.in_sessions())
    rolls = rolls.with_witness(viewer).filter(Q(critical=True) | for_a_task | had_effect)
    groups: dict[UUID, list[dict[str, Any]]] = defaultdict(list)
    # Asked to sort them, SQLite would walk through all of the campaign's rolls.
    rows = rolls.exclude(kind__in=Roll.AT_A_SECRET).order_by().values(*ROLL_COLUMNS)
    for row in sorted(rows, key=itemgetter("created_at", "id")):
        row |= {name: row[f"witness__{name}"] or row[name] for name in ("about", "effect")}
        groups[row["callee__call"] or row["contest"] or row["id"]].append(row)
    bare_criticals = Counter[UUID]()
    for group in groups.values():
        first = group[0]
        if not (first["about"] or first["effect"] or first["contest"]):
            bare_criticals[first["session"]] += 1
            if bare_criticals[first["session"]] > MOST_BARE_CRITICALS:
                continue
        skills = " against ".join(dict.fromkeys(row["what"] for row in group))
        words = skills if first["contest"] else first["about"] or first["what"]
        line = ChronicleLine(
            first["id"], first["created_at"], first["session"], "roll", words, _results(group)
        )
        line.audience = _known_to_all_of(group)
        yield line


def _results(rolls: list[dict[str, Any]]) -> str:
    """`Failure for Petra; Success for Quill and Tam`, or what an action came to."""
    by_outcome, effects = defaultdict(set), []
    for row in rolls:
        if row["effect"]:
            effect = ", ".join(row["effect"].splitlines()).removesuffix(".")
            is_verb = row["contest"] and " " not in effect  # "Wins" or "Loses"
            effects.append(f"{row['who']} {effect.lower() if is_verb else f'– {effect}'}")
        else:
            by_outcome[row["outcome"]].add(row["who"])
    outcomes = (f"{outcome} for {sorted_names(who)}" for outcome, who in by_outcome.items())
    return "; ".join([*effects, *outcomes])


def _known_to_all_of(rolls: list[dict[str, Any]]) -> Audience:
    """Those who know every one of these results. A blind roller does not know their own."""
    hidden = [
        row for row in rolls if not is_public(row["visibility"], revealed=bool(row["reveal"]))
    ]
    if any(row["witness__about"] or row["witness__effect"] for row in rolls):
        return GMS  # a hidden NPC is named
    if not hidden:
        return EVERYONE
    knowers = {row["player"] if row["visibility"] == Visibility.PRIVATE else None for row in hidden}
    return Audience.gms_and(*knowers) if len(knowers) == 1 else GMS


def _from_deceptions(viewer: Member, period: Period) -> Iterator[ChronicleLine]:
    """What players' characters said or forged.

    A player's lines come from their rolls alone, so they show nothing that the GM did afterwards.
    """
    rolls = Roll.objects.known_to(viewer).not_voided().filter(NOT_A_CHECK, period.in_sessions())
    # Of the rolls at a deception, only an examiner's has a known level.
    rolls = rolls.filter(kind=Roll.Kind.DECEPTION, visibility=Visibility.BLIND, known_level=None)
    if viewer.is_gm:  # who has a line for each examiner instead
        examined = MakerCheck.objects.filter(
            roll=OuterRef("id"), deception__attempt_set__isnull=False
        )
        rolls = rolls.exclude(Exists(examined))
    for row in rolls.values("id", "created_at", "session", "who", "what", "about", "player"):
        words, quote = f"{row['who']} used {row['what']}", in_quotes(row["about"])
        audience = Audience.gms_and(row["player"])
        yield ChronicleLine(
            row["id"], row["created_at"], row["session"], "learned", words, quote, "", audience
        )


def _own_retellings(player: Member, period: Period) -> Iterator[ChronicleLine]:
    """From the player's own acts, since the hearers' journals are not theirs to read."""
    acts = Act.objects.filter(
        period.holds(), kind=Act.Kind.RETELLING, author=player, undone_at=None
    )
    for act_id, at, session_id, words, text in acts.filter(campaign=player.campaign_id).values_list(
        "id", "created_at", "session", "words", Left("text", EXCERPT + 1)
    ):
        yield ChronicleLine(
            act_id, at, session_id, "retold", words, text and in_quotes(_excerpt(text))
        )


def _for_gm(gm: Member, period: Period) -> Iterator[ChronicleLine]:
    """Mysteries that were solved, and how far each counter moved in each session."""
    acts = Act.objects.filter(period.in_sessions(), undone_at=None)
    changes = CounterChange.objects.filter(act__in=acts.values("id")).order_by("created_at")
    moves = defaultdict(list)
    for change in changes.select_related("act", "counter__character"):
        moves[change.counter, change.act.session_id].append(change)
    for (counter, session_id), own in moves.items():
        if amount := sum(change.amount for change in own):
            line = ChronicleLine(
                own[-1].id, own[-1].created_at, session_id, "roll", str(counter), signed(amount)
            )
            line.audience = counter.audience
            yield line
    solved = Mystery.objects.filter(period.covers("solved_at"), campaign=gm.campaign_id)
    for mystery in solved:
        assert mystery.solved_at
        yield ChronicleLine(
            mystery.id, mystery.solved_at, None, Band.ANSWER, "Solved", mystery.conclusion
        )


def _excerpt(text: str) -> str:
    line = " ".join(text[:EXCERPT].split())
    return f"{line}…" if len(text) > EXCERPT else line
