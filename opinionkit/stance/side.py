"""The stage behind op-side."""

from collections.abc import Mapping, Sequence
from typing import Any

from opinionkit.errors import InputError
from opinionkit.files import FilePath
from opinionkit.methods import JOINT_SECONDS, LARGE_READER, SIDE_METHODS
from opinionkit.neural.registry import BASES
from opinionkit.provenance import signature
from opinionkit.records.model import Evidence, Record, updated
from opinionkit.records.stage import Stage, check_choice
from opinionkit.stance.clues import Clue, Judgement, Method
from opinionkit.stance.combined import Combined
from opinionkit.stance.paper.associations import Associations
from opinionkit.stance.paper.methods import OpPmi, OpPr, OpTopic
from opinionkit.stance.threads.replies import stated_agreement
from opinionkit.stance.topics import Debate, TopicNames, debate_between, debate_of
from opinionkit.stance.weights import SideModel

_DECIMALS = 4


def _evidence(clue: Clue, debate: Debate) -> Evidence:
    evidence = Evidence(kind=clue.kind, side=debate.sides[clue.side], weight=round(float(clue.strength), _DECIMALS))
    if clue.place:
        evidence.update({"text": clue.place["text"], "start": clue.place["start"], "end": clue.place["end"]})
    if clue.target:
        evidence["target"] = clue.target
    if clue.is_conceded:
        evidence["conceded"] = True
    if clue.post is not None:
        evidence["post"] = clue.post
    return evidence


def _signature(model: FilePath | None, reader: FilePath | None, is_screened: bool) -> str:
    is_large = reader == LARGE_READER
    models = {"reader": None if is_large else reader} | ({"screen": None} if is_screened else {}) | {"side": model}
    return signature("combined", models) + f"+{LARGE_READER}@{BASES['large'].revision[:12]}" * is_large


class Side(Stage):
    """Adds `side`, `probabilities`, `stances`, `confidence` and `evidence`.

    `topics`, or the one topic `claim`, wins over a record's own and is written into it.
    """

    tool = "op-side"

    def __init__(
        self,
        method: str = SIDE_METHODS[0],
        *,
        topics: TopicNames | None = None,
        claim: str | None = None,
        associations: Associations | FilePath | None = None,
        force: bool = False,
        min_confidence: float = 0.0,
        joint: bool = False,
        time_limit: float = JOINT_SECONDS,
        model: FilePath | None = None,
        reader_model: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        if check_choice("method", method, SIDE_METHODS) != "combined" and (model or reader_model):
            raise InputError(f"the method {method} uses no model and no reader")
        if topics and claim is not None:
            raise InputError("give topics or a claim, not both")
        self._topics = topics if claim is None else [claim]
        self._debate = debate_between(self._topics) if self._topics else None
        if associations is not None and not isinstance(associations, Associations):
            associations = Associations.read(associations)
        self._force, self._min_confidence = force, min_confidence
        self.needs_everything, self._time_limit, self.model = joint, time_limit, SideModel.load(model)
        self.method: Method
        if method == "combined":
            # --force and --joint use the leaning even of a post that takes no side.
            is_screened = not (force or joint or reader_model)
            self.method = Combined(
                self.model, reader_model, associations, threads, must_choose=force, is_screened=is_screened
            )
            self.signature = _signature(model, reader_model, is_screened)
        else:
            self.method = OpTopic() if method == "topic" else {"pmi": OpPmi, "prob": OpPr}[method](associations)
            self.signature = method

    def debate(self, record: Mapping[str, Any]) -> Debate:
        """The debate that a record is judged in."""
        return debate_of(record, self._debate)

    def prepare(self, record: Mapping[str, Any]) -> Record:
        prepared = super().prepare(record)
        self.method.check(prepared, self.debate(prepared))
        if self.needs_everything:
            stated_agreement(prepared)
        return prepared

    def process(self, records: Sequence[Record]) -> list[Record]:
        debates = [self.debate(record) for record in records]
        if self.needs_everything:
            from opinionkit.stance.threads.joint import judge_jointly

            judgements = judge_jointly(self.method, records, debates, self.model.threads, self._time_limit)
        else:
            judgements = self.method.judge(records, debates, [()] * len(records))
        return list(map(self._decided, records, judgements, strict=True))

    def _decided(self, record: Record, judgement: Judgement) -> Record:
        debate, is_forced = judgement.debate, self._force and bool(judgement.stances)
        shares = judgement.shares() * (1 if is_forced else judgement.sidedness)
        # Rounded down, so that they never add up to more than 1.
        probabilities = [int(share * 10**_DECIMALS) / 10**_DECIMALS for share in shares]
        confidence = round(float(judgement.confidence or max(probabilities)), _DECIMALS)
        side = int(judgement.scores.argmax()) if is_forced else judgement.side()
        # A post that takes no side leans one way all the same, but that is evidence of nothing.
        clues = [] if side is None and 0 < judgement.sidedness < 1 else judgement.clues
        evidence = [_evidence(clue, debate) for clue in sorted(clues, key=lambda clue: -clue.strength)]
        if self._topics:
            topics = [
                each if isinstance(each, str) else each[0] if len(each) == 1 else [*each] for each in self._topics
            ]
            record = updated(record, topics=topics)
        return updated(
            record,
            side=None if side is None or (confidence < self._min_confidence and not is_forced) else debate.sides[side],
            probabilities=dict(zip(debate.sides, probabilities, strict=True)),
            stances=dict(zip(debate.names, judgement.stances or [None] * len(debate.names), strict=True)),
            confidence=confidence,
            evidence=[each for each in evidence if each["weight"]],
        )
