"""Portrayals say how an article casts a person. As anyone's opinion they are more often wrong than right."""

from collections.abc import Mapping
from typing import Any, cast

from opinionkit.opinions.lexicon import default_lexicon
from opinionkit.records.model import SIGNS, Opinion, Record, overlap
from opinionkit.records.tree import Forest
from opinionkit.records.validation import check_sentences


def _is_outright(record: Mapping[str, Any], opinion: Opinion) -> bool:
    """Whether the holder does something polar to the target, as in "Okafor attacked Reyes"."""
    source, targets = opinion.get("source"), opinion.get("targets")
    if not (source and targets and source["kind"] == "phrase"):
        return False
    if default_lexicon().symbol_sign(opinion["text"].lower()) != SIGNS[targets[0]["polarity"]]:
        return False
    sentences = [each for each in record.get("sentences", ()) if overlap(each, opinion)]
    check_sentences(sentences, record["text"])
    verb = Forest(cast(Record, {"sentences": sentences})).head(opinion)
    subject, thing = (verb.subject(), verb.kid("obj")) if verb else (None, None)
    return bool(subject and thing and overlap(subject.word, source) and overlap(thing.word, targets[0]))


def without_portrayals(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """A record whose opinions are checked, less those portrayals that are not outright praise or attack."""
    kept = [each for each in record["opinions"] if each.get("rule") != "portrayal" or _is_outright(record, each)]
    return {**record, "opinions": kept}
