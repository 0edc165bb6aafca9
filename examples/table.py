"""Lay out the JSON of several op-eval runs as a Markdown table, in percent with 95% intervals.

usage: table.py METRIC[,METRIC...] RUN.json...

Each run is a row, named after its file. Runs that were scored with --by give a block of rows for each group.
"""

import json
import sys
from pathlib import Path


def cell(score: dict[str, float] | None) -> str:
    if not score:
        return ""
    text = f"{100 * score['value']:.1f}"
    text += f" ({100 * score['low']:.0f}-{100 * score['high']:.0f})" if "low" in score else ""
    return text + (f", p {score['p']:.3f}" if score.get("difference") else "")


def main(metrics: list[str], paths: list[Path]) -> None:
    runs = {path.stem: json.loads(path.read_text()) for path in paths}
    print("| records | system |", " | ".join(metrics), "|")
    print("|---" * (len(metrics) + 2) + "|")
    for group in [*next(iter(runs.values())).get("groups", ()), "all"]:
        for number, (name, run) in enumerate(runs.items()):
            block = run.get("groups", {}).get(group, run)
            title = "" if number else f"{group} ({block['records']:,})"
            print(f"| {title} | {name} |", " | ".join(cell(block["metrics"].get(each)) for each in metrics), "|")
    print()


if __name__ == "__main__":
    main(sys.argv[1].split(","), [Path(path) for path in sys.argv[2:]])
