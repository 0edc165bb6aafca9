"""Lessons for the screen: the reader's own, among other topics, and real text under topics that it is not about."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from opinionkit.training.corpora.curriculum import Curriculum
from opinionkit.training.corpora.implicit import implicit_lessons
from opinionkit.training.corpora.lessons import Lesson
from opinionkit.training.corpora.unlabelled import forum_and_news_sentences, plain_sentences

_MOST_SENTENCES = 7
_MOST_DECOYS = 9


class ScreeningLessons:
    """Draws lessons. Any topic is as likely to stand in a question that has an answer as in one that has none."""

    def __init__(self, data: Path, rng: random.Random) -> None:
        self._data, self._rng, self._curriculum = data, rng, Curriculum(data, rng)
        self._prose = [forum_and_news_sentences(data), plain_sentences(data)]

    def draw(self) -> list[Lesson]:
        """The lessons of one epoch."""
        rng = self._rng
        lessons = [each for each in self._curriculum.draw() + implicit_lessons(self._data, rng) if each.parent is None]
        pairs = [each.topics for each in lessons if len(each.topics) == 2]
        unrelated = [replace(each.under(each.topics), text=self._passage()) for each in lessons if rng.random() < 0.1]
        unrelated += [Lesson(self._passage(), [], []).under(topics) for topics in pairs if rng.random() < 0.25]
        return [self._among_others(each, pairs) if rng.random() < 0.3 else each for each in lessons + unrelated]

    def _passage(self) -> str:
        sentences = self._rng.choice(self._prose)
        start = self._rng.randrange(len(sentences))
        return " ".join(sentences[start : start + self._rng.randint(1, _MOST_SENTENCES)])

    def _among_others(self, lesson: Lesson, pairs: Sequence[Sequence[str]]) -> Lesson:
        """The lesson as the question that is asked of the topics which a post does not name, when there are many."""
        names = [name for pair in self._rng.choices(pairs, k=_MOST_DECOYS) for name in pair if len(name) < 24]
        decoys = dict.fromkeys([*lesson.topics[1:], *names[: self._rng.randint(1, _MOST_DECOYS)]])
        return replace(lesson, topics=lesson.topics[:1], decoys=list(decoys))
