"""The sentences of a post that may give a reason for its side."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from opinionkit.opinions.writer import writers_targets
from opinionkit.records.markup import PlainText, plain, quotations
from opinionkit.records.model import SIGNS, Record, Regions, Word
from opinionkit.records.validation import sound_evidence
from opinionkit.stance.clues import Spans
from opinionkit.stance.topics import Debate
from opinionkit.syntax.pronouns import FIRST_PERSON_SINGULAR, PERSONAL_PRONOUNS, SECOND_PERSON

_CONTENT = frozenset({"NOUN", "VERB", "ADJ", "ADV"})
_NOT_PROSE = re.compile(r"(?:https?://|www\.)\S+|(?<!\w)@\w+:?|^RT\b|(?<!\w):[a-z][\w-]{2,60}:")
_CLOSING_TAGS = re.compile(r"(?:\s*#\w+){2,}\W*$|(?<=[.!?])\s*#\w+$")
_LEAD_IN = re.compile(r"^(?:[-*\u2022.,:; ]|\d{1,2}[.)] )+")
_NEEDS_CONTEXT = PERSONAL_PRONOUNS - {"we", "our"} | {"this", "that", "these", "those"}
_CONTINUES = frozenset("and but so or also because then plus however yet which although though".split())
_BEST_WORDS = range(4, 13)
# In log-odds. Less than this for another side is noise.
_CLEARLY_OPPOSED = 0.5
_OPINION_WEIGHT = 0.6
_SHORT_POST = 3
_IT_OR_THEY = ("it", "they")


class Candidate(NamedTuple):
    """A sentence, and how well it would serve as a label."""

    start: int
    end: int
    label: str
    content: str
    """What the encoder reads: the label in lower case, without the names of rival topics."""
    clarity: float
    """Highest for a short, whole statement that stands on its own and speaks for the side."""


@cache
def _no_reason_words() -> frozenset[str]:
    lines = files(__package__).joinpath("no-reason.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


@lru_cache(maxsize=1 << 10)
def _topic_stems(debate: Debate) -> frozenset[str]:
    return frozenset(_stem(word) for topic in debate.topics for name in topic for word in re.findall(r"\w+", name))


def _stem(word: str) -> str:
    return word.lower().removesuffix("s").removesuffix("e")[:6]


def _adds_content(word: Word, debate: Debate, label: str) -> bool:
    if word["upos"] not in _CONTENT or _stem(word["text"]) in _topic_stems(debate):
        return False
    if word["lemma"].lower() in _no_reason_words() or word["text"].lower() in _no_reason_words():
        return False
    is_in_prose = word["text"][0].isalpha() and plain(word["text"]) in label and f"#{word['text']}" not in label
    return is_in_prose and debate.topic_named(word["text"]) is None


def _clarity(words: list[Word], label: str) -> float:
    count, forms = len(label.split()), [word["text"].lower() for word in words if word["text"][0].isalpha()]
    root = next(number for number, word in enumerate(words, 1) if not word["head"])
    subjects = [word for word in words if word["head"] == root and "subj" in word["deprel"]]
    faults = 0.015 * max(0, count - _BEST_WORDS[-1]) + 0.05 * max(0, _BEST_WORDS[0] - count)
    faults += 0.15 * (not subjects) + 0.06 * any(word["text"].lower() in _NEEDS_CONTEXT for word in subjects)
    faults += 0.08 * (forms[0] in _CONTINUES) + 0.04 * any(
        form in FIRST_PERSON_SINGULAR | SECOND_PERSON for form in forms
    )
    return -faults - 0.3 * ("?" in label) - 0.05 * min(3, len(re.findall(r'[#"(*]|\.\.|\u2026|\b[A-Z]{4,}', label)))


def _supports(record: Record, debate: Debate, side: str, quoted: Spans) -> list[float]:
    """How much more each sentence speaks for a side than for the others, by op-side's evidence and by its opinions."""
    starts = [sentence["start"] for sentence in record["sentences"]]
    supports = [0.0] * len(starts)
    weighed = [(each["start"], each["side"], each["weight"]) for each in sound_evidence(record) if "start" in each]
    if len(debate.topics) > 1:
        for opinion, target in writers_targets(record, quoted):
            topics = (
                debate.topic_named(each["text"])
                for each in (target, target.get("refers_to"), target.get("owner"))
                if each
            )
            if (topic := next((each for each in topics if each is not None), None)) is not None:
                weighed.append((opinion["start"], debate.names[topic], _OPINION_WEIGHT * SIGNS[target["polarity"]]))
    for start, favoured, weight in weighed if starts else ():
        supports[max(0, bisect_right(starts, start) - 1)] += weight if favoured == side else -weight
    return supports


def _is_on_topic(words: list[Word], label: str, debate: Debate, follows_one: bool) -> bool:
    """Whether a sentence names a topic, or goes on about one with "it" or "they"."""
    is_about_it = any(word["deprel"].startswith("nsubj") and word["text"].lower() in _IT_OR_THEY for word in words)
    return (follows_one and is_about_it) or any(debate.mentions(label))


def encoder_input(text: str, debate: Debate) -> str:
    """The text as the encoder reads it. Among several topics each name becomes "it", or groups would form by name."""
    parts, copied = [], 0
    for mention in debate.mentions(text) if len(debate.topics) > 1 else ():
        parts += [text[copied : mention.start], "it"]
        copied = mention.end
    return ("".join(parts) + text[copied:]).replace("#", "").lower().rstrip(".! ")


def candidates(record: Record, debate: Debate, side: str) -> Iterator[Candidate]:
    """The writer's own statements that say more than a greeting or a verdict, and do not speak for another side."""
    text = record["text"] or ""
    quoted = [(each.start, each.end) for each in quotations(text)]
    sentences, quoted_regions = record["sentences"], Regions(quoted)
    # A long post on products wanders. One on a claim may argue throughout without naming it.
    may_wander, is_on_topic = len(debate.topics) > 1 and len(sentences) > _SHORT_POST, False
    for sentence, support in zip(sentences, _supports(record, debate, side, quoted), strict=True):
        start, end, words = sentence["start"], sentence["end"], sentence["words"]
        label = " ".join(_CLOSING_TAGS.sub("", _NOT_PROSE.sub("", PlainText(text[start:end]).text)).split())
        label = _LEAD_IN.sub("", label)
        is_on_topic = not may_wander or support > 0 or _is_on_topic(words, label, debate, is_on_topic)
        is_statement = not (label.endswith("?") or quoted_regions.hold(end - 1))
        is_wanted = is_on_topic and is_statement and support > -_CLEARLY_OPPOSED
        if is_wanted and any(_adds_content(word, debate, label) for word in words):
            clarity = _clarity(words, label) + 0.15 * min(support, 1.5)
            yield Candidate(start, end, label, encoder_input(label, debate), clarity)
