"""Between probabilities and log-odds, without the start-up time of SciPy."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def logistic(log_odds: float) -> float:
    """The probability that has these log-odds."""
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def logit(probability: float) -> float:
    """The log-odds of a probability, kept finite."""
    return math.log(max(probability, 1e-9) / max(1 - probability, 1e-9))


def softmax[Scores: NDArray[Any]](scores: Scores) -> Scores:
    """The probabilities that logits give along the last axis."""
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Scores = raised / raised.sum(-1, keepdims=True)
    return shares
