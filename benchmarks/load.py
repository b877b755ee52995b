"""Many people at once."""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from statistics import median, quantiles
from time import perf_counter

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.bench import BASELINE_SESSION, Bench, Campaign, report, seconds
from benchmarks.wire import Browser

CLIENTS, REQUESTS_EACH = 8, 100
SECONDS_BETWEEN_ROLLS, ROUNDS = 20, 3


def time_throughput(bench: Bench, campaign: Campaign) -> None:
    def rate(port: int, session: str, job: Callable[[Browser], object]) -> float:
        def client(browser: Browser) -> None:
            for _ in range(REQUESTS_EACH):
                job(browser)

        with ThreadPoolExecutor(CLIENTS) as pool:
            browsers = [Browser(port, session) for _ in range(CLIENTS)]
            return CLIENTS * REQUESTS_EACH / seconds(lambda: list(pool.map(client, browsers)))

    ours = partial(rate, bench.port, campaign.sessions[1], campaign.roll)
    theirs = partial(rate, bench.baseline.port, BASELINE_SESSION, lambda each: each.get("/"))
    rolls, baselines = map(median, zip(*[(ours(), theirs()) for _ in range(ROUNDS)], strict=True))
    report(
        "Rolls a second, 8 clients", f"{rolls:.0f}, or {rolls / baselines:.2f} of the baseline's"
    )


def time_delivery(bench: Bench, campaign: Campaign) -> None:
    async def measure() -> list[float]:
        async with AsyncExitStack() as stack:
            table = await Table.seated(bench, campaign, stack)
            return [await table.roll() for _ in range(bench.tries * 3)]

    delay = median(asyncio.run(measure())) / bench.baseline_seconds()
    report("Roll until five other members have it", f"{delay:.1f} baselines")


def time_crowd(bench: Bench, campaigns: list[Campaign]) -> None:
    async def play(table: Table) -> list[float]:
        await asyncio.sleep(random.uniform(0, SECONDS_BETWEEN_ROLLS))
        delays = []
        for _ in range(ROUNDS):
            delays.append(await table.roll())
            await asyncio.sleep(SECONDS_BETWEEN_ROLLS - delays[-1])
        return delays

    async def measure() -> tuple[list[float], float]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(64))
        async with AsyncExitStack() as stack:
            tables = [await Table.seated(bench, each, stack) for each in campaigns]
            played = await asyncio.gather(*map(play, tables))
            return [delay for delays in played for delay in delays], bench.megabytes()

    delays, memory = asyncio.run(measure())
    slow = quantiles(delays, n=20)[-1] / bench.baseline_seconds()
    report(f"{len(campaigns)} tables of six", f"p95 {slow:.1f} baselines, in {memory:.0f} MB")


class Table:
    """Does what the pages' script does: on a signal, it fetches the log."""

    def __init__(self, campaign: Campaign, seats: list[tuple[Browser, ClientConnection]]) -> None:
        self.campaign, self.seats = campaign, seats

    @classmethod
    async def seated(cls, bench: Bench, campaign: Campaign, stack: AsyncExitStack) -> "Table":
        host, seats = f"127.0.0.1:{bench.port}", []
        for browser in bench.browsers(campaign):
            headers = {"Cookie": browser.cookie, "Origin": f"http://{host}"}
            url = f"ws://{host}{campaign.path}live/"
            socket = connect(url, additional_headers=headers, proxy=None, ping_interval=None)
            seats.append((browser, await stack.enter_async_context(socket)))
        return cls(campaign, seats)

    async def roll(self) -> float:
        """Seconds until all the others have the new log. The roller fetches it too."""
        start = perf_counter()
        rolling = asyncio.to_thread(self.campaign.roll, self.seats[1][0])
        rolled = asyncio.ensure_future(rolling)

        async def catch_up(browser: Browser, socket: ClientConnection) -> float:
            await asyncio.wait_for(socket.recv(), 60)
            if browser is self.seats[1][0]:
                await rolled
            await asyncio.to_thread(browser.get, f"{self.campaign.path}log/")
            return perf_counter() - start

        gm, _, *others = await asyncio.gather(*(catch_up(*seat) for seat in self.seats))
        return max(gm, *others)
