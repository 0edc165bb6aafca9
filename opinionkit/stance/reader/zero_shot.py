"""The large zero-shot model, which gives `--reader large` its second opinion and teaches the shipped reader."""

import re
from collections.abc import Sequence

import numpy as np

from opinionkit.neural.entailment import Entailment
from opinionkit.neural.registry import BASES
from opinionkit.probability import logistic
from opinionkit.records.markup import plain
from opinionkit.stance.reader.answers import Answer
from opinionkit.stance.reader.post import Reading
from opinionkit.stance.reader.verdicts import Ask

_VERB = re.compile(
    r"\b(?:is|are|was|were|be|has|have|do|does|did|should|must|ought|will|would|can|cannot|needs?|exists?)\b|n't\b"
    r"|^(?:i|we|you)\b|\w{3}[.?!]$",
    re.IGNORECASE,
)
_LONGEST_NAME = 5
# Fitted by examples/stance/second_opinion.py: the weights of the reader's log-odds and the large model's.
_COMPARISON_DIRECTION = (0.55, 0.33)
_SUPPORT_DIRECTION = (0.39, 0.14)
_SUPPORT_SIDEDNESS = (0.6, 0.43, 1.64)
_SURE_COMPARISON = 1.5
_SURE_SUPPORT = 0.85


def _is_sentence(topic: str) -> bool:
    return " " in topic and (len(topic.split()) > _LONGEST_NAME or bool(_VERB.search(topic)))


def hypotheses(names: Sequence[str]) -> tuple[str, str]:
    """What a text entails if it is for one topic or the first of two, and what if it takes the other side."""
    first, second = names[0].rstrip(".?!"), names[-1].rstrip(".?!")
    if len(names) == 1 and _is_sentence(names[0]):
        return f"The author agrees that {first}.", f"The author does not agree that {first}."
    if len(names) == 1:
        return f"The author is in favor of {first}.", f"The author is against {first}."
    if all(map(_is_sentence, names)):
        return f"The author agrees that {first}.", f"The author agrees that {second}."
    return f"{first} is better than {second}.", f"{second} is better than {first}."


class SecondOpinion:
    """Asks the reader first, and the large model too when the call is close."""

    def __init__(self, first: Ask, must_choose: bool) -> None:
        self._first, self._must_choose, self._entailment = first, must_choose, Entailment(BASES["large"])

    def log_odds(self, reading: Reading, topics: Sequence[int], answer: Answer) -> tuple[float, float]:
        """How far the page behind an answer entails each of the two hypotheses."""
        own = [each for each in answer.page if not each.is_quoted] or answer.page
        premise = " ".join(plain(reading.text[each.start : each.end]) for each in own)
        first, second = hypotheses([reading.name_used(topic) for topic in topics])
        return self._entailment(premise, first), self._entailment(premise, second)

    def __call__(self, reading: Reading, topics: Sequence[int], is_comparison: bool) -> Answer:
        answer = self._first(reading, topics, is_comparison)
        if (is_comparison or len(topics) == 1) and is_close(answer, is_comparison, self._must_choose):
            yes, opposite = self.log_odds(reading, topics, answer)
            weights = _COMPARISON_DIRECTION if is_comparison else _SUPPORT_DIRECTION
            answer.direction = float(np.dot(weights, [answer.direction, yes - opposite]))
            # Whether a post compares two things at all, the reader knows better.
            if not is_comparison:
                answer.sidedness = float(np.dot(_SUPPORT_SIDEDNESS, [answer.sidedness, max(yes, opposite), 1]))
        return answer


def is_close(answer: Answer, is_comparison: bool, must_choose: bool) -> bool:
    """Whether a second opinion may change the answer."""
    if is_comparison:
        return answer.is_closer_than(_SURE_COMPARISON, must_choose)
    return bool((logistic(abs(answer.direction)) if must_choose else answer.probabilities().max()) < _SURE_SUPPORT)
