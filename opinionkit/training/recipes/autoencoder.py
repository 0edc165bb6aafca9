"""Training the unfolding recursive autoencoder: every node must give back the words below it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.decomposition import PCA

from opinionkit.neural.network import Floats
from opinionkit.records.tree import Node
from opinionkit.sources.urae import DIMENSIONS, MOST_WORDS, Autoencoder, Shape, binarised, raw_word_vectors

_EPOCHS = 6
_BATCH = 32
_RATE = 0.02
# Small enough that tanh can reach nearly every value of a word vector.
_LEAF_DEVIATION = 0.25


class Unfolding:
    """The loss on expressions of one shape, with its gradients by back-propagation through the tree."""

    def __init__(self, model: Autoencoder, decoder: Floats, decoder_bias: Floats, leaves: Floats) -> None:
        self._model, self._decoder, self._decoder_bias, self._leaves = model, decoder, decoder_bias, leaves
        self.gradients = [np.zeros_like(array) for array in (model.weights, model.bias, decoder, decoder_bias)]
        self.loss = 0.0

    def _unfold(self, vector: Floats, shape: Shape) -> Floats:
        """Adds the loss of decoding a vector down to its words, and returns that loss's gradient at the vector."""
        if isinstance(shape, int):
            error: Floats = vector - self._leaves[:, shape]
            self.loss += float((error * error).sum()) / 2
            return error
        children = np.tanh(vector @ self._decoder + self._decoder_bias)
        halves = children[:, :DIMENSIONS], children[:, DIMENSIONS:]
        slope = np.hstack([self._unfold(half, part) for half, part in zip(halves, shape, strict=True)]) * (
            1 - children**2
        )
        self.gradients[2] += vector.T @ slope
        self.gradients[3] += slope.sum(0)
        at_vector: Floats = slope @ self._decoder.T
        return at_vector

    def _fold(self, shape: Shape) -> tuple[Floats, Callable[[Floats], None]]:
        """A node's vector, and the function that takes the gradient from above it down the tree."""
        if isinstance(shape, int):
            return self._leaves[:, shape], lambda _: None
        (left, into_left), (right, into_right) = map(self._fold, shape)
        children = np.hstack([left, right])
        vector = self._model.parent(children)
        own = self._unfold(vector, shape)

        def backward(from_above: Floats) -> None:
            slope = (own + from_above) * (1 - vector**2)
            self.gradients[0] += children.T @ slope
            self.gradients[1] += slope.sum(0)
            at_children = slope @ self._model.weights.T
            into_left(at_children[:, :DIMENSIONS])
            into_right(at_children[:, DIMENSIONS:])

        return vector, backward

    def run(self, shape: Shape) -> None:
        """Fills in `loss` and `gradients` for trees of this shape."""
        vector, backward = self._fold(shape)
        backward(np.zeros_like(vector))


def train_autoencoder(expressions: Sequence[Sequence[Node]], seed: int) -> Autoencoder:
    """An autoencoder fitted to these expressions by AdaGrad."""
    rng = np.random.default_rng(seed)
    words = raw_word_vectors(list({node.form: node for nodes in expressions for node in nodes}.values()))
    components = PCA(min(DIMENSIONS, len(words)), svd_solver="full").fit(words)
    projection = np.zeros((words.shape[1], DIMENSIONS), np.float32)
    projection[:, : len(words)] = components.components_.T * _LEAF_DEVIATION / (components.transform(words).std() or 1)
    # It starts by averaging two children, and by decoding a node into two copies of itself.
    both = np.vstack([np.eye(DIMENSIONS, dtype=np.float32)] * 2)
    noise = rng.normal(0, 0.02, (2, *both.shape)).astype(np.float32)
    weights, decoder = both / 2 + noise[0], (both + noise[1]).T
    model = Autoencoder(components.mean_.astype(np.float32), projection, weights, np.zeros(DIMENSIONS, np.float32))
    parameters = [model.weights, model.bias, decoder, np.zeros(2 * DIMENSIONS, np.float32)]

    by_shape: dict[Shape, list[Floats]] = defaultdict(list)
    for nodes in expressions:
        if len(nodes) > 1:
            by_shape[binarised(nodes[:MOST_WORDS])].append(model.leaves(nodes[:MOST_WORDS]))
    batches = [
        (shape, np.stack(group[i : i + _BATCH]))
        for shape, group in by_shape.items()
        for i in range(0, len(group), _BATCH)
    ]
    squares = [np.ones_like(parameter) for parameter in parameters]
    for _ in range(_EPOCHS):
        for index in rng.permutation(len(batches)):
            shape, leaves = batches[index]
            unfolding = Unfolding(model, parameters[2], parameters[3], leaves)
            unfolding.run(shape)
            for parameter, square, gradient in zip(parameters, squares, unfolding.gradients, strict=True):
                square += gradient**2
                parameter -= _RATE * gradient / np.sqrt(square)  # AdaGrad
    return model
