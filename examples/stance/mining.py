"""OpPr+Disc on Firefox vs Internet Explorer, changing one thing at a time.

usage: mining.py POSTS_BY_RULES WEB_BY_RULES POSTS_BY_TAGGER WEB_BY_TAGGER
"""

import random
import sys
from collections import Counter

import numpy as np
from scoring import print_table, scores

from opinionkit import Concede, Side, mine, read_records

TOPICS = ["Firefox", "Internet Explorer"]


def joined(posts: list[dict], rng: random.Random) -> dict:
    """What a post of five sentences or more would get: the summed evidence of several posts of one side."""
    wanted, weights, sentences = rng.choice(TOPICS), Counter(), 0
    for post in rng.sample(posts, len(posts)):
        if post["gold"]["side"] == wanted and sentences < 5:
            sentences += len(post["sentences"])
            for each in post["evidence"]:
                weights[each["side"]] += each["weight"]
    first, second = (weights[topic] for topic in TOPICS)
    return {"side": None if first == second else TOPICS[second > first], "gold": {"side": wanted}}


def rows(name: str, posts_path: str, web_path: str) -> list[list]:
    posts, web = list(Concede("paper")(read_records(posts_path))), list(read_records(web_path))
    posts, found = [post for post in posts if post["topics"] == TOPICS], []
    for part in (4, 2, 1):
        trials = []
        for start in range(part):
            decided = list(Side("prob", associations=mine(web[start::part], TOPICS))(posts))
            long, rng = [post for post in decided if len(post["sentences"]) >= 5], random.Random(0)
            sets = decided, long, [joined(decided, rng) for _ in range(2000)]
            trials.append([scores(decided)["coverage"], *(scores(each)["accuracy"] for each in sets)])
        found.append([name, len(web) // part, *np.mean(trials, 0), f"{len(posts)}, {len(long)}"])
    return found


header = ["pairs", "web documents", "given a side", "accuracy", "five sentences or more", "joined to five", "posts"]
print_table(header, rows("rules", *sys.argv[1:3]) + rows("learned", *sys.argv[3:5]))
