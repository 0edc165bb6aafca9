"""The mixture of corpora that the reader learns from, and the ways in which their posts are recast."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from opinionkit.stance.reader.questions import NEITHER, OPPOSITE, YES
from opinionkit.stance.topics import debate_between
from opinionkit.training.corpora.files import json_lines, labelled_lines
from opinionkit.training.corpora.lessons import CLASS_OF, Lesson, certain, of_record, of_stances
from opinionkit.training.corpora.splits import HELD_OUT_TWEETS, agreement_part, stance_part, topic_part
from opinionkit.training.corpora.stance import PLACEHOLDERS, comparisons, labelled_part, labelled_posts

_POLARITY_CLASS = {"positive": YES, "negative": OPPOSITE, "neutral": NEITHER}
_PRAISING = ("{}", "{}", "{}", "{} is a good thing", "We need {}", "We should support {}", "{} is right")
_ATTACKING = ("{} is wrong", "We should get rid of {}", "{} does more harm than good", "{} is a bad idea")
_OPENINGS = {
    YES: ("Yes, ", "Yes. ", "I agree. ", "Of course! "),
    OPPOSITE: ("No, ", "No. ", "I disagree. ", "No way! "),
}
_CONCESSIONS = (
    "Some people say {}, but they are wrong. ",
    "I know that {}. But ",
    "Sure, {}. However, ",
    "Although {}, ",
    "They keep telling us that {}. Nonsense. ",
    "It may be true that {}. Still, ",
    "You claim {}? ",
    "> {}.\n\n",
    "> {}.\n\nRubbish. ",
    '"{}" Really? ',
    'Someone wrote: "{}." Not so. ',
)
_PRODUCT_FILES = ("posts-products.txt", "posts-plain-things.txt", "posts-long-rivals.txt")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def _named(lesson: Lesson) -> set[int]:
    """Which of the lesson's topics its text mentions."""
    return {i for i, topic in enumerate(lesson.topics) if any(debate_between([topic]).mentions(lesson.text))}


def _only_named(lesson: Lesson, unnamed: int | None) -> Lesson:
    """The lesson with another stance on the topics that it does not mention, and none known when it takes no side."""
    named = _named(lesson)
    known = lesson.stances if lesson.is_sided else (None, None)
    return replace(lesson, stances=[stance if i in named else unnamed for i, stance in enumerate(known)])


