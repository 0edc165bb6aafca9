"""The product and the aspect that a target stands for."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from opinionkit.records.cells import as_text
from opinionkit.records.lookup import find_field, find_name
from opinionkit.records.markup import plain
from opinionkit.records.model import Span, Target, Word
from opinionkit.records.validation import check_sentences
from opinionkit.stance.topics import normalized
from opinionkit.tally.names import NAMES_NOTHING, bare
from opinionkit.tally.posts import Post

OVERALL = "(overall)"
"""The aspect of an opinion about the product itself."""
_DEPENDENTS_WITHIN = 6
_POINTING = frozenset({"this", "these"})


class _Lists(NamedTuple):
    same: dict[str, str]
    whole: set[str]
    compound: set[str]
    none: set[str]


class Aspect(NamedTuple):
    """What a target is counted as."""

    product: str | None
    key: str
    """The same for all the words for one aspect."""
    word: str
    doubt: float = 0
    """How much the word is used as for a product: 1 as a name, and less as in "this blender"."""


@cache
def _lists() -> _Lists:
    lists = _Lists({}, set(), set(), set(NAMES_NOTHING))
    for line in files(__package__).joinpath("aspects.txt").read_text("utf-8").splitlines():
        kind, *words = (word.replace("_", " ") for word in line.split())
        if kind == "same:":
            lists.same.update(dict.fromkeys(words, words[0]))
        elif kind != "#":
            getattr(lists, kind.removesuffix(":")).update(words)
    return lists


class _Phrase(NamedTuple):
    """A span's text, its highest word if the post was parsed, and the words that depend on that one."""

    text: str
    head: Word | None
    dependents: list[Word]

    @property
    def is_name(self) -> bool:
        return self.head is not None and self.head["upos"] == "PROPN"


def _phrase(post: Post, place: Span) -> _Phrase:
    words, inside = post.words_around(place)
    tops = [i for i in inside if words[i]["head"] - 1 not in inside and words[i]["upos"] != "PUNCT"]
    if not tops:
        return _Phrase(place["text"], None, [])
    near = words[max(0, tops[-1] - _DEPENDENTS_WITHIN) : tops[-1]]
    return _Phrase(place["text"], words[tops[-1]], [word for word in near if word["head"] == tops[-1] + 1])


def _reviewed(post: Post) -> str | None:
    """What a review is of, if its record has a field for that."""
    name = find_name(post.record, "product")
    return as_text(find_field(post.record, name)).strip() or None if name else None


def _product_named(post: Post, phrase: _Phrase) -> str | None:
    """The topic that a phrase names or, when there are no topics, the name that it is."""
    if post.debate:
        return post.topic_named(phrase.text)
    if not phrase.is_name:
        return None
    name, reviewed = bare(phrase.text), _reviewed(post)
    return reviewed if reviewed and set(normalized(name).split()) & set(normalized(reviewed).split()) else name


def _product(post: Post, target: Target, phrase: _Phrase) -> str | None:
    """The product that an aspect is of: the one in its own phrase, its owner, or the only one in its sentence."""
    if product := post.topic_named(phrase.text):
        return product
    if "owner" in target:
        owner = _phrase(post, target["owner"])
        if (product := _product_named(post, owner)) or owner.is_name:
            return product
    if len(post.topics) < 2:
        return post.topics[0] if post.topics else _reviewed(post)
    sentence = post.sentence_at(target["start"])
    shown = plain(post.text[sentence["start"] : sentence["end"]])
    named = {mention.topic for mention in post.debate.mentions(shown)} if post.debate else set()
    return post.topics[named.pop()] if len(named) == 1 else None


def _with_modifier(post: Post, word: str, phrase: _Phrase) -> str:
    """The word, with the one before it where the two name one aspect, as in "battery life"."""
    before = phrase.dependents[-1] if phrase.dependents else None
    if not (before and phrase.head and before["end"] + 1 == phrase.head["start"]):
        return word
    both = f"{normalized(before['text'])} {word}"
    is_compound = word in _lists().compound and (before["deprel"], before["upos"]) == ("compound", "NOUN")
    return both if both in _lists().same or (is_compound and not post.topic_named(before["text"])) else word


def _aspect(post: Post, target: Target) -> Aspect | None:
    lists, phrase = _lists(), _phrase(post, target.get("refers_to", target))
    head, lemma = phrase.head, None if "refers_to" in target else target.get("lemma")
    word = normalized(lemma or (head["lemma"] if head else bare(phrase.text)))
    # "The Camry LE" is the product, and "the Camry engine" is not.
    is_product = (phrase.is_name and word not in lists.same) or post.topic_named(word)
    if (is_product or post.topic_called(bare(phrase.text))) and (product := _product_named(post, phrase)):
        return Aspect(product if post.debate or _reviewed(post) else target.get("name", product), OVERALL, word)
    if head and head["upos"] not in ("NOUN", "PROPN") and word not in lists.same:
        return None
    word = _with_modifier(post, word, phrase)
    # "The Camry is a bargain."
    if word in lists.whole or ("owner" in target and any(each["deprel"] == "cop" for each in phrase.dependents)):
        is_about_one = "owner" in target or post.topic_named(phrase.text) or len(post.topics) < 2
        return Aspect(_product(post, target, phrase) if is_about_one else None, OVERALL, word)
    if word in lists.none or not word[:1].isalpha():
        return None
    doubt = 1 if phrase.is_name else 0.8 * any(each["text"].lower() in _POINTING for each in phrase.dependents)
    product = _product(post, target, phrase)
    return Aspect(product, lists.same.get(word, word), word, 0 if word in lists.same else doubt)


def aspect_of(post: Post, target: Target) -> Aspect | None:
    """None for a pronoun that was not resolved, and for a word that is no aspect."""
    try:
        return _aspect(post, target)
    except KeyError, TypeError, AttributeError, IndexError:
        # Checking every word beforehand would take longer than all the counting.
        check_sentences(post.record["sentences"], post.text)
        raise
