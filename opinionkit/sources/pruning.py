"""Shortens a sentence for the pointer, whose time grows with its length, by dropping phrases that cannot matter."""

from collections.abc import Iterable, Iterator, Sequence

from opinionkit.records.model import Regions
from opinionkit.records.tree import Node

_ASIDES = frozenset({"acl", "advcl", "appos", "conj", "list", "parataxis"})
_COMPLEMENTS = frozenset({"ccomp", "nmod", "obl", "xcomp", "amod", "compound", "nummod", "advmod", "flat"})


def _words_under(node: Node) -> list[Node]:
    words = [node]
    for word in words:
        words += word.children
    return words


def _optional_phrases(root: Node, needed: set[Node], heads: set[Node]) -> Iterator[Node]:
    """The heads of the phrases with no needed word. An expression keeps its own complements."""
    kept = [root]
    for node in kept:
        for child in node.children:
            is_optional = child.relation in _ASIDES or (
                child.relation in _COMPLEMENTS and node not in heads and child.deprel != "nmod:poss"
            )
            if is_optional and child not in needed:
                yield child
            else:
                kept.append(child)


def needless_words(heads: Sequence[Node], others: Iterable[Node]) -> Regions:
    """What the sentences of these expression heads can lose, while the other words keep their places in the tree."""
    needed = {above for node in (*heads, *others) for above in (node, *node.ancestors())}
    roots = [node for node in needed if node.parent is None]
    return Regions(
        (word.start, word.end)
        for root in roots
        for phrase in _optional_phrases(root, needed, set(heads))
        for word in _words_under(phrase)
        # Quotation marks often hang from a phrase that they do not belong to.
        if word.upos != "PUNCT" or word.form in ",;:()-\u2013\u2014"
    )
