"""`gold.attributions`: who is quoted or reported, as the PolNeAR corpus marks it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from opinionkit.errors import RecordError
from opinionkit.records.model import Offsets
from opinionkit.records.validation import check_offsets, check_text, gold


class Attribution(TypedDict):
    """Who said something, and what. Each may be in several pieces, and the source may be in none."""

    source: list[Offsets]
    content: list[Offsets]


def gold_attributions(record: Mapping[str, Any]) -> list[Attribution]:
    """A record's attributions, once they are known to be sound."""
    attributions, text = gold(record, "attributions"), check_text(record)
    if type(attributions) is not list or not all(
        type(each) is dict and type(each.get("source")) is type(each.get("content")) is list for each in attributions
    ):
        raise RecordError('"gold.attributions" must be a list of objects, each with the lists "source" and "content"')
    for attribution in attributions:
        for piece in attribution["source"] + attribution["content"]:
            check_offsets(piece, text, "a piece of an attribution")
    return attributions


def sources_at(attributions: Sequence[Attribution], offset: int) -> list[Offsets]:
    """The sources of the attributions whose content holds a character."""
    return [
        source
        for attribution in attributions
        if any(piece["start"] <= offset < piece["end"] for piece in attribution["content"])
        for source in attribution["source"]
    ]
