"""Reads rule files in PSL's syntax, one rule a line."""

import math
import re
from dataclasses import replace

from opinionkit.psl.rules import (
    Argument,
    Atom,
    Comparison,
    Constant,
    Implication,
    LinearRelation,
    Literal,
    Program,
    Rule,
    Variable,
)
from opinionkit.psl.tokens import Line, Token, split_lines

# A label starts with a letter, so that a commented-out weighted rule is not taken for one.
_LABEL = re.compile(r"[#/]+\s*([^\W\d][\w.-]*):(?:\s|$)")
_ESCAPE = re.compile(r"\\(.)")
_RELATIONS = ("=", "<=", ">=")
_MAX_NESTING = 50
# The solver squares coefficients, which must then neither overflow nor vanish.
_SMALLEST_NUMBER, _LARGEST_NUMBER = 1e-12, 1e12

type _Operand = Literal | Comparison


def parse_rules(text: str, name: str = "<rules>") -> Program:
    """Parse a rule file, or raise InputError with `name:line:column: cause`."""
    rules: list[Rule] = []
    gaps: list[str] = []
    arities: dict[str, int] = {}
    gap_start = 0
    label_above = None
    for line in split_lines(text, name):
        match = _LABEL.match(line.comment or "")
        label = match[1] if match else label_above
        if line.peek().kind == "end":
            label_above = label if line.comment else None
            continue
        first, last = line.tokens[0], line.tokens[-2]
        gaps.append(text[gap_start : first.offset])
        gap_start = last.offset + len(last.text)
        rules.append(_RuleParser(line, arities).rule(text[first.offset : gap_start], label))
        label_above = None
    return Program(tuple(rules), arities, (*gaps, text[gap_start:]))


def _negate(operand: _Operand) -> _Operand:
    if isinstance(operand, Literal):
        return replace(operand, negated=not operand.negated)
    return replace(operand, equal=not operand.equal)


