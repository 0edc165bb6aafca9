"""op-train side on topics that the reader never learned: random labels, scored on the other posts, five times over.

usage: adaptation.py DATA_DIR
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np
from scoring import print_table, scores

from opinionkit import Side, read_records
from opinionkit.records.stage import thread_map
from opinionkit.stance.combined import weighed
from opinionkit.stance.labels import gold_side
from opinionkit.training.recipes.side import fit_side_model

stage = Side()


def rows(records: list[dict]) -> Iterator[list]:
    debate = stage.debate(records[0])
    names, found = [*debate.sides, None], thread_map(lambda each: stage.method.find(each, debate), records, None)
    sides = [gold_side(record, debate) for record in records]
    posts = [
        (post, len(debate.sides) if side is None else side) for post, side in zip(found, sides, strict=True) if post
    ]
    for count in (0, 30, 400):
        trials = []
        for seed in range(5):
            shuffled = random.Random(seed).sample(posts, len(posts))
            model = fit_side_model(shuffled[:count], stage.model, "", weights_only=False)
            answers = [(weighed(post, model).side(), label) for post, label in shuffled[400:]]
            decided = [{"side": names[-1 if side is None else side], "gold": {"side": names[i]}} for side, i in answers]
            gaps = Counter(each["side"] for each in decided)
            gaps.subtract(each["gold"]["side"] for each in decided)
            trials.append([scores(decided)["macro_f1"], 100 * max(map(abs, gaps.values())) / len(decided)])
        yield [debate.title, count, *np.mean(trials, 0)]


tweets = list(read_records(f"{sys.argv[1]}/stance/covid.jsonl.gz"))
corpora = [[each for each in tweets if each["topics"] == [topic]] for topic in ("stay at home orders", "face masks")]
corpora.append(list(read_records(f"{sys.argv[1]}/threads/reddit-bitcoin.jsonl.gz")))
print_table(
    ["topic", "labels", "macro-F1", "largest error of a share"], (row for each in corpora for row in rows(each))
)
