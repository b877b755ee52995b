"""Many people at once."""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from functools import partial
from statistics import median, quantiles
from time import perf_counter

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.bench import BASELINE_SESSION, Bench, Campaign, seconds
from benchmarks.results import Column
from benchmarks.wire import Browser

Act = Callable[[list[Browser]], object]
CLIENTS, REQUESTS_EACH, ROUNDS = 8, 50, 3
SECONDS_BETWEEN_ROLLS, ROLLS_EACH = 20, 3
QUIET_SECONDS = 0.1  # with no signal for this long, none is on its way


def throughput(bench: Bench, campaign: Campaign) -> tuple[float, float]:
    """Rolls a second as a share of the baseline's rate, and as a number."""

    def rate(port: int, session: str, job: Callable[[Browser], object]) -> float:
        def client(browser: Browser) -> None:
            for _ in range(REQUESTS_EACH):
                job(browser)

        with ThreadPoolExecutor(CLIENTS) as pool:
            browsers = [Browser(port, session) for _ in range(CLIENTS)]
            return CLIENTS * REQUESTS_EACH / seconds(lambda: list(pool.map(client, browsers)))

    ours = partial(rate, bench.port, campaign.sessions[1], campaign.roll)
    theirs = partial(rate, bench.baseline.port, BASELINE_SESSION, lambda client: client.get("/"))
    rolls, baselines = map(median, zip(*[(ours(), theirs()) for _ in range(ROUNDS)], strict=True))
    return rolls / baselines, rolls


def until_all_have_it(
    bench: Bench, campaign: Campaign, act: Act, members: int | None = None, tries: int = 0
) -> tuple[float, int]:
    """The baselines that an act takes with everyone's refresh, and the most signals it sent."""

    async def measure() -> tuple[list[float], list[int]]:
        _widen_thread_pool()
        async with AsyncExitStack() as stack:
            table = await Table.seated(bench, campaign, stack, members)
            await table.further_signals()
            delays, signals = [], []
            for _ in range(tries or bench.tries):
                delays.append(await table.play(act))
                signals.append(len(table.seats) + await table.further_signals())
            return delays, signals

    delays, signals = asyncio.run(measure())
    return median(delays) / bench.baseline_seconds(), max(signals)


def time_crowd(bench: Bench, campaigns: list[Campaign], column: Column) -> None:
    async def play(table: Table) -> list[float]:
        await table.further_signals()
        delays: list[float] = []
        pause = random.uniform(0, SECONDS_BETWEEN_ROLLS)
        for _ in range(ROLLS_EACH):
            await asyncio.sleep(pause)
            delays.append(await table.play(lambda browsers: table.campaign.roll(browsers[1])))
            pause = SECONDS_BETWEEN_ROLLS - delays[-1]
        return delays

    async def measure() -> tuple[list[float], float]:
        _widen_thread_pool()
        async with AsyncExitStack() as stack:
            tables = [await Table.seated(bench, campaign, stack) for campaign in campaigns]
            played = await asyncio.gather(*map(play, tables))
            return [delay for delays in played for delay in delays], bench.megabytes()

    delays, memory = asyncio.run(measure())
    slow = quantiles(delays, n=20)[-1] / bench.baseline_seconds()
    row = f"{len(campaigns)} tables of six, each rolling every 20 s: p95 to every screen"
    column.figures(row, slow, most=50)
    column.figures("Memory with those tables", memory, most=300, unit=" MB")


def listen(browser: Browser, campaign: Campaign) -> connect:
    host = f"127.0.0.1:{browser.port}"
    headers = {"Cookie": browser.cookie, "Origin": f"http://{host}"}
    url = f"ws://{host}{campaign.table}live/"
    return connect(url, additional_headers=headers, proxy=None, ping_interval=None)


class Table:
    """Like a page, it fetches the Table once, and then that or the log on a signal."""

    def __init__(self, campaign: Campaign, seats: list[tuple[Browser, ClientConnection]]) -> None:
        self.campaign, self.seats = campaign, seats
        self.hands = [Browser(browser.port, browser.session) for browser, _ in seats[:2]]

    @classmethod
    async def seated(
        cls, bench: Bench, campaign: Campaign, stack: AsyncExitStack, members: int | None = None
    ) -> "Table":
        seats = [
            (browser, await stack.enter_async_context(listen(browser, campaign)))
            for browser in bench.browsers(campaign)[:members]
        ]
        for browser, _ in seats:
            await asyncio.to_thread(browser.get, campaign.table)
        return cls(campaign, seats)

    async def play(self, act: Act) -> float:
        """Seconds until everyone has fetched what changed. The GM or one player acts."""

        async def catch_up(browser: Browser, socket: ClientConnection) -> None:
            topic = await asyncio.wait_for(socket.recv(), 60)
            route = "table:log" if topic.startswith("log") else "table:table"
            await asyncio.to_thread(browser.get, self.campaign.urls[route])

        start = perf_counter()
        acting = asyncio.to_thread(act, self.hands)
        await asyncio.gather(acting, *(catch_up(*seat) for seat in self.seats))
        return perf_counter() - start

    async def further_signals(self) -> int:
        async def drain(socket: ClientConnection) -> int:
            heard = 0
            with suppress(TimeoutError):
                while await asyncio.wait_for(socket.recv(), QUIET_SECONDS):
                    heard += 1
            return heard

        return sum(await asyncio.gather(*(drain(socket) for _, socket in self.seats)))


def _widen_thread_pool() -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(64))
