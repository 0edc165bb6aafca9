"""The large zero-shot model, which gives `--reader large` its second opinion and teaches the shipped reader."""

import re
from collections.abc import Sequence

import numpy as np

from opinionkit.neural.entailment import Entailment
from opinionkit.neural.registry import BASES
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
_SURE = 0.8
_DIRECTION = (1.0, 0.3)
_SIDEDNESS = (1.0, 0.1, 0.0)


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

    def __init__(self, first: Ask) -> None:
        self._first, self._entailment = first, Entailment(BASES["large"])

    def log_odds(self, reading: Reading, topics: Sequence[int], answer: Answer) -> tuple[float, float]:
        """How far the page behind an answer entails each of the two hypotheses."""
        own = [each for each in answer.page if not each.is_quoted] or answer.page
        premise = " ".join(plain(reading.text[each.start : each.end]) for each in own)
        first, second = hypotheses([reading.name_used(topic) for topic in topics])
        return self._entailment(premise, first), self._entailment(premise, second)

    def __call__(self, reading: Reading, topics: Sequence[int], is_comparison: bool) -> Answer:
        answer = self._first(reading, topics, is_comparison)
        if (is_comparison or len(topics) == 1) and is_close(answer):
            yes, opposite = self.log_odds(reading, topics, answer)
            answer.direction = float(np.dot(_DIRECTION, [answer.direction, yes - opposite]))
            answer.sidedness = float(np.dot(_SIDEDNESS, [answer.sidedness, max(yes, opposite), 1]))
        return answer


def is_close(answer: Answer) -> bool:
    """Whether a second opinion may change the answer."""
    return bool(answer.probabilities().max() < _SURE)
