"""Scores for parses, by the CoNLL 2018 measure: F1 over words aligned by their place in the raw text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from opinionkit.evaluation.task import Column, Counts, Task, Totals, ratio
from opinionkit.records.model import Sentence
from opinionkit.records.validation import checked, gold

_MEASURES = ("las", "uas", "upos", "lemma", "words", "sentences")


def _facts(sentences: Sequence[Sentence]) -> dict[str, Counter[Any]]:
    facts: dict[str, Counter[Any]] = {measure: Counter() for measure in _MEASURES}
    for sentence in sentences:
        facts["sentences"][sentence["start"], sentence["end"]] += 1
        places = [None, *((word["start"], word["end"]) for word in sentence["words"])]
        for place, word in zip(places[1:], sentence["words"], strict=True):
            facts["words"][place] += 1
            facts["upos"][place, word["upos"]] += 1
            facts["lemma"][place, word["lemma"]] += 1
            facts["uas"][place, places[word["head"]]] += 1
            facts["las"][place, places[word["head"]], word["deprel"].partition(":")[0]] += 1
    return facts


def _count(record: Mapping[str, Any]) -> Counts:
    truth, guess = _facts(gold(record, "sentences")), _facts(checked(record, needs=("sentences",))["sentences"])
    counts: Counts = {measure: (truth[measure] & guess[measure]).total() for measure in _MEASURES}
    # As in the official scorer, any lemma is right for a word whose gold lemma is "_".
    unknown = Counter(place for place, lemma in truth["lemma"].elements() if lemma == "_")
    counts["lemma"] += (unknown & Counter(place for place, lemma in guess["lemma"].elements() if lemma != "_")).total()
    return counts | {f"all_{measure}": truth[measure].total() + guess[measure].total() for measure in _MEASURES}


def _metrics(totals: Totals) -> dict[str, Column]:
    return {measure: ratio(2 * totals[measure], totals[f"all_{measure}"]) for measure in _MEASURES}


PARSE = Task(_count, _metrics)
