"""Real reviews, news and forum posts for the tagger, read into records of one sentence each."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from opinionkit.opinions.rules import rule_targets
from opinionkit.records.model import POLARITIES, SIGNS, Opinion, Record, Target, opinion_at, span, target_at
from opinionkit.records.tree import Forest
from opinionkit.syntax.parse import Parse
from opinionkit.training.corpora.files import archived, json_lines, labelled_lines
from opinionkit.training.corpora.opinions import HELD_OUT_EVERY
from opinionkit.training.corpora.splits import is_for_tuning

THING_PRONOUNS = frozenset({"it", "this", "that", "they", "them", "these", "those", "one", "ones", "mine"})
# DMASTE writes "doesn 't", which no user does.
_SPLIT_CLITIC = re.compile(r"(?<=\w) (?='(?:t|s|m|d|re|ve|ll)\b)", re.IGNORECASE)
_LEADING = re.compile(
    r"(?:(?:i|we|a|an|the|is|are|was|very|really|so|extremely|quite|absolutely|super)\s+(?![',.]))*", re.IGNORECASE
)


def _with_joined_clitics(record: Record) -> Record:
    gaps = [gap.start() for gap in _SPLIT_CLITIC.finditer(record["text"])]
    text = _SPLIT_CLITIC.sub("", record["text"])

    def moved(start: int, end: int) -> tuple[int, int]:
        return start - sum(gap < start for gap in gaps), end - sum(gap < end for gap in gaps)

    opinions: list[Opinion] = [
        opinion_at(text, *moved(opinion["start"], opinion["end"]))
        | {
            "polarity": opinion["polarity"],
            "targets": [
                target_at(span(text, *moved(target["start"], target["end"])), target["polarity"])
                for target in opinion["targets"]
            ],
        }
        for opinion in record["gold"]["opinions"]
    ]
    return {"text": text, "gold": {"opinions": opinions}}


def _review_sentences(review: Record) -> Iterator[Record]:
    forest = Forest(review)
    for sentence in review["sentences"]:
        first, last = sentence["start"], sentence["end"]
        text = review["text"][first:last]
        opinions: list[Opinion] = []
        for opinion in review["gold"]["opinions"]:
            if not first <= opinion["start"] < last:
                continue
            targets, head = opinion["targets"], forest.head(opinion)
            # The corpus leaves out a target that is a pronoun, so the rules find it.
            if not targets and head:
                _, found = rule_targets(review["text"], head, SIGNS[opinion["polarity"]])
                targets = [target for target in found[:1] if target["text"].lower() in THING_PRONOUNS]
            start, end = opinion["start"] - first, min(opinion["end"], last) - first
            leading = _LEADING.match(text, start, end)
            moved = [
                target_at(span(text, target["start"] - first, target["end"] - first), target["polarity"])
                for target in targets
                if first <= target["start"] and target["end"] <= last
            ]
            place = opinion_at(text, leading.end() if leading else start, end)
            opinions.append(place | {"polarity": opinion["polarity"], "targets": moved})
        yield {"text": text, "gold": {"opinions": opinions}}


def _training_part(corpus: Path) -> list[Record]:
    return [record for record in json_lines(corpus) if not is_for_tuning(record)]


def dmaste_sentences(data: Path) -> list[Record]:
    """Every sentence of the product reviews that are not kept for tuning, those without opinions too."""
    reviews = _training_part(data / "targets/dmaste-train.jsonl.gz")
    # A third stay as they are, for text that other tools have split into words in the same way.
    reviews = [_with_joined_clitics(review) if i % 3 else review for i, review in enumerate(reviews)]
    return [sentence for review in Parse()(reviews) for sentence in _review_sentences(review)]


def newsmtsc_sentences(data: Path) -> list[Record]:
    """News sentences with `gold.targets`, the polarity towards some of their people, less those kept for tuning."""
    return _training_part(data / "news/newsmtsc-train.jsonl.gz")


def mams_sentences(data: Path) -> list[Record]:
    """Restaurant sentences with `gold.targets`, the polarity towards each of their aspects."""
    return json_lines(data / "targets/mams-train.jsonl.gz")


def _signed_span(text: str, field: str) -> Target:
    start, end = map(int, field[1:].split(":"))
    return target_at(span(text, start, end), POLARITIES[int(f"{field[0]}1")])


def _labelled_sentences(corpus: Path, labels: str, held_out: bool) -> Iterator[Record]:
    """A line of `labels` has a record's id, a sentence's offsets and checksum, and then a column for each opinion.

    `+4:9 -12:15` is a positive expression and a negative target, by their offsets in the sentence.
    """
    texts = {record["id"]: record["text"] for record in json_lines(corpus)}
    for number, line in enumerate(labelled_lines(labels)):
        name, place, checksum, *columns = line.split("\t")
        text = texts.get(name, "")[slice(*map(int, place.split(":")))]
        if (number % HELD_OUT_EVERY == 0) == held_out and zlib.crc32(text.encode()) == int(checksum, 16):
            spans = [[_signed_span(text, field) for field in column.split()] for column in columns]
            opinions: list[Opinion] = [
                opinion_at(text, first["start"], first["end"]) | {"polarity": first["polarity"], "targets": targets}
                for first, *targets in spans
            ]
            yield {"text": text, "gold": {"opinions": opinions}}


def real_sentences(data: Path, held_out: bool = False) -> list[Record]:
    """Random sentences of a car forum and of the news, model-labelled; most have no opinion. A tenth is held out."""
    return [
        *_labelled_sentences(data / "web/cars.jsonl.gz", "offsets-cars.tsv", held_out),
        *_labelled_sentences(data / "news/polnear-train.jsonl.gz", "offsets-polnear.tsv", held_out),
    ]


def polar_words(data: Path) -> dict[str, str]:
    """The polarity of each word in Hu and Liu's lexicon."""
    return {
        line: "positive" if "positive" in name else "negative"
        for name, content in archived(data / "lexicons/hu-liu.tar.gz", "*-words.txt")
        for line in content.splitlines()
        if line.isalpha() and line != "trump"
    }
