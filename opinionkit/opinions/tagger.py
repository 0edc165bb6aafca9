"""The learned tagger: opinion expressions, their targets, and each target's polarity in context."""

from collections.abc import Iterator, Mapping
from math import log

from opinionkit.files import FilePath
from opinionkit.neural.network import network
from opinionkit.opinions.corrections import clear_targets, corrected
from opinionkit.opinions.linking import link_features
from opinionkit.opinions.marks import mark_parse
from opinionkit.opinions.mentions import Mentions
from opinionkit.opinions.portrayal import with_portrayals
from opinionkit.opinions.reports import is_sound
from opinionkit.opinions.tagged import CLASSES, UNPAIRED, Tagged
from opinionkit.records.model import Opinion, Polarity, Sentence, opinion_at, overlap, target_at
from opinionkit.records.tree import Node
from opinionkit.syntax.passage import Passage

# Chosen on the tuning parts of the training corpora. All but the first three are in log odds.
_LEAST_EXPRESSION = 0.6
_LEAST_TARGET = 0.35
_SURE_EXPRESSION = 0.93
_EXPRESSION_WEIGHT = 3.0
_EXPRESSION_VOTE = 0.7
_UNLISTED_COST = 1.0
_AGREEMENT, _DISAGREEMENT = 2.0, -5.0
_LEAST_LOG_ODDS = 1.5
# In a report. Chosen by reading the rows of PolNeAR's training articles.
_REPORT_EXPRESSION = 0.85
_REPORT_UNLISTED = 0.97
_REPORT_LOG_ODDS = 5.0


class Tagger:
    """Finds the opinions of one sentence at a time, with the shipped model or the user's.

    A model of version 1.0.0 reads no parse, and has neither a portrayal head nor polar words.
    """

    def __init__(self, model: FilePath | None) -> None:
        self._network = network("tagger", model)
        self._link_weights: dict[str, float] = self._network.details["links"]
        listed: dict[Polarity, str] = self._network.details.get("polar_words", {})
        self._polar_words = {word: polarity for polarity, words in listed.items() for word in words.split()}

    def __call__(self, text: str, sentence: Sentence, mentions: Mentions) -> Iterator[Opinion]:
        passage = Passage(text, sentence["start"], sentence["end"])
        for first, window in passage.windows(self._network.vocabulary):
            if len(self._network.arrays["marks"]) > 1:
                mark_parse(window, passage.starts[first : first + len(window.positions)], sentence["words"])
            tagged = Tagged(text, mentions.forest, passage, first, self._network, self._network(window))
            polar = {
                word: polarity
                for word in tagged.words(tagged.everything)
                if (polarity := self._polar_words.get(word.form) or self._polar_words.get(word.lemma))
            }
            paired = self._paired(tagged, polar, mentions.is_report)
            opinions = [corrected(text, mentions, polar, opinion) for opinion in paired]
            if "portrayal" in tagged.outputs:
                opinions = with_portrayals(tagged, mentions, polar, opinions)
            yield from opinions

    def _paired(self, tagged: Tagged, polar: Mapping[Node, Polarity], is_report: bool) -> Iterator[Opinion]:
        """Each expression with the targets that the encoder and the parse together give it."""
        if not (expressions := tagged.spans("expression", _LEAST_EXPRESSION)):
            return
        targets = tagged.spans("target", _LEAST_TARGET)
        links = link_features(tagged.forest, [place for _, place in expressions], [place for _, place in targets])
        for expression, place in expressions:
            probability, alone = (
                tagged.probability("expression", expression),
                tagged.outputs["polarity"][expression.start],
            )
            is_listed = not self._polar_words or any(word in polar for word in tagged.words(expression))
            prior = _EXPRESSION_WEIGHT * log(probability) - _UNLISTED_COST * (not is_listed)
            head = tagged.forest.head(place)
            clear = clear_targets(tagged.text, head)
            paired = []
            for run, target in targets:
                scores = tagged.pair_scores("pair", expression, run).mean((0, 1))
                log_odds = prior + scores[:UNPAIRED].max() - scores[UNPAIRED]
                log_odds += sum(self._link_weights.get(feature, 0) for feature in next(links))
                if clear:
                    log_odds += _AGREEMENT if any(overlap(target, each) for each in clear) else _DISAGREEMENT
                if log_odds > (_REPORT_LOG_ODDS if is_report else _LEAST_LOG_ODDS) and not overlap(target, place):
                    paired.append(target_at(target, CLASSES[(scores[:UNPAIRED] + _EXPRESSION_VOTE * alone).argmax()]))
            polarity = CLASSES[alone.argmax()]
            # The object of a verb such as "attack" is its target, however unsure the tagger is.
            is_sure = (is_listed and probability > _SURE_EXPRESSION) or (head and head.upos == "VERB")
            if not paired and len(clear) == 1 and is_sure:
                paired = [target_at(each, polarity) for each in clear if not overlap(each, place)]
            if is_report:
                is_likely = probability > (_REPORT_EXPRESSION if is_listed else _REPORT_UNLISTED)
                paired = [each for each in paired if is_likely and is_sound(tagged.forest, place, each, polar)]
            found = opinion_at(tagged.text, place["start"], place["end"])
            yield found | {"polarity": polarity, "targets": paired, "rule": "tagger"}
