"""Lessons in which no word of the post points to its topic. Without them the reader takes such posts for off topic."""

import random
import re
from dataclasses import replace
from pathlib import Path

from opinionkit.stance.reader.questions import NEITHER, OPPOSITE, YES
from opinionkit.training.corpora.files import json_lines, labelled_lines
from opinionkit.training.corpora.lessons import Lesson, certain, of_record
from opinionkit.training.corpora.splits import HELD_OUT_TWEETS, stance_part


def _some(lessons: list[Lesson], count: int, rng: random.Random) -> list[Lesson]:
    return rng.sample(lessons, min(count, len(lessons)))


def _names_topic(lesson: Lesson) -> bool:
    stems = re.findall(r"\b(?!shoul)\w{4,5}", lesson.topics[0].lower())
    return any(stem in lesson.text.lower() for stem in stems)


def implicit_lessons(data: Path, rng: random.Random) -> list[Lesson]:
    """Tweets under other words for their topics, arguments that never name theirs, and bare replies."""

    def corpus(name: str) -> list[Lesson]:
        records = json_lines(data / f"stance/{name}.jsonl.gz")
        return [of_record(e) for e in records if stance_part(e) == "train" and e["topics"][0] not in HELD_OUT_TWEETS]

    paraphrases = {row[0]: row[1:] for row in (line.split(" | ") for line in labelled_lines("topics-paraphrases.txt"))}
    lessons = []
    for lesson in _some(corpus("pstance"), 1100, rng) + _some(corpus("covid"), 1300, rng):
        other = rng.choice(paraphrases.get(lesson.topics[0], [f"+{lesson.topics[0]}"]))
        lessons.append(replace(lesson, topics=[other[1:]]) if other[0] == "+" else lesson.opposite([other[1:]]))
    claimed = corpus("perspectrum") + corpus("ibm-arguments")
    unnamed = [lesson for lesson in claimed if not _names_topic(lesson)]
    lessons += _some(unnamed, 1500, rng)
    lessons += _some([each for each in corpus("vast-train") if each.is_sided and not _names_topic(each)], 500, rng)
    # Among many topics, those that no word points to are asked about together.
    for lesson in _some(unnamed, 700, rng):
        others = sorted({each.topics[0] for each in _some(claimed, rng.randint(2, 4), rng)} - {lesson.topics[0]})
        is_among = rng.random() < 0.55 or not others
        lessons.append(replace(lesson if is_among else lesson.under(others[:1]), decoys=others[1:]))
    for line in labelled_lines("replies.txt") * 8:
        answer = certain({"A": YES, "B": OPPOSITE, "N": NEITHER}[line[0]])
        lessons += [Lesson(line[2:], [], answer, parent=parent.text) for parent in _some(claimed, 1, rng)]
    return lessons
