"""The side model: the weights of each kind of evidence, and what labels have taught about particular debates."""

import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson

from opinionkit.errors import ModelError
from opinionkit.files import MODELS, FilePath, replacing
from opinionkit.neural.network import Floats
from opinionkit.stance.clues import Clue, Vector
from opinionkit.stance.reader.answers import CALIBRATION_OF_1_0

FORMAT_VERSION = 2
FEATURES = ("reader", "opinion", "reference", "aspect", "association", "conceded")
_WORD = re.compile(r"[^\W\d_]{2,40}")
_STEM = 5


def feature_of(clue: Clue) -> str:
    """The name of the weight that a clue gets."""
    return "conceded" if clue.is_conceded else clue.kind


def word_features(text: str) -> tuple[dict[str, tuple[int, int]], float]:
    """Each different word of a post and each start of a long one, with its first span; and the value of each."""
    places: dict[str, tuple[int, int]] = {}
    for word in _WORD.finditer(text):
        places.setdefault(word[0].lower(), word.span())
    stems = {f"{word[:_STEM]}-": place for word, place in reversed(places.items()) if len(word) > _STEM}
    return places | stems, max(1, len(places)) ** -0.5


@dataclass
class Adaptation:
    """Corrections for one debate. Each row has a number for each side, and then one for taking any side."""

    slope: list[float]
    constant: list[float]
    vector: list[list[float]] = field(default_factory=list)
    """A row for each number of the reader's vector."""
    words: dict[str, list[float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._matrix = np.array(self.vector, float).reshape(-1, len(self.constant))

    def apply(self, logits: Vector, vector: Floats) -> Vector:
        """The corrected logits, before the words."""
        return np.asarray(logits * self.slope + self.constant + (vector @ self._matrix if self.vector else 0))


@dataclass
class ThreadWeights:
    """The weights of `--joint`, in log-odds."""

    replies: list[float]
    """What a reply that agrees, disagrees or does neither says for its author being on its parent's side."""
    calibration: list[float]
    """A joint margin m gives log-odds of a * log(1 + m / b)."""


def _migrated(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 held the reader's calibration too, and gave each word one number, for the first of two topics."""
    steepness, slope, constant = CALIBRATION_OF_1_0
    ratio = saved["sided"][0] / slope
    return {
        "evidence": saved["evidence"] | {"reader": saved["evidence"]["reader"] / steepness},
        "sided": [ratio, saved["sided"][1] - ratio * constant],
        "threads": asdict(SideModel.load(None).threads),
        "debates": {
            key: {"slope": [1, 1, 1], "constant": [0, 0, 0], "words": {word: [x, 0, 0] for word, x in words.items()}}
            for key, words in saved["words"].items()
        },
    }


@dataclass
class SideModel:
    """What `op-train side` writes."""

    evidence: dict[str, float]
    sided: list[float]
    """The slope and the constant that correct the reader's log-odds that a post takes any side."""
    threads: ThreadWeights
    debates: dict[str, Adaptation] = field(default_factory=dict)
    reader: str | None = None
    """The fingerprint of the reader whose vectors the debates' corrections expect."""
    data: dict[str, str] = field(default_factory=dict)
    """Hashes of what the model was fitted to."""

    @classmethod
    def load(cls, path: FilePath | None) -> Self:
        """The model in a file of any release, or else the shipped one."""
        path = path or MODELS / "side.json"
        try:
            saved = orjson.loads(Path(path).read_bytes())
            if (saved.get("kind"), saved.get("version")) == ("side", 1):
                saved = _migrated(saved)
            else:
                ModelError.check_header(path, "side", FORMAT_VERSION, saved)
            slope, constant = map(float, saved["sided"])
            return cls(
                {name: float(saved["evidence"][name]) for name in FEATURES},
                [slope, constant],
                ThreadWeights(**saved["threads"]),
                {key: Adaptation(**fields) for key, fields in saved["debates"].items()},
                saved.get("reader"),
                saved.get("data", {}),
            )
        except (OSError, ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
            raise ModelError.unreadable(path, "side") from error

    def save(self, path: FilePath) -> None:
        """Write the model as JSON."""
        saved = {"kind": "side", "version": FORMAT_VERSION} | asdict(self)
        with replacing(path) as scratch:
            indent = 0 if self.debates else orjson.OPT_INDENT_2
            scratch.write_bytes(orjson.dumps(saved, option=indent | orjson.OPT_APPEND_NEWLINE))