class Curriculum:
    """Draws lessons. No text of a corpus comes round again before all the others have."""

    def __init__(self, data: Path, rng: random.Random) -> None:
        self._data, self._rng = data, rng
        self._comments, self._debated = self._stance("vast-train", False), self._stance("arc-train", False)
        self._arguments, self._sentences = self._stance("ibm-arguments"), self._stance("iam")
        self._sentences = [each for each in self._sentences if not each.topics[0].startswith("Shouldn't")]
        self._compared = [of_record(e) for e in comparisons(data) if topic_part(e) == stance_part(e) == "train"]
        self._products = [lesson for name in _PRODUCT_FILES for lesson in self._written(name)]
        written = self._written("posts-*.txt")
        self._patterns = [lesson for lesson in written if lesson.topics == PLACEHOLDERS]
        about_products = {lesson.text for lesson in self._products}
        self._ideas = [each for each in written if each.topics != PLACEHOLDERS and each.text not in about_products]
        self._homonyms = [line.split(" | ") for line in labelled_lines("topics-homonyms.txt")]
        self._rivals = [line.split(" | ") for line in labelled_lines("topics-rivals.txt")]
        names = sorted({tuple(lesson.topics) for lesson in self._compared + self._products})
        names += map(tuple, self._homonyms)
        self._name_pairs = [pair for pair in names if len("".join(pair)) < 24]
        self._reviews = [
            each["text"].replace(" .", ".").replace(" ,", ",") for each in self._read("targets/dmaste-train")
        ]
        self._chatter = [part for text in self._reviews for part in _SENTENCE_END.split(text) if 20 < len(part) < 160]
        self._by_motion: dict[tuple[str, int], list[str]] = defaultdict(list)
        for lesson in self._arguments + self._sentences:
            self._by_motion[lesson.topics[0], lesson.answer.index(1)].append(lesson.text.replace(" [ref]", ""))
        self._streams = self._mixture()

    def _read(self, name: str) -> list[Any]:
        return json_lines(self._data / f"{name}.jsonl.gz")

    def _stance(self, name: str, is_split: bool = True) -> list[Lesson]:
        wanted = ("train",) if is_split else ("train", "tune")
        return [of_record(record) for record in self._read(f"stance/{name}") if stance_part(record) in wanted]

    def _written(self, pattern: str) -> list[Lesson]:
        posts = labelled_posts(pattern)
        return [of_record(each) for each in posts if labelled_part(each) == "train" and stance_part(each) != "test"]

    def _cycle[Item](self, items: Iterable[Item], recast: Callable[[Item], Lesson]) -> Iterator[Lesson]:
        listed = list(items)
        while listed:
            yield from map(recast, self._rng.sample(listed, len(listed)))

    def _mixture(self) -> list[tuple[int, Iterator[Lesson]]]:
        """Each kind of lesson, with how many an epoch draws."""
        rng, cycle = self._rng, self._cycle
        by_comment: dict[str, dict[str, int]] = defaultdict(dict)
        for lesson in self._comments:
            by_comment[lesson.text][lesson.topics[0].lower()] = lesson.answer.index(1)
        tweets = [of_record(each) for each in self._read("stance/pstance")]
        covid = [of_record(each) for each in self._read("stance/covid") if each["topics"][0] not in HELD_OUT_TWEETS]
        perspectives = self._stance("perspectrum")
        replies = [each for each in self._read("threads/reddit-agreement") if agreement_part(each) == "train"]
        reviewed = [
            each for name in ("14lap", "14res") for each in json_lines(self._data / f"targets/{name}-train.jsonl")
        ]
        judged = [(e["text"], [t for o in e["gold"]["opinions"] for t in o["targets"]]) for e in reviewed]
        judged += [(each["text"], each["gold"]["targets"]) for each in self._read("targets/mams-train")[::3]]
        judged += [(each["text"], each["gold"]["targets"]) for each in self._read("news/newsmtsc-train")[::6]]
        everything = [self._comments, self._debated, self._arguments, self._ideas, tweets, covid, perspectives]
        sided = [each for each in self._sentences if each.is_sided]
        return [
            (2100, cycle(self._comments, self._sometimes_among_decoys)),
            (300, cycle([each for each in by_comment.items() if len(each[1]) > 1], self._two_stances)),
            (1100, cycle(self._debated, lambda each: each if rng.random() < 0.5 else each.about_one(rng))),
            (4600, cycle(self._arguments, self._argued)),
            (1100, cycle(sided, self._argued)),
            (500, cycle([each for each in self._sentences if not each.is_sided], self._reworded)),
            (2900, cycle(perspectives, self._sometimes_among_decoys)),
            (1300, cycle(tweets, self._sometimes_among_decoys)),
            (800, cycle(covid, self._sometimes_among_decoys)),
            (1200, cycle([each for each in self._compared if each.is_sided], self._comparison)),
            (800, cycle([each for each in self._compared if not each.is_sided], self._comparison)),
            (1350, cycle(self._ideas, self._idea)),
            (650, cycle([each for each in self._products if _named(each)], self._product)),
            (1700, cycle(self._patterns, self._pattern)),
            (1300, cycle([each for each in judged if each[1]], self._judgement)),
            (1100, cycle(replies, self._reply)),
            # What follows teaches "neither".
            (1700, cycle(everything, lambda corpus: self._off_topic(corpus, everything))),
            (650, cycle([each for each in self._products + self._compared if _named(each)], self._about_others)),
            (500, cycle(self._reviews, self._unnamed_product)),
            (300, cycle(self._homonyms, self._ordinary_word)),
        ]

    def draw(self) -> list[Lesson]:
        """The lessons of one epoch."""
        return [self._typed(lesson) for count, stream in self._streams for lesson in islice(stream, count)]

    def _typed(self, lesson: Lesson) -> Lesson:
        return replace(lesson, text=lesson.text.lower()) if self._rng.random() < 0.07 else lesson

    def _names(self) -> list[str]:
        return self._rng.sample(self._rng.choice(self._name_pairs), 2)

    def _sometimes_among_decoys(self, lesson: Lesson) -> Lesson:
        if len(lesson.topics) > 1 or self._rng.random() > 0.06:
            return lesson
        names = [self._rng.choice(self._rivals)[2], self._rng.choice(self._comments).topics[0], *self._names()]
        names += [name for _ in range(self._rng.randrange(4)) for name in self._names()]
        return replace(lesson, decoys=self._rng.sample(names, self._rng.randint(1, len(names))))

    def _two_stances(self, comment: tuple[str, dict[str, int]]) -> Lesson:
        return of_stances(comment[0], dict(self._rng.sample(sorted(comment[1].items()), 2)))

    def _reworded(self, lesson: Lesson) -> Lesson:
        """A motion's lesson under the motion, its negation, another claim about its subject, or two rivals."""
        rng, motion = self._rng, lesson.topics[0]
        lesson = replace(lesson, text=lesson.text.replace(" [ref]", ""))
        rivals = next((each for each in self._rivals if each[0] in motion.lower()), None)
        if not rivals or rng.random() < 0.35:
            is_negated = " should " in motion and rng.random() < 0.25
            return lesson.opposite([motion.replace(" should ", " should not ", 1)]) if is_negated else lesson
        subject = rivals[1][1:]
        lesson = replace(lesson, topics=[subject]) if rivals[1][0] == "+" else lesson.opposite([subject])
        if rng.random() < 0.55:
            return replace(lesson, topics=[subject, rivals[2]], stances=[lesson.answer.index(1), None])
        if rng.random() < 0.3:
            return lesson.opposite([rng.choice(_ATTACKING).format(subject)])
        return self._sometimes_among_decoys(replace(lesson, topics=[rng.choice(_PRAISING).format(subject)]))

    def _argued(self, lesson: Lesson) -> Lesson:
        """A post built round an argument: with more of its side's, after one of the other side's, or among asides."""
        rng, motion, answer = self._rng, lesson.topics[0], lesson.answer.index(1)
        same, other, facts = (self._by_motion[motion, each] for each in (answer, int(answer == YES), NEITHER))
        kind = rng.random()
        text = lesson.text.replace(" [ref]", "").strip(" .") + "."
        lesson = self._reworded(replace(lesson, text=f"{text} {rng.choice(same)}" if kind < 0.12 else text))
        if 0.12 < kind < 0.27 and other:
            return lesson.within(rng.choice(_CONCESSIONS).format(rng.choice(other).strip(" .")), "")
        if 0.27 < kind < 0.35:
            asides = [rng.choice(facts or self._chatter) + " " if rng.random() < 0.7 else "" for _ in range(3)]
            return lesson.within(asides[0] + asides[1], " " + asides[2])
        if kind > 0.9 and lesson.topics[0] == motion:
            return replace(lesson, text=rng.choice(_OPENINGS[answer]) + lesson.text)
        return lesson

    def _maybe_one(self, lesson: Lesson, share: float) -> Lesson:
        return self._sometimes_among_decoys(lesson.about_one(self._rng)) if self._rng.random() < share else lesson

    def _comparison(self, lesson: Lesson) -> Lesson:
        names = self._rng.sample(list(lesson.topics), 2) if self._rng.random() < 0.75 else self._names()
        return self._maybe_one(lesson.renamed(names), 0.15)

    def _idea(self, lesson: Lesson) -> Lesson:
        return self._maybe_one(_only_named(lesson, None), 0.2)

    def _product(self, lesson: Lesson) -> Lesson:
        lesson = _only_named(lesson, NEITHER)
        return self._maybe_one(lesson.renamed(self._names()) if self._rng.random() < 0.3 else lesson, 0.25)

    def _pattern(self, lesson: Lesson) -> Lesson:
        rng = self._rng
        lesson = _only_named(lesson.renamed(self._names()), NEITHER)
        if rng.random() < 0.15:
            asides = [" ".join(rng.sample(self._chatter, rng.randrange(3))) for _ in range(2)]
            lesson = lesson.within(asides[0] + "\n", "\n" + asides[1])
        return self._maybe_one(lesson, 0.25)

    def _judgement(self, judged: tuple[str, list[Any]]) -> Lesson:
        """A sentence whose targets people labelled, with those as its topics."""
        stances = {target["text"].lower(): _POLARITY_CLASS[target["polarity"]] for target in judged[1]}
        chosen = dict(self._rng.sample(sorted(stances.items()), min(2, len(stances))))
        lesson = of_stances(judged[0], chosen if len(chosen) == 2 else chosen | {"@B": NEITHER})
        if len(chosen) == 1 or self._rng.random() < 0.4:
            lesson = lesson.renamed(self._names())
        return self._maybe_one(lesson, 0.4)

    def _reply(self, record: Any) -> Lesson:
        side = {True: "for", False: "against", None: None}[record["gold"]["agrees"]]
        return Lesson(record["text"], [], certain(CLASS_OF[side]), parent=record["parent"])

    def _off_topic(self, corpus: list[Lesson], corpora: list[list[Lesson]]) -> Lesson:
        rng = self._rng
        lesson, other = rng.choice(corpus), rng.choice(rng.choice([*corpora[:4], corpora[-1], self._products]))
        topics = self._names() if rng.random() < 0.15 else other.topics
        recast = lesson.under(topics)
        shares_words = set(re.findall(r"\w{7,}", " ".join(topics).lower())) & set(
            re.findall(r"\w+", lesson.text.lower())
        )
        return lesson if topics == lesson.topics or shares_words or _named(recast) else self._maybe_decoys(recast)

    def _maybe_decoys(self, lesson: Lesson) -> Lesson:
        if self._rng.random() > 0.2:
            return lesson
        decoys = [*lesson.topics[1:], *(name for _ in range(self._rng.randrange(4)) for name in self._names())]
        return replace(lesson, topics=lesson.topics[:1], decoys=decoys)

    def _about_others(self, lesson: Lesson) -> Lesson:
        """A post on the debate's subject whose verdicts are about rivals that are not in the debate."""
        recast = lesson.renamed(self._names()).under(lesson.topics)
        return lesson if _named(recast) else self._maybe_decoys(self._maybe_one(recast, 0.15))

    def _unnamed_product(self, review: str) -> Lesson:
        sentences = _SENTENCE_END.split(review)
        text = " ".join(sentences[: self._rng.randint(1, 5)])
        return self._maybe_decoys(self._maybe_one(Lesson(text, [], []).under(self._names()), 0.15))

    def _ordinary_word(self, names: list[str]) -> Lesson:
        word = f" {self._rng.choice(names).lower()} "
        text = self._rng.choice([each for each in self._chatter if word in each] or self._chatter)
        return self._maybe_one(Lesson(text, [], []).under(names), 0.1)
