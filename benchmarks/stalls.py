"""How long a roll at one table takes while someone at another does their worst."""

import asyncio
import io
import json
import socket
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from functools import partial
from statistics import quantiles
from time import sleep
from uuid import uuid4

from websockets.exceptions import InvalidStatus

from benchmarks.bench import Bench, Campaign, Campaigns, Job, seconds
from benchmarks.load import listen
from benchmarks.results import Column, rounded
from benchmarks.transfers import import_archive
from benchmarks.wire import Browser

MOST_BASELINES = 25
FEWEST_ROLLS, PAUSE_SECONDS, HELD_SECONDS = 20, 0.02, 3
STALLED, EXPORTS, SIGN_INS, SOCKETS, DRAFTS, LONG_FACTS = 8, 8, 30, 990, 300, 1000


def time_stalls(bench: Bench, campaigns: Campaigns, column: Column) -> None:
    small, elsewhere, club = campaigns
    gm, player, *_ = bench.browsers(club)
    cases: dict[str, Job] = {
        "Nothing else": lambda: None,
        "Previews of 100,000 carriage returns and 12,000 blank lines": partial(_preview, gm, club),
        f"{STALLED} uploads stalled after 2.7 MB": partial(_stall_uploads, gm, club),
        f"{SIGN_INS} wrong sign-ins": partial(_guess_passwords, bench.port, club),
        "Editing a skill in the club": partial(_edit_skill, gm, club),
        "Importing an archive of 50 MB of text, and deleting it": partial(
            _import_and_delete, bench.browsers(small)[0], small, _long_texts(bench, small)
        ),
        **{
            f"Importing {what}": partial(_import, bench.browsers(small)[0], small.urls[route], text)
            for what, (route, text) in _long_imports(small).items()
        },
        f"One player opens {SOCKETS} sockets": lambda: asyncio.run(_open_sockets(player, club)),
        f"One player makes {DRAFTS} drafts": partial(_make_drafts, player, club),
        # These two come last, because the server may work on after their clients have gone.
        f"{STALLED} stalled history downloads": partial(
            _request_and_wait, player, club.urls["rolls:export_history"], STALLED
        ),
        f"{EXPORTS} archive exports at once": partial(
            _request_and_wait, gm, club.urls["transfer:export_archive"], EXPORTS
        ),
    }
    baseline, roll = bench.baseline_seconds(), partial(elsewhere.roll, bench.browsers(elsewhere)[1])
    roll()
    for name, job in cases.items():
        p95, longest = (took / baseline for took in rolls_during(job, roll))
        cell = f"**{rounded(p95)}**" if p95 > MOST_BASELINES else rounded(p95)
        column.note(name, f"{cell} ({rounded(longest)})", str(MOST_BASELINES))


def rolls_during(job: Job, roll: Job, pause: float = PAUSE_SECONDS) -> tuple[float, float]:
    """The 95th percentile of their times, and the longest, which shows a single long stall."""
    times: list[float] = []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(job)
        while len(times) < FEWEST_ROLLS or not running.done():
            sleep(pause)
            times.append(seconds(roll))
        running.result()
    return quantiles(times, n=20, method="inclusive")[-1], max(times)


def _preview(gm: Browser, campaign: Campaign) -> None:
    texts = {
        "transfer:import_sheet": "Bow 12" + "\r" * 100_000 + "x",
        "transfer:import_facts": 'Question,Answer\nWhy?,"' + "\n" * 12_000 + 'x"\n',
    }
    for route, text in texts.items():
        gm.upload(campaign.urls[route], "file", text.encode())


def _long_imports(campaign: Campaign) -> dict[str, tuple[str, str]]:
    def many(count: int, text: str) -> str:
        return "".join(text.format(n=number) for number in range(count))

    scene = (
        "## Room {n}\n\nIt is dark.\n\n### Fact: Who built room {n}? (History)\n\nAnswer: Ur.\n\n"
        "### NPC: Guard {n}\n\nRole: bored.\n\n### Handout: Note {n}\n\nGo away.\n\n"
    )
    level = 12 if campaign.skill_type else 2
    return {
        "an adventure of 1,000 headings": (
            "transfer:import_adventure",
            "# The long crawl\n\n" + many(249, scene),
        ),
        "9,000 facts": (
            "transfer:import_facts",
            "Question,Skills,Answer\n" + many(9000, "Who rang bell {n}?,History,He.\n"),
        ),
        "the same adventure, with every text changed": (
            "transfer:import_adventure",
            "# The long crawl\n\n" + many(249, scene.replace(".\n", "!\n")),
        ),
        "400 NPCs": (
            "transfer:import_sheet",
            "Name,History\n" + many(400, f"Monk {{n}},{level}\n"),
        ),
        "200 drafts": (
            "transfer:import_sheet",
            "Name,Player,History\n" + many(200, f"Novice {{n}},Kim,{level}\n"),
        ),
        "1,000 skills": (
            "transfer:import_skills",
            "Name,Type\n" + many(1000, f"Craft {{n}},{campaign.skill_type}\n"),
        ),
    }


