"""The default method: the reader's verdict, the writer's opinions if there are any, and what labels have taught."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from opinionkit.errors import ModelError, RecordError
from opinionkit.files import FilePath
from opinionkit.methods import LARGE_READER
from opinionkit.neural.network import Floats
from opinionkit.probability import logistic
from opinionkit.records.model import Record, span
from opinionkit.records.stage import thread_map
from opinionkit.stance.clues import Clue, Judgement, Method, Spans, Vector, summed
from opinionkit.stance.opinions import opinion_clues
from opinionkit.stance.paper.associations import Associations, missing_debate
from opinionkit.stance.reader.answers import Answerer
from opinionkit.stance.reader.language import is_foreign
from opinionkit.stance.reader.post import Reading
from opinionkit.stance.reader.questions import NEITHER, OPPOSITE, YES
from opinionkit.stance.reader.screen import Screen
from opinionkit.stance.reader.verdicts import Ask, Verdict, verdict
from opinionkit.stance.topics import AGAINST, FOR, Debate
from opinionkit.stance.weights import SideModel, feature_of, word_features
from opinionkit.syntax.quotes import direct_quotations

_STANCES = {YES: FOR, OPPOSITE: AGAINST, NEITHER: None}
_WARMTH = {YES: 1, NEITHER: 0, OPPOSITE: -1}
_MOST_SENTENCES = 3
_MOST_WORDS = 5


@dataclass
class Findings:
    """All that a post shows, before the side model weighs it."""

    text: str
    debate: Debate
    verdict: Verdict
    clues: list[Clue]


def unadapted(findings: Findings, model: SideModel) -> tuple[Vector, list[Clue]]:
    """The centred score of each side followed by the log-odds of taking any, and the opinions' weighed clues."""
    clues = [clue.scaled(model.evidence[feature_of(clue)]) for clue in findings.clues]
    scores = findings.verdict.scores * model.evidence["reader"] + summed(clues, findings.debate)
    return np.append(scores - scores.mean(), model.sided[0] * findings.verdict.sidedness + model.sided[1]), clues


def weighed(findings: Findings, model: SideModel) -> Judgement:
    """The judgement that a side model makes of the findings."""
    text, debate = findings.text, findings.debate
    logits, clues = unadapted(findings, model)
    if adaptation := model.debates.get(debate.key):
        places, value = word_features(text)
        by_place: dict[tuple[int, int], Vector] = defaultdict(lambda: np.zeros(len(adaptation.constant)))
        for word in sorted(places.keys() & adaptation.words.keys()):
            by_place[places[word]] += np.array(adaptation.words[word]) * value
        logits = adaptation.apply(logits, findings.verdict.vector) + sum(by_place.values())
        words = [Clue("word", int(row[:-1].argmax()), _lead(row[:-1]), span(text, *at)) for at, row in by_place.items()]
        clues += sorted(words, key=lambda clue: -clue.strength)[:_MOST_WORDS]
    judgement = Judgement(debate, logits[:-1], logistic(logits[-1]))
    judgement.clues = _sentence_clues(findings, judgement.scores - summed(clues, debate)) + clues
    judgement.stances = _stances(findings.verdict.stances, judgement.side())
    return judgement


def _lead(scores: Vector) -> float:
    return float(np.ptp(np.sort(scores)[-2:]))


def _sentence_clues(findings: Findings, scores: Vector) -> list[Clue]:
    """The reader's lead, shared among the sentences that decided it."""
    deciding = sorted(findings.verdict.deciding, key=lambda item: -item[0])
    best = [item for item in deciding[:_MOST_SENTENCES] if item[0] >= deciding[0][0] / 2]
    scale, side = _lead(scores) / sum(share for share, _ in best), int(scores.argmax())
    return [Clue("reader", side, share * scale, span(findings.text, each.start, each.end)) for share, each in best]


