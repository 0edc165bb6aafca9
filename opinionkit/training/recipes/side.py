"""Fitting the side model to labelled posts. It moves from the starting model only as far as the posts warrant."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import accuracy_score, f1_score

from opinionkit.errors import InputError
from opinionkit.printable import printable
from opinionkit.records.model import Record
from opinionkit.records.stage import thread_map
from opinionkit.stance.combined import Combined, Findings, weighed
from opinionkit.stance.labels import gold_side
from opinionkit.stance.side import Side
from opinionkit.stance.weights import FEATURES, SideModel, feature_of
from opinionkit.training.corpora.files import records_fingerprint
from opinionkit.training.recipes.adaptation import FOLDS, adapt, folds_of
from opinionkit.training.regression import Array, fit_logistic, fit_weights

log = logging.getLogger(__name__)
_EVIDENCE_SPREAD = 0.3
_LEAST_LABELS = 20

type Labelled = tuple[Findings, int]
"""A post with the index of its side. The index after the last side's stands for neither."""


def _fit_evidence(posts: Sequence[Labelled], start: SideModel) -> SideModel:
    """The weights that every debate shares."""
    is_sided = np.array([label < len(post.debate.sides) for post, label in posts])
    features = np.zeros((len(posts), max(len(post.debate.sides) for post, _ in posts), len(FEATURES)))
    for row, (post, _) in enumerate(posts):
        # Sides that a post's debate lacks are ruled out by the reader's column.
        features[row, :, 0] = -1e3
        features[row, : len(post.debate.sides), 0] = post.verdict.scores
        for clue in post.clues:
            features[row, clue.side, FEATURES.index(feature_of(clue))] += clue.strength
    labels, prior = np.array([label for _, label in posts]), [start.evidence[name] for name in FEATURES]
    weights = fit_weights(features[is_sided], labels[is_sided], prior, _EVIDENCE_SPREAD, least=0).round(4).tolist()
    sided = start.sided
    # Posts that all take a side cannot show what one that takes none looks like.
    if not is_sided.all():
        sided = fit_logistic(
            np.array([[post.verdict.sidedness, 1] for post, _ in posts]), is_sided, sided, _EVIDENCE_SPREAD
        )
    return replace(start, evidence=dict(zip(FEATURES, weights, strict=True)), sided=sided)


def _answers(posts: Sequence[Labelled], models: Sequence[SideModel]) -> list[int]:
    sides = [weighed(post, model).side() for (post, _), model in zip(posts, models, strict=True)]
    return [len(post.debate.sides) if side is None else side for side, (post, _) in zip(sides, posts, strict=True)]


def _report(title: str, posts: Sequence[Labelled], start: SideModel, after: Array | Sequence[int]) -> None:
    def names(indices: Array | Sequence[int]) -> list[str]:
        return [(*post.debate.sides, "")[index] for (post, _), index in zip(posts, indices, strict=True)]

    labels, answers = names([label for _, label in posts]), [names(_answers(posts, [start] * len(posts))), names(after)]
    scores = [100 * accuracy_score(labels, each) for each in answers]
    scores += [100 * f1_score(labels, each, average="macro") for each in answers]
    message = "%s, %d labels, cross-validated: accuracy %.1f before and %.1f after; macro-F1 %.1f before and %.1f after"
    log.info(message, title, len(posts), *scores)


def fit_side_model(posts: Sequence[Labelled], start: SideModel, reader: str, weights_only: bool) -> SideModel:
    """A debate with enough labels gets corrections of its own. The other posts set the weights that all share."""
    by_debate: dict[str, list[Labelled]] = defaultdict(list)
    for post in sorted(posts, key=lambda post: (post[0].text, post[1])):
        by_debate[post[0].debate.key].append(post)
    own = {key: each for key, each in by_debate.items() if len(each) >= _LEAST_LABELS and not weights_only}
    model = start
    if shared := [post for key, each in by_debate.items() if key not in own for post in each]:
        model, folds = _fit_evidence(shared, start), folds_of(np.array([label for _, label in shared]))
        rests = ([post for post, its in zip(shared, folds, strict=True) if its != fold] for fold in range(FOLDS))
        unseen = [_fit_evidence(rest, start) if rest else start for rest in rests]
        _report("the shared weights", shared, start, _answers(shared, [unseen[fold] for fold in folds]))
    for key, each in own.items():
        adaptation, answers = adapt([post for post, _ in each], np.array([label for _, label in each]), model)
        _report(printable(each[0][0].debate.title), each, start, answers)
        model = replace(model, debates=model.debates | {key: adaptation}, reader=reader)
    return model


def train_side(stage: Side, records: Sequence[Record], weights_only: bool, threads: int | None) -> SideModel:
    """Read the labelled records with a stage of the default method, and fit its model to them."""
    method = stage.method
    assert isinstance(method, Combined)
    found = thread_map(lambda record: method.find(record, stage.debate(record)), records, threads)
    sides = [(post, gold_side(record, post.debate)) for record, post in zip(records, found, strict=True) if post]
    if all(side is None for _, side in sides):
        raise InputError("no post has a text and a gold side to learn from")
    posts = [(post, len(post.debate.sides) if side is None else side) for post, side in sides]
    model = fit_side_model(posts, method.model, method.answerer.network.fingerprint, weights_only)
    return replace(model, data=model.data | {"posts": records_fingerprint(records)})
