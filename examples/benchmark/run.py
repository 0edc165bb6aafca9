"""Time each tool, the pipelines and the Python API beside their peers, and print Markdown tables.

usage: run.py DATA_DIR [--spacy-python PYTHON] [--largest WORDS]

The peers need opinionkit's extra stanza and transformers, and a Python that has en_core_web_sm.
The posts are the web corpus cut into lengths of about 50 words. A word is whatever stands between spaces.
"""

import argparse
import compileall
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import opinionkit
from opinionkit import read_records, write_records

HERE = Path(__file__).resolve().parent
TOPICS = {
    "browsers": ["Firefox", "Internet Explorer"],
    "consoles": ["PlayStation", "Xbox"],
    "mac-windows": ["Mac", "Windows"],
    "religion": ["Christianity", "atheism"],
}
BRANDS = "Accord Camry Sonata Altima Fusion Mazda6 Malibu Passat Legacy Optima".split()
OTHER_TEXTS = {"tweets": "stance/covid", "cars": "web/cars", "articles": "news/polnear-dev"}
# Each command, its input, and the name that its output is kept under.
STEPS = [
    ("op-parse", "posts", "parsed"),
    ("op-pair", "parsed", "paired"),
    ("op-side", "posts", "other"),
    ("op-parse | op-pair | op-side", "posts", "sides"),
    ("op-sources", "paired", "other"),
    ("op-reasons", "sides", "reasons"),
    ("op-pair --method rules", "parsed", "other"),
    ("op-concede", "paired", "other"),
    ("op-mine", "paired", "table"),
    ("op-side --method prob --associations table", "paired", "other"),
    ("op-sources --method joint", "paired", "other"),
    ("op-import --from jsonl", "posts", "other"),
    ("op-tally sides", "sides", "other"),
    ("op-tally aspects", "sides", "other"),
    ("op-report", "reasons", "other"),
    ("op-eval side", "sides", "other"),
    ("op-side --topic 'face masks'", "tweets", "other"),
    *(("op-side" + "".join(f" --topic {name}" for name in BRANDS[:count]), "cars", "other") for count in (2, 10)),
    ("op-parse | op-pair", "articles", "paired articles"),
    ("op-sources", "paired articles", "other"),
    ("op-side --reader large", "posts", "other"),
]
SLOW = {"large": 2_500, "deberta": 10_000, "stanza": 10_000, "op-side --reader large": 10_000}
"""The most words that each is given."""


def corpus(data: Path) -> list[dict]:
    posts = []
    for name, topics in TOPICS.items():
        for document in read_records(data / f"web/{name}.jsonl.gz"):
            words: list[str] = []
            for sentence in re.split(r"(?<=[.!?])\s+", document["text"]):
                words += sentence.split()
                if len(words) >= 40:
                    posts.append({"text": " ".join(words[:200]), "topics": topics, "gold": {"side": None}})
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


def tool_cell(command: str, source: str, result: str, folder: Path, size: int, words: int) -> str:
    seconds, megabytes = timed(f"({command}) < '{source}' > '{result}'", folder, 2 if size == 1 else 1)
    if size == 1:
        return f"{seconds:.2f} s"
    return f"{words / seconds:,.0f}" + (f" ({megabytes:.0f} MB)" if size >= 100_000 else "")


def library_cell(name: str, python: str, posts: list[dict], folder: Path, size: int) -> str:
    words = write_sample(posts, min(size, SLOW.get(name, size)), folder / "posts")
    seconds, _ = timed(f"{python} {HERE}/in_process.py {name} < posts > seconds", folder)
    return f"{seconds:.2f} s" if size == 1 else f"{words / float((folder / 'seconds').read_text()):,.0f}"


def print_table(title: str, sizes: list[int], cells: Iterable[tuple[str, str]]) -> None:
    rows = defaultdict(list)
    for name, cell in cells:
        print(name, cell, file=sys.stderr, flush=True)
        rows[name.replace("|", "\\|")].append(cell)
    print(f"\n| {title} | one post, cold |", " | ".join(f"{size:,} words" for size in sizes[1:]), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for name, row in rows.items():
        print(f"| `{name}` |", " | ".join(row), "|", flush=True)


def tool_cells(texts: dict[str, list[dict]], sizes: list[int], folder: Path) -> Iterator[tuple[str, str]]:
    for size in sizes:
        words = {name: write_sample(records, size, folder / name) for name, records in texts.items()}
        for command, source, result in STEPS:
            kind = next((name for name in texts if source.endswith(name)), "posts")
            is_skipped = size > SLOW.get(command, size)
            yield (
                f"{command} < {kind}",
                "" if is_skipped else tool_cell(command, source, result, folder, size, words[kind]),
            )


def library_cells(posts: list[dict], sizes: list[int], folder: Path, spacy_python: str) -> Iterator[tuple[str, str]]:
    subprocess.run([sys.executable, HERE / "stanza_models.py", "stanza"], cwd=folder, check=True, capture_output=True)
    for size in sizes:
        for name in ("analyze", "side", "deberta", "large", "parse", "spacy", "stanza"):
            python = spacy_python if name == "spacy" else sys.executable
            yield name, "" if name in SLOW and size > 10_000 else library_cell(name, python, posts, folder, size)


def tally_table(words: int, folder: Path) -> None:
    """op-tally on ten copies of the largest input, as start-up is much of its time on one."""
    (folder / "more sides").write_bytes((folder / "sides").read_bytes() * 10)
    cell = tool_cell("op-tally sides", "more sides", "other", folder, 10 * words, 10 * words)
    print(f"\n`op-tally sides` on {10 * words:,} words: {cell}")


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
    parser.add_argument("--largest", type=int, default=100_000)
    arguments = parser.parse_args()
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # As pip does for the peers. An editable install may otherwise compile its source on every run.
    compileall.compile_dir(opinionkit.__path__[0], quiet=1)
    posts = corpus(arguments.data)
    texts = {name: list(read_records(arguments.data / f"{path}.jsonl.gz")) for name, path in OTHER_TEXTS.items()}
    texts["posts"] = posts
    sizes = [size for size in (1, 10_000, 100_000, 1_000_000) if size <= arguments.largest]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        start_table(folder)
        print_table("words/s, loading not timed", sizes, library_cells(posts, sizes, folder, arguments.spacy_python))
        print_table("words/s, start-up included", sizes, tool_cells(texts, sizes, folder))
        tally_table(sizes[-1], folder)


if __name__ == "__main__":
    main()
