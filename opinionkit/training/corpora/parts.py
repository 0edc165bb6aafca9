"""The records that rebuild or measure the shipped models, by name."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from opinionkit.records.mpqa import read_mpqa
from opinionkit.training.corpora.opinions import forum_sentences, holder_contrasts
from opinionkit.training.corpora.splits import mpqa_part, topic_part
from opinionkit.training.corpora.stance import PLACEHOLDERS, comparisons, labelled_part, labelled_posts, renamed


def _with_spans(record: Mapping[str, Any]) -> dict[str, Any]:
    spans = [{name: opinion[name] for name in ("text", "start", "end")} for opinion in record["gold"]["opinions"]]
    return {**record, "opinions": spans}


def part_records(name: str, data: Path) -> Iterator[Mapping[str, Any]]:
    match name:
        case "sources-train":
            yield from (record for record in read_mpqa(data / "mpqa") if mpqa_part(record) != "test")
            yield from (
                record | {"part": "train"} for record in map(_with_spans, forum_sentences() + holder_contrasts())
            )
            held_out = forum_sentences(held_out=True) + holder_contrasts(held_out=True)
            yield from (record | {"part": "tune"} for record in map(_with_spans, held_out))
        case "sources-test":
            yield from (record for record in read_mpqa(data / "mpqa") if mpqa_part(record) == "test")
        case "comparisons-test":
            yield from (record for record in comparisons(data) if topic_part(record) == "test")
        case "side-tune":
            compared = [record for record in comparisons(data) if topic_part(record) == "tune"]
            yield from compared
            rng = random.Random(0)
            for record in labelled_posts():
                if labelled_part(record) == "tune":
                    yield (
                        renamed(record, rng.choice(compared)["topics"]) if record["topics"] == PLACEHOLDERS else record
                    )
