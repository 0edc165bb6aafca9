"""Scores for sides, as Somasundaran and Wiebe (2009) define them."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from opinionkit.evaluation.task import Column, Counts, Task, Totals, precision_recall, ratio
from opinionkit.records.jsonl import is_number
from opinionkit.records.validation import gold, require
from opinionkit.stance.labels import side_name
from opinionkit.stance.topics import TopicNames, optional_debate

_BINS = 10


def _count(record: Mapping[str, Any], topics: TopicNames | None) -> Counts:
    label = gold(record, "side")
    require(record, "side")
    debate = optional_debate(record, topics)
    wanted, guessed = side_name(label, debate), side_name(record["side"], debate)
    is_right = wanted == guessed
    counts: Counts = {"posts": 1, "correct": is_right, "sided": wanted is not None, "guessed": guessed is not None}
    counts["hit"] = is_right and guessed is not None
    if guessed is not None and is_number(confidence := record.get("confidence")):
        counts |= {"confident": 1, f"excess_{max(0, min(int(confidence * _BINS), _BINS - 1))}": confidence - is_right}
    return counts


def _metrics(totals: Totals) -> dict[str, Column]:
    excess = np.abs([totals[f"excess_{i}"] for i in range(_BINS)]).sum(0)
    return {
        "accuracy": ratio(totals["correct"], totals["posts"]),
        **precision_recall("", totals["hit"], totals["guessed"], totals["sided"]),
        "coverage": ratio(totals["guessed"], totals["posts"]),
        "neither_recall": ratio(totals["correct"] - totals["hit"], totals["posts"] - totals["sided"]),
        "calibration_error": ratio(excess, totals["confident"]),
    }


def side_task(topics: TopicNames | None = None) -> Task:
    return Task(partial(_count, topics=topics), _metrics)
