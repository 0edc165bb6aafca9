"""Scores the holders of opinions inside direct quotations against `gold.attributions`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.evaluation.task import Column, Counts, Task, Totals, ratio
from opinionkit.records.attributions import gold_attributions, sources_at
from opinionkit.records.markup import plain
from opinionkit.records.model import Offsets, Source, overlap
from opinionkit.records.tree import Forest
from opinionkit.records.validation import checked
from opinionkit.syntax.pronouns import PERSONAL_PRONOUNS

_DOUBLE_MARK = re.compile("[\"\u201c\u201d]|''|``")


def _is_quoted(text: str, offset: int) -> bool:
    """By the count of marks before it on its line, so that a quotation which op-sources misses still counts."""
    return len(_DOUBLE_MARK.findall(text, text.rfind("\n", 0, offset) + 1, offset)) % 2 == 1


def _names(source: Source, speaker: Offsets, forest: Forest) -> bool:
    """Whether a source's `name` holds the last word of the speaker's proper name."""
    head = forest.head(speaker)
    if head is None or head.upos != "PROPN":
        return False
    last = max([head, *head.kids("flat")], key=lambda node: node.index)
    return plain(last.form) in source.get("name", "").lower().split()


def _count(record: Mapping[str, Any]) -> Counts:
    attributions, predicted = gold_attributions(record), checked(record, needs=("sentences", "opinions"))
    forest, counts = Forest(predicted), defaultdict[str, float](float)
    for opinion in predicted["opinions"]:
        if "source" not in opinion:
            raise RecordError('an opinion has no "source"; run op-sources first')
        source = opinion["source"]
        phrase = source if source and source["kind"] == "phrase" else None
        if phrase:
            counts["phrases"] += 1
            counts["bare"] += phrase["text"].lower() in PERSONAL_PRONOUNS and "name" not in phrase
        if (speakers := sources_at(attributions, opinion["start"])) and _is_quoted(predicted["text"], opinion["start"]):
            counts["quoted"] += 1
            if phrase:
                by_span = any(overlap(phrase.get("head", phrase), speaker) for speaker in speakers)
                counts["span"] += by_span
                counts["right"] += by_span or any(_names(phrase, speaker, forest) for speaker in speakers)
    return counts


def _metrics(totals: Totals) -> dict[str, Column]:
    return {
        "accuracy": ratio(totals["right"], totals["quoted"]),
        "span_accuracy": ratio(totals["span"], totals["quoted"]),
        "unnamed_pronouns": ratio(totals["bare"], totals["phrases"]),
    }


SPEAKERS = Task(_count, _metrics)
