"""Shows why the learned weights of the 2016 model invert the paper's order.

Usage: op-train part sources-train --data DATA | op-parse | python rule_weights.py
"""

import json
import sys
from dataclasses import replace
from importlib.resources import files

from opinionkit.psl import learn_weights
from opinionkit.records.model import all_sources, is_within
from opinionkit.sources.atoms import database
from opinionkit.sources.methods import Joint, Settings
from opinionkit.sources.model import SourceModel, SpeakerModel
from opinionkit.training.corpora.splits import is_for_tuning

# Each rule's atom, and the sign of the classifier's score under which it applies.
RULES = {
    "R1": ("NonParticipantNP", -1),
    "R2": ("Writer", -1),
    "R3": ("CRF", 1),
    "R4": ("SemanticAgent", 1),
    "R5": ("SyntacticAgent", 1),
}


def are_right(question, sources):
    return [is_within(head and head.word, sources) for head in question.candidates]


def precision(examples, atom, sign):
    hits = [
        is_right
        for question, sources in examples
        for atoms, is_right in zip(question.candidates.values(), are_right(question, sources), strict=True)
        if atom in atoms and question.participation * sign > 0
    ]
    return sum(hits) / len(hits)


def weights(program, examples):
    rights = [are_right(*example) for example in examples]
    truth = [each / max(1, sum(right)) for right in rights for each in right]
    learned = learn_weights(program, database([question for question, _ in examples]), {"Source": truth})
    return [rule.weight for rule in learned.rules if rule.label in RULES]


def with_true_type(question, sources):
    """Where the writer is a candidate, the opinion is non-participant just when the writer holds it."""
    if None not in question.candidates:
        return question
    return replace(question, participation=abs(question.participation) * (-1 if is_within(None, sources) else 1))


def row(label, values):
    print(f"| {label} | {' | '.join(f'{value:.2f}' for value in values)} |")


def main():
    equal_weights = str(files("opinionkit.sources") / "joint.psl")
    method = Joint(Settings(SourceModel.load(None), SpeakerModel.load(None), rules=equal_weights))
    examples = [
        (question, all_sources(opinion))
        for record in filter(is_for_tuning, map(json.loads, sys.stdin))
        for question, opinion in zip(method.questions(method.read(record)), record["gold"]["opinions"], strict=True)
    ]
    print(f"| {len(examples):,} expressions | {' | '.join(RULES)} |\n{'|---' * 6}|")
    row("Share of the rule's proposals that are right", [precision(examples, *rule) for rule in RULES.values()])
    row("Learned weight", weights(method.program, examples))
    corrected = [(with_true_type(*example), example[1]) for example in examples]
    row("Learned weight, with the true type wherever the writer is proposed", weights(method.program, corrected))


if __name__ == "__main__":
    main()
