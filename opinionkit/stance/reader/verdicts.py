"""From the reader's answers to a verdict on a whole debate, of one topic, two or many."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from opinionkit.neural.network import Floats
from opinionkit.probability import logistic, logit
from opinionkit.stance.clues import Vector
from opinionkit.stance.reader.answers import Answer
from opinionkit.stance.reader.post import QUESTION_PIECES, Reading, Statement, text_pieces
from opinionkit.stance.reader.questions import NEITHER, YES

type Ask = Callable[[Reading, Sequence[int], bool], Answer]
_CONTENDER = 0.3
_MOST_CONTENDERS = 4


@dataclass
class Verdict:
    """What the reader says of a post."""

    scores: Vector
    sidedness: float
    """The log-odds that the post takes a side."""
    stances: Floats
    """For each topic, the probabilities of for, against and neither."""
    deciding: list[tuple[float, Statement]]
    vector: Floats


def verdict(reading: Reading, ask: Ask) -> Verdict:
    """Ask as few questions as the debate needs."""
    count = len(reading.debate.topics)
    if count > 2:
        return _among_many(reading, ask)
    answer = ask(reading, range(count), count == 2)
    stances = answer.stances if count == 2 else answer.probabilities()[None]
    return Verdict(np.array([answer.direction, 0]), answer.sidedness, stances, answer.deciding, answer.vector)


def _lots(reading: Reading, topics: Sequence[int]) -> Iterator[list[int]]:
    """Runs of topics whose names fit in one question."""
    lot: list[int] = []
    used = 0
    for topic in topics:
        size = len(text_pieces(reading.vocabulary, reading.name_as_written(topic))) + 1
        if lot and used + size > QUESTION_PIECES - 4:
            yield lot
            lot, used = [], 0
        lot, used = [*lot, topic], used + size
    if lot:
        yield lot


def _among_many(reading: Reading, ask: Ask) -> Verdict:
    count = len(reading.debate.topics)
    stances = np.zeros((count, 3), np.float32)
    answers: dict[int, Answer] = {}
    leads: dict[tuple[int, int], float] = {}
    marked = sorted({topic for each in reading.statements for topic in each.marked()})
    for pair in zip(marked[::2], marked[1::2], strict=False):
        answer = ask(reading.about(pair), pair, True)
        stances[list(pair)], leads[pair] = answer.stances, answer.direction
        answers |= dict.fromkeys(pair, answer)
    # The topics that no word points to are asked about together, and apart only if the post is about one of them.
    lots = [[topic] for topic in marked if topic not in answers]
    lots += _lots(reading, [topic for topic in range(count) if topic not in marked])
    for lot in lots:
        answer = ask(reading.about(lot), lot, False)
        if len(lot) > 1 and answer.sidedness > 0:
            lots += [lot[: len(lot) // 2], lot[len(lot) // 2 :]]
        stances[lot] = answer.probabilities() / len(lot)
        stances[lot, NEITHER] = 1 - stances[lot, :NEITHER].sum(1)
        answers |= dict.fromkeys(lot, answer)

    liked = stances[:, YES].astype(float).clip(1e-6, 1 - 1e-6)
    contenders = [
        int(topic) for topic in np.argsort(-liked, kind="stable")[:_MOST_CONTENDERS] if liked[topic] > _CONTENDER
    ]
    beats = liked[:, None] / (liked[:, None] + liked)
    for pair in combinations(sorted(contenders), 2):
        beats[pair] = logistic(leads[pair] if pair in leads else ask(reading.about(pair), pair, True).direction)
        beats[pair[::-1]] = 1 - beats[pair]
    np.fill_diagonal(beats, 0)
    # A topic is the favourite if it is liked, and no other that is liked beats it.
    favourite = liked * (1 - liked[:, None] * beats).prod(0)
    best = answers[int(favourite.argmax())]
    return Verdict(np.log(favourite), logit(1 - (1 - liked).prod()), stances, best.deciding, best.vector)
