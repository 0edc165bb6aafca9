"""Scores for triplets of opinion, target and polarity."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from opinionkit.evaluation.matching import Spanned, matches, same_span
from opinionkit.evaluation.task import Column, Counts, Task, Totals, precision_recall
from opinionkit.records.model import Opinion, overlap
from opinionkit.records.validation import checked, gold
from opinionkit.syntax.pronouns import DEMONSTRATIVES, PERSONAL_PRONOUNS


def _triplets(opinions: Sequence[Opinion], left_out: frozenset[str]) -> list[Spanned]:
    return [
        {**opinion, "target": target}
        for opinion in opinions
        for target in opinion.get("targets", ())
        if target["text"].lower() not in left_out
    ]


def _is_near(guess: Spanned, truth: Spanned) -> bool:
    return overlap(guess["target"], truth["target"]) and guess["target"]["polarity"] == truth["target"]["polarity"]


def _is_exact(guess: Spanned, truth: Spanned) -> bool:
    return _is_near(guess, truth) and same_span(guess, truth) and same_span(guess["target"], truth["target"])


def _count(record: Mapping[str, Any], left_out: frozenset[str]) -> Counts:
    truths = _triplets(gold(record, "opinions"), left_out)
    guesses = _triplets(checked(record, needs=("opinions",))["opinions"], left_out)
    return {
        "guessed": len(guesses),
        "wanted": len(truths),
        "exact": len(matches(guesses, truths, _is_exact)),
        "overlap": len(matches(guesses, truths, _is_exact, _is_near)),
    }


def _metrics(totals: Totals) -> dict[str, Column]:
    overlapping, exact = (
        precision_recall(f"{match}_", totals[match], totals["guessed"], totals["wanted"])
        for match in ("overlap", "exact")
    )
    return overlapping | exact


def pairs_task(no_pronouns: bool = False) -> Task:
    """Scores triplets. With `no_pronouns`, those whose target is a pronoun count neither as guesses nor as gold."""
    left_out = PERSONAL_PRONOUNS | DEMONSTRATIVES if no_pronouns else frozenset()
    return Task(partial(_count, left_out=left_out), _metrics)
