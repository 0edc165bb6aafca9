"""The files that op-train sources and op-train speakers write, and users' rule files."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from opinionkit.errors import InputError
from opinionkit.files import FilePath, display_name, read_text
from opinionkit.psl import Program, parse_rules
from opinionkit.sources.atoms import ARITIES
from opinionkit.sources.ranker import RANKER_ARRAYS, Ranker
from opinionkit.sources.stored import load_arrays, save_arrays


@dataclass
class SourceModel:
    """The two CRFs, and the rules of the methods joint and neural."""

    holder_crf: bytes
    expression_crf: bytes
    joint_rules: bytes
    neural_rules: bytes
    """Rule files with their learned weights."""

    @classmethod
    def load(cls, path: FilePath | None) -> Self:
        """Reads a model file, or the shipped one for None."""
        arrays = load_arrays("sources", path, [field.name for field in fields(cls)])
        return cls(**{name: array.tobytes() for name, array in arrays.items()})

    def save(self, path: FilePath, data: str) -> None:
        """Writes the model file, with the fingerprint of what it was trained on."""
        arrays = {name: np.frombuffer(content, np.uint8) for name, content in vars(self).items()}
        save_arrays("sources", path, arrays | {"data": data})


@dataclass
class SpeakerModel:
    """The ranker that finds a quotation's speaker, and `quotations.psl` with its learned weights."""

    ranker: Ranker
    rules: bytes

    @classmethod
    def load(cls, path: FilePath | None) -> Self:
        """Reads a model file, or the shipped one for None."""
        arrays = load_arrays("speakers", path, [*RANKER_ARRAYS, "rules"])
        return cls(Ranker.from_arrays(arrays), arrays["rules"].tobytes())

    def save(self, path: FilePath, data: str) -> None:
        """Writes the model file, with the fingerprint of what it was trained on."""
        save_arrays(
            "speakers", path, {**self.ranker.arrays(), "rules": np.frombuffer(self.rules, np.uint8), "data": data}
        )


def read_rules(path: FilePath) -> Program:
    """A user's rule file. A misspelt predicate would be silently false, so it is an error."""
    program = parse_rules(read_text(path), display_name(path))
    known = {name.lower(): arity for name, arity in ARITIES.items()}
    for predicate, arity in program.predicates.items():
        if known.get(predicate) != arity:
            choices = ", ".join(f"{name}/{count}" for name, count in ARITIES.items())
            raise InputError(f"{display_name(path)}: there is no predicate {predicate}/{arity}; there are {choices}")
    if "source" not in program.predicates:
        raise InputError(f"{display_name(path)}: no rule says anything about Source")
    return program
