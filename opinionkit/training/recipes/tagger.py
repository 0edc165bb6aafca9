"""The recipe for the tagger: opinion expressions, targets, and the polarity of each pair."""

import random
from collections.abc import Iterable, Mapping
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from opinionkit.opinions.linking import link_features
from opinionkit.opinions.marks import MARKS
from opinionkit.records.model import Record, overlap
from opinionkit.records.tree import Forest
from opinionkit.syntax.parse import Parse
from opinionkit.training.corpora.files import json_lines
from opinionkit.training.corpora.opinions import camera_comparisons, forum_sentences, opener_sentences, target_contrasts
from opinionkit.training.corpora.ruled import polar_statements, ruled_sentences
from opinionkit.training.corpora.targets import (
    dmaste_sentences,
    mams_sentences,
    newsmtsc_sentences,
    polar_words,
    real_sentences,
)
from opinionkit.training.corpora.unlabelled import forum_and_news_sentences, plain_sentences
from opinionkit.training.distillation import shrink
from opinionkit.training.export import export
from opinionkit.training.loop import fit, seeded
from opinionkit.training.recipes.tagger_examples import Coverage, Example, example
from opinionkit.training.recipes.tagger_model import TaggerModel

KEPT_SHARE = 0.65
UNLABELLED_SENTENCES = 60_000
_EARLIER_SHARE = 0.35
_WITH_PAIRS = (Coverage.EVERYTHING, Coverage.OPINIONS, Coverage.NOUN_TARGETS)


class Corpus(NamedTuple):
    """Sentences, what is marked in them, and how often an epoch of each of the two stages draws one."""

    records: list[Record]
    coverage: Coverage
    first_share: float
    second_share: float


type Drawn = list[tuple[list[Example], float]]


def _corpora(data: Path) -> list[Corpus]:
    laptops = [record for name in ("train", "dev") for record in json_lines(data / f"targets/14lap-{name}.jsonl")]
    news = newsmtsc_sentences(data)
    return [
        Corpus(json_lines(data / "targets/14res-train.jsonl"), Coverage.OPINIONS, 1.5, 3),
        Corpus(laptops, Coverage.NOUN_TARGETS, 0.7, 0.7),
        Corpus([record for record in opener_sentences(data) if record["text"].strip()], Coverage.OPINIONS, 0.4, 0.3),
        Corpus(forum_sentences(), Coverage.EVERYTHING, 1, 1),
        Corpus(dmaste_sentences(data), Coverage.NOUN_TARGETS, 1, 0.65),
        Corpus(list(camera_comparisons(data)), Coverage.SOME_OPINIONS, 0.7, 0.7),
        Corpus(mams_sentences(data), Coverage.ASPECTS, 0.25, 0),
        Corpus(news, Coverage.SOME_PEOPLE, 0.9, 0),
        Corpus(real_sentences(data), Coverage.EVERYTHING, 1.3, 1.5),
        Corpus(news, Coverage.PORTRAYALS, 0, 0.7),
        Corpus(target_contrasts(), Coverage.EVERYTHING, 0, 3),
    ]


def _parsed(corpora: Iterable[Corpus]) -> list[Corpus]:
    return [corpus._replace(records=list(Parse()(corpus.records))) for corpus in corpora if corpus.second_share]


def _examples(corpus: Corpus, polar: Mapping[str, str]) -> list[Example]:
    return [example(record, corpus.coverage, polar) for record in corpus.records]


def _draw(drawn: Drawn, rng: random.Random) -> list[Example]:
    return [each for examples, share in drawn for each in examples for _ in range(int(share + rng.random()))]


def _unlabelled(data: Path, seed: int) -> list[str]:
    texts = forum_and_news_sentences(data) + plain_sentences(data)
    random.Random(seed).shuffle(texts)
    return texts[:UNLABELLED_SENTENCES]


def _link_weights(records: Iterable[Record]) -> dict[str, float]:
    """Logistic regression on whether a labelled expression and a labelled target of one sentence are a pair."""
    rows, labels = [], []
    for record in records:
        opinions = record["gold"]["opinions"]
        targets = list({target["start"]: target for opinion in opinions for target in opinion["targets"]}.values())
        rows += [dict.fromkeys(features, 1) for features in link_features(Forest(record), opinions, targets)]
        labels += [
            any(overlap(target, own) for own in opinion["targets"]) for opinion in opinions for target in targets
        ]
    columns = DictVectorizer()
    regression = LogisticRegression(alpha=1 / 0.3, fit_intercept=False, max_iter=500)
    weights = regression.fit(columns.fit_transform(rows), labels).coef_[0]
    return {
        name: round(weight, 2)
        for name, weight in zip(columns.feature_names_, weights.tolist(), strict=True)
        if abs(weight) > 0.03
    }


def _by_polarity(polar: Mapping[str, str]) -> dict[str, str]:
    return {name: " ".join(word for word in polar if polar[word] == name) for name in ("positive", "negative")}


def _learn_from_words(drawn: Drawn, seed: int, epochs: int) -> TaggerModel:
    rng = seeded(seed)
    model = TaggerModel()
    fit(model, partial(_draw, drawn, rng), rng, epochs=epochs, rate=2.5e-4, head_rate=1.5e-3, batch_pieces=800)
    return model


def _learn_with_parse(model: TaggerModel, drawn: Drawn, seed: int, epochs: int) -> None:
    rng = seeded(seed)
    earlier = deepcopy(model.state_dict())
    model.encoder.marks = nn.Parameter(torch.zeros(MARKS, model.encoder.marks.shape[1]))
    fit(model, partial(_draw, drawn, rng), rng, epochs=epochs, rate=2e-4, head_rate=1e-3, batch_pieces=700)
    _blend(model, earlier)


def _blend(model: TaggerModel, earlier: Mapping[str, Tensor]) -> None:
    """Move the weights part of the way back to the first stage's, which does better on new text than either."""
    later = model.state_dict()
    model.load_state_dict({name: weights.lerp(earlier[name], _EARLIER_SHARE) for name, weights in later.items()})


def _shrink(model: TaggerModel, drawn: Drawn, seed: int) -> None:
    rng = seeded(seed)
    shrink(model, partial(_draw, drawn, rng), rng, share=KEPT_SHARE, epochs=1, rate=2e-4, batch_pieces=600)


def train_tagger(data: Path, output: Path, seed: int, epochs: int = 5) -> None:
    """Train on the words alone, then for the last two fifths of the epochs with their parse, and prune."""
    corpora, polar = _corpora(data), polar_words(data)
    later = max(1, 2 * epochs // 5)
    drawn = [(_examples(corpus, polar), corpus.first_share) for corpus in corpora if corpus.first_share]
    model = _learn_from_words(drawn, seed, max(1, epochs - later))

    parsed = _parsed(corpora)
    unlabelled = list(polar_statements(_unlabelled(data, seed), polar))
    ruled = Corpus(list(ruled_sentences(unlabelled, polar)), Coverage.OPINIONS, 0, 1)
    drawn = [(_examples(corpus, polar), corpus.second_share) for corpus in (*parsed, ruled)]
    _learn_with_parse(model, drawn, seed, later)

    drawn.append((_examples(Corpus(unlabelled, Coverage.SOME_OPINIONS, 0, 1), polar), 1))
    _shrink(model, drawn, seed)
    paired = (record for corpus in parsed if corpus.coverage in _WITH_PAIRS for record in corpus.records)
    export(model, output, "tagger", {"links": _link_weights(paired), "polar_words": _by_polarity(polar)})
