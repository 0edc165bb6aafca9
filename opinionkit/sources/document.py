"""One record as op-sources sees it: its trees, its quotations with their speakers, and its entities."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from opinionkit.records.markup import Quotation, quotations
from opinionkit.records.model import Offsets, Record, Regions
from opinionkit.records.tree import Forest, Node
from opinionkit.sources.candidates import Probabilities
from opinionkit.sources.names.coreference import Coreference
from opinionkit.sources.names.entities import Entity
from opinionkit.sources.names.proper import name_head
from opinionkit.sources.quotations import quotation_form, turns
from opinionkit.sources.ranker import Ranker
from opinionkit.sources.speakers import SpeakerCandidates
from opinionkit.syntax.pronouns import is_first_person
from opinionkit.syntax.quotes import direct_quotations

_LEAST_PROBABILITY = 0.05


@dataclass
class Speech:
    """A direct quotation, with who said it."""

    start: int
    end: int
    mark: Node | None
    """The opening mark, which stands in for an unknown speaker. None for a few words in the writer's own sentence."""
    speakers: Probabilities
    """The probability of each likely speaker, None being nobody that the text mentions."""

    @property
    def speaker(self) -> Node | None:
        """The likeliest speaker."""
        return max(self.speakers, key=self.speakers.__getitem__)

    def holds(self, node: Node) -> bool:
        """Whether a word is inside the quotation."""
        return self.start <= node.start < self.end


class Document:
    """A record with its quotations, speakers and names, each found when first needed. `ranker` chooses speakers."""

    def __init__(self, record: Record, ranker: Ranker) -> None:
        self.text, self.forest = record["text"], Forest(record)
        self._ranker = ranker

    @cached_property
    def quotations(self) -> list[Offsets]:
        """The direct quotations, in order."""
        return [turn for quotation in direct_quotations(self.text) for turn in turns(self.text, quotation)]

    @cached_property
    def coreference(self) -> Coreference:
        """Who each word stands for."""
        return Coreference(self.text, self.forest, Regions((each["start"], each["end"]) for each in self.quotations))

    @cached_property
    def speaker_candidates(self) -> SpeakerCandidates:
        """The words that could head a speaker."""
        return SpeakerCandidates(self.text, self.forest, self.quotations, self.coreference)

    @cached_property
    def _speeches(self) -> list[Speech]:
        speeches, previous = [], None
        for quotation in self.quotations:
            form, speakers = quotation_form(self.text, quotation), self._speakers(quotation, previous)
            is_anothers = form.is_speech and (form.opening != "word" or speakers.get(None, 0) < 0.5)
            words = self.forest.nodes(quotation) if is_anothers else []
            speech = Speech(quotation["start"], quotation["end"], words[0] if words else None, speakers)
            previous = speech.speaker or previous
            speeches.append(speech)
        return speeches

    def _speakers(self, quotation: Offsets, previous: Node | None) -> Probabilities:
        if signed := self.speaker_candidates.label(quotation) or self.speaker_candidates.sign_off(quotation):
            return {name_head(signed): 1}
        nodes = self.speaker_candidates.near(quotation, previous)
        probabilities = self._ranker.probabilities(self.speaker_candidates.features(quotation, nodes, previous))
        # The mentions of one person pool their probability, and the likeliest stands for them.
        mentions: dict[Entity | Node | None, list[tuple[float, Node | None]]] = defaultdict(list)
        for node, probability in zip([*nodes, None], probabilities, strict=True):
            mentions[node and (self.coreference.entity(node) or node)].append((probability, node))
        pooled = {max(each, key=lambda pair: pair[0])[1]: sum(pair[0] for pair in each) for each in mentions.values()}
        return {node: min(share, 1) for node, share in pooled.items() if share >= _LEAST_PROBABILITY}

    def speech_at(self, offset: int) -> Speech | None:
        """The direct quotation that holds a character."""
        index = bisect_right(self.quotations, offset, key=lambda quotation: quotation["start"]) - 1
        return self._speeches[index] if index >= 0 and offset < self.quotations[index]["end"] else None

    @cached_property
    def _quoted_posts(self) -> list[Quotation]:
        return quotations(self.text)

    def quoted_post_at(self, offset: int) -> Quotation | None:
        """The `>` line or `[quote]` block that holds a character."""
        index = bisect_right(self._quoted_posts, offset, key=lambda quotation: quotation.start) - 1
        return self._quoted_posts[index] if index >= 0 and offset < self._quoted_posts[index].end else None

    def entity(self, node: Node) -> Entity | None:
        """Who a word stands for. Inside a quotation, "I" and "we" are its speaker."""
        speech = self.speech_at(node.start) if node.upos == "PRON" else None
        speaker = self.coreference.entity(speech.speaker) if speech and speech.speaker else None
        return speaker if is_first_person(node.word["text"]) else self.coreference.entity(node, speaker)
