"""How often op-tally's intervals hold the truth. Usage: python coverage.py SIDES.jsonl

The records need `side`, `probabilities` and `gold.side`. Each trial draws 1,500 of a debate's posts and keeps the
labels of 150. The truth is the share of each label among those 1,500.
"""

import random
import sys
import warnings
from collections import Counter, defaultdict
from statistics import mean

from opinionkit import read_records, tabulate
from opinionkit.tally.estimates import wilson

POSTS, LABELS, TRIALS = 1500, 150, 300
KEPT = ("topics", "side", "probabilities")

warnings.simplefilter("ignore")
debates = defaultdict(list)
for record in read_records(sys.argv[1]):
    debates[str(record["topics"])].append(
        ({"text": ""} | {name: record[name] for name in KEPT}, record["gold"]["side"])
    )

print("| Debate | Side | True | Counted | Held | Width | Width, labels alone |\n|---|---|---|---|---|---|---|")
for posts in (posts for posts in debates.values() if len(posts) >= POSTS):
    rng, results = random.Random(0), defaultdict(list)
    for _ in range(TRIALS):
        drawn = rng.sample(posts, POSTS)
        truth, labels = (Counter(side for _, side in each) for each in (drawn, drawn[:LABELS]))
        given = [post | {"gold": {"side": side}} if i < LABELS else post for i, (post, side) in enumerate(drawn)]
        for row in tabulate("sides", given):
            true, alone = truth[row["side"]] / POSTS, wilson(labels[row["side"]] / LABELS, LABELS)
            figures = true, row["count"] / POSTS, row["low"] <= true <= row["high"], row["high"] - row["low"]
            results[row["debate"], row["side"] or "no side"].append((*figures, alone.high - alone.low))
    for names, trials in results.items():
        print("|", " | ".join([*names, *(f"{100 * mean(each):.1f}" for each in zip(*trials, strict=True))]), "|")
