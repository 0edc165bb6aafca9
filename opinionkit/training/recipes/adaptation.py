"""Learning one debate from a few labels: from the reader's vector and the words, with neither as a class."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_expit, log_softmax

from opinionkit.stance.combined import Findings, unadapted
from opinionkit.stance.weights import Adaptation, SideModel, word_features
from opinionkit.training.regression import Array, corrected, fit_correction, log_loss

FOLDS = 5
# Standard deviations of the priors. Cross-validation chooses those of the vector and the words.
_SLOPE_SPREAD, _CONSTANT_SPREAD = 0.2, 0.35
_SPREADS = list(product((0.5, 2, 5), (0.5, 2, 5)))
# With this many labels, their shares are trusted as much as the model's.
_EVEN_TRUST = 100
_DECIMALS = 5


def folds_of(labels: Array) -> Array:
    """A fold for each label, with each class spread evenly."""
    return np.asarray(np.argsort(np.argsort(labels, kind="stable")) % FOLDS)


def answers_of(logits: Array) -> Array:
    """The likeliest class of each row of side scores and sidedness. The last class is neither."""
    sided = logits[:, -1:]
    return np.asarray(np.c_[log_softmax(logits[:, :-1], 1) + log_expit(sided), log_expit(-sided)].argmax(1))


def _fit_head(logits: Array, blocks: Sequence[Any], labels: Array, is_used: Array, folds: Array) -> Any:
    """The slope and matrices with the best cross-validated priors, and every row's logits from the other folds."""

    def fitted(rows: Array, spreads: Sequence[float]) -> tuple[float, list[Array]]:
        scaled = [block[rows] * spread for block, spread in zip(blocks, spreads, strict=True)]
        slope, matrices = fit_correction(logits[rows], scaled, labels[rows], _SLOPE_SPREAD)
        return slope, [matrix * spread for matrix, spread in zip(matrices, spreads, strict=True)]

    trials = []
    for spreads in ((_CONSTANT_SPREAD, *each) for each in _SPREADS):
        unseen = logits.copy()
        for held in (folds == fold for fold in range(FOLDS)):
            unseen[held] = corrected(logits[held], [block[held] for block in blocks], *fitted(is_used & ~held, spreads))
        trials.append((log_loss(unseen[is_used], labels[is_used])[0].sum(), spreads, unseen))
    # A looser prior must earn its place by more than luck gives.
    _, spreads, unseen = min(trials, key=lambda trial: trial[0] + 0.25 * sum(trial[1]))
    return *fitted(is_used, spreads), unseen


def _share_shift(unseen: Array, labels: Array) -> Array:
    """What to add to the logits for the answers' shares to match the labels'. Left alone, the commonest grows."""
    classes = unseen.shape[1]
    wanted, shift = np.bincount(labels, minlength=classes) / len(labels), np.zeros(classes)
    for step in range(100):
        missing = wanted - np.bincount(answers_of(unseen + shift), minlength=classes) / len(labels)
        shift += np.append(missing[:-1] - missing[:-1].mean(), -missing[-1] * (wanted[-1] > 0)) * 2 * 0.97**step
    return np.asarray(shift.clip(-1, 1) / (1 + (_EVEN_TRUST / len(labels)) ** 2))


def adapt(posts: Sequence[Findings], labels: Array, model: SideModel) -> tuple[Adaptation, Array]:
    """The corrections for a debate, and each post's cross-validated answer. The label after the sides is neither."""
    logits = np.array([unadapted(post, model)[0] for post in posts])
    vectors = np.array([post.verdict.vector for post in posts], float)
    mean, scale = vectors.mean(0), (vectors.std(0) + vectors.std(0).mean() + 1e-6) * vectors.shape[1] ** 0.5 / 2
    worded = [word_features(post.text) for post in posts]
    known = sorted(word for word, count in Counter(word for words, _ in worded for word in words).items() if count > 1)
    column, counts = {word: i for i, word in enumerate(known)}, sparse.lil_array((len(posts), len(known) + 1))
    for row, (words, value) in enumerate(worded):
        counts[row, [column[word] for word in words if word in column]] = value
    blocks = [np.ones((len(posts), 1)), (vectors - mean) / scale, counts.tocsr()]

    is_sided, folds = labels < logits.shape[1] - 1, folds_of(labels)
    slope, matrices, unseen = _fit_head(logits[:, :-1], blocks, labels, is_sided, folds)
    sided_slope, columns, sidedness = 1, [np.zeros(len(matrix)) for matrix in matrices], logits[:, -1]
    # Posts that all take a side cannot show what one that takes none looks like.
    if not is_sided.all():
        halves = np.outer(sidedness, [-0.5, 0.5])
        sided_slope, pairs, halves = _fit_head(halves, blocks, is_sided.astype(int), np.ones_like(is_sided), folds)
        columns, sidedness = [pair @ [-1, 1] for pair in pairs], halves @ [-1, 1]
    constant, by_vector, by_word = (np.c_[each] for each in zip(matrices, columns, strict=True))
    by_vector /= scale[:, None]
    unseen = np.c_[unseen, sidedness]
    shift = _share_shift(unseen, labels)
    adaptation = Adaptation(
        np.round([*[slope] * (logits.shape[1] - 1), sided_slope], _DECIMALS).tolist(),
        (constant[0] - mean @ by_vector + shift).round(_DECIMALS).tolist(),
        by_vector.round(_DECIMALS + 2).tolist(),
        dict(zip(known, by_word.round(_DECIMALS).tolist(), strict=False)),
    )
    return adaptation, answers_of(unseen + shift)
