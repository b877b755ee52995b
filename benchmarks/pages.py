"""Every page, fragment and filter, and the buttons that play depends on."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from urllib.parse import urlencode

from benchmarks.bench import Bench, Campaign, Job, heading, report
from benchmarks.wire import Browser

DOWNLOADS = ("rolls:export_history", "transfer:export_archive")  # see transfers.py


def time_pages(bench: Bench, campaigns: list[Campaign]) -> None:
    who = [f"{name}, {each.rolls:,} rolls" for each in campaigns for name in ("GM", "Player")]
    heading("Pages and buttons, in baselines", "", *who)
    columns = [
        dict(_timings(bench, campaign, browser))
        for campaign in campaigns
        for browser in bench.browsers(campaign)[:2]
    ]
    for name in dict.fromkeys(name for column in columns for name in column):
        report(name, *(f"{column[name]:.1f}" if name in column else "" for column in columns))


def _timings(bench: Bench, campaign: Campaign, browser: Browser) -> Iterator[tuple[str, float]]:
    for name, job in _reads(campaign, browser):
        yield name, bench.in_baselines(job)
    yield "Roll", bench.in_baselines(partial(campaign.roll, browser))
    dice = partial(browser.tap, f"{campaign.path}dice/", notation="4d6+2")
    yield "Plain dice", bench.in_baselines(dice)
    plan = {"row": campaign.skill, f"{campaign.skill}-amount": 8}
    preview = partial(browser.tap, f"{campaign.sheet}plan/preview/", **plan)
    yield "Price a plan", bench.in_baselines(preview)
    if _first_page(browser, [f"{campaign.path}facts/"]):
        yield from _gm_buttons(bench, campaign, browser)


def _reads(campaign: Campaign, browser: Browser) -> Iterator[tuple[str, Job]]:
    yield "Sheet of 30 skills", partial(browser.get, campaign.sheet)
    for name, paths in campaign.pages.items():
        if name not in DOWNLOADS and (path := _first_page(browser, paths)):
            yield name, partial(browser.get, path)
    history = f"{campaign.path}history/"
    queries = {
        "last page": {"oldest": ""},
        "text": {"q": "basilisk"},
        "date": {"until": "2020-01-01"},
    }
    for menu in browser.read(history).select("form select[name]"):
        if values := [option["value"] for option in menu.select("option") if option["value"]]:
            queries[f"{menu['name']}, first choice"] = {str(menu["name"]): str(values[0])}
            queries[f"{menu['name']}, last choice"] = {str(menu["name"]): str(values[-1])}
    for name, query in queries.items():
        yield f"History by {name}", partial(browser.get, f"{history}?{urlencode(query)}")


def _gm_buttons(bench: Bench, campaign: Campaign, gm: Browser) -> Iterator[tuple[str, float]]:
    page, numbers = gm.read(campaign.path), count()
    party = [box["value"] for box in page.select("input[name=characters]")]

    def call() -> None:
        gm.tap(f"{campaign.path}calls/", pick=f"all:{campaign.skill}", roll_now="on")

    def close_calls() -> None:
        for card in gm.read(campaign.path).select("section.call[id]"):
            gm.tap(f"{campaign.path}calls/{str(card['id']).removeprefix('call-')}/", close="")

    def ask() -> None:
        fields = {"question": f"Why {next(numbers)}?", "answer": "So.", "characters": party}
        gm.tap(f"{campaign.path}facts/ask/", **fields, skills=campaign.skill, roll_now="on")

    yield "Call a check and roll for the party", bench.in_baselines(call, before=close_calls)
    close_calls()
    yield "Ask a new question and roll for the party", bench.in_baselines(ask)


def _first_page(browser: Browser, paths: list[str]) -> str | None:
    for path in paths:
        reply = browser.open(path)
        reply.read()
        if reply.status == 200:
            return path
    return None
