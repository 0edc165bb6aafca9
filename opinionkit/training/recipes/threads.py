"""Fitting the weights of `op-side --joint` to threads whose posts have their author's side."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from opinionkit.errors import InputError
from opinionkit.records.model import Record
from opinionkit.stance.labels import gold_side
from opinionkit.stance.side import Side
from opinionkit.stance.threads.joint import Forum, Solution, calibrated, debates_in_order, read_forum, reply_kind
from opinionkit.stance.weights import SideModel, ThreadWeights
from opinionkit.training.corpora.files import records_fingerprint
from opinionkit.training.regression import Array, fit_logistic, log_loss

log = logging.getLogger(__name__)
# How much replies count beside the posts' own words.
_REPLY_SCALES = (1, 1.5, 2.5)


def _labels(forum: Forum) -> dict[int, int]:
    labelled = ((i, post) for i, post in enumerate(forum.posts) if "side" in (post.get("gold") or {}))
    sides = {i: gold_side(post, forum.judgements[i].debate) for i, post in labelled}
    return {post: side for post, side in sides.items() if side is not None}


def _margins(forum: Forum, replies: Sequence[float]) -> tuple[Array, Array, Array]:
    """For each labelled post, the joint margins, its own, and its label."""
    solution, labels = Solution(forum, replies, math.inf), _labels(forum)
    nodes = [forum.nodes[post] for post in labels]
    scores = np.array([forum.judgements[post].scores for post in labels])
    chosen = scores[np.arange(len(nodes)), np.array(solution.sides)[nodes]]
    return solution.margins[nodes], chosen[:, None] - scores, np.array(list(labels.values()))


def fit_threads(forums: Sequence[Forum], start: ThreadWeights) -> ThreadWeights:
    """Logistic regression gives each kind of reply its weight, and the scale that predicts the labels best is kept."""
    forums = [forum for forum in forums if _labels(forum)]
    rows = [
        (reply_kind(agreement), labels[post] == labels[parent])
        for forum, labels in zip(forums, map(_labels, forums), strict=True)
        for post, parent, agreement in forum.replies
        if post in labels and parent in labels
    ]
    if not rows:
        raise InputError("no labelled post answers another author's; the posts need id, reply_to and gold.side")
    agreements, is_same = map(np.array, zip(*rows, strict=True))
    weights = fit_logistic(agreements, is_same, np.sign(start.replies).tolist(), spread=1)
    trials = []
    for replies in ([round(scale * weight, 4) for weight in weights] for scale in _REPLY_SCALES):
        solved = [_margins(forum, replies) for forum in forums]

        def loss(logs: Array, solved: Sequence[tuple[Array, Array, Array]] = solved) -> float:
            losses = (
                log_loss(-calibrated(joint, own, np.exp(logs).tolist()), labels)[0] for joint, own, labels in solved
            )
            return float(sum(each.sum() for each in losses) + logs @ logs)

        best = minimize(loss, np.log(start.calibration), method="Nelder-Mead")
        trials.append((best.fun, ThreadWeights(replies, np.exp(best.x).round(4).tolist())))
    return min(trials, key=lambda trial: trial[0])[1]


def read_forums(stage: Side, records: Sequence[Record]) -> list[Forum]:
    """The debates of some prepared records, read by a stage."""
    debates = [stage.debate(record) for record in records]
    members = debates_in_order(records, debates)
    return [read_forum(stage.method, [records[i] for i in each], debates[each[0]]) for each in members]


def train_threads(stage: Side, records: Sequence[Record]) -> SideModel:
    """The stage's model with the thread weights that fit the records."""
    weights = fit_threads(read_forums(stage, records), stage.model.threads)
    log.info("replies that agree, disagree and do neither weigh %s, %s and %s", *weights.replies)
    return replace(stage.model, threads=weights, data=stage.model.data | {"threads": records_fingerprint(records)})
