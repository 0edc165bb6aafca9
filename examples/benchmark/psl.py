"""Time opinionkit.psl against the reference PSL on the same models and data.

    pip install pslpython==2.4.1  # Needs Java.
    python examples/benchmark/psl.py DATA_DIR [--model cora] [--repeats 3]

Both sides are timed from the start of grounding to the end of inference, at their default settings. PSL's times come
from its own log, so they leave out starting the JVM and loading the data. Its repeats share one JVM; the best counts.
"""

import argparse
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from opinionkit.psl import Database, Program, infer, parse_rules
from opinionkit.psl.arrays import Floats, Ints
from opinionkit.psl.grounding import ground

OBJECTIVE_TOLERANCE = 0.001
PSL_SPAN = re.compile(r"^(\d+) [^\n]*Grounding out model.*?^(\d+) [^\n]*Inference complete", re.MULTILINE | re.DOTALL)
# The JVM writes its log to the process's own standard output, so PSL runs in a child.
PSL_CHILD = """
import json, pathlib, sys, pslpython.runtime
path = pathlib.Path(sys.argv[1])
config = json.loads(path.read_text())
for _ in range(int(sys.argv[2])):
    path.write_text(json.dumps(pslpython.runtime.run(config)))
"""


@dataclass(frozen=True)
class Task:
    """A graph, and a predicate of which a random half is observed and the rest is to be inferred."""

    graph: str
    edges: Ints
    predicate: str
    observed: Ints
    observed_values: Floats
    targets: Ints


def load_task(archive_path: Path, model: str) -> Task:
    def read(name: str) -> Ints:
        with tarfile.open(archive_path) as archive:
            member = archive.extractfile(f"psl-bach13/{model}/{name}")
            assert member is not None
            return np.loadtxt(member, dtype=np.int64)

    random = np.random.default_rng(0)
    if model == "epinions":
        trusts = read("trusts.txt")
        known = random.random(len(trusts)) < 0.5
        values = trusts[known, 2].astype(float)
        return Task("Knows", read("knows.txt")[:, :2], "Trusts", trusts[known, :2], values, trusts[~known, :2])
    papers, labels = read("cora.labels").T
    topics = np.unique(labels)
    rows = np.column_stack([papers.repeat(len(topics)), np.tile(topics, len(papers))])
    known = (random.random(len(papers)) < 0.5).repeat(len(topics))
    values = (rows[:, 1] == labels.repeat(len(topics))).astype(float)
    return Task("Cites", read("cora.links"), "Topic", rows[known], values[known], rows[~known])


def build_database(task: Task) -> Database:
    database = Database()
    database.observe(task.graph, task.edges)
    database.observe(task.predicate, task.observed, task.observed_values)
    database.target(task.predicate, task.targets)
    return database


def run_ours(program: Program, task: Task, repeats: int) -> tuple[float, Floats]:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        solution = infer(program, build_database(task))
        seconds.append(time.perf_counter() - start)
    return min(seconds), solution.values(task.predicate)


def psl_config(program: Program, task: Task) -> dict[str, Any]:
    observed = [[*row, value] for row, value in zip(task.observed.tolist(), task.observed_values, strict=True)]
    types = ["UniqueIntID"] * 2
    return {
        "options": {"runtime.log.level": "INFO", "runtime.inference.output.results": False},
        "rules": [rule.text for rule in program.rules],
        "predicates": {
            task.graph: {"types": types, "observations": task.edges.tolist()},
            task.predicate: {"types": types, "observations": observed, "targets": task.targets.tolist()},
        },
    }


def run_psl(program: Program, task: Task, repeats: int) -> tuple[float, Floats]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "exchange.json")
        path.write_text(json.dumps(psl_config(program, task)))
        command = [sys.executable, "-c", PSL_CHILD, str(path), str(repeats)]
        child = subprocess.run(command, capture_output=True, text=True, cwd=folder)
        spans = PSL_SPAN.findall(child.stdout)
        if child.returncode or not spans:
            sys.exit(f"PSL failed; it needs Java and pslpython==2.4.1\n{child.stdout}{child.stderr}")
        atoms = json.loads(path.read_text())["atoms"]
    values = {
        tuple(map(int, atom["arguments"])): float(atom["value"])
        for atom in atoms
        if atom["predicate"] == task.predicate.upper()
    }
    seconds = min(int(end) - int(start) for start, end in spans) / 1000
    return seconds, np.array([values[tuple(row)] for row in task.targets.tolist()])


def compare(archive_path: Path, model: str, repeats: int) -> bool:
    """Print a row of the table, and return whether both answers reach the same objective."""
    rule_path = Path(__file__).with_name(f"{model}.psl")
    program = parse_rules(rule_path.read_text(encoding="utf-8"), rule_path.name)
    task = load_task(archive_path, model)
    our_seconds, our_values = run_ours(program, task, repeats)
    psl_seconds, psl_values = run_psl(program, task, repeats)

    grounding = ground(program, build_database(task))
    ours, theirs = grounding.objective(our_values), grounding.objective(psl_values)
    print(
        f"| {model} | {len(task.targets):,} | {grounding.potentials.matrix.row_count:,} | {our_seconds:.3f} s "
        f"| {psl_seconds:.3f} s | {psl_seconds / our_seconds:.1f}x | {ours:.2f} | {theirs:.2f} |"
    )
    return abs(ours - theirs) <= OBJECTIVE_TOLERANCE * theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path, help="the folder that holds psl/citations.tar.gz")
    parser.add_argument("--model", choices=["cora", "epinions"], help="default: both")
    parser.add_argument("--repeats", type=int, default=3, help="default: 3")
    options = parser.parse_args()
    archive_path = options.data_dir / "psl" / "citations.tar.gz"
    if not archive_path.is_file():
        parser.error(f"{archive_path} does not exist")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    print("| Model | Targets | Ground rules | opinionkit | PSL | Speed-up | Our objective | PSL's objective |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    models = [options.model] if options.model else ["cora", "epinions"]
    agreements = [compare(archive_path, model, options.repeats) for model in models]
    if not all(agreements):
        sys.exit(f"the objectives differ by more than {OBJECTIVE_TOLERANCE:.1%}")


if __name__ == "__main__":
    main()
