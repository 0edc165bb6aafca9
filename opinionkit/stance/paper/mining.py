"""Learning from unlabelled text which aspects go with which side (Somasundaran and Wiebe 2009, section 3.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from opinionkit.methods import MINING_WINDOW
from opinionkit.records.markup import PlainText
from opinionkit.records.model import Record
from opinionkit.records.tree import Forest
from opinionkit.records.validation import checked
from opinionkit.stance.paper.associations import Associations, TopicPolarity, target_key, two_sided
from opinionkit.stance.topics import TopicNames, debate_between, debate_of, normalized


class Miner:
    """Counts an association table from records: `prepare` and `add` each, then take `table`."""

    def __init__(self, topics: TopicNames | None = None, window: int = MINING_WINDOW) -> None:
        self.table = Associations()
        self._topics, self._window = two_sided(debate_between(topics)) if topics else None, window

    def prepare(self, record: Mapping[str, Any]) -> Record:
        """The record, once it is known to be paired and to have two topics."""
        prepared = checked(record, needs=("sentences", "opinions"))
        two_sided(debate_of(prepared, self._topics))
        return prepared

    def add(self, record: Record) -> None:
        """Count a prepared record's opinions beside those on the topics."""
        debate = debate_of(record, self._topics)
        counts = self.table.counts(debate, self._window)
        counts.documents += 1
        named = {mention.topic for mention in debate.mentions(PlainText(record["text"] or "").text)}
        if not named:
            return
        counts.mentions.update(named)
        words = (word for sentence in record["sentences"] for word in sentence["words"])
        for noun in {normalized(word["lemma"]) for word in words if word["upos"] in ("NOUN", "PROPN")}:
            shared = counts.nouns[noun]
            for side in named:
                shared[side] += 1

        forest = Forest(record)
        pairs: dict[int, list[tuple[str, str]]] = defaultdict(list)
        vicinity: dict[int, Counter[TopicPolarity]] = defaultdict(Counter)
        for opinion in record["opinions"]:
            sentence = forest.sentence_at(opinion["start"])
            for target in opinion.get("targets", ()):
                key, anchor = target_key(target, debate)
                pairs[sentence].append((key, target["polarity"]))
                if anchor is None and "owner" in target:
                    anchor = debate.topic_named(target["owner"]["text"])
                if anchor is not None:
                    for reached in range(sentence, min(sentence + self._window + 1, len(forest.sentences))):
                        vicinity[reached][anchor, target["polarity"]] += 1
        for sentence, anchors in vicinity.items():
            for pair in pairs.get(sentence, ()):
                counts.near[pair].update(anchors)


def mine(
    records: Iterable[Mapping[str, Any]], topics: TopicNames | None = None, window: int = MINING_WINDOW
) -> Associations:
    """The association table of some paired records. `topics` wins over their own."""
    miner = Miner(topics, window)
    for record in records:
        miner.add(miner.prepare(record))
    return miner.table
