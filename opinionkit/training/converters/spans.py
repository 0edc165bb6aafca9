"""Converters for the corpora that mark opinions, targets or attributions in their text."""

import ast
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from opinionkit.errors import InputError
from opinionkit.files import open_text
from opinionkit.records.model import Span, span
from opinionkit.training.converters.published import Converted, filled_lines

_TRIPLET_POLARITIES = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}
_NEWS_POLARITIES = {2: "negative", 4: "neutral", 6: "positive"}
_ROLES = ("source", "cue", "content")


def _between(text: str, words: Sequence[re.Match[str]], indices: Sequence[int]) -> Span:
    return span(text, words[indices[0]].start(), words[indices[-1]].end())


def triplets(path: Path) -> Converted:
    """ASTE or DMASTE: a text, `####`, and triplets of word numbers. A target at -1 is not in the text."""
    for line in filled_lines(path):
        text, listed = line.split("####")[:2]
        words = list(re.finditer(r"\S+", text))
        opinions: dict[tuple[int, int], dict[str, Any]] = {}
        for target, expression, label in ast.literal_eval(listed):
            polarity = {"polarity": _TRIPLET_POLARITIES[label]}
            found = {**_between(text, words, expression), **polarity, "targets": []}
            opinion = opinions.setdefault((expression[0], expression[-1]), found)
            if target[0] >= 0:
                opinion["targets"].append({**_between(text, words, target), **polarity})
        yield {"text": text, "gold": {"opinions": list(opinions.values())}}


def mams(path: Path) -> Converted:
    """The aspect terms of MAMS, in SemEval's XML."""
    for sentence in ElementTree.parse(path).iter("sentence"):
        text, terms = sentence.findtext("text", ""), [each.attrib for each in sentence.iter("aspectTerm")]
        targets = [{**span(text, int(each["from"]), int(each["to"])), "polarity": each["polarity"]} for each in terms]
        yield {"text": text, "gold": {"targets": targets}}


def newsmtsc(path: Path) -> Converted:
    """NewsMTSC's sentences, each with the main mention of its people."""
    for row in map(json.loads, filled_lines(path)):
        text = row["sentence_normalized"]
        targets = [
            {**span(text, each["from"], each["to"]), "polarity": _NEWS_POLARITIES[each["polarity"]]}
            for each in row["targets"]
        ]
        yield {"id": row["primary_gid"], "text": text, "gold": {"targets": targets}}


def polnear(path: Path) -> Converted:
    """One article's text, with the first of its brat files in the folder `attributions` beside the folder of texts."""
    # brat's offsets count the carriage returns.
    with open_text(path, newline="") as stream:
        text = stream.read()
    annotated = sorted((path.resolve().parent.parent / "attributions").glob(f"{path.stem}_*.ann"))
    if not annotated:
        raise InputError(f"{path}: there is no attributions/{path.stem}_*.ann beside its folder")
    rows = [line.split("\t") for line in filled_lines(annotated[0])]
    places = {
        row[0]: [{"start": int(start), "end": int(end)} for start, end in re.findall(r"(\d+) (\d+)", row[1])]
        for row in rows
        if row[0].startswith("T")
    }
    attributions = []
    for event in (row[1] for row in rows if row[0].startswith("E")):
        parts = re.findall(r"([a-z]+)\d*:(t\d+)", event.lower())
        attributions.append(
            {role: [each for name, key in parts if name == role for each in places[key.upper()]] for role in _ROLES}
        )
    yield {"id": path.stem, "text": text, "gold": {"attributions": attributions}}
