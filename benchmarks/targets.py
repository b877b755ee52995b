"""The main pages and buttons, each against its target."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from urllib.parse import urlencode

from benchmarks import load
from benchmarks.bench import Bench, Campaign, Campaigns
from benchmarks.results import Column
from benchmarks.wire import Browser
from tests.hosting.conftest import POSTGRESQL
from tests.hosting.installation import CHECKOUT

SLOW_TRIES = 5  # for what takes a good part of a second
SEARCH_TARGET = 4 if POSTGRESQL else 5  # PostgreSQL is allowed twice each target, so 8
SEARCHES = ("basilisk", "veteran", "success history", "v")  # from no match to nearly all


def time_one_table(bench: Bench, campaigns: Campaigns, column: Column) -> None:
    def page(campaign: Campaign, url: str, viewers: slice = slice(2)) -> list[float]:
        browsers = bench.browsers(campaign)[viewers]
        return [bench.in_baselines(partial(browser.get, url)) for browser in browsers]

    small, long, _ = campaigns
    column.figures("Memory at rest", bench.megabytes(), most=120, unit=" MB")
    column.figures(
        "First load of the Table, compressed", _first_load(bench, small), most=200, unit=" kB"
    )
    rollers = [
        (campaign, browser)
        for campaign in (small, long)
        for browser in bench.browsers(campaign)[:2]
    ]
    rolls = (bench.in_baselines(partial(campaign.roll, browser)) for campaign, browser in rollers)
    column.figures("Roll", *rolls, most=2)
    column.figures("Sheet", *page(small, small.urls["characters:sheet"]), most=4.5)
    for played in (small, long):
        size, history = f"{played.rolls:,} rolls", played.urls["rolls:history"]
        column.figures(f"The GM's Table, {size}", *page(played, played.table, slice(1)), most=6)
        column.figures(
            f"A player's Table, {size}", *page(played, played.table, slice(1, 2)), most=6
        )
        column.figures(f"History, {size}", *page(played, history), most=2.5)
    column.figures("The same, last page", *page(long, f"{history}?oldest=1"), most=2.5)
    filters = _filters(bench.browsers(long)[1], history)
    filtered = [figure for query in filters for figure in page(long, f"{history}?{query}")]
    column.figures("The same, filtered", *filtered, most=6)
    column.figures("The same, searched", *_searches(bench, long), most=SEARCH_TARGET)
    column.figures(f"Statistics, {size}", *page(long, long.urls["rolls:statistics"]), most=20)
    column.figures("Disk for a roll", long.bytes_per_roll / 1000, most=1.5, unit=" kB")

    delay, _ = load.until_all_have_it(bench, long, partial(_roll, long))
    column.figures("Roll until five other members have it", delay, most=15)
    share, rate = load.throughput(bench, long)
    column.note(
        "Rolls a second with 8 clients, as a share of the baseline's rate",
        f"{share:.2f} ({rate:.0f})",
        "at least 0.45",
    )
    column.figures("Memory after all that", bench.megabytes(), unit=" MB")


def time_club(bench: Bench, campaigns: Campaigns, column: Column) -> None:
    small, _, club = campaigns
    gm, player, *_ = bench.browsers(club)
    numbers = count()

    def ask() -> None:
        question = {"question": f"Why did lamp {next(numbers)} go out?", "skills": club.skill}
        gm.tap(club.urls["rolls:ask"], **question, characters=club.party, roll_now="on")

    def edit(route: str, field: str) -> float:
        """The form is read afresh before each try, and is not timed."""
        form: dict[str, list[str]] = {}

        def fill_in() -> None:
            form.clear()
            form.update(gm.form(club.urls[route]))
            form[field] = [str(1000 + next(numbers))]

        def save() -> None:
            """An edit that moves sheets is timed up to the page that asks the GM to confirm."""
            status = gm.post(club.urls[route], form).status
            assert status < 400, f"{route} gave {status}"

        return bench.in_baselines(save, fill_in, SLOW_TRIES)

    column.figures("Roll", bench.in_baselines(partial(club.roll, player)), most=15)
    for name, browser in (("The GM's", gm), ("A player's", player)):
        table = bench.in_baselines(partial(browser.get, club.table))
        column.figures(f"{name} Table", table, most=15)
    column.figures(
        f"Search History, {club.rolls:,} rolls", *_searches(bench, club), most=SEARCH_TARGET
    )
    column.figures("Edit a skill", edit("characters:edit_skill", "description"), most=25)
    column.figures("Edit the house rules", edit("characters:house_rules", "points"), most=25)
    for campaign, members, most in ((small, 4, 25), (club, len(club.sessions), 200)):
        party = campaign.party[-3:] if campaign is small else campaign.party
        act = partial(_call_and_roll, campaign, party)
        delay, signals = load.until_all_have_it(bench, campaign, act, members, SLOW_TRIES)
        row = f"Call and roll for {len(party)}, until all {members} members have it"
        column.figures(row, delay, most=most)
        column.note(f"The signals that those {members} get", str(signals), str(members))
    asking = bench.in_baselines(ask, tries=SLOW_TRIES)
    column.figures(f"Ask a question and roll it for all {len(club.party)}", asking, most=60)
    column.figures("Disk for a roll", club.bytes_per_roll / 1000, most=1.5, unit=" kB")


def _roll(campaign: Campaign, browsers: list[Browser]) -> None:
    campaign.roll(browsers[1])


def _call_and_roll(campaign: Campaign, party: list[str], browsers: list[Browser]) -> None:
    campaign.call_and_roll(browsers[0], party)


def _first_load(bench: Bench, campaign: Campaign) -> float:
    """The GM's Table, its scripts and styles and every font, with nothing cached, in kB."""
    gm = bench.browsers(campaign)[0]
    tags = gm.read(campaign.table).select("script[src], link[rel=stylesheet], link[rel=icon]")
    paths = {campaign.table, *(str(tag.get("src") or tag["href"]) for tag in tags)}
    fonts = sum(font.stat().st_size for font in (CHECKOUT / "static").rglob("*.woff2"))
    return (fonts + sum(len(gm.get(path)) for path in paths)) / 1000


def _searches(bench: Bench, campaign: Campaign) -> Iterator[float]:
    for browser in bench.browsers(campaign)[:2]:
        for words in SEARCHES:
            url = f"{campaign.urls['rolls:history']}?{urlencode({'q': words})}"
            yield bench.in_baselines(partial(browser.get, url))


def _filters(browser: Browser, history: str) -> Iterator[str]:
    """A date, and the first and last choice of each menu."""
    yield "until=2020-01-01"
    for name, choices in browser.choices(f"{history}?filters=open").items():
        yield from (urlencode({name: choice}) for choice in (choices[0], choices[-1]))
