"""The recipe for the pointer, which scores each word of a sentence, and the writer, as the holder of an expression."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from opinionkit.neural.inputs import Window
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.records.model import Record, all_sources
from opinionkit.sources.pointer import holder_buckets, with_writer
from opinionkit.syntax.passage import Passage
from opinionkit.training.corpora.files import mpqa_sentences
from opinionkit.training.corpora.opinions import forum_sentences, holder_contrasts, opener_sentences
from opinionkit.training.corpora.splits import mpqa_part
from opinionkit.training.encoder import Encoder
from opinionkit.training.export import export
from opinionkit.training.loop import PairHead, fit, seeded

BASE = "deberta"
WIDTH = 128
_AFTER_HEAD = frozenset("of in from at for on with to who which that whose and or , ( 's ' including such".split())


@dataclass
class Expression:
    """The tokens of an opinion expression, and the outputs that are its holder."""

    tokens: range
    holders: list[int]
    """Outputs that are right: 0 for the writer, or one more than a token's index."""
    heads: list[int]


@dataclass
class Example:
    """A sentence as the encoder reads it, with its expressions."""

    window: Window
    expressions: list[Expression]


def _likely_head(passage: Passage, phrase: range) -> int:
    """The last word before whatever follows a noun, which needs no parse and is nearly always its head."""
    head = next((i - 1 for i in phrase[1:] if passage.spellings[i].lower() in _AFTER_HEAD), phrase[-1])
    return next((i for i in range(head, phrase.start, -1) if passage.spellings[i][0].isalnum()), phrase.start)


def _examples(records: Iterable[Record]) -> list[Example]:
    examples = []
    for record in records:
        if not record["gold"]["opinions"]:
            continue
        passage = Passage(record["text"], 0, len(record["text"]))
        _, window = next(iter(passage.windows(vocabulary(BASE))))
        expressions = []
        for opinion in record["gold"]["opinions"]:
            sources = all_sources(opinion)
            phrases = [passage.covering({"start": s["start"], "end": s["end"]}) for s in sources if "start" in s]
            tokens = passage.covering(opinion)
            if all(each and each.stop <= len(window.positions) for each in [tokens, *phrases]):
                holders = [token + 1 for phrase in phrases for token in phrase]
                heads = [_likely_head(passage, phrase) + 1 for phrase in phrases]
                expressions.append(Expression(tokens, holders or [0], heads or [0]))
        if expressions:
            examples.append(Example(with_writer(window), expressions))
    return examples


class PointerModel(nn.Module):
    """The encoder, and a head that scores each word against an expression."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(BASE, {"expression": WIDTH, "holder": WIDTH}, marks=1, frozen=2)
        self.pair = PairHead(WIDTH, 1)

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The loss of a batch: the holder's phrase should get the probability, and within it the head."""
        outputs = self.encoder([example.window for example in batch])
        losses = []
        for example, vectors, holders in zip(batch, outputs["expression"], outputs["holder"], strict=True):
            count = len(example.window.positions)
            for expression in example.expressions:
                vector = vectors[expression.tokens.start + 1 : expression.tokens.stop + 1].mean(0)
                buckets = torch.from_numpy(holder_buckets(expression.tokens, count - 1))
                probabilities = self.pair(vector, holders[:count], buckets)[:, 0].log_softmax(0)
                losses += [-probabilities[right].logsumexp(0) for right in (expression.holders, expression.heads)]
        return torch.stack(losses).sum() / 60


def train_pointer(data: Path, output: Path, seed: int, epochs: int = 3) -> None:
    """Trains the pointer on the corpora in `data`, and writes it as int8 ONNX."""
    rng = seeded(seed)
    news = _examples(record for record in mpqa_sentences(data) if mpqa_part(record) == "train")
    forum = _examples(forum_sentences())
    # Where a review names no holder it may be the writer or an "I" that went unmarked, so few of those are used.
    reviews = [
        example
        for example in _examples(opener_sentences(data))
        if rng.random() < 0.1 or any(expression.heads != [0] for expression in example.expressions)
    ]

    def epoch_examples() -> list[Example]:
        return news + [example for example in forum + reviews if rng.random() < 0.6]

    model = PointerModel()
    fit(model, epoch_examples, rng, epochs=epochs, rate=1.5e-4, head_rate=1e-3, batch_pieces=550)
    # A gentle last stage, which adds what news seldom shows.
    contrasts = _examples(holder_contrasts()) * 3
    mixed = contrasts + [example for example in news + forum if rng.random() < 0.6]
    fit(model, lambda: mixed, rng, epochs=1, rate=3e-5, head_rate=2e-4, batch_pieces=550)
    export(model, output, "pointer", {})
