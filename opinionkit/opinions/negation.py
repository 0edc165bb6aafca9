"""Whether the words around an opinion word reverse it."""

from opinionkit.records.tree import Node

_NEGATORS = frozenset({"not", "n't", "nt", "never", "no", "neither", "nor", "hardly", "barely", "scarcely", "seldom"})
NEGATIVE_PRONOUNS = frozenset({"nobody", "none", "nothing", "noone"})
_LOWERING = frozenset({"less", "least", "fewer", "fewest"})
# "I don't think it is good" denies "good", not the thinking.
_RAISING = frozenset(
    {"think", "believe", "feel", "find", "say", "suppose", "reckon", "consider", "call", "seem", "look"}
)
_NOT_NEGATED_BEFORE = frozenset({"only", "just", "merely", "simply"})


def is_comparative(node: Node) -> bool:
    """Whether a word is a comparative adjective or adverb, such as "faster" or "more"."""
    is_inflected = node.form.endswith("er") and node.form != node.lemma
    return node.upos in ("ADJ", "ADV") and (is_inflected or node.form in ("better", "worse", "more", "less"))


def _has_negator(node: Node) -> bool:
    for child in node.children:
        if child.lemma in _NEGATORS and child.relation in ("advmod", "det", "cc"):
            following = node.sentence[child.index + 1 : child.index + 2]
            if not (following and following[0].lemma in _NOT_NEGATED_BEFORE):
                return True
        elif child.relation == "advmod" and any(word.lemma in _NEGATORS for word in child.children):
            if child.lemma not in _NOT_NEGATED_BEFORE:
                return True
        elif child.lemma == "without" or (child.relation == "nsubj" and _is_nobody(child)):
            return True
    return False


def _is_nobody(noun: Node) -> bool:
    return noun.lemma in NEGATIVE_PRONOUNS or any(child.lemma in ("no", "neither") for child in noun.children)


def _scope_parent(node: Node) -> Node | None:
    """The word whose negation also covers this one."""
    parent = node.parent
    if parent is None:
        return None
    if node.relation in ("amod", "advmod", "obj", "xcomp", "compound"):
        return parent
    if node.relation == "ccomp" and parent.lemma in _RAISING:
        return parent
    if node.relation == "conj" and not node.kid("nsubj") and any(cc.lemma in ("or", "nor") for cc in node.kids("cc")):
        return parent
    return None


def _has_rival(comparative: Node) -> bool:
    # In "happier than I am", the rival is the subject itself.
    rivals = [child for child in comparative.kids("obl", "nmod", "advcl") if child.marker() == "than"]
    return any((rival.kid("nsubj") or rival).upos in ("NOUN", "PROPN") or not rival.kid("nsubj") for rival in rivals)


def is_reversed(node: Node) -> bool:
    """Whether an opinion word has the opposite of its usual polarity here."""
    # "I couldn't be happier" is praise, but not when it names a rival.
    if is_comparative(node) and any(aux.lemma == "could" for aux in node.kids("aux")) and not _has_rival(node):
        return False
    is_negated = False
    scope: Node | None = node
    for _ in range(4):
        if scope is None or (is_negated := _has_negator(scope)):
            break
        scope = _scope_parent(scope)
    return is_negated != any(child.form in _LOWERING for child in node.children)
