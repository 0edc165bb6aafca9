"""Reads a proper name off the parse: its words, its title, and the signs that it is a person's."""

from dataclasses import dataclass

from opinionkit.records.markup import plain
from opinionkit.records.tree import Node
from opinionkit.sources.names.words import HONORIFICS, NAME_SUFFIXES, TIMES, TITLES

_LONGEST_NAME = 12
_BRACKETS = str.maketrans("", "", '()[]"')
_PERSON_BY_TAG = {"PER": 1.0, "ORG": -0.4, "MISC": -0.4, "LOC": -1.0}


@dataclass
class ProperName:
    """One use of a name."""

    text: str
    """As its readers see it, without titles."""
    words: tuple[str, ...]
    """In lower case and without full stops."""
    titles: list[Node]
    tag: str | None
    """The parser's kind of entity."""
    has_article: bool
    personhood: float
    """Above zero when this use looks like a person's name."""

    @property
    def is_initials(self) -> bool:
        """Whether this use is an abbreviation that no person goes by, such as "the IRA" or "U.N."."""
        return self.text.isupper() and (self.has_article or ("." in self.text[:-1] and self.tag != "PER"))

    @property
    def honorific(self) -> str:
        """The "Mr" or "Mrs" before the name, as written, or nothing."""
        return next((title.word["text"] for title in self.titles if bare(title) in HONORIFICS), "")


def bare(node: Node) -> str:
    """A word in lower case, without full stops."""
    return node.form.replace(".", "")


def name_head(node: Node) -> Node:
    """The word that the rest of a name hangs from. A word outside a name is its own."""
    while node.parent and (
        node.relation in ("flat", "goeswith")
        or node.deprel == "nmod:desc"
        or (node.relation == "compound" and node.upos == node.parent.upos == "PROPN")
    ):
        node = node.parent
    return node


def _is_capitalised(node: Node) -> bool:
    return node.word["text"][0].isupper()


def _ends_name(head: Node, index: int) -> bool:
    """The parser may take a verb, or the party in "Ted Cruz, R-Texas", for more of a name."""
    node, following = head.sentence[index], head.sentence[min(index + 1, len(head.sentence) - 1)]
    if node.form in (",", "("):
        return bare(following) not in NAME_SUFFIXES
    # "Van", "bin" and "of" are short.
    return _is_capitalised(head) and node.word["text"].islower() and len(node.form) > 3


def _extent(head: Node, members: list[Node]) -> list[Node]:
    """The words from the first member to the last, and any that a hyphen joins to them."""
    sentence, near = head.sentence, [node.index for node in members if abs(node.index - head.index) < _LONGEST_NAME]
    first, last = min(near), max(near)
    last = next((i - 1 for i in range(head.index + 1, last + 1) if _ends_name(head, i)), last)

    def is_joined(left: int) -> bool:
        if left < 0 or left + 2 >= len(sentence) or sentence[left + 1].form != "-":
            return False
        before, after = sentence[left], sentence[left + 2]
        return before.end + 1 == after.start and before.upos == after.upos == "PROPN"

    return sentence[first - 2 * is_joined(first - 2) : last + 2 * is_joined(last) + 1]


def _organisation_words(head: Node) -> list[Node]:
    members = [head]
    for member in members:
        members += [
            child
            for child in member.children[:_LONGEST_NAME]
            if len(members) < _LONGEST_NAME
            and (
                child.relation == "flat" or child.upos == "PROPN" or (_is_capitalised(child) and "entity" in child.word)
            )
            and (
                child.relation in ("compound", "flat", "amod", "goeswith")
                or (
                    child.deprel == "nmod" and child.marker() in ("of", "for") and member.kid("det", "compound", "amod")
                )
            )
        ]
    return members


def proper_name(text: str, head: Node) -> ProperName | None:
    """The name that a word heads. None for a common noun, a date, or a title alone such as "the Prime Minister"."""
    signs = (head.upos == "PROPN") + _is_capitalised(head) + ("entity" in head.word)
    if signs < 2 or bare(head) in TIMES:
        return None
    flat, tag = [node for node in head.kids("flat", "goeswith") if node.index > head.index], head.word.get("entity")
    modifiers = head.kids("compound", "nmod:desc")
    titles = [node for node in modifiers if node.deprel == "nmod:desc" or bare(node) in TITLES]
    titles = [node for node in titles if node.index < head.index and bare(node) not in ("st", "general")]
    if flat or titles or tag == "PER":
        given = [node for node in modifiers if node not in titles and node.word.get("entity", "PER") == "PER"]
        after_titles = max((title.index for title in titles), default=-1)
        nodes = _extent(head, [head, *flat, *(node for node in given if node.index > after_titles and not flat)])
        # Some parsers make the title the head of the name.
        while len(nodes) > 1 and bare(nodes[0]) in TITLES:
            titles.append(nodes.pop(0))
    else:
        nodes = _extent(head, _organisation_words(head))
    if bare(head) in TITLES and not flat and not any(bare(title) in HONORIFICS for title in titles):
        return None
    shown = " ".join(plain(text[nodes[0].start : nodes[-1].end]).translate(_BRACKETS).split())
    words = tuple(shown.casefold().replace(".", "").replace(",", "").split())
    if not words or (len(words) == 1 and words[0] in NAME_SUFFIXES):
        return None
    has_article = head.kid("det", "nmod:poss") is not None
    personhood = _PERSON_BY_TAG.get(tag or "", 0.1) + 0.6 * bool(flat) - 1.5 * has_article
    personhood += 3 * any(bare(title) in TITLES for title in titles)
    return ProperName(shown, words, titles, tag, has_article, personhood)
