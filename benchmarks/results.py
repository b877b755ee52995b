"""Collects figures, and prints them as Markdown tables."""

import sys
from collections import defaultdict

TARGET = "Target"


class Results:
    def __init__(self) -> None:
        # By table, then row, then column.
        self._cells: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))

    def add(self, table: str, row: str, column: str, cell: str, target: str = "") -> None:
        self._cells[table][row][column] = cell
        if target:
            self._cells[table][row][TARGET] = target

    def print(self) -> None:
        for title, rows in self._cells.items():
            seen = dict.fromkeys(column for cells in rows.values() for column in cells)
            columns = sorted(seen, key=lambda column: column == TARGET)
            print(f"\n## {title}\n")
            print(_line("", *columns))
            print("|---" * (len(columns) + 1) + "|")
            for row, cells in rows.items():
                print(_line(row, *(cells.get(column, "") for column in columns)))


class Column:
    """One game's column of one table."""

    def __init__(self, results: Results, table: str, game: str, allowance: float = 1) -> None:
        """`allowance` multiplies each target that is in baselines."""
        self.results, self.table, self.game = results, table, game[0].upper() + game[1:]
        self.allowance = allowance

    def note(self, row: str, cell: str, target: str = "") -> None:
        print(f"{self.game}: {row}: {cell}", file=sys.stderr, flush=True)
        self.results.add(self.table, row, self.game, cell, target)

    def figures(self, row: str, *values: float, most: float = 0, unit: str = "") -> None:
        """Several values become a range. One that misses its target of `most` is in bold."""
        cell = "–".join(dict.fromkeys(map(rounded, (min(values), max(values))))) + unit
        most *= 1 if unit else self.allowance
        missed = most and max(values) > most
        self.note(row, f"**{cell}**" if missed else cell, f"{most:,g}{unit}" if most else "")


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
