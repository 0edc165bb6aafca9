"""Text on which a pruned model learns to imitate the whole one. Its labels are never read."""

import random
import re
from pathlib import Path

from opinionkit.training.corpora.files import json_lines
from opinionkit.training.corpora.splits import topic_part
from opinionkit.training.corpora.stance import PLACEHOLDERS, claims, comparisons, labelled_part, labelled_posts
from opinionkit.training.corpora.treebank import GoldSentence, ewt_documents

# The later posts are kept for reading the output.
_CAR_POSTS = 1800
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def _text(sentence: GoldSentence) -> str:
    spaced = zip(sentence.words, sentence.spaces, strict=True)
    return "".join(word["text"] + " " * has_space for word, has_space in spaced).strip()


def plain_sentences(data: Path) -> list[str]:
    """The sentences of EWT, and of the training parts of the comparisons, claims and model-labelled posts."""
    posts = [record for record in labelled_posts() if labelled_part(record) == "train"]
    posts = [record for record in posts if record["topics"] != PLACEHOLDERS]
    posts += [record for record in comparisons(data) if topic_part(record) == "train"]
    posts += claims(data, random.Random(0))
    texts = [sentence for record in posts for sentence in _SENTENCE_END.split(record["text"])]
    texts += [_text(sentence) for document in ewt_documents(data) for sentence in document]
    return [text for text in texts if len(text.split()) > 1]


def forum_and_news_sentences(data: Path) -> list[str]:
    """The sentences of the car forum and of PolNeAR's training articles, cut at full stops."""
    records = json_lines(data / "web/cars.jsonl.gz")[:_CAR_POSTS] + json_lines(data / "news/polnear-train.jsonl.gz")
    texts = [text for record in records for line in record["text"].splitlines() for text in _SENTENCE_END.split(line)]
    return [text for text in texts if len(text.split()) > 2]
