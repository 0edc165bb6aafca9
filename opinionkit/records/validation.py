"""Checks on a record from outside, so that the stages can trust its shape."""

from collections.abc import Mapping
from typing import Any, cast

from opinionkit.errors import RecordError
from opinionkit.records.fields import ASSIGNED_BY
from opinionkit.records.jsonl import is_number
from opinionkit.records.model import SIGNS, Evidence, Record
from opinionkit.records.tree import cycle

MAX_TEXT_CHARACTERS = 5_000_000


def check_tree(heads: list[int]) -> None:
    """Raise RecordError unless every word reaches the root by these 1-based heads."""
    if not heads or min(heads) < 0 or max(heads) > len(heads):
        raise RecordError("a sentence has no words, or a head that is outside it")
    if cycle(heads):
        raise RecordError("the heads of a sentence form a cycle")


def check_offsets(span: Any, text: str, what: str) -> None:
    """Raise RecordError unless a span's start and end are within the text. `what` names it."""
    if type(span) is not dict or type(span.get("start")) is not int or type(span.get("end")) is not int:
        raise RecordError(f'{what} needs whole numbers for "start" and "end"')
    if not 0 <= span["start"] < span["end"] <= len(text):
        raise RecordError(f"{what} at {span['start']}:{span['end']} is empty or outside the text")


def _check_span(span: Any, text: str, what: str) -> None:
    check_offsets(span, text, what)
    if span.get("text") != text[span["start"] : span["end"]]:
        raise RecordError(
            f'{what} has a "text" that is not text[{span["start"]}:{span["end"]}]; offsets count code points'
        )


def _listed(value: Any, name: str) -> list[Any]:
    if type(value) is not list:
        raise RecordError(f'"{name}" is not a list')
    return value


def check_sentence_offsets(sentences: Any, text: str) -> None:
    """The part of `check_sentences` that does not look at the words."""
    for sentence in _listed(sentences, "sentences"):
        check_offsets(sentence, text, "a sentence")


def check_sentences(sentences: Any, text: str) -> None:
    """Raise RecordError unless these are well-formed `sentences` of the text."""
    previous = 0
    for sentence in _listed(sentences, "sentences"):
        check_offsets(sentence, text, "a sentence")
        heads, last = [], sentence["end"]
        for word in _listed(sentence.get("words"), "words"):
            # One expression, because this runs for every word in every tool.
            try:
                start, end, head = word["start"], word["end"], word["head"]
                is_sound = (
                    previous <= start < end <= last
                    and word["text"] == text[start:end]
                    and type(word["lemma"]) is type(word["upos"]) is type(word["deprel"]) is str
                    and type(head) is int
                )
            except KeyError, TypeError:
                is_sound = False
            if not is_sound:
                _check_span(word, text, "a word")
                raise RecordError('a word is out of order, or lacks "lemma", "upos", "head" or "deprel"')
            previous = start
            heads.append(head)
        check_tree(heads)


def _check_polarity(holder: Mapping[str, Any], default: str | None) -> None:
    polarity = holder.get("polarity", default)
    if type(polarity) is not str or polarity not in SIGNS:
        raise RecordError('"polarity" must be positive, negative or neutral')


def _check_name(phrase: Mapping[str, Any], what: str) -> None:
    if type(phrase.get("name", "")) is not str:
        raise RecordError(f'{what}\'s "name" is not a string')


def _check_source(source: Any, text: str) -> None:
    if type(source) is not dict or source.get("kind") not in ("writer", "phrase"):
        raise RecordError('a source needs a "kind" of writer or phrase')
    if source["kind"] == "phrase":
        _check_span(source, text, "a source")
        _check_name(source, "a source")
        if "head" in source:
            check_offsets(source["head"], text, "a source's head")


def _check_targets(targets: Any, text: str) -> None:
    for target in _listed(targets, "targets"):
        _check_span(target, text, "a target")
        _check_polarity(target, None)
        if type(target.get("lemma", "")) is not str:
            raise RecordError('a target\'s "lemma" is not a string')
        _check_name(target, "a target")
        for link in ("refers_to", "owner"):
            if link in target:
                _check_span(target[link], text, f'a target\'s "{link}"')


def check_opinions(opinions: Any, text: str) -> None:
    """Raise RecordError unless these are well-formed `opinions` of the text."""
    for opinion in _listed(opinions, "opinions"):
        _check_span(opinion, text, "an opinion")
        _check_polarity(opinion, "neutral")
        _check_targets(opinion.get("targets", []), text)
        if opinion.get("source") is not None:
            _check_source(opinion["source"], text)
        for source in _listed(opinion.get("sources", []), "sources"):
            _check_source(source, text)
        for flag in ("conceded", "participant"):
            if type(opinion.get(flag, False)) is not bool:
                raise RecordError(f'"{flag}" must be true or false')
        if type(opinion.get("participant_score", 0)) not in (int, float):
            raise RecordError('"participant_score" is not a number')


_CHECKS = {"sentences": check_sentences, "opinions": check_opinions}


def check_text(record: Mapping[str, Any], field: str = "text") -> str:
    """The record's text, or "" for null. Raises RecordError if it is missing, no string or too long."""
    if field not in record:
        present = ", ".join(list(record)[:12]) or "none"
        raise RecordError(f'no "{field}" (the fields are: {present}); op-parse --text-field names another')
    text = record[field]
    if text is not None and not isinstance(text, str):
        raise RecordError(f'"{field}" is not a string')
    if text and len(text) > MAX_TEXT_CHARACTERS:
        raise RecordError(f'"{field}" is longer than {MAX_TEXT_CHARACTERS:,} characters; split it')
    return text or ""


def require(record: Mapping[str, Any], *fields: str) -> None:
    """Raise a RecordError that names the tool to run, if the record lacks one of the fields."""
    for field in fields:
        if field not in record:
            tool, replaced = ASSIGNED_BY[field], record.get("replaced")
            if isinstance(replaced, dict) and field in replaced:
                raise RecordError(f'no "{field}" since an earlier tool ran again; run {tool} after that tool')
            raise RecordError(f'no "{field}"; run {tool} first')


def checked(record: Mapping[str, Any], needs: tuple[str, ...], uses: tuple[str, ...] = ()) -> Record:
    """The record, once it is known to have the fields in `needs`, and those and the ones in `uses` are sound."""
    text = check_text(record)
    require(record, *needs)
    for field, check in _CHECKS.items():
        if field in needs or (field in uses and field in record):
            check(record[field], text)
    return cast(Record, record)


def gold(record: Mapping[str, Any], field: str) -> Any:
    """A field of `gold`, checked like the predicted field that it mirrors."""
    labels = record.get("gold")
    if not isinstance(labels, dict) or field not in labels:
        raise RecordError(f'no "gold.{field}"; only labelled records can be scored or learned from')
    if check := (_CHECKS | {"targets": _check_targets}).get(field):
        check(labels[field], check_text(record))
    return labels[field]


def sound_evidence(record: Mapping[str, Any]) -> list[Evidence]:
    """The entries of `evidence` that have the shape that op-side gives them. A user's own field may have that name."""
    listed = record.get("evidence")
    return [
        cast(Evidence, each)
        for each in (listed if isinstance(listed, list) else [])
        if isinstance(each, dict) and is_number(each.get("weight")) and {"kind", "side"} <= each.keys()
        if is_number(each.get("start")) == is_number(each.get("end")) == ("start" in each)
    ]
