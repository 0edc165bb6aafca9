"""What a parsed rule file consists of."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from opinionkit.errors import InputError

_LEADING_WEIGHT = re.compile(r"^[-+.0-9eE]+")


# Arguments and atoms are named tuples because joins hash them all the time.
class Variable(NamedTuple):
    """An argument such as `A`, or `+A` when it is summed over."""

    name: str
    summed: bool = False


class Constant(NamedTuple):
    """A quoted argument."""

    text: str


type Argument = Variable | Constant


class Atom(NamedTuple):
    """A predicate with its arguments, as in `Knows(A, B)`."""

    predicate: str
    arguments: tuple[Argument, ...]

    @property
    def variables(self) -> set[Variable]:
        """The variables that a grounding must bind, which excludes summation variables."""
        return {argument for argument in self.arguments if isinstance(argument, Variable) and not argument.summed}

    @property
    def is_sum(self) -> bool:
        """Whether any argument is summed over."""
        return any(isinstance(argument, Variable) and argument.summed for argument in self.arguments)


@dataclass(frozen=True)
class Literal:
    """An atom or its negation."""

    atom: Atom
    negated: bool


@dataclass(frozen=True)
class Comparison:
    """A condition that two arguments are equal, or that they differ."""

    left: Argument
    right: Argument
    equal: bool


@dataclass(frozen=True)
class Implication:
    """The conjunction `body` implies the disjunction `head`, wherever all `conditions` hold."""

    body: tuple[Literal, ...]
    head: tuple[Literal, ...]
    conditions: tuple[Comparison, ...]

    @property
    def disjuncts(self) -> tuple[Literal, ...]:
        """The same rule as one disjunction: the negated body, then the head."""
        return (*(Literal(literal.atom, not literal.negated) for literal in self.body), *self.head)


@dataclass(frozen=True)
class LinearRelation:
    """The sum of `constant` and of each atom times its coefficient is at most 0, or exactly 0 for an equality."""

    atoms: tuple[Atom, ...]
    coefficients: tuple[float, ...]
    constant: float
    equality: bool


@dataclass(frozen=True)
class Rule:
    """One rule. `weight` is None when it is hard, and `text` is the rule as written, weight included."""

    formula: Implication | LinearRelation
    weight: float | None
    squared: bool
    text: str
    line: int
    label: str


@dataclass(frozen=True)
class Program:
    """A rule file. `str(program)` gives the file back, with its comments and layout."""

    rules: tuple[Rule, ...]
    predicates: dict[str, int]
    gaps: tuple[str, ...]  # The text before each rule, and after the last.

    def with_weights(self, weights: Iterable[float]) -> Program:
        """A copy in which the weighted rules, in order, have these weights."""
        weighted = [index for index, rule in enumerate(self.rules) if rule.weight is not None]
        new_weights = [float(weight) for weight in weights]
        if len(new_weights) != len(weighted):
            raise InputError(f"got {len(new_weights)} weights for {len(weighted)} weighted rules")
        rules = list(self.rules)
        for index, weight in zip(weighted, new_weights, strict=True):
            rule = rules[index]
            if not 0 <= weight < math.inf:
                raise InputError(f"{rule.label}: a weight must be finite and not negative, but got {weight}")
            rules[index] = replace(rule, weight=weight, text=_LEADING_WEIGHT.sub(repr(abs(weight)), rule.text))
        return replace(self, rules=tuple(rules))

    def __str__(self) -> str:
        return self.gaps[0] + "".join(rule.text + gap for rule, gap in zip(self.rules, self.gaps[1:], strict=True))
