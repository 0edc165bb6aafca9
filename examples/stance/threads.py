"""--joint on labelled threads. Each debate is decided with weights that were fitted on the others.

usage: threads.py THREADS
"""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace

from scoring import print_table, scores

from opinionkit import Side, read_records
from opinionkit.stance.clues import Judgement
from opinionkit.stance.threads.joint import Forum, Solution, joint_judgements
from opinionkit.stance.weights import ThreadWeights
from opinionkit.training.recipes.threads import fit_threads, read_forums

START = ThreadWeights([1, -1, -1], [1, 1])


def labelled(forum: Forum, judgements: Sequence[Judgement]) -> list[dict]:
    return [
        post | {"side": each.debate.sides[each.scores.argmax()], "confidence": float(each.shares().max())}
        for post, each in zip(forum.posts, judgements, strict=True)
        if "gold" in post
    ]


def systems(forum: Forum, weights: ThreadWeights) -> list[list[dict]]:
    """Each post alone, with its author's other posts, and with the replies too."""
    joint = [
        list(joint_judgements(each, Solution(each, weights.replies, math.inf), weights.calibration))
        for each in (replace(forum, replies=[]), forum)
    ]
    return [labelled(forum, judgements) for judgements in (forum.judgements, *joint)]


def main(forums: list[Forum]) -> None:
    results = {
        forum.posts[0]["debate"]: systems(forum, fit_threads([each for each in forums if each is not forum], START))
        for forum in forums
    }
    results["all"] = [[post for each in system for post in each] for system in zip(*results.values(), strict=True)]
    print_table(
        ["debate", "posts", "each post alone", "authors", "authors and replies", "its calibration error"],
        (
            [name, len(found[0]), *(scores(each)["accuracy"] for each in found), scores(found[2])["calibration_error"]]
            for name, found in results.items()
        ),
    )


if __name__ == "__main__":
    main(read_forums(Side(joint=True, force=True), list(read_records(sys.argv[1]))))
