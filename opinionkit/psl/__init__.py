"""Probabilistic Soft Logic: rule files, grounding, inference and weight learning."""

from opinionkit.psl.database import Database
from opinionkit.psl.inference import Solution, infer
from opinionkit.psl.learning import learn_weights
from opinionkit.psl.parser import parse_rules
from opinionkit.psl.rules import Program, Rule

__all__ = ["Database", "Program", "Rule", "Solution", "infer", "learn_weights", "parse_rules"]
