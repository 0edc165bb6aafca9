"""Scores for sources, as Deng and Wiebe (2016) define them."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from opinionkit.errors import RecordError
from opinionkit.evaluation.matching import matches, same_span
from opinionkit.evaluation.task import Column, Counts, Task, Totals, precision_recall
from opinionkit.records.model import Source, all_sources, is_within, overlap
from opinionkit.records.tree import Forest
from opinionkit.records.validation import checked, gold


def _count(record: Mapping[str, Any], found_only: bool) -> Counts:
    truths = [opinion for opinion in gold(record, "opinions") if all_sources(opinion)]
    predicted = checked(record, needs=("sentences", "opinions"))
    forest, guesses = Forest(predicted), predicted["opinions"]
    if any("source" not in opinion for opinion in guesses):
        raise RecordError('an opinion has no "source"; run op-sources first')

    def head(source: Source) -> Mapping[str, Any] | None:
        if source["kind"] == "writer":
            return None
        node = forest.head(source)
        return source.get("head") or (node.word if node else source)

    matched = matches(guesses, truths, same_span, overlap)
    counts: Counts = defaultdict(float)
    for number in matched.values() if found_only else range(len(truths)):
        counts[f"wanted_{all_sources(truths[number])[0]['kind']}"] += 1
    for number, opinion in enumerate(guesses):
        if found_only and number not in matched:
            continue
        right = all_sources(truths[matched[number]]) if number in matched else []
        for source in all_sources(opinion):
            counts[f"guessed_{source['kind']}"] += 1
        heads = [(source["kind"], head(source)) for source in all_sources(opinion)]
        hits = [(kind, place) for kind, place in heads if is_within(place, right)]
        if hits:
            counts[f"overlap_{hits[0][0]}"] += 1
            true_heads = list(filter(None, map(head, right)))
            counts[f"exact_{hits[0][0]}"] += any(
                not place or any(overlap(place, each) for each in true_heads) for _, place in hits
            )
    return counts


def _metrics(totals: Totals) -> dict[str, Column]:
    scores: dict[str, Column] = {}
    for prefix, kinds in (("", ("writer", "phrase")), ("writer_", ("writer",)), ("phrase_", ("phrase",))):
        for match in ("overlap", "exact") if "phrase" in kinds else ("overlap",):
            right, guessed, wanted = (
                sum((totals[f"{name}_{kind}"] for kind in kinds), totals[""]) for name in (match, "guessed", "wanted")
            )
            scores |= precision_recall(f"{prefix}{match}_" if "phrase" in kinds else prefix, right, guessed, wanted)
    return scores


def sources_task(found_only: bool = False) -> Task:
    """Scores sources against `gold.opinions`. With `found_only`, opinions that match none are left out."""
    return Task(partial(_count, found_only=found_only), _metrics)
