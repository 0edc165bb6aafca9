"""Fitting op-side's weights to labelled posts. They move from a model's own as far as the posts warrant."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from opinionkit.errors import InputError
from opinionkit.records.model import Record
from opinionkit.records.stage import thread_map
from opinionkit.stance.labels import gold_side
from opinionkit.stance.side import Side
from opinionkit.stance.weights import FEATURES, Weights, debate_key, feature_of, word_clues

# Standard deviations of the priors.
_EVIDENCE_SPREAD = 0.5
_WORD_SPREAD = 2.0

Vector = NDArray[np.float64]


def _fit(rows: sparse.csr_array, labels: Sequence[bool], prior: Vector, spread: Vector, positive: int = 0) -> Vector:
    """Logistic regression with a Gaussian prior. The first `positive` weights may not fall below zero."""
    truth = np.array(labels, float)

    def loss(weights: Vector) -> tuple[float, Vector]:
        scores, moved = rows @ weights, (weights - prior) / spread
        value = np.logaddexp(0, scores).sum() - truth @ scores + moved @ moved / 2
        return value, rows.T @ (expit(scores) - truth) + moved / spread

    bounds = [(0 if i < positive else None, None) for i in range(len(prior))]
    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x).round(4)


def train_side(stage: Side, records: Sequence[Record], learn_words: bool) -> Weights:
    found = thread_map(stage.unweighed, records, stage.threads)
    posts = [
        (record, *clues, gold_side(record, stage.debate(record)))
        for record, clues in zip(records, found, strict=True)
        if clues
    ]
    sided = [(record, clues, side) for record, clues, _, side in posts if side is not None]
    if not sided:
        raise InputError("no post has a text and a gold side to learn from")

    def words(record: Record) -> dict[tuple[str, str], float]:
        debate = debate_key(stage.debate(record))
        return {(debate, word): clue.strength for word, clue in word_clues(record["text"]) if learn_words}

    start = stage.weights
    seen = Counter(word for record, _, _ in sided for word in words(record))
    learned = sorted(word for word, count in seen.items() if count > 1)
    column = {word: len(FEATURES) + i for i, word in enumerate(learned)}
    cells = []
    for row, (record, clues, _) in enumerate(sided):
        cells += [(clue.signed, row, FEATURES.index(feature_of(clue))) for clue in clues]
        cells += [(value, row, column[word]) for word, value in words(record).items() if word in column]
    values, *places = zip(*cells, strict=True)
    rows = sparse.csr_array((values, tuple(places)), shape=(len(sided), len(FEATURES) + len(learned)))
    prior = [start.evidence[name] for name in FEATURES] + [start.words.get(d, {}).get(word, 0) for d, word in learned]
    spread = [_EVIDENCE_SPREAD] * len(FEATURES) + [_WORD_SPREAD] * len(learned)
    fitted = _fit(rows, [side == 0 for _, _, side in sided], np.array(prior), np.array(spread), len(FEATURES)).tolist()
    known = {debate: dict(weights) for debate, weights in start.words.items()}
    for debate, word in learned:
        known.setdefault(debate, {})[word] = fitted[column[debate, word]]

    # Posts that all take a side cannot show what one that takes none looks like.
    sided_weights = start.sided
    if len(sided) < len(posts):
        rows = sparse.csr_array([[sidedness, 1] for _, _, sidedness, _ in posts])
        labels = [side is not None for *_, side in posts]
        sided_weights = _fit(rows, labels, np.array(start.sided), np.full(2, _EVIDENCE_SPREAD)).tolist()
    return Weights(dict(zip(FEATURES, fitted, strict=False)), sided_weights, known)
