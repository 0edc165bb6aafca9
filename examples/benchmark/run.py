"""Time each tool, the pipelines and the Python API beside their peers, and print Markdown tables.

usage: run.py DATA_DIR [--spacy-python PYTHON] [--largest WORDS]

The peers need opinionkit's extra stanza, transformers and pslpython, and a Python that has en_core_web_sm.
The text is the web corpus cut into posts of about 50 words. A word is whatever stands between spaces.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from opinionkit import read_records, write_records

HERE = Path(__file__).parent
TOPICS = {
    "browsers": ["Firefox", "Internet Explorer"],
    "consoles": ["PlayStation", "Xbox"],
    "mac-windows": ["Mac", "Windows"],
    "religion": ["Christianity", "atheism"],
}
PIPELINE = "op-parse | op-pair | op-side"
# Each command, its input, and the name that its output is kept under.
PIPELINE_TOOLS = [("op-parse", "posts", "parsed"), ("op-pair", "parsed", "paired"), ("op-side", "paired", "sides")]
OTHER_TOOLS = [
    ("op-pair --method rules", "parsed", "other"),
    ("op-concede", "paired", "other"),
    ("op-mine", "paired", "table"),
    ("op-side --method prob --associations table", "paired", "other"),
    ("op-import --from jsonl", "posts", "other"),
    ("op-report", "sides", "other"),
    ("op-sources --method joint", "paired", "other"),
    ("op-sources", "paired", "other"),
]
COMBINATIONS = [
    (PIPELINE, "posts", "other"),
    ("op-parse | op-pair | op-concede | op-sources | op-side", "posts", "other"),
    (f"python {HERE.resolve()}/in_process.py analyze", "posts", "other"),
]


def corpus(data: Path) -> list[dict]:
    posts = []
    for name, topics in TOPICS.items():
        for document in read_records(data / f"web/{name}.jsonl.gz"):
            words: list[str] = []
            for sentence in re.split(r"(?<=[.!?])\s+", document["text"]):
                words += sentence.split()
                if len(words) >= 40:
                    posts.append({"text": " ".join(words[:200]), "topics": topics})
                    words = []
    random.Random(0).shuffle(posts)
    return posts


def write_sample(posts: list[dict], size: int, path: Path) -> int:
    sample, words = [], 0
    while words < size:
        sample.append(posts[len(sample) % len(posts)])
        words += len(sample[-1]["text"].split())
    with path.open("wb") as stream:
        write_records(sample, stream)
    return words


def timed(command: str, folder: Path, repeats: int = 1) -> tuple[float, float]:
    """The least seconds that a command takes, and the megabytes of its largest process."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        measured = ["/usr/bin/time", "-f", "%M", "-o", "memory", "bash", "-o", "pipefail", "-c", command]
        subprocess.run(measured, cwd=folder, check=True)
        runs.append((time.perf_counter() - start, int((folder / "memory").read_text()) / 1024))
    return min(runs)


def our_table(posts: list[dict], sizes: list[int], folder: Path) -> None:
    cells: dict[str, list[str]] = {command: [] for command, _, _ in PIPELINE_TOOLS + OTHER_TOOLS + COMBINATIONS}

    def note(command: str, cell: str) -> None:
        cells[command].append(cell)
        print(size, command, cell, file=sys.stderr, flush=True)

    for size in sizes:
        words = write_sample(posts, size, folder / "posts")
        steps = PIPELINE_TOOLS + OTHER_TOOLS + COMBINATIONS
        if size > 100_000:
            # To save an hour, the three slow tools run once, as the pipeline, and each one's memory is read there.
            parts = (f"/usr/bin/time -f %M -o {tool}.kB {tool} | tee {kept}" for tool, _, kept in PIPELINE_TOOLS)
            seconds, _ = timed(f"cat posts | {' | '.join(parts)} > other", folder)
            note(PIPELINE, f"{words / seconds:,.0f}")
            for tool, _, _ in PIPELINE_TOOLS:
                note(tool, f"({int((folder / f'{tool}.kB').read_text()) / 1024:.0f} MB)")
            steps = OTHER_TOOLS
        for command, source, result in steps:
            seconds, megabytes = timed(f"({command}) < {source} > {result}", folder, 3 if size == 1 else 1)
            speed = f"{seconds:.2f} s" if size == 1 else f"{words / seconds:,.0f}"
            note(command, speed + (f" ({megabytes:.0f} MB)" if size >= 100_000 else ""))
    print("| words/s, start-up included | one post |", " | ".join(f"{size:,} words" for size in sizes[1:]), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for command, row in cells.items():
        name = "analyze(), in Python" if command.startswith("python") else command.replace("|", "\\|")
        print(f"| `{name}` |", " | ".join(row), "|", flush=True)


def peer_table(posts: list[dict], folder: Path, spacy_python: str) -> None:
    quiet = {"cwd": folder, "check": True, "capture_output": True}
    subprocess.run([sys.executable, HERE.resolve() / "stanza_models.py", "stanza"], **quiet)
    print("\n| in one process, loading not timed | words | words/s |\n|---|---|---|")
    for name, size in {"parse": 50_000, "spacy": 50_000, "stanza": 5_000, "deberta": 5_000, "bart": 1_500}.items():
        words = write_sample(posts, size, folder / "posts")
        python = spacy_python if name == "spacy" else sys.executable
        with (folder / "posts").open() as stream:
            done = subprocess.run([python, HERE.resolve() / "in_process.py", name], stdin=stream, **quiet)
        print(f"| {name} | {words:,} | {words / float(done.stdout):,.0f} |", flush=True)


def start_table(folder: Path) -> None:
    tools = [path.name for path in (HERE / "../../bin").glob("op-*")]
    slowest = max(timed(f"{tool} --help > other", folder, 5)[0] for tool in tools)
    print(f"\n| start-up | seconds |\n|---|---|\n| the slowest `--help` | {slowest:.3f} |")
    for module in ("click", "stanza"):
        seconds, _ = timed(f"python -c 'import {module}'", folder, 3)
        print(f"| `python -c 'import {module}'` | {seconds:.3f} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spacy-python", default=sys.executable)
    parser.add_argument("--largest", type=int, default=1_000_000)
    arguments = parser.parse_args()
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    posts = corpus(arguments.data)
    with tempfile.TemporaryDirectory() as scratch:
        peer_table(posts, Path(scratch), arguments.spacy_python)
        start_table(Path(scratch))
        subprocess.run([sys.executable, HERE / "psl.py", arguments.data], check=True)
        print()
        our_table(posts, [size for size in (1, 10_000, 100_000, 1_000_000) if size <= arguments.largest], Path(scratch))


if __name__ == "__main__":
    main()
