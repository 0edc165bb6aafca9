"""A zero-shot classifier from huggingface.co, converted once to int8 ONNX and then run offline."""

import warnings
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.special import erf, logsumexp

from opinionkit.neural.inputs import Window
from opinionkit.neural.network import FORMAT_VERSION, Network
from opinionkit.neural.registry import Base
from opinionkit.neural.vocabulary import MAX_PIECES

KIND = "entailment"


def _convert(base: Base, path: Path) -> None:
    from opinionkit.neural.graph import write_network
    from opinionkit.neural.pretrained import Pretrained

    warnings.warn(f"fetching {base.name} and converting it, once, into {path.parent}", stacklevel=2)
    model = Pretrained(base)
    path.parent.mkdir(parents=True, exist_ok=True)
    model.write_vocabulary(path.parent)
    pooler, classifier = model.affine("pooler.dense"), model.affine("classifier")
    arrays = {"marks": np.zeros((1, len(pooler.bias))), "weight": classifier.weight, "bias": classifier.bias}
    details = {
        "kind": KIND,
        "base": {"name": base.name, "revision": base.revision},
        "vocabulary": base.vocabulary,
        "outputs": {"pooled": len(pooler.bias)},
        "entailment": model.config["label2id"]["entailment"],
    }
    write_network(path, model.encoder(), pooler, arrays, details, scales_rows=True)


class Entailment:
    """Says how far a premise entails a hypothesis. Creating one downloads the model, unless it is in the cache."""

    def __init__(self, base: Base) -> None:
        folder = user_cache_path("opinionkit", appauthor=False) / f"{base.revision[:12]}-{FORMAT_VERSION}"
        path = folder / f"{KIND}.onnx"
        if not path.exists():
            _convert(base, path)
        self._network = Network(path, KIND, folder)

    def __call__(self, premise: str, hypothesis: str) -> float:
        """The log-odds of entailment. A premise that is too long is cut."""
        vocabulary, arrays = self._network.vocabulary, self._network.arrays
        claim = vocabulary.encode(hypothesis)[: MAX_PIECES // 2]
        given = vocabulary.encode(premise)[: MAX_PIECES - len(claim) - 3]
        ids = [vocabulary.first, *given, vocabulary.separator, *claim, vocabulary.separator]
        pooled = self._network(Window(ids, [0] * len(ids), [0]))["pooled"][0]
        logits = arrays["weight"] @ (pooled * (1 + erf(pooled / np.sqrt(2))) / 2) + arrays["bias"]
        entailed = self._network.details["entailment"]
        return float(logits[entailed] - logsumexp(np.delete(logits, entailed)))
