"""Every model that opinionkit ships or builds on, by name."""

from typing import NamedTuple


class Base(NamedTuple):
    """A pretrained model on huggingface.co, and the name of the vocabulary files that its descendants share."""

    name: str
    revision: str
    vocabulary: str


BASES = {
    "minilm": Base("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "minilm"),
    # Both small DeBERTas were tuned from one model, and their embeddings are close enough to ship once.
    "deberta": Base(
        "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33", "262ae02f29173eec1c250f90804dc7edc677dcff", "deberta"
    ),
    "deberta-nli": Base("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24", "deberta"),
    "large": Base("MoritzLaurer/deberta-v3-large-zeroshot-v2.0", "cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2", "large"),
}
