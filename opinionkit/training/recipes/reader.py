"""The recipe for the reader, which says which side a post takes, if any, and in which sentences."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor, nn

from opinionkit.errors import RecordError
from opinionkit.neural.inputs import Window
from opinionkit.neural.pretrained import Pretrained
from opinionkit.neural.registry import BASES
from opinionkit.neural.vocabulary import vocabulary
from opinionkit.stance.reader.answers import MIRRORED
from opinionkit.stance.reader.post import Reading
from opinionkit.stance.reader.questions import (
    MARKS,
    NEITHER,
    OPPOSITE,
    YES,
    agreement_question,
    comparison_question,
    support_question,
)
from opinionkit.stance.topics import debate_between, normalized
from opinionkit.training.corpora.curriculum import Curriculum
from opinionkit.training.corpora.implicit import implicit_lessons
from opinionkit.training.corpora.lessons import Lesson
from opinionkit.training.corpora.teacher import taught_tweets
from opinionkit.training.corpora.wording import wording_lessons
from opinionkit.training.encoder import Encoder, padded
from opinionkit.training.export import export
from opinionkit.training.loop import IGNORED, fit, seeded, summed_loss
from opinionkit.training.recipes.calibration import UNCALIBRATED, calibration

BASE = "deberta-nli"
TAUGHT_AN_EPOCH = 2500


@dataclass
class Example:
    """A lesson as the encoder reads it."""

    window: Window
    answer: Sequence[float]
    stances: list[int]
    deciding: list[int]
    """For each piece, whether it belongs to the part that gives the answer, where that is known."""


def example_of(lesson: Lesson, rng: random.Random) -> Example | None:
    """A lesson as the encoder reads it. None for a text with no words, or topics that make no debate."""
    words = vocabulary(BASES[BASE].vocabulary)
    named = list(zip(lesson.topics, lesson.aliases, strict=True)) if lesson.aliases else lesson.topics
    try:
        debate = debate_between([*named, *lesson.decoys] or ["-"])
    except RecordError:
        return None
    reading = Reading(words, lesson.text, debate)
    if not reading.statements:
        return None
    page, answer, stances = reading.pages()[0], lesson.answer, [IGNORED] * 2
    if lesson.parent is not None:
        return Example(agreement_question(reading, Reading(words, lesson.parent, debate)), answer, stances, [])
    if len(lesson.topics) == 1:
        window = support_question(reading, page, range(len(debate.topics)))
    else:
        order = rng.sample(range(2), 2)
        topics = [[*map(normalized, debate.names)].index(normalized(lesson.topics[i])) for i in order]
        window = comparison_question(reading, page, *topics)
        answer = [answer[each] for each in (*order, NEITHER)]
        stances = [IGNORED if (stance := lesson.stances[i]) is None else stance for i in order]
    start, end = lesson.deciding or (0, 0)
    deciding = [int(start < each.end <= end + 1) for each in page for _ in each.pieces] if lesson.deciding else []
    return Example(window, answer, stances, deciding)


class ReaderModel(nn.Module):
    """The encoder with its heads: the answer, the stance on each topic of a pair, and the deciding pieces."""

    def __init__(self) -> None:
        super().__init__()
        base = Pretrained(BASES[BASE])
        pooler = base.affine("pooler.dense")
        width = len(pooler.bias)
        self.encoder = Encoder(BASE, {"pooled": width, "deciding": 2}, MARKS).without_dropout()
        self.verdict, self.stances = nn.Linear(width, 3), nn.Linear(width, 6)
        # Start as the zero-shot classifier: entailment is yes, and contradiction the opposite.
        with torch.no_grad():
            self.encoder.projection.weight[:width] = torch.tensor(pooler.weight)
            self.encoder.projection.bias[:width] = torch.tensor(pooler.bias)
            self.verdict.weight[:] = torch.tensor(base.affine("classifier").weight[[1, 0, 2]]) / 2
            self.stances.weight[:] = self.verdict.weight[[YES, OPPOSITE, NEITHER, *MIRRORED]]
            self.verdict.bias.zero_()
            self.encoder.marks[1:].normal_(0, 0.4 * float(base.embeddings("word")[:9999].std()))

    def forward(self, batch: Sequence[Example]) -> Tensor:
        """The loss of a batch."""
        outputs = self.encoder([example.window for example in batch])
        pooled, answers = outputs["pooled"][:, 0].relu(), torch.tensor([example.answer for example in batch])
        loss = nn.functional.cross_entropy(self.verdict(pooled), answers, reduction="sum", label_smoothing=0.03)
        loss += 0.3 * summed_loss(
            self.stances(pooled).view(-1, 3), torch.tensor([each.stances for each in batch]), 0.03
        )
        deciding = padded([[IGNORED, *example.deciding] for example in batch], IGNORED)
        return (loss + 0.015 * summed_loss(outputs["deciding"][:, : deciding.shape[1]], deciding)) / 32


def _taught(data: Path, count: int) -> list[Lesson]:
    return [Lesson(text, [topic], answer) for text, topic, answer in taught_tweets(data, count)] if count else []


def examples_of(lessons: Sequence[Lesson], rng: random.Random) -> list[Example]:
    """The examples of those lessons that give one."""
    return [example for lesson in lessons if (example := example_of(lesson, rng))]


def fit_reader(data: Path, seed: int, epochs: int) -> ReaderModel:
    """Train the encoder. After the first epoch it also learns from the large model."""
    rng = seeded(seed)
    curriculum, epoch = Curriculum(data, rng), count()

    def epoch_examples() -> list[Example]:
        return examples_of(curriculum.draw() + _taught(data, TAUGHT_AN_EPOCH * next(epoch)), rng)

    model = ReaderModel()
    fit(model, epoch_examples, rng, epochs=epochs, rate=9e-5, head_rate=3e-4, batch_pieces=1800)
    return model


def refine_reader(model: ReaderModel, data: Path, seed: int, epochs: int) -> None:
    """One more epoch at a lower rate, with posts that name their topic in other ways, or not at all."""
    rng = seeded(seed + 1)
    lessons = [lesson for lesson in Curriculum(data, rng).draw() if rng.random() < 0.5]
    lessons += (
        implicit_lessons(data, rng) + wording_lessons(data, rng) + _taught(data, 3000 * (epochs - 1))[::-1][:3000]
    )
    fit(model, lambda: examples_of(lessons, rng), rng, epochs=1, rate=4e-5, head_rate=1.5e-4, batch_pieces=1800)


def finish_reader(model: ReaderModel, data: Path, output: Path) -> None:
    """Calibrate a trained model as it runs in int8, and write it."""
    with TemporaryDirectory() as folder:
        export(model, draft := Path(folder) / "reader.onnx", "reader", {"calibration": UNCALIBRATED})
        export(model, output, "reader", {"calibration": calibration(draft, data)})


def train_reader(data: Path, output: Path, seed: int, epochs: int = 3) -> None:
    """Train, calibrate and write a reader."""
    model = fit_reader(data, seed, epochs)
    refine_reader(model, data, seed, epochs)
    finish_reader(model, data, output)
