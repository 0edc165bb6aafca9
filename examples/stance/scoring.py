"""What the experiments share: op-eval's scores, and Markdown tables."""

from collections.abc import Iterable

from opinionkit.evaluation.scoreboard import Scoreboard
from opinionkit.evaluation.side import side_task


def scores(records: Iterable[dict]) -> dict[str, float]:
    """The metrics of `op-eval side`, in percent."""
    board = Scoreboard(task := side_task())
    for record in records:
        board.add(None, task.count(record), None)
    return {name: 100 * score["value"] for name, score in board.results(0, 0)["metrics"].items()}


def print_table(header: list[str], rows: Iterable[list]) -> None:
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)
    print()
