"""The records that rebuild or measure the shipped models, by name."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from opinionkit.training.corpora.files import json_lines, mpqa_sentences
from opinionkit.training.corpora.opinions import forum_sentences, holder_contrasts
from opinionkit.training.corpora.splits import HELD_OUT_TWEETS, mpqa_part, stance_part, topic_part
from opinionkit.training.corpora.stance import PLACEHOLDERS, comparisons, labelled_part, labelled_posts, post


def _with_spans(record: Mapping[str, Any]) -> dict[str, Any]:
    spans = [{name: opinion[name] for name in ("text", "start", "end")} for opinion in record["gold"]["opinions"]]
    return {**record, "opinions": spans}


def _stance(data: Path, name: str) -> list[Any]:
    return json_lines(data / f"stance/{name}.jsonl.gz")


def side_tuning(data: Path) -> list[Any]:
    """Posts that the reader has not learned from and that no score is reported on, each with its `corpus`."""
    rng, debated = random.Random(0), _stance(data, "arc-dev")
    compared = [each for each in comparisons(data) if topic_part(each) == "tune"]
    written = [each for each in labelled_posts() if labelled_part(each) == "tune" and each["topics"] != PLACEHOLDERS]
    claimed = [
        post(each["text"], [claim], "for" if claim == each["gold"]["side"] else "against")
        for each in debated
        for claim in [rng.choice(each["topics"])]
    ]
    unrelated = [post(each["text"], rng.choice(compared)["topics"], None) for each in debated + written]
    corpora = {
        "vast": (500, [each for each in _stance(data, "vast-dev") if each["seen"]]),
        "tweets": (450, [each for each in _stance(data, "covid") if HELD_OUT_TWEETS.get(each["topics"][0]) == "tune"]),
        "arc-claims": (200, claimed),
        **{
            name: (200, [each for each in _stance(data, name) if stance_part(each) == "tune"])
            for name in ("ibm-arguments", "perspectrum", "iam")
        },
        "arc": (250, debated),
        "comparisons": (600, compared),
        "written": (500, written),
        "unrelated": (100, unrelated),
    }
    return [
        record | {"corpus": name}
        for name, (count, records) in corpora.items()
        for record in rng.sample(records, min(count, len(records)))
    ]


def part_records(name: str, data: Path) -> Iterator[Mapping[str, Any]]:
    """The records of one of `methods.TRAINING_PARTS`."""
    match name:
        case "sources-train":
            yield from (record for record in mpqa_sentences(data) if mpqa_part(record) != "test")
            yield from (
                record | {"part": "train"} for record in map(_with_spans, forum_sentences() + holder_contrasts())
            )
            held_out = forum_sentences(held_out=True) + holder_contrasts(held_out=True)
            yield from (record | {"part": "tune"} for record in map(_with_spans, held_out))
        case "sources-test":
            yield from (record for record in mpqa_sentences(data) if mpqa_part(record) == "test")
        case "comparisons-test":
            yield from (record for record in comparisons(data) if topic_part(record) == "test")
        case "side-tune":
            yield from side_tuning(data)
        case "vast-test":
            yield from (record for record in _stance(data, "vast-dev") if not record["seen"])
        case "tweets-test":
            yield from (
                record for record in _stance(data, "covid") if HELD_OUT_TWEETS.get(record["topics"][0]) == "test"
            )
