"""The fitted weights that turn clues into log-odds."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import orjson

from opinionkit.errors import ModelError
from opinionkit.files import MODELS, FilePath, replacing
from opinionkit.records.model import span
from opinionkit.stance.clues import Clue
from opinionkit.stance.topics import Debate, normalized

FORMAT_VERSION = 1
FEATURES = ("reader", "opinion", "reference", "aspect", "association", "conceded")
_WORD = re.compile(r"[^\W\d_]{2,40}")


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def feature_of(clue: Clue) -> str:
    return "conceded" if clue.is_conceded else clue.kind


def damped(clues: Sequence[Clue]) -> list[Clue]:
    """A writer's opinions repeat one another, so n of them count as the root of n."""
    return [clue.scaled(len(clues) ** -0.5) for clue in clues]


def debate_key(debate: Debate) -> str:
    return " | ".join(map(normalized, debate.names))


def word_clues(text: str) -> Iterator[tuple[str, Clue]]:
    """Each different word of a post, where it first stands."""
    first_places: dict[str, tuple[int, int]] = {}
    for word in _WORD.finditer(text):
        first_places.setdefault(word[0].lower(), word.span())
    for spelling, place in first_places.items():
        yield spelling, Clue("word", 0, len(first_places) ** -0.5, span(text, *place))


@dataclass
class Weights:
    evidence: dict[str, float]
    sided: list[float]
    """The slope and the constant that calibrate the reader's log-odds that a post takes any side."""
    words: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each debate that a user trained on, what each word says for its first topic."""

    def weigh(self, clues: Sequence[Clue], text: str, debate: Debate) -> list[Clue]:
        weighed = [clue.scaled(self.evidence[feature_of(clue)]) for clue in clues]
        if known := self.words.get(debate_key(debate)):
            for word, clue in word_clues(text):
                if weight := known.get(word):
                    weighed.append(Clue(clue.kind, int(weight < 0), clue.strength * abs(weight), clue.place))
        return weighed

    def chance_of_a_side(self, sidedness: float) -> float:
        return logistic(self.sided[0] * sidedness + self.sided[1])

    @classmethod
    def load(cls, path: FilePath | None) -> Self:
        path = path or MODELS / "side.json"
        try:
            saved = orjson.loads(Path(path).read_bytes())
            ModelError.check_header(path, "side", FORMAT_VERSION, saved)
            slope, constant = map(float, saved["sided"])
            words = {
                debate: {word: float(value) for word, value in known.items()}
                for debate, known in saved["words"].items()
            }
            return cls({name: float(saved["evidence"][name]) for name in FEATURES}, [slope, constant], words)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError.unreadable(path, "side") from error

    def save(self, path: FilePath) -> None:
        saved = {"kind": "side", "version": FORMAT_VERSION} | asdict(self)
        with replacing(path) as scratch:
            scratch.write_bytes(orjson.dumps(saved, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
