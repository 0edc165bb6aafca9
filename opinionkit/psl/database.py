"""The atoms that a program is applied to."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from opinionkit.errors import InputError
from opinionkit.psl.arrays import Floats, Ints

type Rows = Sequence[Sequence[str | int]] | NDArray[np.integer[Any]]

# An integer of up to 18 digits is its own code. Any other constant is numbered from this value up.
_FIRST_TEXT_CODE = 10**18
_SHORT_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


class Database:
    """Observed atoms and target atoms. Calls add up, predicate names ignore case, and 7 is the same as "7"."""

    def __init__(self) -> None:
        self.observations: dict[str, list[tuple[Ints, Floats]]] = {}
        self.targets: dict[str, list[Ints]] = {}
        self.arities: dict[str, int] = {}
        self._codes: dict[str, int] = {}

    def observe(self, predicate: str, rows: Rows, values: ArrayLike | None = None) -> None:
        """Fix the truth of these atoms: one value in [0, 1] for each row or for all, by default 1."""
        try:
            truths = np.full(len(rows), 1.0 if values is None else values, dtype=np.float64)
        except TypeError, ValueError:
            raise InputError(f"{predicate}: expected one number for each of the {len(rows)} rows") from None
        if not len(rows):
            return
        if values is not None and not (truths.min() >= 0 and truths.max() <= 1):
            raise InputError(f"{predicate}: truth values must be between 0 and 1")
        codes = self._encode(predicate, rows)
        self.observations.setdefault(predicate.lower(), []).append((codes, truths))

    def target(self, predicate: str, rows: Rows) -> None:
        """Ask for the truth of these atoms. This makes the predicate open, even if there are no rows."""
        blocks = [self._encode(predicate, rows)] if len(rows) else []
        self.targets.setdefault(predicate.lower(), []).extend(blocks)

    def code(self, constant: str) -> int | None:
        """The integer that stands for a constant, or None for a text that no row has."""
        return int(constant) if _SHORT_INTEGER.fullmatch(constant) else self._codes.get(constant)

    def describe(self, predicate: str, codes: Ints) -> str:
        """An atom as it should appear in a message."""
        texts = {code: text for text, code in self._codes.items()}
        return f"{predicate}({', '.join(texts.get(code, str(code)) for code in codes.tolist())})"

    def _encode(self, predicate: str, rows: Rows) -> Ints:
        if isinstance(rows, np.ndarray) and _holds_own_codes(rows):
            codes = rows.astype(np.int64)
        else:
            codes = self._encode_tuples(predicate, rows.tolist() if isinstance(rows, np.ndarray) else rows)
        arity = self.arities.setdefault(predicate.lower(), codes.shape[1])
        if arity != codes.shape[1]:
            raise InputError(f"{predicate}: these rows have arity {codes.shape[1]} but earlier ones had {arity}")
        return codes

    def _encode_tuples(self, predicate: str, rows: Sequence[Sequence[str | int]]) -> Ints:
        are_tuples = all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, rows)))
        if not are_tuples or len(set(map(len, rows))) != 1 or not len(rows[0]):
            raise InputError(f"{predicate}: rows must be non-empty tuples of one length, or a 2-D integer array")
        constants = list(chain.from_iterable(rows))
        if not all(issubclass(kind, str | int | np.integer) for kind in set(map(type, constants))):
            raise InputError(f"{predicate}: constants must be strings or integers")
        codes = {constant: self._intern(constant) for constant in dict.fromkeys(constants)}
        return np.fromiter(map(codes.__getitem__, constants), np.int64, len(constants)).reshape(len(rows), -1)

    def _intern(self, constant: str | int) -> int:
        if not isinstance(constant, str) and abs(int(constant)) < _FIRST_TEXT_CODE:
            return constant
        text = str(constant)
        code = self.code(text)
        return self._codes.setdefault(text, _FIRST_TEXT_CODE + len(self._codes)) if code is None else code


def _holds_own_codes(rows: NDArray[Any]) -> bool:
    if rows.ndim != 2 or rows.dtype.kind not in "iu" or not rows.size:
        return False
    return int(rows.min()) > -_FIRST_TEXT_CODE and int(rows.max()) < _FIRST_TEXT_CODE
