"""A sentence as a tree, so that a syntactic rule reads like a line of grammar."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from opinionkit.records.model import Record, Sentence, Span, Word, span

NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
# No phrase that anyone would read is longer, and a bound keeps the work on a hostile tree linear.
_LONGEST_PHRASE = 60


class Node:
    """A word in its dependency tree. `lemma` is in lower case."""

    __slots__ = ("children", "deprel", "index", "lemma", "parent", "relation", "sentence", "upos", "word")

    def __init__(self, word: Word, index: int, sentence: list[Node]) -> None:
        self.word = word
        self.index = index
        self.sentence = sentence
        self.lemma = word["lemma"].lower()
        self.upos = word["upos"]
        self.deprel = deprel = word["deprel"]
        self.relation = deprel.partition(":")[0] if ":" in deprel else deprel
        """`deprel` without its subtype: `nsubj` for `nsubj:pass`."""
        self.parent: Node | None = None
        self.children: list[Node] = []

    @property
    def start(self) -> int:
        """The offset of the word's first character."""
        return self.word["start"]

    @property
    def end(self) -> int:
        """The offset just past the word."""
        return self.word["end"]

    @property
    def form(self) -> str:
        """The word as written, in lower case."""
        return self.word["text"].lower()

    def kids(self, *relations: str) -> list[Node]:
        """The children in any of these relations, given with or without a subtype."""
        found = []
        for child in self.children:
            if child.relation in relations or child.deprel in relations:
                found.append(child)
        return found

    def kid(self, *relations: str) -> Node | None:
        """The first child in any of these relations."""
        for child in self.children:
            if child.relation in relations or child.deprel in relations:
                return child
        return None

    def marker(self) -> str:
        """The preposition or conjunction that introduces this word's phrase, such as "than" or "according to"."""
        markers = self.kids("case", "mark")
        return " ".join(word.form for marker in markers for word in [marker, *marker.kids("fixed")]) if markers else ""

    def ancestors(self) -> Iterator[Node]:
        """The words above this one, the nearest first."""
        node = self.parent
        for _ in range(_LONGEST_PHRASE):
            if node is None:
                return
            yield node
            node = node.parent

    def route_to(self, other: Node) -> Route | None:
        """The way through the tree to another word; None when it is in another tree."""
        above = [self, *self.ancestors()]
        down: list[str] = []
        for node in (other, *other.ancestors()):
            if node in above:
                return Route([each.relation for each in above[: above.index(node)]], node, down)
            down.append(node.deprel)
        return None

    def with_conjuncts(self) -> list[Node]:
        """This word and those joined to it by "and" or "or"."""
        return [self, *self.kids("conj")]

    def subject(self) -> Node | None:
        """The subject, also one that is shared with an earlier conjunct or a controlling verb."""
        node = self
        for _ in range(_LONGEST_PHRASE):
            if subject := node.kid("nsubj", "csubj"):
                return subject.antecedent()
            if node.relation not in ("conj", "xcomp") or not node.parent:
                break
            if node.relation == "xcomp" and (controller := node.parent.kid("obj")):
                return controller
            node = node.parent
        return None

    def antecedent(self) -> Node:
        """The noun that a relative pronoun stands for; any other word stands for itself."""
        clause = self.parent
        if self.lemma in ("who", "which", "that") and clause and clause.deprel == "acl:relcl" and clause.parent:
            return clause.parent
        return self

    def phrase(self, text: str, relations: frozenset[str]) -> Span:
        """The span of this word and of the words that hang from it by these relations."""
        members = [self]
        for member in members:
            if len(members) < _LONGEST_PHRASE:
                members += [
                    child
                    for child in member.children
                    if child.relation in relations
                    or child.deprel in relations
                    or (member is not self and child.relation == "case" and child.index < self.index)
                ]
        return span(text, min(member.start for member in members), max(member.end for member in members))


class Route(NamedTuple):
    """The way between two words of a tree."""

    up: list[str]
    """The relations from the first word up to the lowest word that is above both."""
    meeting: Node
    down: list[str]
    """The relations from the second word up to that one."""


def cycle(heads: Sequence[int]) -> list[int]:
    """Some cycle among 1-based heads, or nothing when every word reaches the root, 0."""
    # Each round doubles how far every word has climbed, so one that has not reached the root ends on a cycle.
    above: Sequence[int] = [0, *heads]
    for _ in range(len(heads).bit_length()):
        above = itemgetter(*above)(above)
        if not any(above):
            return []
    found = [max(above)]
    while (head := heads[found[-1] - 1]) != found[0]:
        found.append(head)
    return found


def tree(sentence: Sentence) -> list[Node]:
    """The sentence's words in order, linked to their heads."""
    nodes: list[Node] = []
    nodes += [Node(word, index, nodes) for index, word in enumerate(sentence["words"])]
    for node in nodes:
        if head := node.word["head"]:
            node.parent = parent = nodes[head - 1]
            parent.children.append(node)
    return nodes


class Forest:
    """A record's sentences, for finding the words under a span. A tree is built when it is first needed."""

    def __init__(self, record: Record) -> None:
        self.sentences = record["sentences"]
        self._ends = [sentence["end"] for sentence in self.sentences]
        self._trees: dict[int, list[Node]] = {}

    def sentence_at(self, offset: int) -> int:
        """The index of the sentence at or after an offset."""
        return bisect_right(self._ends, offset)

    def tree(self, index: int) -> list[Node]:
        """The nodes of a sentence, or none if there is no sentence at that index."""
        if index not in self._trees:
            self._trees[index] = tree(self.sentences[index]) if 0 <= index < len(self.sentences) else []
        return self._trees[index]

    def nodes(self, place: Mapping[str, Any]) -> list[Node]:
        """The words that a span touches, in the sentence where it starts."""
        nodes = self.tree(self.sentence_at(place["start"]))
        first = bisect_right(nodes, place["start"], key=lambda node: node.word["end"])
        return nodes[first : bisect_left(nodes, place["end"], first, key=lambda node: node.word["start"])]

    def head(self, place: Mapping[str, Any]) -> Node | None:
        """The word of a span that stands highest in the tree."""
        nodes = self.nodes(place)
        if len(nodes) < 2:
            return nodes[0] if nodes else None
        inside = range(nodes[0].index, nodes[-1].index + 1)
        tops = [node for node in nodes if node.parent is None or node.parent.index not in inside]
        return min(tops, key=lambda node: (node.upos == "PUNCT", sum(1 for _ in node.ancestors()), -node.index))
