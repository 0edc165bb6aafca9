"""The tagger's outputs for one window of a sentence, and the way between its tokens and the sentence's words."""

from dataclasses import dataclass

import numpy as np

from opinionkit.neural.inputs import DISTANCE_BUCKETS
from opinionkit.neural.network import Floats, Network
from opinionkit.probability import softmax
from opinionkit.records.model import Offsets, Polarity, Span, span
from opinionkit.records.tree import Forest, Node
from opinionkit.syntax.passage import Passage

OUTSIDE, BEGIN, INSIDE = range(3)
CLASSES: list[Polarity] = ["positive", "negative", "neutral"]
UNPAIRED = len(CLASSES)
_NEVER_AT_AN_EDGE = {"expression": {"CCONJ"}, "target": {"ADP", "AUX", "CCONJ", "DET", "PART", "PUNCT"}}
_NEVER_ALONE = {"expression": {"AUX", "DET", "PRON", "ADP", "PART", "SCONJ"}, "target": set()}


@dataclass
class Tagged:
    """The tagger's outputs for a window, whose `first` token is given. A run is a slice of the window's tokens."""

    text: str
    forest: Forest
    passage: Passage
    first: int
    network: Network
    outputs: dict[str, Floats]

    @property
    def everything(self) -> slice:
        """The run of all the tokens."""
        return slice(0, len(self.outputs["target"]))

    def words(self, run: slice) -> list[Node]:
        """The words that a run touches."""
        start, end = self.passage.starts[self.first + run.start], self.passage.ends[self.first + run.stop - 1]
        return self.forest.nodes({"start": start, "end": end})

    def run(self, place: Offsets) -> slice | None:
        """The tokens of a span, or None unless they are all in this window."""
        covering = self.passage.covering(place)
        start, stop = covering.start - self.first, covering.stop - self.first
        return slice(start, stop) if 0 <= start < stop <= self.everything.stop else None

    def probability(self, role: str, run: slice) -> float:
        """The probability that the likeliest token of a run is in an expression, or in a target."""
        return float(1 - softmax(self.outputs[role][run])[:, OUTSIDE].min())

    def pair_scores(self, head: str, expression: slice, target: slice) -> Floats:
        """The named head's scores for each token of an expression with each token of a target."""
        first, second = self.outputs["pair_from"][expression, None], self.outputs["pair_to"][None, target]
        return self.network.pair_scores(head, first, second, DISTANCE_BUCKETS[expression, target])

    def spans(self, role: str, least: float) -> list[tuple[slice, Span]]:
        """Each run that has a role, with its span: whole words, less any that it cannot start or end with."""
        found: list[tuple[slice, Span]] = []
        for run in self._runs(role, least):
            kept = [node for node in self.words(run) if node.upos not in _NEVER_AT_AN_EDGE[role]]
            says_something = any(node.upos not in _NEVER_ALONE[role] for node in kept)
            if says_something and not (found and kept[0].start < found[-1][1]["end"]):
                found.append((run, span(self.text, kept[0].start, kept[-1].end)))
        return found

    def _runs(self, role: str, least: float) -> list[slice]:
        probabilities = softmax(self.outputs[role])
        runs: list[slice] = []
        for token in np.flatnonzero(1 - probabilities[:, OUTSIDE] > least).tolist():
            if runs and runs[-1].stop == token and probabilities[token, INSIDE] > probabilities[token, BEGIN]:
                runs[-1] = slice(runs[-1].start, token + 1)
            else:
                runs.append(slice(token, token + 1))
        return runs
