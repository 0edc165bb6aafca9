"""Concessions as the 2009 paper finds them (section 3.4): by splitting a sentence at a connective."""

from collections.abc import Iterator

from opinionkit.records.tree import Forest

# The Penn Discourse Treebank's connectives for Concession and Contra-expectation, less those such as "and" and
# "when" that seldom have that sense.
CONNECTIVES = (
    ("even", "if"),
    ("even", "though"),
    ("even", "when"),
    ("even", "as"),
    ("on", "the", "other", "hand"),
    ("although",),
    ("but",),
    ("however",),
    ("nevertheless",),
    ("nonetheless",),
    ("regardless",),
    ("still",),
    ("though",),
    ("whereas",),
    ("while",),
    ("yet",),
)
_FIRST_WORDS = frozenset(connective[0] for connective in CONNECTIVES)


def split_concessions(forest: Forest) -> Iterator[tuple[int, int]]:
    """What stands before a connective is conceded; after an opening one, what stands before the first comma."""
    for sentence in forest.sentences:
        words = sentence["words"]
        forms = [word["text"].lower() for word in words]
        for index, form in enumerate(forms):
            if form in _FIRST_WORDS and any(tuple(forms[index : index + len(each)]) == each for each in CONNECTIVES):
                if any(word["upos"] != "PUNCT" for word in words[:index]):
                    yield sentence["start"], words[index]["start"]
                elif "," in forms[index:]:
                    yield sentence["start"], words[forms.index(",", index)]["start"]
                break
