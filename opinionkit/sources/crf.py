"""Two linear-chain CRFs: one finds an expression's holder among a sentence's entities, and one finds expressions."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import pycrfsuite

from opinionkit.opinions.animacy import animate_nouns
from opinionkit.opinions.lexicon import default_lexicon
from opinionkit.records.tree import Node, Route
from opinionkit.sources.candidates import dominating_phrases, semantic_agents, syntactic_agents
from opinionkit.sources.ranker import Features

HOLDER, OTHER = "H", "O"
BEGIN, INSIDE = "B", "I"
_LEAST_MARGINAL = 0.15
_LONGEST_PATH = 6
_QUOTE_MARKS = frozenset({'"', "``", "''", "\u201c", "\u201d"})


def holder_features(expression: Sequence[Node], head: Node, entities: Sequence[Node]) -> Features:
    """Each entity's features as the holder of an expression. Stored models depend on their exact spelling."""
    if not entities:
        return []
    roles = {
        "dominates": set(dominating_phrases(head)),
        "agent": set(semantic_agents(expression)),
        "subject": set(syntactic_agents(head)),
        "agent-above": set(semantic_agents(list(head.ancestors()))),
    }
    quotes = [node.index for node in head.sentence if node.word["text"] in _QUOTE_MARKS]
    features = []
    for rank, entity in enumerate(entities):
        climbed, meeting, downward = head.route_to(entity) or Route([], entity, ["apart"])
        down = ">".join(downward)
        path = f"{'<'.join(climbed)}|{down}" if len(climbed) + len(downward) <= _LONGEST_PATH else "far"
        offset = entity.index - head.index
        kind = "animate" if entity.lemma in animate_nouns() else entity.word.get("entity", entity.upos)
        held = "+".join([name for name, nodes in roles.items() if entity in nodes])
        low, high = (head.index, entity.index) if offset > 0 else (entity.index, head.index)
        is_quote_between = sum(low < i < high for i in quotes) % 2 if quotes else 0
        features.append(
            [
                f"path={path}",
                f"path,tag={path},{head.upos}",
                f"path,head={path},{head.lemma}",
                f"down,meeting={down},{meeting.lemma}",
                f"down,arrival={down},{climbed[-1:]}",
                f"down,quote={down},{is_quote_between}",
                f"lemma={entity.lemma}",
                f"relation,marker={entity.deprel},{entity.marker()}",
                f"governor={entity.deprel},{entity.parent and entity.parent.lemma}",
                f"kind={kind}",
                f"roles={held}",
                f"roles,kind={held},{kind}",
                f"roles,head={held},{head.lemma}",
                f"offset={offset > 0},{min(abs(offset), 40).bit_length()}",
                f"steps={min(len(climbed), 5)},{min(len(downward), 5)}",
                f"inside={expression[0].index <= entity.index <= expression[-1].index}",
                f"rank={min(rank, 3)},{min(len(entities), 4)}",
            ]
        )
    return features


def expression_features(sentence: Sequence[Node]) -> Features:
    """Each word's features as a part of an opinion expression."""
    known = default_lexicon().matches([node.word for node in sentence])
    clues = {i for first, after, _ in known for i in range(first, after)}
    lemmas, tags = (["", *(getattr(node, name) for node in sentence), ""] for name in ("lemma", "upos"))
    return [
        [
            f"form={node.form}",
            f"lemma={node.lemma},{node.upos}",
            f"ending={node.form[-3:]}",
            f"before={lemmas[i]}",
            f"after={lemmas[i + 2]}",
            f"tags={tags[i]},{node.upos},{tags[i + 2]}",
            f"relation={node.deprel},{node.upos},{bool(node.kid('ccomp'))}",
            f"governor={node.parent and node.parent.lemma}",
            f"clues={i - 1 in clues},{i in clues},{i + 1 in clues}",
        ]
        for i, node in enumerate(sentence)
    ]


class Crf:
    """A trained CRF. It is not for several threads at once, since CRFsuite keeps the sequence between calls."""

    def __init__(self, model: bytes) -> None:
        # CRFsuite reads the model in place, so these bytes must outlive it.
        self._model = model
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)
        self._labels = self._tagger.labels()

    def likeliest_holder(self, features: Features) -> int | None:
        """The position of the entity with the highest marginal probability, or None if all are unlikely."""
        if not features or HOLDER not in self._labels:
            return None
        self._tagger.set(features)
        probability, position = max((self._tagger.marginal(HOLDER, i), -i) for i in range(len(features)))
        return -position if probability >= _LEAST_MARGINAL else None

    def expressions(self, features: Features) -> Iterator[range]:
        """The positions of the words of each expression in a sentence."""
        labels = self._tagger.tag(features)
        edges = [i for i, label in enumerate(labels) if label != INSIDE or not i or labels[i - 1] == OTHER]
        return (range(first, after) for first, after in pairwise([*edges, len(labels)]) if labels[first] != OTHER)
