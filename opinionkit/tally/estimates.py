"""Shares with 95% intervals: as counted, or corrected by labels with PPI++ (Angelopoulos, Duchi and Zrnic 2023)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_Z = 1.959964


class Estimate(NamedTuple):
    """A share and its 95% interval."""

    share: float
    low: float
    high: float


def wilson(share: float, count: float) -> Estimate:
    """Wilson's interval for a share of `count` independent posts."""
    pull = _Z**2 / count
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
    return Estimate(share, max(0.0, low), min(1.0, high))


@dataclass(slots=True)
class Sums:
    """For one side, sums of its predicted probability over the unlabelled posts and over the labelled ones."""

    unlabelled: float = 0
    unlabelled_squares: float = 0
    labelled: float = 0
    labelled_squares: float = 0
    labels: int = 0
    """The posts that are labelled with this side."""
    products: float = 0
    """The sum over those posts."""


def _variance(total: float, squares: float, count: int) -> float:
    return max(0.0, squares / count - (total / count) ** 2)


def _covariance(side: Sums, labelled: int) -> float:
    return side.products / labelled - side.labels * side.labelled / labelled**2


def _overall_variance(side: Sums, count: int) -> float:
    total, squares = side.labelled + side.unlabelled, side.labelled_squares + side.unlabelled_squares
    return _variance(total, squares, count) * count / (count - 1)


def prediction_powered(sides: Sequence[Sums], labelled: int, unlabelled: int) -> list[tuple[float, float]]:
    """PPI++'s estimate of each side's share, and its variance.

    The predictions get the weight that makes the variances smallest. All sides have the same, so the shares sum to 1.
    """
    spread = (1 + labelled / unlabelled) * sum(_overall_variance(side, labelled + unlabelled) for side in sides)
    weight = min(1, max(0, sum(_covariance(side, labelled) for side in sides) / spread)) if spread > 1e-12 else 0
    found = []
    for side in sides:
        share = weight * side.unlabelled / unlabelled + (side.labels - weight * side.labelled) / labelled
        residual = _variance(side.labels, side.labels, labelled) - 2 * weight * _covariance(side, labelled)
        residual += weight**2 * _variance(side.labelled, side.labelled_squares, labelled)
        imputed = weight**2 * _variance(side.unlabelled, side.unlabelled_squares, unlabelled)
        found.append((share, imputed / unlabelled + max(0.0, residual) / labelled))
    return found


def corrected(sides: Sequence[Sums], labelled: int, unlabelled: int) -> list[Estimate]:
    """Each side's true share, given that the labelled posts are a random sample."""
    if not unlabelled:
        return [wilson(side.labels / labelled, labelled) for side in sides]
    found = [(max(0.0, share), variance) for share, variance in prediction_powered(sides, labelled, unlabelled)]
    total = sum(share for share, _ in found)
    estimates = []
    for share, variance in found:
        share /= total
        # The paper's normal interval is too narrow for a rare side, or when the sample happens to hold no mistake.
        # So the sample is taken to hold one more, and the interval is Wilson's for as many labels as this is worth.
        worth = share * (1 - share) / (variance + 1 / labelled**2)
        estimates.append(wilson(share, min(max(worth, labelled), labelled + unlabelled)))
    return estimates


def sample_gap(side: Sums, labelled: int, unlabelled: int) -> float:
    """In standard errors, how far the labelled posts' mean probability is from that of the others."""
    error = math.sqrt(_overall_variance(side, labelled + unlabelled) * (1 / labelled + 1 / unlabelled))
    return abs(side.labelled / labelled - side.unlabelled / unlabelled) / error if error > 1e-6 else 0
