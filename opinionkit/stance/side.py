"""The stage behind op-side."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opinionkit.errors import InputError, RecordError
from opinionkit.files import FilePath
from opinionkit.methods import JOINT_SECONDS, SIDE_METHODS
from opinionkit.records.model import Evidence, Record, updated
from opinionkit.records.stage import Stage, check_choice, thread_map
from opinionkit.records.validation import checked
from opinionkit.stance.associations import Associations
from opinionkit.stance.clues import Clue, Table, opinion_clues, paper_clues
from opinionkit.stance.ilp import SCALE, own_sides, solve
from opinionkit.stance.threads import agrees, thread_clues
from opinionkit.stance.topics import Debate, TopicNames, debate_of
from opinionkit.stance.weights import Weights, damped, logistic


@dataclass
class _Case:
    """A post with its weighed clues."""

    debate: Debate
    clues: list[Clue]
    chance_of_a_side: float

    @property
    def margin(self) -> int:
        return sum(round(clue.signed * SCALE) for clue in self.clues)


def _evidence(clue: Clue, debate: Debate) -> Evidence:
    evidence = Evidence(kind=clue.kind, side=debate.names[clue.side], weight=round(clue.strength * SCALE) / SCALE)
    if clue.place:
        evidence.update({"text": clue.place["text"], "start": clue.place["start"], "end": clue.place["end"]})
    if clue.target:
        evidence["target"] = clue.target
    if clue.is_conceded:
        evidence["conceded"] = True
    if clue.post is not None:
        evidence["post"] = clue.post
    return evidence


class Side(Stage):
    """Adds `side`, `confidence` and `evidence`. `topics` serves the records that have none."""

    def __init__(
        self,
        method: str = SIDE_METHODS[0],
        *,
        topics: TopicNames | None = None,
        associations: Associations | FilePath | None = None,
        force: bool = False,
        min_confidence: float = 0.0,
        joint: bool = False,
        time_limit: float = JOINT_SECONDS,
        model: FilePath | None = None,
        reader_model: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        self._method = check_choice("method", method, SIDE_METHODS)
        if associations is None and method in ("pmi", "prob"):
            raise InputError(f"the method {method} needs an association table")
        if associations is not None and not isinstance(associations, Associations):
            associations = Associations.read(associations)
        self._associations = associations
        self._topics, self._force, self._min_confidence = topics, force, min_confidence
        self.needs_everything, self._time_limit, self.threads = joint, time_limit, threads
        if method == "combined":
            from opinionkit.stance.reader import Reader

            self.weights, self._reader = Weights.load(model), Reader(reader_model, must_choose=force)

    def prepare(self, record: Mapping[str, Any]) -> Record:
        prepared = checked(record, needs=("opinions",))
        debate = self.debate(prepared)
        if self._associations is not None and self._method != "topic" and not self._table(debate):
            problem = 'the association table has nothing on "{}" and "{}"; mine one for these topics'.format(
                *debate.names
            )
            if self._method != "combined":
                raise RecordError(problem)
            warnings.warn(f"{problem}. Their posts are decided without it", stacklevel=2)
        if self.needs_everything:
            agrees(prepared)
        return prepared

    def debate(self, record: Record) -> Debate:
        return debate_of(record, self._topics)

    def _table(self, debate: Debate) -> Table | None:
        return None if self._associations is None else self._associations.for_debate(debate)

    def unweighed(self, record: Record) -> tuple[list[Clue], float] | None:
        """The default method's clues, and the reader's log-odds that there is a side. None for a post with no words."""
        debate = self.debate(record)
        if not (reading := self._reader(record["text"] or "", debate)):
            return None
        return reading.clues + damped(list(opinion_clues(record, debate, self._table(debate)))), reading.sidedness

    def _case(self, record: Record) -> _Case:
        debate = self.debate(record)
        if self._method != "combined":
            return _Case(debate, list(paper_clues(record, debate, self._method, self._table(debate))), 1)
        if not (found := self.unweighed(record)):
            return _Case(debate, [], 0)
        clues, sidedness = found
        chance = 1 if self._force else self.weights.chance_of_a_side(sidedness)
        return _Case(debate, self.weights.weigh(clues, record["text"], debate), chance)

    def process(self, records: Sequence[Record]) -> list[Record]:
        cases = thread_map(self._case, records, self.threads if self._method == "combined" else 1)
        if self.needs_everything:
            self._add_thread_clues(records, cases)
        margins = [case.margin for case in cases]
        leaning = [margin for margin in margins if margin]
        # The solver cannot change the answer, so only the paper's methods spend time on the paper's program.
        chosen = iter(own_sides(leaning) if self._method == "combined" else solve(leaning)[0])
        return [
            self._decided(record, case, next(chosen) if margin else None, abs(margin) / SCALE)
            for record, case, margin in zip(records, cases, margins, strict=True)
        ]

    def _add_thread_clues(self, records: Sequence[Record], cases: Sequence[_Case]) -> None:
        # A post that takes no side leans one way all the same, but that must not move its neighbours.
        margins = [case.margin if case.chance_of_a_side >= 0.5 else 0 for case in cases]
        from_others = thread_clues(records, [case.debate for case in cases], margins, self._time_limit)
        for case, margin, clues in zip(cases, margins, from_others, strict=True):
            if clues:
                case.clues, case.chance_of_a_side = (case.clues if margin else []) + clues, 1

    def _decided(self, record: Record, case: _Case, side: int | None, lead: float) -> Record:
        if self._method == "combined":
            confidence = logistic(lead) * case.chance_of_a_side
        else:
            confidence = 0.5 + lead / (2 * sum(clue.strength for clue in case.clues)) if lead else 0.5
        confidence = round(min(confidence, 1), 4)
        if self._force and (record["text"] or "").strip():
            side = side or 0
        elif case.chance_of_a_side < 0.5 or confidence < self._min_confidence:
            side = None
        evidence = [_evidence(clue, case.debate) for clue in sorted(case.clues, key=lambda clue: -clue.strength)]
        return updated(
            record,
            side=None if side is None else case.debate.names[side],
            confidence=confidence,
            evidence=[each for each in evidence if each["weight"]],
        )
