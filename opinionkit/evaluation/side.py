"""Scores for sides. Precision and recall are those of Somasundaran and Wiebe (2009)."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from opinionkit.errors import InputError
from opinionkit.evaluation.task import Column, Counts, Task, Totals, mean_of_known, precision_recall, ratio
from opinionkit.records.jsonl import is_number
from opinionkit.records.lookup import listed
from opinionkit.records.validation import gold, require
from opinionkit.stance.labels import side_name
from opinionkit.stance.topics import AGAINST, FOR, Debate, TopicNames, debate_between, normalized, optional_debate

_BINS = 10


def _mean_f1(totals: Totals, classes: Iterable[str]) -> Column:
    """The mean F1 of those of the classes that occur, as labels or as answers."""
    scores = [
        ratio(2 * totals[f"right:{each}"], totals[f"wanted:{each}"] + totals[f"guessed:{each}"]) for each in classes
    ]
    return mean_of_known(scores, len(totals["posts"]))


def _count(record: Mapping[str, Any], topics: Debate | None) -> Counts:
    label = gold(record, "side")
    require(record, "side")
    debate = optional_debate(record, topics)
    wanted, guessed = side_name(label, debate), side_name(record["side"], debate)
    is_right = wanted == guessed
    counts: Counts = {"posts": 1, "correct": is_right, "sided": wanted is not None, "guessed": guessed is not None}
    if not debate:
        counts["no_topics"] = 1
    counts["hit"] = is_right and guessed is not None
    counts |= {f"wanted:{normalized(wanted or '')}": 1, f"guessed:{normalized(guessed or '')}": 1}
    counts[f"right:{normalized(guessed or '')}"] = is_right
    if guessed is not None and is_number(confidence := record.get("confidence")):
        counts |= {"confident": 1, f"excess_{max(0, min(int(confidence * _BINS), _BINS - 1))}": confidence - is_right}
    return counts


def _metrics(totals: Totals) -> dict[str, Column]:
    excess = np.abs([totals[f"excess_{i}"] for i in range(_BINS)]).sum(0)
    classes = {name.partition(":")[2] for name in totals if ":" in name}
    return {
        "accuracy": ratio(totals["correct"], totals["posts"]),
        **precision_recall("", totals["hit"], totals["guessed"], totals["sided"]),
        "macro_f1": _mean_f1(totals, sorted(classes)),
        "for_against_f1": _mean_f1(totals, (FOR, AGAINST)),
        "coverage": ratio(totals["guessed"], totals["posts"]),
        "neither_recall": ratio(totals["correct"] - totals["hit"], totals["posts"] - totals["sided"]),
        "calibration_error": ratio(excess, totals["confident"]),
    }


def _check_labels(names: Collection[str]) -> None:
    """Without topics no one label can be checked, but several that all miss every side are spelt another way."""
    labels, sides = (
        {name.removeprefix(kind) for name in names if name.startswith(kind)} - {""} for kind in ("wanted:", "guessed:")
    )
    if "no_topics" in names and len(labels) > 1 and sides and labels.isdisjoint(sides):
        raise InputError(
            f"no label ({listed(sorted(labels))}) matches a side ({listed(sorted(sides))}); give each --topic"
        )


def side_task(topics: TopicNames | None = None) -> Task:
    """Scores `side` against `gold.side`. `topics` wins over the records' own."""
    return Task(partial(_count, topics=debate_between(topics) if topics else None), _metrics, _check_labels)
