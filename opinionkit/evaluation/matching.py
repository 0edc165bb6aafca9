"""Matching predicted spans to gold ones, one to one."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any

from opinionkit.records.model import overlap

type Spanned = Mapping[str, Any]


def same_span(first: Spanned, second: Spanned) -> bool:
    """Whether two spans start and end at the same offsets."""
    return bool(first["start"] == second["start"] and first["end"] == second["end"])


def matches(
    guesses: Sequence[Spanned], truths: Sequence[Spanned], *tests: Callable[[Any, Any], bool]
) -> dict[int, int]:
    """From each matched guess to its truth. The two must overlap and pass a test; earlier tests choose first."""
    order = sorted(range(len(truths)), key=lambda i: truths[i]["start"])
    starts = [truths[i]["start"] for i in order]
    furthest = list(accumulate((truths[i]["end"] for i in order), max))
    found: dict[int, int] = {}
    taken = set()
    for test in tests:
        for number, guess in enumerate(guesses):
            near = (
                order[bisect_left(furthest, guess["start"]) : bisect_left(starts, guess["end"])]
                if number not in found
                else ()
            )
            for i in near:
                if i not in taken and overlap(guess, truths[i]) and test(guess, truths[i]):
                    found[number] = i
                    taken.add(i)
                    break
    return found
