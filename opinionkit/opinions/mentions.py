"""The nouns and names of one record, each with the kind of thing that it stands for."""

import re
from collections import Counter, defaultdict
from functools import cached_property

from opinionkit.opinions.gender import name_gender, noun_gender
from opinionkit.opinions.nouns import Kind, name_personhood, noun_kind
from opinionkit.records.model import Regions
from opinionkit.records.tree import Forest, Node
from opinionkit.syntax.pronouns import FEMININE, FIRST_PERSON_SINGULAR, MASCULINE
from opinionkit.syntax.quotes import direct_quotations

_NAME_PARTS = ("compound", "flat", "goeswith", "nummod", "nmod:desc")
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "sir", "lord", "lady", "sen", "gov", "rep"})
_DETERMINERS = frozenset({"a", "an", "the", "my", "our", "this"})
_PLACING = frozenset({"in", "to", "at", "from", "near", "across", "around", "through"})
_GREETED = frozenset({"vocative", "discourse"})
# A name as near as this to a typical noun is of its kind, as "Senate" and "Iowa" are.
_SAME_KIND = 0.5
_PERSONAL_SIGNS_A_SENTENCE = 0.12
# "V6", "ABS" and "mpg" are tagged as names, but are more often parts or measures.
_ABBREVIATION = re.compile(r"[A-Z&]{1,4}s?|\w?\d[\w.-]{0,2}|\w{1,2}")


def is_name(word: Node) -> bool:
    """Whether a word is a proper noun, or is written and used as one."""
    if word.upos == "PROPN":
        return True
    if word.upos != "NOUN" or not word.index or not word.word["text"].istitle():
        return False
    # A headline capitalizes its ordinary words too.
    return "entity" in word.word or word.sentence[word.index - 1].word["text"].lower() in _DETERMINERS


def is_abbreviation(word: Node) -> bool:
    """Whether a name is only a few capitals or digits."""
    return bool(_ABBREVIATION.fullmatch(word.word["text"]))


def name_words(head: Node) -> list[Node]:
    """The proper nouns that make up a name."""
    return [head, *(child for child in head.kids(*_NAME_PARTS) if is_name(child))]


def _is_part(word: Node) -> bool:
    return word.relation in _NAME_PARTS or word.deprel in _NAME_PARTS


def heads_name(word: Node) -> bool:
    """Whether a word is the head of a name, and not one of its other words."""
    return is_name(word) and not (_is_part(word) and word.parent and is_name(word.parent))


def is_determined(head: Node) -> bool:
    """Whether a noun has "the", "my" or the like, as a product's name often has and a person's has not."""
    return bool(head.kid("det", "nmod:poss", "nummod"))


def _votes(head: Node) -> Counter[Kind]:
    """What one mention suggests of its name."""
    words, votes = name_words(head), Counter[Kind]({"product": 2})
    entities = {word.word.get("entity") for word in words}
    modifiers = [head, *head.kids(*_NAME_PARTS)]
    if len(modifiers) > 1 and any(word.form.rstrip(".") in _TITLES for word in modifiers):
        votes["person"] += 20
    for word in words:
        kind, cosine = noun_kind(word.lemma)
        if cosine > _SAME_KIND and kind in ("person", "group", "place", "time"):
            votes[kind] += 8
    if is_determined(head):
        votes["product"] += 4
    elif (personhood := max(name_personhood(word.form) for word in words) + 0.55 * ("PER" in entities)) > 0.2:
        votes["person"] += round(3 + 3 * personhood)
    if not is_determined(head) and "LOC" in entities and head.marker() in _PLACING:
        votes["place"] += 4
    if head.relation in _GREETED or (head.relation == "nsubj" and head.parent and head.parent.lemma == "say"):
        votes["group" if "ORG" in entities or is_determined(head) else "person"] += 5
    return votes


class Mentions:
    """Tells a record's people from its products and other things."""

    def __init__(self, text: str, forest: Forest) -> None:
        self._text, self.forest = text, forest

    @cached_property
    def quoted(self) -> Regions:
        """The record's direct quotations."""
        return Regions((quotation["start"], quotation["end"]) for quotation in direct_quotations(self._text))

    @cached_property
    def is_personal(self) -> bool:
        """Whether the writer often speaks of "I" or of "this book", as in a review or a post and not in a report."""
        signs = sum(
            not self.quoted.hold(word.start)
            for index in range(len(self.forest.sentences))
            for word in self.forest.tree(index)
            if word.form in FIRST_PERSON_SINGULAR
            or (word.form == "this" and word.parent and noun_kind(word.parent.lemma)[0] == "product")
        )
        # A short extract may start or end inside a quotation.
        is_extract = len(self.forest.sentences) < 3 and any(mark in self._text for mark in '"\u201c\u201d')
        return not is_extract and signs >= _PERSONAL_SIGNS_A_SENTENCE * len(self.forest.sentences)

    @cached_property
    def is_report(self) -> bool:
        """Whether the record is like news: not personal, and with many of its names those of people and groups."""
        kinds = Counter(map(self.kind, self.names))
        return 2 * (kinds["person"] + kinds["group"]) > kinds["product"] and not self.is_personal

    @cached_property
    def names(self) -> list[Node]:
        """The head of each name, in order."""
        trees = map(self.forest.tree, range(len(self.forest.sentences)))
        return [word for tree in trees for word in tree if heads_name(word)]

    @cached_property
    def _name_votes(self) -> dict[str, Counter[Kind]]:
        """The entity tags of one mention are often wrong, so all the mentions of a word vote."""
        votes: dict[str, Counter[Kind]] = defaultdict(Counter)
        for head in self.names:
            own = _votes(head)
            for word in name_words(head):
                votes[word.lemma].update(own)
        return votes

    def kind(self, head: Node) -> Kind:
        """What a noun or name stands for. A name that is of no other kind is a product, or its maker."""
        if is_name(head) and (votes := self._name_votes.get(head.lemma)):
            return votes.most_common(1)[0][0]
        return noun_kind(head.lemma)[0]

    @cached_property
    def _name_genders(self) -> dict[str, float]:
        """By the titles and first names that each word of a name is seen with."""
        genders: dict[str, float] = defaultdict(float)
        for head in self.names:
            words = name_words(head)
            titled = sum(noun_gender(word.form.rstrip(".")) for word in head.kids("nmod:desc", "compound"))
            gender = titled or name_gender(head.form) * (1 if head.kid("flat") else 0.5)
            for word in words:
                genders[word.lemma] += gender
        return genders

    def gender(self, head: Node) -> float:
        """Above 0 for a woman, below for a man, and near 0 where the record does not tell."""
        return self._name_genders.get(head.lemma, 0) if is_name(head) else noun_gender(head.lemma)

    def is_person(self, word: Node) -> bool:
        """Whether a word heads the name of a person, is a noun for one, or is "he" or "she"."""
        if word.upos == "PRON":
            return word.form in MASCULINE or word.form in FEMININE
        is_head = heads_name(word) or (word.upos == "NOUN" and not _is_part(word))
        return is_head and self.kind(word) == "person"
