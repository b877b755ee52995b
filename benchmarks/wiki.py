"""Times the pages of the campaign that `wiki_campaign` builds, each against its target."""

from functools import partial
from typing import Any

from benchmarks.bench import Bench, Campaign, seconds
from benchmarks.results import Column
from benchmarks.stalls import MOST_BASELINES, rolls_during
from benchmarks.wire import Browser

MOST_FOR_A_PAGE, MOST_FOR_SEARCH, MOST_FOR_THE_CASEBOOK, MOST_KILOBYTES = 8, 5, 10, 300


def time_wiki(bench: Bench, built: dict[str, Any], column: Column) -> None:
    """Takes the result of `benchmarks.wiki_campaign.build`."""
    campaign, pages = Campaign(**built["campaign"]), built["pages"]
    gm, player = both = bench.browsers(campaign)[:2]
    sizes: list[int] = []

    def time(row: str, urls: list[str], browsers: list[Browser], most: float) -> None:
        jobs = [partial(browser.get, url) for url in urls for browser in browsers]
        sizes.extend(len(browser.download(url)) for url in urls for browser in browsers)
        column.figures(row, *map(bench.in_baselines, jobs), most=most)

    for label, url in pages.items():
        time(f"{label}, for the GM", [url], [gm], MOST_FOR_A_PAGE)
        time(f"{label}, for a player", [url], [player], MOST_FOR_A_PAGE)
    urls = campaign.urls
    time("The list of places", [f"{urls['story:pages']}?kind=place"], both, MOST_FOR_A_PAGE)
    time("Completing a link", [f"{urls['story:complete']}?q=ka"], both, MOST_FOR_A_PAGE)
    time("A scene of 10,000 words", [built["scene"]], [gm], MOST_FOR_A_PAGE)
    time("The Table with that scene", [campaign.table], [gm], MOST_FOR_A_PAGE)
    searches = [f"{urls['story:search']}?q={query}" for query in built["searches"]]
    time("Search", searches, both, MOST_FOR_SEARCH)
    journal = [f"{urls['rolls:journal']}?{query}" for query in built["journal"]]
    time("The casebook", journal, both, MOST_FOR_THE_CASEBOOK)
    time("Loose ends", [urls["story:loose_ends"]], [gm], MOST_FOR_THE_CASEBOOK)
    column.figures("The largest of these", max(sizes) / 1000, most=MOST_KILOBYTES, unit=" kB")


def time_folder(
    bench: Bench, built: dict[str, Any], empty: Campaign, vault: bytes, column: Column
) -> None:
    """Imports a vault of the same size, while someone rolls in the other campaign."""
    elsewhere, gm, url = (
        Campaign(**built["campaign"]),
        bench.browsers(empty)[0],
        empty.urls["transfer:import_folder"],
    )
    took: list[float] = []

    def bring() -> None:
        upload = gm.preview(url, "file", vault).select_one("[name=upload]")
        assert upload, "the folder was refused"
        gm.submit(url, {"upload": upload["value"], "confirm": ""})

    baseline, roll = bench.baseline_seconds(), partial(elsewhere.roll, bench.browsers(elsewhere)[1])
    p95, _ = rolls_during(lambda: took.append(seconds(bring)), roll, pause=0.25)
    column.figures("Previewing and importing it as a folder", *took, most=60, unit=" s")
    column.figures("A roll at another table meanwhile, p95", p95 / baseline, most=MOST_BASELINES)
