"""The product, person or thing that a part or an aspect belongs to."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from opinionkit.opinions.mentions import Mentions, heads_name, is_abbreviation, is_determined, is_name, name_words
from opinionkit.opinions.nouns import noun_kind
from opinionkit.opinions.reference import resolved
from opinionkit.opinions.rules import is_speaker
from opinionkit.records.tree import Node

_HAVING = frozenset(
    {"have", "offer", "provide", "get", "feature", "include", "deliver", "make", "build", "need", "lack"}
)
_INDEFINITE = frozenset({"a", "an", "any", "some", "another", "every", "each", "all"})
_GENERAL = frozenset({"other", "most", "many"})
_RIVAL = frozenset({"than", "unlike", "like", "as", "versus", "vs", "compared to", "instead of"})
_ROLE_SALIENCE = {"nsubj": 1.5, "root": 1.5, "obj": 1.3}
_LEAST_TYPICAL = {"aspect": 0.3, "product": 0.55}
_NAMES_BACK = 12
_SENTENCES_BACK = 12
_FADING = 0.6
# With a smaller lead over the next product, the passage is about both.
_LEAST_LEAD = 1.25


def _stated_owner(noun: Node) -> Node | None:
    """The owner that the noun's own clause gives, as in "Honda's seats" and "the Civic has good seats"."""
    if is_name(noun):
        return noun.kid("nmod:poss")
    if names := [child for child in noun.kids("compound") if is_name(child) and not is_abbreviation(child)]:
        return names[-1]
    for child in noun.kids("nmod"):
        if child.deprel == "nmod:poss" or child.marker() in ("of", "on", "in", "from"):
            return child
    if noun.kid("cop") or noun.upos == "VERB":
        return noun.subject()
    if noun.relation == "conj" and noun.parent and noun.parent.upos == "NOUN" and noun.parent.relation != "conj":
        return _stated_owner(noun.parent)
    if not (verb := noun.parent):
        return None
    if noun.relation == "obj" and verb.lemma in _HAVING:
        return verb.subject()
    # "The seats are better in the Civic."
    places = [child for child in verb.kids("obl") if child.marker() in ("on", "in") and is_name(child)]
    return places[0] if places and noun.relation == "nsubj" and is_determined(places[0]) else None


class Owners:
    """Finds the owners of one record's targets."""

    def __init__(self, mentions: Mentions) -> None:
        self._mentions = mentions

    def __call__(self, head: Node) -> Node | None:
        """The owner in the clause or else, for an aspect of a product, the product that the passage is about."""
        stated = _stated_owner(head)
        # "Ohio's governor" and "a Trump supporter" are people in their own right.
        if self._mentions.kind(head) == "person" and not head.kid("cop"):
            return None
        if stated and stated.form in ("your", "you"):
            return None
        owner = resolved(self._mentions, stated) if stated and not is_speaker(stated) else None
        if owner and is_name(owner) and not is_abbreviation(owner):
            is_possessor = stated is not None and stated.relation != "compound"
            kinds = ("product", "group", "person", "place") if is_possessor else ("product", "group")
            return owner if self._mentions.kind(owner) in kinds else None
        # "It is a good price" says nothing of whose price it is.
        if owner and head.kid("cop") and stated is head.subject():
            return None
        is_only_placed = stated and stated.marker() in ("on", "in", "from")
        if owner and (owner.upos not in ("NOUN", "PROPN") or self._mentions.kind(owner) == "time"):
            owner = None
        if owner and is_only_placed and self._mentions.kind(owner) not in ("product", "aspect"):
            owner = stated = None
        # "The feel of the steering" is the car's. A report is about no product.
        if not self._mentions.is_report and self._is_of_product(owner or head, is_owned=bool(stated and not owner)):
            return self._product_at(head) or owner
        return owner

    def _is_of_product(self, noun: Node, is_owned: bool) -> bool:
        if is_name(noun) and not all(map(is_abbreviation, name_words(noun))):
            return False
        kind = self._mentions.kind(noun)
        # A word that is near no typical noun is more often a name or slang than an aspect.
        if not is_name(noun) and noun_kind(noun.lemma)[1] < _LEAST_TYPICAL.get(kind, 0) and not is_owned:
            return False
        is_general = any(child.lemma in _INDEFINITE | _GENERAL for child in noun.kids("det", "amod"))
        if kind == "product" and not is_name(noun):
            return is_owned or (is_determined(noun) and not is_general and noun.form == noun.lemma)
        return kind in ("aspect", "product") and (is_owned or not is_general or noun.relation != "nsubj")

    @cached_property
    def _products(self) -> list[Node]:
        return [name for name in self._mentions.names if self._mentions.kind(name) == "product"]

    def _product_at(self, word: Node) -> Node | None:
        """The product that was named most lately, often and prominently; failing that, the one named next."""
        forest = self._mentions.forest
        sentence = forest.sentence_at(word.start)
        after = bisect_left(self._products, word.start, key=lambda name: name.start)
        scores: dict[Node, float] = defaultdict(float)
        # "Honda", "the Accord" and "a Honda Accord" are one product, which its latest mention stands for.
        latest: dict[str, Node] = {}
        earlier = self._products[max(0, after - _NAMES_BACK) : after][::-1]
        for name in earlier + self._products[after : after + 2]:
            back = sentence - forest.sentence_at(name.start)
            if not -1 <= back <= _SENTENCES_BACK or not (weight := _prominence(name)):
                continue
            lemmas = [each.lemma for each in name_words(name) if not is_abbreviation(each)]
            product = next((latest[lemma] for lemma in lemmas if lemma in latest), name)
            latest |= dict.fromkeys(lemmas, product)
            scores[product] += weight * (_FADING**back if name.start < word.start else 0.4 if not back else 0.02)
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        is_clear = len(ranked) == 1 or (len(ranked) > 1 and scores[ranked[0]] > _LEAST_LEAD * scores[ranked[1]])
        return ranked[0] if is_clear else None


def _prominence(name: Node) -> float:
    """How strongly a mention makes its product the subject of the passage."""
    is_written_as_name = not name.word["text"].islower() or "entity" in name.word
    if not heads_name(name) or all(map(is_abbreviation, name_words(name))) or not is_written_as_name:
        return 0
    if name.marker() in _RIVAL or (name.parent and name.relation == "nsubj" and name.parent.marker() in _RIVAL):
        return 0.1
    # A model is "the Accord", and its maker is "Honda".
    role = name.parent.relation if name.parent and name.relation == "conj" else name.relation
    return _ROLE_SALIENCE.get(role, 1) * (1.6 if is_determined(name) else 1)
