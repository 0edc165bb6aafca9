"""Corpora of posts that take a side, each read into records with `topics` and `gold.side`."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from opinionkit.records.model import all_sources
from opinionkit.syntax.pronouns import is_first_person
from opinionkit.training.corpora.files import LABELLED, json_lines
from opinionkit.training.corpora.opinions import forum_sentences
from opinionkit.training.corpora.splits import topic_part

Labelled = dict[str, Any]
PLACEHOLDERS = ["@A", "@B"]


def post(text: str, topics: Sequence[str], side: str | None) -> Labelled:
    return {"text": text, "topics": list(topics), "gold": {"side": side}}


def labelled_posts() -> list[Labelled]:
    """Our model-labelled posts: `# A | B` opens a debate, and each post starts with A, B or N for neither."""
    posts = []
    for path in sorted(LABELLED.glob("posts-*.txt")):
        topics: list[str] = []
        for line in filter(None, path.read_text("utf-8").splitlines()):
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
    return json_lines(data / "comparisons/compsent-train.jsonl")


def claims(data: Path, rng: random.Random) -> Iterator[Labelled]:
    """Each claim about a thing, in a debate between that thing and going without it."""
    for claim in json_lines(data / "claims/ibm-claims.jsonl.gz"):
        thing = claim["topicTarget"]
        rival = rng.choice(["no {}", "banning {}", "opposing {}", "the alternative"]).format(thing.removeprefix("the "))
        is_for = (claim["claims.stance"] == "PRO") == (claim["topicSentiment"] == "1")
        yield post(claim["claims.claimCorrectedText"], [thing, rival], thing if is_for else rival)


def judgements(rng: random.Random) -> Iterator[Labelled]:
    """Forum sentences in which the writer judges one named thing, or sets one against another."""
    verdicts = []
    for record in forum_sentences():
        opinions = record["gold"]["opinions"]
        targets = {(target["text"], target["polarity"]) for opinion in opinions for target in opinion["targets"]}
        is_own = all(is_first_person(source.get("text", "I")) for each in opinions for source in all_sources(each))
        is_named = all(len(name) > 4 for name, _ in targets)
        by_polarity = {polarity: name for name, polarity in targets}
        if is_own and is_named and 0 < len(targets) == len({name.lower() for name in by_polarity.values()}):
            verdicts.append((record["text"], by_polarity))
    names = [name for _, by_polarity in verdicts for name in by_polarity.values()]
    for text, by_polarity in verdicts:
        rival = next(name for name in rng.sample(names, 20) if name.lower() not in text.lower())
        better, worse = by_polarity.get("positive", rival), by_polarity.get("negative", rival)
        yield post(text, [better, worse], better)


def renamed(record: Labelled, names: Sequence[str]) -> Labelled:
    """The post with other names for its topics, so that the reader can learn no favourites."""
    new_name = {old.lower(): new for old, new in zip(record["topics"], names, strict=True)}
    either = "|".join(map(re.escape, sorted(new_name, key=len, reverse=True)))
    text = re.sub(
        rf"(?<!\w)(?:{either})(?=s?(?!\w))", lambda old: new_name[old[0].lower()], record["text"], flags=re.IGNORECASE
    )
    side = record["gold"]["side"]
    return post(text, names, side and new_name[side.lower()])
