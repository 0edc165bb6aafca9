"""Which labelled data train the shipped models, which set their weights, and which only measure them."""

import re
import zlib
from collections.abc import Mapping
from typing import Any, Literal

type Part = Literal["train", "tune", "test"]
# The subjects of the reported motions, and the rivals of the reported debates.
_REPORTED = re.compile(
    r"porn|physical education|bottled water|water bottle|plastic bottle|^(?:tv|books|firefox|internet explorer)$"
    r"|^(?:christianity \| atheism|atheism \| christianity)$|fatherless|raffles",
    re.IGNORECASE,
)
HELD_OUT_TWEETS: dict[str, Part] = {"stay at home orders": "tune", "face masks": "test"}


def _bucket(name: str, buckets: int) -> int:
    return zlib.crc32(name.encode()) % buckets


def is_for_tuning(record: Mapping[str, Any]) -> bool:
    """True for the records that say so in `part`, and for a sixteenth of the documents that do not."""
    if "part" in record:
        return bool(record["part"] == "tune")
    return _bucket(str(record.get("document", record["text"])), 16) == 0


def mpqa_part(record: Mapping[str, Any]) -> Part:
    """The part that a sentence of MPQA is in: folds 0 and 1 are for testing."""
    if record["fold"] in (0, 1):
        return "test"
    return "tune" if is_for_tuning(record) else "train"


def topic_part(record: Mapping[str, Any]) -> Part:
    """By pair of topics, so that no pair is in two parts: a fifth to test and a tenth to tune."""
    bucket = _bucket("|".join(sorted(topic.lower() for topic in record["topics"])), 10)
    return "test" if bucket < 2 else "tune" if bucket == 2 else "train"


def stance_part(record: Mapping[str, Any]) -> Part:
    """By topic, for the corpora that only train and tune: a tenth tunes, and reported subjects do neither."""
    if any(map(_REPORTED.search, [*record["topics"], " | ".join(record["topics"])])):
        return "test"
    return "tune" if topic_part(record) == "tune" else "train"


def agreement_part(record: Mapping[str, Any]) -> Part:
    """By parent, so that no two replies to one post are in different parts: a tenth to test and a tenth to tune."""
    bucket = _bucket(record["parent"], 10)
    return "test" if bucket == 0 else "tune" if bucket == 1 else "train"
