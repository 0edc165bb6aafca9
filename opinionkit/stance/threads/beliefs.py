"""Belief propagation over authors, which gives the solver its start and says how sure each author's side is."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from opinionkit.probability import softmax
from opinionkit.stance.clues import Vector
from opinionkit.stance.ilp import Link

_ROUNDS = 60
_CERTAIN = 20


def both_ways(links: Sequence[Link]) -> tuple[NDArray[np.int64], NDArray[np.int64], Vector]:
    """The senders, receivers and weights of the links, and then of the links reversed."""
    firsts, seconds, weights = np.array(links, float).reshape(-1, 3).T
    return np.r_[firsts, seconds].astype(int), np.r_[seconds, firsts].astype(int), np.r_[weights, weights]


class Beliefs:
    """Each link carries a message both ways: what its sender, leaving that link aside, says of its receiver's side."""

    def __init__(self, scores: Vector, links: Sequence[Link], start: Sequence[int] = ()) -> None:
        self.senders, self.receivers, weights = both_ways(links)
        gains = np.expm1(weights.clip(-_CERTAIN, _CERTAIN))[:, None]
        self.messages = np.zeros((len(gains), scores.shape[1]))
        if len(start):
            self.messages = np.log1p(gains * np.eye(scores.shape[1])[np.array(start)[self.senders]])
        for _ in range(_ROUNDS):
            leaving_aside = self.totals(scores)[self.senders] - np.roll(self.messages, len(links), 0)
            sent = np.log1p(gains * softmax(leaving_aside))
            self.messages = (self.messages + sent - sent.mean(1, keepdims=True)) / 2

    def totals(self, scores: Vector) -> Vector:
        """Each node's own scores plus the messages that it receives."""
        received = [np.bincount(self.receivers, column, len(scores)) for column in self.messages.T]
        return np.asarray(scores + np.transpose(received))