def _import(gm: Browser, url: str, text: str) -> None:
    """Previews it, and takes every difference from what is stored."""
    buttons = gm.preview(url, "file", text.encode()).select('button[name="answer"]')
    answers = [button["value"] for button in buttons if "all that differs" in button.text]
    gm.submit(url, {"text": text, "answer": answers, "confirm": ""})


@contextmanager
def _connections(browser: Browser) -> Iterator[Callable[..., None]]:
    """Gives a function that sends a request, or the start of one, and reads nothing."""

    def begin(line: str, *headers: str, body: bytes = b"") -> None:
        client = stack.enter_context(socket.create_connection(("127.0.0.1", browser.port), 2))
        head = [f"{line} HTTP/1.1", "Host: 127.0.0.1", f"Cookie: {browser.cookie}", *headers]
        with suppress(OSError):  # the server may refuse it, or leave it unread
            client.sendall("\r\n".join([*head, "", ""]).encode() + body)

    with ExitStack() as stack:
        yield begin
        sleep(HELD_SECONDS)


def _stall_uploads(gm: Browser, campaign: Campaign) -> None:
    line = f"POST {campaign.urls['transfer:import_archive']}"
    with _connections(gm) as begin:
        for _ in range(STALLED):
            begin(line, "Content-Length: 50000000", body=bytes(2_700_000))


def _request_and_wait(browser: Browser, url: str, times: int) -> None:
    with _connections(browser) as begin:
        for _ in range(times):
            begin(f"GET {url}")


def _guess_passwords(port: int, campaign: Campaign) -> None:
    def guess(number: int) -> None:
        Browser(port, "").post(campaign.urls["login"], {"username": number, "password": "wrong"})

    with ThreadPoolExecutor(SIGN_INS) as pool:
        list(pool.map(guess, range(SIGN_INS)))


def _edit_skill(gm: Browser, campaign: Campaign) -> None:
    url = campaign.urls["characters:edit_skill"]
    for number in range(5):
        gm.submit(url, gm.form(url) | {"description": [f"Edit {number}"]})


def _long_texts(bench: Bench, campaign: Campaign) -> bytes:
    """The campaign's own archive, with many more facts whose texts are as long as allowed."""
    download = bench.browsers(campaign)[0].download(campaign.urls["transfer:export_archive"])
    with zipfile.ZipFile(io.BytesIO(download)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    fact = json.loads(files["rolls.fact.jsonl"].splitlines()[0])
    fact |= dict.fromkeys(("answer", "clue", "lead", "falsehood", "notes"), "word " * 1999 + "end")
    rows = (fact | {"id": str(uuid4()), "detail": str(uuid4())} for _ in range(LONG_FACTS))
    files["rolls.fact.jsonl"] += "".join(f"{json.dumps(row)}\n" for row in rows).encode()
    manifest = json.loads(files["manifest.json"])
    manifest["rows"]["rolls.fact"] += LONG_FACTS
    files["manifest.json"] = json.dumps(manifest).encode()
    # Compressed, it would be refused at once for growing so much, and hold nobody up.
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_STORED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _import_and_delete(gm: Browser, campaign: Campaign, archive: bytes) -> None:
    copy = import_archive(gm, campaign, archive)
    gm.submit(campaign.urls["campaign:delete"].replace(campaign.id, copy), {"name": campaign.name})


async def _open_sockets(player: Browser, campaign: Campaign) -> None:
    async with AsyncExitStack() as stack:
        for _ in range(SOCKETS):
            with suppress(InvalidStatus):
                await stack.enter_async_context(listen(player, campaign))


def _make_drafts(player: Browser, campaign: Campaign) -> None:
    for number in range(DRAFTS):
        player.post(campaign.urls["characters:create"], {"name": f"Draft {number}"})
