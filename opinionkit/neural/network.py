"""A shipped encoder, run on one window at a time.

A window is never padded or batched with another, and each run takes one thread. So the int8 scales, and with them
every output, depend on that window alone. Stages get their speed by running several records side by side.
"""

from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from opinionkit.errors import ModelError
from opinionkit.files import MODELS, FilePath, fingerprint
from opinionkit.neural.inputs import Window
from opinionkit.neural.runtime import load_onnxruntime
from opinionkit.neural.vocabulary import vocabulary

FORMAT_VERSION = 1
METADATA_KEY = "opinionkit"

type Floats = NDArray[np.floating[Any]]


class Network:
    """An encoder's ONNX file with its vocabulary. Call it on a window to get its outputs by name."""

    def __init__(self, path: FilePath, kind: str, vocabulary_folder: Path = MODELS) -> None:
        self._path = path
        onnxruntime = load_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        # The graph is written fused, and a memory plan for each input length would only grow.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])
            self.details: dict[str, Any] = orjson.loads(self._session.get_modelmeta().custom_metadata_map[METADATA_KEY])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise ModelError.unreadable(path, kind) from error
        ModelError.check_header(path, kind, FORMAT_VERSION, self.details)
        self.vocabulary = vocabulary(self.details["vocabulary"], vocabulary_folder)
        self.arrays = {name: np.array(value, np.float32) for name, value in self.details.pop("arrays").items()}
        widths = self.details["outputs"]
        self._columns = {
            name: slice(end - widths[name], end) for name, end in zip(widths, accumulate(widths.values()), strict=True)
        }

    @cached_property
    def fingerprint(self) -> str:
        """The start of the SHA-256 of the model's file."""
        return fingerprint(self._path)

    def __call__(self, window: Window) -> dict[str, Floats]:
        embedded = self.vocabulary.embed(np.array(window.ids)) + self.arrays["marks"][window.marks]
        inputs = {"embedded": embedded[None], "positions": np.array(window.positions, np.int64)}
        projected = self._session.run(None, inputs)[0][0]
        return {name: projected[:, columns] for name, columns in self._columns.items()}

    def pair_scores(self, head: str, first: Floats, second: Floats, buckets: NDArray[np.int64]) -> Floats:
        """Class scores for pairs of words, by the named head. The arguments broadcast."""
        joined = np.concatenate(
            [np.maximum(first + second + self.arrays[f"{head}.distance"][buckets], 0), first * second], -1
        )
        scores: Floats = joined @ self.arrays[f"{head}.output.weight"].T + self.arrays[f"{head}.output.bias"]
        return scores


@cache
def _shipped(kind: str) -> Network:
    return Network(MODELS / f"{kind}.onnx", kind)


def network(kind: str, path: FilePath | None) -> Network:
    """The user's own network of a kind, or else the shipped one."""
    return Network(path, kind) if path else _shipped(kind)
