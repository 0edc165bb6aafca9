"""Running the reader's network on one question, over all the pages of a post."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import log
from typing import Any

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.inputs import Window
from opinionkit.neural.network import Floats, network
from opinionkit.probability import logistic, softmax
from opinionkit.stance.reader.post import Reading, Statement
from opinionkit.stance.reader.questions import (
    NEITHER,
    OPPOSITE,
    YES,
    Page,
    agreement_question,
    comparison_question,
    support_question,
)
from opinionkit.stance.reader.screen import Screen, names_topic

MIRRORED = [OPPOSITE, YES, NEITHER]
CALIBRATION_OF_1_0 = [0.6395, 0.8037, -0.2788]
# Asking with the topics the other way round doubles the cost, and on the tuning posts helps only answers this close.
_SURE_LOG_ODDS = 0.25
_SURELY_NEITHER = -1.0
# The log-odds for each topic of a question. Higher, and the screen takes right answers from the tuning posts.
_OFF_SUBJECT = -4.7


@dataclass
class Answer:
    """The answer to a question about one topic or a pair."""

    direction: float
    """The log-odds of yes over its opposite."""
    sidedness: float
    """The log-odds of either over neither."""
    stances: Floats
    """For each topic of a pair, the probabilities of for, against and neither."""
    deciding: list[tuple[float, Statement]]
    """Each of the writer's statements, with its share of the answer."""
    vector: Floats
    page: Page
    """The page that most clearly takes a side."""

    def probabilities(self) -> Floats:
        """Those of yes, its opposite and neither."""
        sided, yes = logistic(self.sidedness), logistic(self.direction)
        return np.array([sided * yes, sided * (1 - yes), 1 - sided])

    def is_closer_than(self, sure_log_odds: float, must_choose: bool) -> bool:
        """Whether a comparison is in doubt, for a post that may take a side or must be given one."""
        return abs(self.direction) < sure_log_odds and (must_choose or self.sidedness > _SURELY_NEITHER)


def log_odds(logits: Floats) -> tuple[float, float]:
    """The direction and the sidedness that three logits give."""
    return float(logits[YES] - logits[OPPOSITE]), float(np.logaddexp(logits[YES], logits[OPPOSITE]) - logits[NEITHER])


def _migrate(details: dict[str, Any], arrays: dict[str, Floats]) -> None:
    """A reader of release 1.0.0 knows only comparisons, and its calibration stood in another file."""
    details["calibration"] = {"comparison": CALIBRATION_OF_1_0}
    for part in ("weight", "bias"):
        arrays[f"stances.{part}"] = arrays[f"verdict.{part}"][[YES, OPPOSITE, NEITHER, *MIRRORED]]


class Answerer:
    """Gives calibrated answers.

    With `must_choose`, it takes as much care over posts that seem to take no side. With a `screen`, a page that is
    surely off the subject is not read, and its answer has neither a direction nor a vector.
    """

    def __init__(self, model: FilePath | None, must_choose: bool = False, screen: Screen | None = None) -> None:
        self.network, self._must_choose, self._screen = network("reader", model), must_choose, screen
        if "calibration" not in self.network.details:
            _migrate(self.network.details, self.network.arrays)
        self.calibration: dict[str, list[float]] = self.network.details["calibration"]
        """For each kind of question, the slope of its direction and the slope and constant of its sidedness."""

    def ask(self, reading: Reading, topics: Sequence[int], is_comparison: bool) -> Answer:
        """Compare two topics, or ask whether the writer supports one or any of several."""
        pages = reading.pages()
        pages = [page for page in pages if not all(each.is_quoted for each in page)] or pages[:1]
        answers = [self._page(reading, page, topics, is_comparison) for page in pages]
        answer = max(answers, key=lambda each: each.sidedness)
        if len(answers) > 1:
            # However many pages of a long post are off the subject, they must not drown the one that is on it.
            weights = np.array([logistic(each.sidedness) ** 2 + 1e-9 for each in answers])
            weights /= weights.sum()
            pulls = weights * [each.direction for each in answers]
            direction, stances = float(pulls.sum()), np.tensordot(weights, [each.stances for each in answers], 1)
            helps = (pulls * np.sign(direction)).clip(1e-9)
            deciding = [
                (share * part, statement)
                for each, part in zip(answers, helps / helps.sum(), strict=True)
                for share, statement in each.deciding
            ]
            vector = np.mean([each.vector for each in answers], 0)
            answer = Answer(direction, answer.sidedness, stances, deciding, vector, answer.page)
        return answer

    def agreement(self, reply: Reading, parent: Reading) -> Answer:
        """Does a reply agree with its parent or disagree?"""
        return self._run("agreement", agreement_question(reply, parent), [])

    def _page(self, reading: Reading, page: Page, topics: Sequence[int], is_comparison: bool) -> Answer:
        if is_comparison:
            window = comparison_question(reading, page, *topics)
        else:
            window = support_question(reading, page, topics)
        if self._screen and not names_topic(window):
            sidedness = self._screen.sidedness(window)
            if sidedness < _OFF_SUBJECT + log(len(topics)):
                return self._unread(page, sidedness)
        if not is_comparison:
            return self._run("support", window, page)
        answer = self._run("comparison", window, page)
        if answer.is_closer_than(_SURE_LOG_ODDS, self._must_choose):
            mirrored = self._run("comparison", comparison_question(reading, page, *topics[::-1]), [])
            answer.direction = (answer.direction - mirrored.direction) / 2
            answer.sidedness = (answer.sidedness + mirrored.sidedness) / 2
            answer.stances = (answer.stances + mirrored.stances[::-1]) / 2
        return answer

    def _unread(self, page: Page, sidedness: float) -> Answer:
        sided = logistic(sidedness)
        stances = np.array([[sided / 2, sided / 2, 1 - sided]] * 2, np.float32)
        vector = np.zeros(2 * self.network.details["outputs"]["pooled"], np.float32)
        return Answer(0, sidedness, stances, [(1 / len(page), each) for each in page], vector, page)

    def _run(self, kind: str, window: Window, page: Page) -> Answer:
        outputs, arrays = self.network(window), self.network.arrays
        pooled = np.maximum(outputs["pooled"][0], 0)
        direction, sidedness = log_odds(arrays["verdict.weight"] @ pooled + arrays["verdict.bias"])
        stances = softmax((arrays["stances.weight"] @ pooled + arrays["stances.bias"]).reshape(2, 3))
        marks = outputs["deciding"][1:, 1] - outputs["deciding"][1:, 0]
        ends = accumulate(len(statement.pieces) for statement in page)
        marked = [(marks[end - len(each.pieces) : end].mean(), each) for each, end in zip(page, ends, strict=True)]
        own = [item for item in marked if not item[1].is_quoted] or marked
        shares = softmax(np.array([mark for mark, _ in own])).tolist() if own else []
        deciding = [(share, each) for share, (_, each) in zip(shares, own, strict=True)]
        steepness, slope, constant = self.calibration[kind]
        vector = np.concatenate([outputs["pooled"][0], outputs["pooled"].mean(0)])
        return Answer(steepness * direction, slope * sidedness + constant, stances, deciding, vector, page)
