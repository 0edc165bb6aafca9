"""How well op-reasons' groups match people's key points. Usage: python rand_index.py DATA/points/kpa-dev.jsonl.gz

Every argument is grouped, on its gold side. Those that match exactly one key point are scored, by their first reason;
one that has no reason is a group of its own.
"""

import sys
from collections import defaultdict
from statistics import mean

from sklearn.metrics import adjusted_rand_score

from opinionkit import Parse, Reasons, read_records

sides = defaultdict(list)
for record in Reasons()(Parse()(each | {"side": each["gold"]["side"]} for each in read_records(sys.argv[1]))):
    if len(points := record["gold"]["points"]) == 1:
        found = record["reasons"][0]["label"] if record["reasons"] else record["id"]
        sides[record["topics"][0], record["side"]].append((points[0], found))
scores = [adjusted_rand_score(*zip(*pairs, strict=True)) for pairs in sides.values()]
print(f"{mean(scores):.3f} over {len(scores)} sides, from {min(scores):.2f} to {max(scores):.2f}")
