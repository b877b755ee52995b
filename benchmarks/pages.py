"""Reports the survey of every page and button."""

from typing import Any

from benchmarks.results import Column, Results, rounded

MOST_BASELINES, MOST_KILOBYTES, MOST_ELEMENTS = 15, 300, 3000


def report(results: Results, game: str, surveys: dict[str, Any], baseline: float) -> None:
    """`surveys` holds one of the small campaign and one of the club."""
    summary, club = Column(results, "Every page and button in the club", game), surveys["club"]
    pages, buttons = _that_worked(club["pages"]), _that_worked(club["buttons"])
    for noun, costs in (("page", pages), ("button", buttons)):
        times = {name: cost["seconds"] / baseline for name, cost in costs}
        over = {name for name, cost in costs if cost["seconds"] / baseline > MOST_BASELINES}
        summary.note(f"{noun.capitalize()}s that miss their time", f"{len(over)} of {len(times)}")
        _worst(
            summary, f"The slowest {noun}, in baselines", costs, "seconds", baseline, MOST_BASELINES
        )
    _worst(summary, "The largest page, in kB", pages, "bytes", 1000, MOST_KILOBYTES)
    _worst(summary, "The most elements", pages, "elements", 1, MOST_ELEMENTS)

    for kind in ("pages", "buttons"):
        table = f"{game.capitalize()}'s {kind}: baselines, queries, kB and elements"
        for size, survey in surveys.items():
            for viewer, costs in survey[kind].items():
                for name, cost in costs.items():
                    results.add(table, f"`{name}`", f"{viewer}, {size}", _cell(cost, baseline))


def _that_worked(by_viewer: dict[str, Any]) -> list[tuple[str, Any]]:
    return [
        page for costs in by_viewer.values() for page in costs.items() if page[1]["status"] < 400
    ]


def _worst(
    column: Column, row: str, costs: list[tuple[str, Any]], measure: str, unit: float, most: int
) -> None:
    name, cost = max(costs, key=lambda page: page[1][measure])
    figure = rounded(cost[measure] / unit)
    shown = f"**{figure}**" if cost[measure] / unit > most else figure
    column.note(row, f"{shown} (`{name}`)", f"{most:,}")


def _cell(cost: dict[str, Any], baseline: float) -> str:
    figures = [rounded(cost["seconds"] / baseline), str(cost["queries"])]
    if cost["elements"]:
        figures += [f"{cost['bytes'] / 1000:.0f}", str(cost["elements"])]
    return ", ".join(figures) + (f" (status {cost['status']})" if cost["status"] >= 400 else "")
