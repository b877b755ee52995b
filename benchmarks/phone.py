"""Chromium as a slow phone on a slow line."""

from collections.abc import Sequence
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.bench import Bench, Campaign, Campaigns
from benchmarks.results import Column
from tests.programs import program

SLOWDOWN, ROUND_TRIP_MS, TRIES = 4, 150, 11

# Taps a skill, and looks at the strip just before each frame is drawn.
TAP = """async () => {
  const strip = document.getElementById("strip-result");
  const shown = (element) => element.checkVisibility();
  const frame = () => new Promise(requestAnimationFrame);
  strip.replaceChildren();
  await frame();
  await frame();  // by which the emptied strip has been drawn
  const start = performance.now();
  document.querySelector(".skills [name=ability]").click();
  let frames = 0;
  const rolling = document.querySelector(".strip-rolling");
  do { await frame(); frames++; } while (!shown(rolling) && frames < 99);
  while (!(strip.querySelector(".die") && shown(strip))) await frame();
  return [frames, performance.now() - start];
}"""
# The page's scripts are deferred, so it takes taps once they have run and it has been drawn.
USABLE = """() => Math.max(
  performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
  ...performance.getEntriesByType("paint").map((paint) => paint.startTime))"""


def time_phone(bench: Bench, campaigns: Campaigns, column: Column) -> None:
    small, _, club = campaigns
    with sync_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        chromium = playwright.chromium.launch(executable_path=path)
        page, taps = _phone(chromium, bench, small.sessions[1]), []
        page.goto(small.table)
        for _ in range(TRIES):
            page.wait_for_timeout(1000)  # for the page to catch up, and to take a second tap
            taps.append(page.evaluate(TAP))
        page.context.close()
        frames, milliseconds = zip(*taps, strict=True)
        column.note("A tap to its first sign, in frames", str(max(frames)), "1")
        trips = median(milliseconds) / ROUND_TRIP_MS
        column.figures("A tap to its result, in round trips", trips, most=1.4)
        for seat, whose in enumerate(("The GM's", "A player's")):
            ours, theirs = _usable(chromium, bench, (club, small), seat)
            row = f"{whose} Table usable: the club's time over a small campaign's"
            column.figures(row, ours / theirs, most=1.2)
        chromium.close()


def _usable(
    chromium: Browser, bench: Bench, campaigns: Sequence[Campaign], seat: int
) -> list[float]:
    """With the scripts and styles already cached. They take turns, as the machine's pace varies."""
    page = _phone(chromium, bench, campaigns[0].sessions[seat])
    times: list[list[float]] = [[] for _ in campaigns]
    for _ in range(TRIES + 1):
        for campaign, own in zip(campaigns, times, strict=True):
            _sign_in(page, bench, campaign.sessions[seat])
            page.goto(campaign.table)
            page.wait_for_timeout(500)
            own.append(page.evaluate(USABLE))
    page.context.close()
    return [median(own[1:]) for own in times]


def _sign_in(page: Page, bench: Bench, session: str) -> None:
    url = f"http://127.0.0.1:{bench.port}"
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": url}])


def _phone(chromium: Browser, bench: Bench, session: str) -> Page:
    url = f"http://127.0.0.1:{bench.port}"
    context = chromium.new_context(
        base_url=url, viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True
    )
    page = context.new_page()
    _sign_in(page, bench, session)
    tools = context.new_cdp_session(page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    tools.send("Network.enable")
    line = {"latency": ROUND_TRIP_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    tools.send("Network.emulateNetworkConditions", {"offline": False, **line})
    return page
