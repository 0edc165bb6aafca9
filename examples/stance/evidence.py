"""How far deleting the top sentence of the evidence moves the answer, beside deleting another.

usage: evidence.py POSTS...
"""

import random
import sys

import numpy as np
from scoring import print_table

from opinionkit import Side, read_records
from opinionkit.stance.reader.post import sentences

side, rng, falls = Side(), random.Random(0), []
for post in side(record for path in sys.argv[1:] for record in read_records(path)):
    text, spans = post["text"], [each.span() for each in sentences(post["text"])]
    if post["side"] and len(spans) >= 3:
        top = post["evidence"][0]["start"], post["evidence"][0]["end"]
        other = rng.choice([span for span in spans if span[1] <= top[0] or span[0] >= top[1]] or [top])
        shortened = side({"text": text[:start] + text[end:], "topics": post["topics"]} for start, end in (top, other))
        falls.append([100 * (post["confidence"] - each["probabilities"][post["side"]]) for each in shortened])
print_table(["posts", "fall in points without the top sentence", "without another"], [[len(falls), *np.mean(falls, 0)]])