def _stances(probabilities: Floats, side: int | None) -> list[str | None]:
    """The likeliest stances on the topics that square with the side."""
    if len(probabilities) == 1:
        return [_STANCES[NEITHER if side is None else side]]
    if len(probabilities) > 2:
        return [FOR if topic == side else _STANCES[row.argmax()] for topic, row in enumerate(probabilities)]

    def squares(pair: tuple[int, ...]) -> bool:
        lead = (_WARMTH[pair[0]] - _WARMTH[pair[1]]) * (-1 if side else 1)
        return lead == 0 if side is None else lead > 0 or (lead == 0 and pair[0] != NEITHER)

    pairs = filter(squares, product(_STANCES, repeat=2))
    return [_STANCES[each] for each in max(pairs, key=lambda pair: probabilities[[0, 1], pair].prod())]


class Combined(Method):
    """Reads each post, and weighs what it finds with a side model."""

    def __init__(
        self,
        model: SideModel,
        reader: FilePath | None,
        associations: Associations | None,
        threads: int | None,
        *,
        must_choose: bool,
        is_screened: bool,
    ) -> None:
        self.model, self._associations, self._threads = model, associations, threads
        self.answerer = Answerer(None if reader == LARGE_READER else reader, must_choose)
        self._ask: Ask = self.answerer.ask
        if model.reader and model.reader != self.answerer.network.fingerprint:
            raise ModelError(
                "the side model was fitted with another reader; give that one with --reader, or train again"
            )
        if reader == LARGE_READER:
            from opinionkit.stance.reader.zero_shot import SecondOpinion

            self._ask = SecondOpinion(self._ask, must_choose)
        self._ask_screened = Answerer(reader, must_choose, Screen()).ask if is_screened else self._ask

    def check(self, record: Record, debate: Debate) -> None:
        if len(debate.topics) != 2 and "support" not in self.answerer.calibration:
            raise RecordError("a reader made with release 1.0.0 takes only two topics; leave out --reader")
        if self._associations is not None and not self._associations.for_debate(debate):
            warnings.warn(f"{missing_debate(debate)}. These posts are decided without it", stacklevel=2)

    def _reading(self, record: Record, debate: Debate, repeated: Spans = ()) -> Reading | None:
        reading = Reading(self.answerer.network.vocabulary, record["text"] or "", debate, repeated)
        return reading if reading.statements and not is_foreign(reading.without_names()) else None

    def find(self, record: Record, debate: Debate, repeated: Spans = (), may_screen: bool = False) -> Findings | None:
        """What a post shows. None for a post with no words, or none in English."""
        if not (reading := self._reading(record, debate, repeated)):
            return None
        clues = []
        if record.get("opinions"):
            quoted = reading.quoted + [(each["start"], each["end"]) for each in direct_quotations(reading.text)]
            table = None if self._associations is None else self._associations.for_debate(debate)
            clues = opinion_clues(record, debate, quoted, table)
        return Findings(reading.text, debate, verdict(reading, self._ask_screened if may_screen else self._ask), clues)

    def judge(self, records: Sequence[Record], debates: Sequence[Debate], repeated: Sequence[Spans]) -> list[Judgement]:
        def judge_one(post: tuple[Record, Debate, Spans]) -> Judgement:
            debate = post[1]
            # Few posts are surely off a single claim's subject. An adapted debate needs the reader's vector for each.
            findings = self.find(*post, may_screen=len(debate.topics) > 1 and debate.key not in self.model.debates)
            return weighed(findings, self.model) if findings else Judgement(debate, np.zeros(len(debate.sides)), 0)

        return thread_map(judge_one, list(zip(records, debates, repeated, strict=True)), self._threads)

    def agreement(self, replies: Sequence[tuple[Record, Record, Debate, Spans]]) -> list[Vector]:
        def predict(reply: tuple[Record, Record, Debate, Spans]) -> Vector:
            record, parent, debate, repeated = reply
            own, answered = self._reading(record, debate, repeated), self._reading(parent, debate)
            if not (own and answered and "agreement" in self.answerer.calibration):
                return np.array([0.0, 0.0, 1.0])
            return self.answerer.agreement(own, answered).probabilities().astype(float)

        return thread_map(predict, replies, self._threads)
