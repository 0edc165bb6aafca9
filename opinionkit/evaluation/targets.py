"""Scores for the polarity towards given targets, in a corpus that marks no expressions."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from opinionkit.evaluation.task import Column, Counts, Task, Totals, mean_of_known, precision_recall, ratio
from opinionkit.records.model import POLARITIES, SIGNS, overlap
from opinionkit.records.validation import checked, gold


def _count(record: Mapping[str, Any]) -> Counts:
    truths = gold(record, "targets")
    opinions = checked(record, needs=("opinions",))["opinions"]
    guesses = [target for opinion in opinions for target in opinion.get("targets", ())]
    counts: Counter[str] = Counter()
    for truth in truths:
        balance = sum(SIGNS[guess["polarity"]] for guess in guesses if overlap(guess, truth))
        guessed = POLARITIES[int(np.sign(balance))]
        counts.update(["targets", f"guessed_{guessed}", f"wanted_{truth['polarity']}"])
        if guessed == truth["polarity"]:
            counts.update(["right", f"right_{guessed}"])
    return dict(counts)


def _metrics(totals: Totals) -> dict[str, Column]:
    by_polarity: dict[str, Column] = {}
    for name in SIGNS:
        counts = (totals[f"{kind}_{name}"] for kind in ("right", "guessed", "wanted"))
        by_polarity |= precision_recall(f"{name}_", *counts)
    # A polarity that is neither guessed nor wanted has no F1 to average.
    macro = mean_of_known([by_polarity[f"{name}_f1"] for name in SIGNS], len(totals["targets"]))
    return {"macro_f1": macro, "accuracy": ratio(totals["right"], totals["targets"])} | by_polarity


TARGETS = Task(_count, _metrics)