class _RuleParser:
    """Parses the rule on one line, and records the arity of its predicates in `arities`."""

    def __init__(self, line: Line, arities: dict[str, int]) -> None:
        self.line = line
        self.arities = arities
        self.first_mentions: dict[Variable, Token] = {}

    def rule(self, text: str, label: str | None) -> Rule:
        line = self.line
        start = line.peek()
        weight = self.weight()
        is_arithmetic = any(token.kind in _RELATIONS for token in line.tokens)
        formula = self.linear_relation() if is_arithmetic else self.implication()
        caret = line.accept("^")
        if caret and line.expect("2 after '^'", "number").text != "2":
            line.fail(caret, "the only exponent is ^2")
        period = line.accept(".")
        end = line.expect("the end of the rule", "end")
        if weight is None and caret:
            line.fail(caret, "only a weighted rule can be squared")
        if weight is None and not period:
            line.fail(end, "a rule needs a weight in front, as in '1.0:', or a '.' at its end")
        if weight is not None and period:
            line.fail(period, "a rule has either a weight or a final '.', not both")
        return Rule(formula, weight, caret is not None, text, start.line, label or f"line {start.line}")

    def weight(self) -> float | None:
        line = self.line
        start = line.peek()
        if start.kind == "-" and line.peek(2).kind == ":":
            line.fail(start, "a weight cannot be negative; negate the head instead")
        if line.peek(1).kind != ":":
            return None
        weight = float(line.expect("a finite number as the weight", "number").text)
        if math.isinf(weight):
            line.fail(start, "a weight must be finite; end the rule with '.' to make it hard")
        line.accept(":")
        return weight

    def implication(self) -> Implication:
        kinds = [token.kind for token in self.line.tokens]
        arrow = next((kind for kind in kinds if kind in ("->", "<-")), None)
        body: list[_Operand] = []
        if arrow == "->":
            body = self.operands("&")
            self.line.expect("'&' or '->'", "->")
        head = self.operands("|")
        if arrow == "<-":
            self.line.expect("'|' or '<-'", "<-")
            body = self.operands("&")
        implication = Implication(
            body=tuple(operand for operand in body if isinstance(operand, Literal)),
            head=tuple(operand for operand in head if isinstance(operand, Literal)),
            # A comparison in the head satisfies the rule, so only groundings where it fails matter.
            conditions=tuple(operand for operand in (*body, *map(_negate, head)) if isinstance(operand, Comparison)),
        )
        self.check_safety(implication)
        return implication

    def check_safety(self, implication: Implication) -> None:
        disjuncts = implication.disjuncts
        if not disjuncts:
            self.line.fail(self.line.tokens[0], "a rule needs at least one atom")
        is_prior = len(disjuncts) == 1
        bound = {
            variable for literal in disjuncts if literal.negated or is_prior for variable in literal.atom.variables
        }
        for variable, token in self.first_mentions.items():
            if variable.summed:
                self.line.fail(token, f"+{variable.name} is a sum, which needs a rule with =, <= or >=")
            if variable not in bound:
                self.line.fail(token, f"unsafe variable {variable.name}: use it in an un-negated atom of the body")

    def operands(self, connective: str, depth: int = 0) -> list[_Operand]:
        operands = self.operand(connective, depth)
        while self.line.accept(connective):
            operands += self.operand(connective, depth)
        if wrong := self.line.accept("&", "|"):
            self.line.fail(wrong, "join a body with '&' and a head with '|'; otherwise write separate rules")
        return operands

    def operand(self, connective: str, depth: int) -> list[_Operand]:
        line = self.line
        if depth > _MAX_NESTING:
            line.fail(line.peek(), "the rule is nested too deeply")
        if negation := line.accept("!"):
            operands = self.operand(connective, depth + 1)
            if len(operands) > 1:
                line.fail(negation, "only a single atom can be negated")
            return [_negate(operands[0])]
        if line.accept("("):
            operands = self.operands(connective, depth + 1)
            line.expect("')'", ")")
            return operands
        if line.peek(1).kind not in ("==", "!=", "-"):
            return [Literal(self.atom(), negated=False)]
        left = self.argument()
        operator = line.expect("a comparison", "==", "!=", "-")  # PSL also spells "differs from" as a minus.
        return [Comparison(left, self.argument(), equal=operator.kind == "==")]

    def linear_relation(self) -> LinearRelation:
        start = self.line.peek()
        left = self.summands()
        relation = self.line.expect("'=', '<=' or '>='", *_RELATIONS).kind
        right = self.summands()
        lesser, greater = (right, left) if relation == ">=" else (left, right)
        summands = lesser + [(-coefficient, atom) for coefficient, atom in greater]
        atoms = tuple(atom for _, atom in summands if atom)
        if not atoms:
            self.line.fail(start, "a rule needs at least one atom")
        return LinearRelation(
            atoms,
            coefficients=tuple(coefficient for coefficient, atom in summands if atom),
            constant=sum(coefficient for coefficient, atom in summands if not atom),
            equality=relation == "=",
        )

    def summands(self) -> list[tuple[float, Atom | None]]:
        summands: list[tuple[float, Atom | None]] = []
        while (sign := self.line.accept("+", "-")) or not summands:
            coefficient, atom = self.summand()
            summands.append((-coefficient if sign and sign.kind == "-" else coefficient, atom))
        return summands

    def summand(self) -> tuple[float, Atom | None]:
        line = self.line
        if line.peek().kind == "name":
            coefficient, has_atom = 1.0, True
        else:
            coefficient = self.number() / self.divisor()
            has_atom = line.accept("*") is not None or line.peek().kind == "name"
        atom = self.atom() if has_atom else None
        return coefficient / self.divisor(), atom

    def divisor(self) -> float:
        slash = self.line.accept("/")
        return (self.number() or self.line.fail(slash, "division by zero")) if slash else 1.0

    def number(self) -> float:
        if bar := self.line.accept("|"):
            self.line.fail(bar, "cardinalities such as |X| are not supported")
        token = self.line.expect("a number or an atom", "number")
        number = float(token.text)
        if number and not _SMALLEST_NUMBER <= number <= _LARGEST_NUMBER:
            self.line.fail(token, f"a number must be 0 or between {_SMALLEST_NUMBER:g} and {_LARGEST_NUMBER:g}")
        return number

    def atom(self) -> Atom:
        line = self.line
        name = line.expect("an atom such as Knows(A, B)", "name")
        line.expect(f"'(' after {name.text}", "(")
        arguments = [self.argument()]
        while line.accept(","):
            arguments.append(self.argument())
        line.expect("',' or ')'", ")")
        predicate = name.text.lower()
        arity = self.arities.setdefault(predicate, len(arguments))
        if arity != len(arguments):
            line.fail(name, f"{name.text} has arity {len(arguments)} here but {arity} earlier")
        return Atom(predicate, tuple(arguments))

    def argument(self) -> Argument:
        line = self.line
        if constant := line.accept("constant"):
            return Constant(_ESCAPE.sub(r"\1", constant.text[1:-1]))
        summed = line.accept("+") is not None
        name = line.expect("a variable" if summed else "a variable or a quoted constant", "name")
        mentions = self.first_mentions
        if Variable(name.text, summed=True) in mentions or (summed and Variable(name.text) in mentions):
            line.fail(name, f"the summation variable {name.text} may appear only once in a rule")
        variable = Variable(name.text, summed)
        mentions.setdefault(variable, name)
        return variable
