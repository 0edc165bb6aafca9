"""The most often seen aspects of a one-debate association table, laid out like the 2009 paper's Table 2.

usage: probabilities.py TABLE
"""

import sys

from opinionkit import Associations

SIGNS = {"positive": "+", "negative": "-"}
PRONOUNS = {"it", "i", "you", "he", "she", "they", "we", "this", "that", "what", "one", "thing", "something"}

(counts,) = Associations.read(sys.argv[1])
columns = [(side, polarity) for side in (0, 1) for polarity in SIGNS]
print("| target | count |", " | ".join(counts.debate.names[side] + SIGNS[polarity] for side, polarity in columns), "|")
print("|---" * 6 + "|")
pairs = [pair for pair in counts.near if pair[1] in SIGNS and pair[0] not in PRONOUNS]
for target, polarity in sorted(pairs, key=lambda pair: -counts.near[pair].total())[:10]:
    seen = counts.near[target, polarity]
    shares = " | ".join(f"{seen[column] / seen.total():.2f}" for column in columns)
    print(f"| {target}{SIGNS[polarity]} | {seen.total()} | {shares} |")
print()
