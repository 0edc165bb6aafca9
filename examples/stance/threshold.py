"""Give the zero-shot model's least sure answers no side, at the threshold that scores best on these same posts.

usage: threshold.py METRIC < sides.jsonl
"""

import sys

from scoring import scores

from opinionkit import read_records, write_records

records = list(read_records("-"))
trials = [
    [record | {"side": None} if record["entailment"] < least else record for record in records]
    for least in (0, 0.01, 0.03, 0.1, 0.3, 0.5)
]
write_records(max(trials, key=lambda trial: scores(trial)[sys.argv[1]]), sys.stdout.buffer)
