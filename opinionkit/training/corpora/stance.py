"""Corpora of posts that take a side, each read into records with `topics` and `gold.side`."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from opinionkit.training.corpora.files import json_lines, labelled_lines
from opinionkit.training.corpora.splits import topic_part

type Labelled = dict[str, Any]
PLACEHOLDERS = ["@A", "@B"]


def post(text: str, topics: Sequence[str], side: str | None) -> Labelled:
    """A labelled record."""
    return {"text": text, "topics": list(topics), "gold": {"side": side}}


def labelled_posts(pattern: str = "posts-*.txt") -> list[Labelled]:
    """Our model-labelled posts: `# A | B` opens a debate, and each post starts with A, B or N for neither."""
    posts = []
    topics: list[str] = []
    for line in filter(None, labelled_lines(pattern)):
        if line[0] == "#":
            topics = [name.strip() for name in line[1:].split("|")]
        else:
            posts.append(post(line[2:], topics, dict(zip("AB", topics, strict=True)).get(line[0])))
    return posts


def labelled_part(record: Labelled) -> str:
    """Model-labelled posts measure nothing, so only those for tuning are kept out of training."""
    key = {"topics": [record["text"]]} if record["topics"] == PLACEHOLDERS else record
    return "tune" if topic_part(key) == "tune" else "train"


def comparisons(data: Path) -> list[Labelled]:
    """The sentences of CompSent-19."""
    return json_lines(data / "comparisons/compsent-train.jsonl")


def claims(data: Path, rng: random.Random) -> Iterator[Labelled]:
    """Each claim about a thing, in a debate between that thing and going without it."""
    for claim in json_lines(data / "claims/ibm-claims.jsonl.gz"):
        thing = claim["topicTarget"]
        rival = rng.choice(["no {}", "banning {}", "opposing {}", "the alternative"]).format(thing.removeprefix("the "))
        is_for = (claim["claims.stance"] == "PRO") == (claim["topicSentiment"] == "1")
        yield post(claim["claims.claimCorrectedText"], [thing, rival], thing if is_for else rival)
