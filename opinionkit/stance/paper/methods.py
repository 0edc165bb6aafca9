"""OpTopic, OpPMI and OpPr."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from opinionkit.errors import InputError, RecordError
from opinionkit.opinions.writer import writers_targets
from opinionkit.records.model import SIGNS, Record, Target
from opinionkit.records.validation import require
from opinionkit.stance.clues import Judgement, Method, Spans, summed
from opinionkit.stance.ilp import SCALE, solve
from opinionkit.stance.opinions import target_clue
from opinionkit.stance.paper.associations import Associations, Table, missing_debate, target_key, two_sided
from opinionkit.stance.topics import AGAINST, FOR, Debate

type Votes = Iterator[tuple[str, int | None, float]]
"""The kind, side and strength of each clue that a target gives."""


class PaperMethod(Method):
    """Sums a post's votes, and lets the paper's integer linear program choose."""

    @abstractmethod
    def votes(self, target: Target, debate: Debate) -> Votes:
        """What one opinion-target pair says."""

    def check(self, record: Record, debate: Debate) -> None:
        two_sided(debate)
        require(record, "opinions")

    def judge(self, records: Sequence[Record], debates: Sequence[Debate], repeated: Sequence[Spans]) -> list[Judgement]:
        judgements = list(map(self._judge, records, debates, repeated, strict=True))
        leaning = [each for each in judgements if each.sidedness]
        for judgement, side in zip(leaning, solve(np.array([each.scores for each in leaning])), strict=True):
            lead, total = np.ptp(judgement.scores), judgement.scores.sum()
            judgement.confidence = 0.5 + lead / (2 * total)
            judgement.scores = np.eye(2)[side] * lead
        return judgements

    def _judge(self, record: Record, debate: Debate, repeated: Spans) -> Judgement:
        pairs = list(writers_targets(record, repeated))
        clues = [
            clue
            for opinion, target in pairs
            for vote in self.votes(target, debate)
            for clue in target_clue(record["text"], debate, opinion, target, *vote)
        ]
        signs = [0, 0]
        for _, target in pairs:
            if (topic := debate.topic_named(target["text"])) is not None:
                signs[topic] += SIGNS[target["polarity"]]
        stances = [FOR if sign > 0 else AGAINST if sign else None for sign in signs]
        scores = np.round(summed(clues, debate) * SCALE) / SCALE
        has_text = bool((record["text"] or "").strip())
        return Judgement(debate, scores, float(scores[0] != scores[1]), clues, stances * has_text, 0.5)


class OpTopic(PaperMethod):
    """Counts the opinions that are about a topic itself (equations 10 and 11)."""

    def votes(self, target: Target, debate: Debate) -> Votes:
        if SIGNS[target["polarity"]] and (topic := debate.topic_named(target["text"])) is not None:
            yield "opinion", debate.side_favoured(topic, target["polarity"] == "positive"), 1


class _MinedMethod(PaperMethod):
    def __init__(self, associations: Associations | None) -> None:
        if associations is None:
            raise InputError("the methods pmi and prob need an association table")
        self._associations = associations

    def check(self, record: Record, debate: Debate) -> None:
        super().check(record, debate)
        self._table(debate)

    def _table(self, debate: Debate) -> Table:
        if not (table := self._associations.for_debate(debate)):
            raise RecordError(missing_debate(debate))
        return table


class OpPmi(_MinedMethod, OpTopic):
    """Also counts an opinion about a noun as one about the topic that the noun goes with."""

    def votes(self, target: Target, debate: Debate) -> Votes:
        noun, named = target_key(target, debate)
        if named is not None:
            yield from super().votes(target, debate)
        elif SIGNS[target["polarity"]] and (topic := self._table(debate).closer_topic(noun)) is not None:
            yield "related", debate.side_favoured(topic, target["polarity"] == "positive"), 1


class OpPr(_MinedMethod):
    """Looks up each pair's w and u (equations 2 and 3)."""

    def votes(self, target: Target, debate: Debate) -> Votes:
        for side, strength in enumerate(self._table(debate).support(target)):
            if strength:
                yield "association", side, strength
