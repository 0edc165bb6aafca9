"""Corpora of opinions with their targets or holders, each read into records with `gold.opinions`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from opinionkit.records.model import POLARITIES, Opinion, Record, Source, opinion_at, phrase_at, span, target_at
from opinionkit.training.corpora.files import archived, labelled_lines

_MARK = re.compile(r"\{([^{}|]+)\|([^{}|]+)\}")
_LEADING = re.compile(r"(?:(?:the|a|an|this|our|my|very|really|so|extremely|quite|absolutely)\s+)*", re.IGNORECASE)
HELD_OUT_EVERY = 10


def _record(text: str, opinions: list[Opinion]) -> Record:
    return {"text": text, "gold": {"opinions": opinions}}


def _marked_record(line: str) -> Record:
    """`{words|o1}` is opinion 1, `{words|+1}` and `{words|-1}` are its targets, `{words|h1}` is its holder."""
    text = _MARK.sub(r"\1", line)
    tagged = []
    for mark in _MARK.finditer(line):
        start = len(_MARK.sub(r"\1", line[: mark.start()]))
        tagged += [(tag[0], tag[1:], start, start + len(mark[1])) for tag in mark[2].replace(" ", "").split(",")]
    opinions: dict[str, Opinion] = {
        number: opinion_at(text, start, end) | {"targets": [], "source": {"kind": "writer"}}
        for role, number, start, end in tagged
        if role == "o"
    }
    for role, number, start, end in tagged:
        if role == "h":
            opinions[number]["source"] = phrase_at(text, start, end)
        elif role != "o":
            opinions[number]["targets"].append(target_at(span(text, start, end), POLARITIES[int(f"{role}1")]))
    return _record(text, list(opinions.values()))


def _marked_records(pattern: str, held_out: bool) -> list[Record]:
    lines = labelled_lines(pattern)
    return [_marked_record(line) for i, line in enumerate(lines) if (i % HELD_OUT_EVERY == 0) == held_out]


def forum_sentences(held_out: bool = False) -> list[Record]:
    """Our model-labelled sentences with targets and holders; every tenth is held out."""
    return _marked_records("opinions-*.txt", held_out)


def holder_contrasts(held_out: bool = False) -> list[Record]:
    """Model-labelled sentences in which the subject holds the opinion, reports it, or is only judged by it."""
    return _marked_records("holders-*.txt", held_out)


def target_contrasts() -> list[Record]:
    """Model-labelled sentences in which a name is the target, the holder or neither, and ones that deny or ask."""
    return _marked_records("targets-*.txt", False) + _marked_records("targets-*.txt", True)


def opener_sentences(data: Path) -> Iterator[Record]:
    """OpeNER's hotel sentences, with their expressions, targets and holders as `gold.opinions`."""

    def extent(text: str, field: list[list[str]], trim: bool = True) -> tuple[int, int]:
        edges = [int(edge) for place in field[1] for edge in place.split(":")]
        leading = _LEADING.match(text, min(edges), max(edges))
        return leading.end() if leading and trim else min(edges), max(edges)

    for _, content in archived(data / "targets/opener-en.tar.gz", "*.json"):
        for sentence in json.loads(content):
            text = sentence["text"]
            opinions: dict[tuple[int, int], Opinion] = {}
            for given in sentence["opinions"]:
                place = extent(text, given["Polar_expression"])
                holder = (
                    phrase_at(text, *extent(text, given["Source"], False))
                    if given["Source"][1]
                    else Source(kind="writer")
                )
                opinion = opinions.setdefault(place, opinion_at(text, *place) | {"targets": [], "source": holder})
                opinion["polarity"] = given["Polarity"].lower()
                if given["Target"][1]:
                    opinion["targets"].append(
                        target_at(span(text, *extent(text, given["Target"])), opinion["polarity"])
                    )
            yield _record(text, list(opinions.values()))


def camera_comparisons(data: Path) -> Iterator[Record]:
    """Sentences in which a named thing is said to be better or worse than another."""
    for _, content in archived(data / "comparisons/camera-coqe.tar.gz", "*.txt"):
        for text, labels in re.findall(r"^(.*)\t1\n((?:\[\[.*\n)+)", content, re.MULTILINE):
            words = [word.span() for word in re.finditer(r"\S+", text)]
            opinions: list[Opinion] = []
            for label in labels.splitlines():
                *fields, direction = label[2:-2].split("];[")
                numbers = [[int(number) - 1 for number in re.findall(r"(\d+)&&", field)] for field in fields]
                subject, rival, _, predicate = (
                    span(text, words[min(each)][0], words[max(each)][1]) if each else None for each in numbers
                )
                if direction in ("1", "-1") and subject and rival and predicate:
                    sign = int(direction)
                    targets = [target_at(subject, POLARITIES[sign]), target_at(rival, POLARITIES[-sign])]
                    opinions.append(opinion_at(text, predicate["start"], predicate["end"]) | {"targets": targets})
            if opinions:
                yield _record(text, opinions)
