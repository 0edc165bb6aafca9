"""Score op-concede's methods on the explicit discourse relations of a DISRPT .rels.gz file.

Each relation joins two units, and every word of both stands in for an opinion. A method proposes a concession when it
marks most of one unit and not of the other. It is right when the relation is a concession of that unit.

usage: concessions.py RELATIONS.rels.gz
"""

import csv
import gzip
import re
import sys
from collections.abc import Iterator

from opinionkit import Concede, Parse
from opinionkit.methods import CONCEDE_METHODS


def relations(path: str) -> Iterator[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            units = row["u1_raw"], row["u2_raw"]
            # Some texts are masked with underscores, and "<*>" marks a unit with a gap.
            if row["rel_type"] != "explicit" or re.search(r"__|<\*>", "".join(units)):
                continue
            conceded = None
            if "concession" in row["orig_label"]:
                # "1<2" means that the first unit is Arg1. The argument that is not the denier is the conceded one.
                conceded = int((row["dir"] == "1<2") != row["orig_label"].endswith("arg2-as-denier"))
            text = " ".join(units)
            words = [{"text": word[0], "start": word.start(), "end": word.end()} for word in re.finditer(r"\w+", text)]
            yield {"text": text, "opinions": words, "border": len(units[0]), "answer": conceded}


def proposed(record: dict) -> int | None:
    units = [
        [each["conceded"] for each in record["opinions"] if (each["start"] > record["border"]) == i] for i in (0, 1)
    ]
    marked = [2 * sum(unit) > len(unit) for unit in units]
    return marked.index(True) if sum(marked) == 1 else None


records = list(Parse()(relations(sys.argv[1])))
wanted = sum(record["answer"] is not None for record in records)
print(
    f"| method, on {len(records):,} relations with {wanted} concessions | precision | recall | f1 |\n|---|---|---|---|"
)
for method in CONCEDE_METHODS:
    guesses = [
        (unit, record["answer"]) for record in Concede(method)(records) if (unit := proposed(record)) is not None
    ]
    right = sum(unit == answer for unit, answer in guesses)
    scores = right / len(guesses), right / wanted, 2 * right / (len(guesses) + wanted)
    print(f"| {method} |", " | ".join(f"{100 * score:.1f}" for score in scores), "|")
