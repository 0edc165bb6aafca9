"""A log-linear model that chooses one of several candidates by their features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Self

import numpy as np

from opinionkit.probability import softmax
from opinionkit.sources.stored import Arrays

RANKER_ARRAYS = ("features", "weights")

type Features = list[list[str]]
"""The names of the features that each candidate has."""


@dataclass
class Ranker:
    """A weight for each feature. A feature that it does not know weighs nothing."""

    weights: Mapping[str, float]

    def probabilities(self, candidates: Features) -> list[float]:
        """The softmax of the candidates' summed weights."""
        logits = [sum(map(self.weights.get, features, repeat(0.0))) for features in candidates]
        probabilities: list[float] = softmax(np.array(logits)).tolist()
        return probabilities

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """The ranker that `arrays` wrote."""
        features: Sequence[str] = arrays["features"].tobytes().decode().split("\n")
        return cls(dict(zip(features, arrays["weights"].tolist(), strict=False)))

    def arrays(self) -> Arrays:
        """The ranker as it is stored in a model file."""
        kept = {feature: weight for feature, weight in self.weights.items() if "\n" not in feature}
        return {
            "features": np.frombuffer("\n".join(kept).encode(errors="replace"), np.uint8),
            "weights": np.array(list(kept.values()), np.float16),
        }
