"""Calibrating a trained reader on posts that it has not seen."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from opinionkit.records.stage import thread_map
from opinionkit.stance.labels import gold_side
from opinionkit.stance.reader.answers import Answer, Answerer
from opinionkit.stance.reader.post import Reading
from opinionkit.stance.reader.questions import NEITHER, OPPOSITE, YES
from opinionkit.stance.topics import debate_between, debate_of
from opinionkit.training.corpora.files import json_lines
from opinionkit.training.corpora.parts import side_tuning
from opinionkit.training.corpora.splits import agreement_part
from opinionkit.training.regression import fit_logistic

UNCALIBRATED = {kind: [1.0, 1.0, 0.0] for kind in ("support", "comparison", "agreement")}


def _fitted(answers: Sequence[tuple[Answer, int]]) -> list[float]:
    directions, sidedness, labels = (
        np.array([(a.direction, a.sidedness, label) for a, label in answers]).reshape(-1, 3).T
    )
    is_sided = labels != NEITHER
    steepness = fit_logistic(directions[is_sided, None], labels[is_sided] == YES, [1], spread=1)
    return steepness + fit_logistic(np.c_[sidedness, np.ones_like(sidedness)], is_sided, [1, 0], spread=1)


def calibration(reader: Path, data: Path) -> dict[str, list[float]]:
    """For each kind of question, what turns an uncalibrated reader's log-odds into true ones on unseen topics."""
    answerer = Answerer(reader, must_choose=True)
    words, no_debate = answerer.network.vocabulary, debate_between(["-"])

    def answered(record: Any) -> tuple[Answer, int]:
        debate = debate_of(record)
        side, count = gold_side(record, debate), len(debate.topics)
        answer = answerer.ask(Reading(words, record["text"], debate), range(count), count == 2)
        return answer, NEITHER if side is None else side

    def replied(record: Any) -> tuple[Answer, int]:
        answer = answerer.agreement(*(Reading(words, record[field], no_debate) for field in ("text", "parent")))
        return answer, {True: YES, False: OPPOSITE, None: NEITHER}[record["gold"]["agrees"]]

    posts = side_tuning(data)
    replies = [
        each for each in json_lines(data / "threads/reddit-agreement.jsonl.gz") if agreement_part(each) == "tune"
    ]
    return {
        "support": _fitted(thread_map(answered, [each for each in posts if len(each["topics"]) == 1], None)),
        "comparison": _fitted(thread_map(answered, [each for each in posts if len(each["topics"]) == 2], None)),
        "agreement": _fitted(thread_map(replied, replies, None)),
    }
