"""A small network that spares the reader the pages that have nothing to do with a question."""

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.inputs import Window
from opinionkit.neural.network import network


def names_topic(window: Window) -> bool:
    """Whether a word of the page may name a topic of the question."""
    return any(window.marks[: len(window.positions)])


def at_question(window: Window) -> Window:
    """A question's window with its outputs at the question's pieces, which have attended to the page."""
    return Window(window.ids, window.marks, list(range(len(window.positions) + 1, len(window.ids))))


class Screen:
    """The shipped screen, or one from op-train."""

    def __init__(self, model: FilePath | None = None) -> None:
        self._network = network("screen", model)

    def sidedness(self, window: Window) -> float:
        """The log-odds that a page which names no topic of the question takes a side all the same."""
        return float(np.logaddexp.reduce(self._network(at_question(window))["sided"][:, 0]))
