"""What holders and targets are called in a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache

from opinionkit.opinions.animacy import animate_nouns
from opinionkit.opinions.writer import is_someone_elses
from opinionkit.records.model import Opinion, Target
from opinionkit.stance.topics import normalized
from opinionkit.syntax.pronouns import PERSONAL_PRONOUNS
from opinionkit.tally.posts import one_line

WRITER = "the writer"
NAMES_NOTHING = PERSONAL_PRONOUNS | frozenset(
    "this that these those who whom whose which what one ones other others some any all both each either many most "
    "thing things something anything everything nothing someone anyone everyone somebody anybody everybody "
    "there here".split()
)
"""Pronouns and the like, which make no row unless they were resolved."""
_TRIMMED = re.compile(r"^(?:the|an?|this|that|these|those|my|our|your|his|her|its|their) |'s$", re.IGNORECASE)
_PASSING = re.compile("^(?:new|latest|recent|current|own|whole|entire|same) ")
_MIDDLE_INITIAL = re.compile(r"(?<=[a-z]) [A-Z]\.(?= [A-Z])")
# "Mexico" is not short for "New Mexico", and "Mr Blair" is no fuller than "Blair".
_NO_FIRST_NAMES = frozenset(
    "New North Northern South Southern East Eastern West Western Central Latin Mr Mrs Ms Miss Dr".split()
)
# One full name must have this much of the use of all that end alike.
_CLEAR_MAJORITY = 0.75
# One George Washington does not claim a hundred Washingtons.
_LEAST_OF_SURNAME = 0.2


@lru_cache(maxsize=1 << 14)
def bare(phrase: str) -> str:
    """A phrase without markup, article or possessive."""
    return _TRIMMED.sub("", one_line(phrase))


def holder_name(opinion: Opinion) -> str | None:
    """The `name` of an opinion's source, or else its words. None when it has no source."""
    if not (source := opinion.get("source")):
        return None
    if source.get("name"):
        return source["name"]
    if not is_someone_elses(opinion):
        return WRITER
    if not source.get("quoted"):
        return one_line(source["text"])
    if source["text"][0].isalnum():
        return f"{source['text']} (quoted)"
    return "a quoted post" if source["text"][0] in ">[<&" else "someone quoted"


def target_name(target: Target) -> str:
    """The `name` of a target, or else the words of what it refers to."""
    return target.get("name") or _PASSING.sub("", bare(target.get("refers_to", target)["text"]))


def is_unresolved(name: str) -> bool:
    """Whether a name is only a pronoun. "US" and "WHO" are names."""
    return name.lower() in NAMES_NOTHING and not (name.isupper() and len(name) > 1)


@lru_cache(maxsize=1 << 14)
def _key(name: str) -> str:
    return normalized(_MIDDLE_INITIAL.sub("", bare(name)))


@lru_cache(maxsize=1 << 14)
def _surname(name: str) -> str | None:
    """The key of the last word of a proper name that has several."""
    *first, last = name.split() or [""]
    is_full = (
        first and first[0].rstrip(".") not in _NO_FIRST_NAMES and all(word[0].isupper() for word in (*first, last))
    )
    return normalized(last) if is_full else None


def printed_names(uses: Mapping[str, int]) -> dict[str, str]:
    """For each spelling, the commonest one of that name. "Blair" becomes "Tony Blair" unless there are other Blairs."""
    printed: dict[str, str] = {}
    totals: dict[str, int] = defaultdict(int)
    for name in sorted(sorted(uses), key=uses.__getitem__, reverse=True):
        printed.setdefault(_key(name), name)
        totals[_key(name)] += uses[name]
    fuller: dict[str, Counter[str]] = defaultdict(Counter)
    for key, name in printed.items():
        if (surname := _surname(name)) in printed:
            fuller[surname][name] = totals[key]
    for key, names in fuller.items():
        [(name, count)] = names.most_common(1)
        is_plural = key.endswith("s") and key[:-1] in animate_nouns()
        is_surname = printed[key][0].isupper() and not is_plural
        if is_surname and count >= _CLEAR_MAJORITY * names.total() and count >= _LEAST_OF_SURNAME * totals[key]:
            printed[key] = name
    return {name: printed[_key(name)] for name in uses}
