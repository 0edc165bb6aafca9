"""Decide each post again from only some kinds of its evidence.

usage: recount.py KIND... < sides.jsonl
"""

import sys
from collections import Counter

from opinionkit import read_records, write_records
from opinionkit.stance.weights import logistic

for record in read_records("-"):
    totals: Counter[str] = Counter()
    for each in record["evidence"]:
        totals[each["side"]] += each["weight"] * (each["kind"] in sys.argv[1:])
    (side, most), (_, least) = [*totals.most_common(), (None, 0), (None, 0)][:2]
    verdict = {"side": side if most > least else None, "confidence": logistic(most - least)}
    write_records([record | verdict], sys.stdout.buffer)
