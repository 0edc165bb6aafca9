import numpy as np
import pytest
from helpers import parsed

from opinionkit.records.tree import tree
from opinionkit.sources.urae import DIMENSIONS, Autoencoder, binarised
from opinionkit.training.recipes.autoencoder import Unfolding
from opinionkit.training.recipes.transduction import plain_svm, transductive_svm


def test_a_head_takes_in_its_nearest_dependents_first():
    assert binarised(tree(parsed("The old dog chased cats")["sentences"][0])) == ((0, (1, 2)), (3, 4))


def test_the_autoencoders_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    sizes = [(2 * DIMENSIONS, DIMENSIONS), DIMENSIONS, (DIMENSIONS, 2 * DIMENSIONS), 2 * DIMENSIONS]
    parameters = [rng.normal(0, 0.1, size) for size in sizes]
    leaves = rng.normal(0, 0.3, (2, 4, DIMENSIONS))

    def unfolded():
        unfolding = Unfolding(Autoencoder(None, None, *parameters[:2]), *parameters[2:], leaves)
        unfolding.run(((0, (1, 2)), 3))
        return unfolding

    before = unfolded()
    for parameter, gradient in zip(parameters, before.gradients, strict=True):
        step = rng.normal(0, 1e-7, parameter.shape)
        parameter += step
        assert unfolded().loss - before.loss == pytest.approx((gradient * step).sum(), rel=1e-3)
        parameter -= step


def test_transduction_moves_the_plane_into_the_gap_between_clusters():
    rng = np.random.default_rng(0)
    truth = np.repeat([1, -1], 200)
    vectors = np.column_stack([truth + rng.normal(0, 0.15, 400), rng.normal(0, 1, 400)]).astype(np.float32)
    # The two labelled points suggest a slanting plane, which cuts through both clusters.
    vectors[0], vectors[-1] = (1, 0.9), (-1, -0.9)
    signs = np.zeros(400, np.int64)
    signs[0], signs[-1] = 1, -1

    def accuracy(plane):
        return (np.sign(vectors @ plane[:-1] + plane[-1]) == truth).mean()

    assert accuracy(plain_svm(vectors[signs != 0], signs[signs != 0], 0)) < 0.9
    assert accuracy(transductive_svm(vectors, signs, 0)) > 0.99
