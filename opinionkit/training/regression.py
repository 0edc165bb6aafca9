"""Softmax regression that starts from given logits and moves only as far as Gaussian priors let it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

type Array = NDArray[Any]


def _minimum(loss: Callable[[Array], tuple[float, Array]], start: Array, least: float | None = None) -> Array:
    bounds = None if least is None else [(least, None)] * len(start)
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}).x)


def log_loss(logits: Array, labels: Array) -> tuple[Array, Array]:
    """Each row's cross-entropy, and its gradient at the logits."""
    logs = log_softmax(logits, 1)
    return -logs[np.arange(len(labels)), labels], np.exp(logs) - np.eye(logits.shape[1])[labels]


def fit_weights(
    features: Array, labels: Array, prior: Sequence[float], spread: float, least: float | None = None
) -> Array:
    """Weights that all classes share, for `features[row, class, weight]`. None falls below `least`."""

    def loss(weights: Array) -> tuple[float, Array]:
        losses, gradient = log_loss(features @ weights, labels)
        moved = (weights - prior) / spread
        return losses.sum() + moved @ moved / 2, np.tensordot(gradient, features) + moved / spread

    return _minimum(loss, np.array(prior, float), least)


def fit_logistic(columns: Array, labels: Array, prior: Sequence[float], spread: float) -> list[float]:
    """`fit_weights` for a true or false label."""
    features = np.stack([np.zeros_like(columns), columns], 1)
    weights: list[float] = fit_weights(features, labels.astype(int), prior, spread).round(4).tolist()
    return weights


def fit_correction(
    logits: Array, blocks: Sequence[Any], labels: Array, slope_spread: float
) -> tuple[float, list[Array]]:
    """A slope for the logits, and for each dense or sparse block of features a matrix whose prior has unit spread."""
    ends = np.cumsum([block.shape[1] for block in blocks])

    def parts(weights: Array) -> tuple[float, list[Array]]:
        return 1 + slope_spread * weights[0], np.split(weights[1:].reshape(-1, logits.shape[1]), ends[:-1])

    def loss(weights: Array) -> tuple[float, Array]:
        losses, gradient = log_loss(corrected(logits, blocks, *parts(weights)), labels)
        pulled = [[slope_spread * (gradient * logits).sum()], *((block.T @ gradient).ravel() for block in blocks)]
        return losses.sum() + weights @ weights / 2, np.concatenate(pulled) + weights

    return parts(_minimum(loss, np.zeros(1 + ends[-1] * logits.shape[1])))


def corrected(logits: Array, blocks: Sequence[Any], slope: float, matrices: Sequence[Array]) -> Array:
    """The logits after a correction."""
    return np.asarray(slope * logits + sum(block @ matrix for block, matrix in zip(blocks, matrices, strict=True)))
