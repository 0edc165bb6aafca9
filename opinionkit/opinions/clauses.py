"""Concessions by the parse: the clause that a connective gives way on, wherever it stands."""

from collections.abc import Iterator
from itertools import pairwise

from opinionkit.records.tree import Forest, Node

_SUBORDINATORS = frozenset({"although", "though", "tho", "albeit", "despite", "notwithstanding"})
_OF_TIME_TOO = frozenset({"while", "whilst", "whereas"})
_COORDINATORS = frozenset({"but", "yet"})
_ADVERBS = frozenset({"however", "nevertheless", "nonetheless", "though", "tho"})
_ADMISSIONS = frozenset({"admittedly", "granted"})
_CUES = _SUBORDINATORS | _OF_TIME_TOO | _COORDINATORS | _ADVERBS | _ADMISSIONS | {"even", "spite", "still", "matter"}


def _extent(head: Node) -> tuple[int, int]:
    members = [head]
    for member in members:
        members += member.children
    return min(member.start for member in members), max(member.end for member in members)


def _is_of_time(clause: Node) -> bool:
    """A clause like "while I was typing" tells when. A "while" after its main clause tells when, or only contrasts."""
    is_ongoing = clause.upos == "VERB" and clause.form.endswith(("ing", "ed")) and not clause.kid("aux:pass")
    is_somewhere = bool(clause.kid("case")) or clause.upos == "ADV"
    return (
        is_ongoing
        or is_somewhere
        or not clause.kid("nsubj", "expl")
        or not clause.parent
        or clause.index > clause.parent.index
    )


def _corrects(first: Node, second: Node) -> bool:
    """Whether a "but" only corrects or adds, as in "not slow but fast" and "not only fast but small"."""
    before = [word.form for word in first.sentence[max(0, first.index - 8) : first.index]]
    if any(pair in (("not", "only"), ("not", "just")) for pair in pairwise(before)):
        return True
    return not second.kid("nsubj", "aux", "cop") and second.upos != "VERB" and bool({"not", "n't"} & set(before[-4:]))


def _conceded_clause(cue: Node) -> Node | None:
    """The clause or phrase that this word itself marks as conceded."""
    head = cue.parent
    following = cue.sentence[cue.index + 1].form if cue.index + 1 < len(cue.sentence) else ""
    if cue.form == "even" and following in ("if", "when"):
        return cue.sentence[cue.index + 1].parent
    if cue.form == "spite" and following == "of":
        return head.parent if head and cue.relation == "fixed" else cue
    if cue.form == "matter" and cue.index and cue.sentence[cue.index - 1].form == "no":
        return cue if cue.parent else None
    if head and cue.relation in ("mark", "case"):
        return head if cue.form in _SUBORDINATORS or (cue.form in _OF_TIME_TOO and not _is_of_time(head)) else None
    return None


def _denies_what_precedes(cue: Node) -> bool:
    if cue.form in _COORDINATORS and cue.relation == "cc":
        return True
    if cue.form in ("still", "yet"):
        return cue.index == 0
    # "However good it is" is not the adverb that links sentences.
    is_of_degree = cue.parent is not None and cue.parent.index == cue.index + 1 and cue.parent.upos in ("ADJ", "ADV")
    return cue.form in _ADVERBS and cue.relation not in ("mark", "case") and not is_of_degree


def clause_concessions(forest: Forest) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that the writer concedes, by the parse."""
    for index, sentence in enumerate(forest.sentences):
        for position in [i for i, word in enumerate(sentence["words"]) if word["text"].lower() in _CUES]:
            cue = forest.tree(index)[position]
            if clause := _conceded_clause(cue):
                yield _extent(clause)
            elif cue.form in _ADMISSIONS and position == 0:
                turn = next((word.start for word in cue.sentence if word.form in _COORDINATORS), sentence["end"])
                yield sentence["start"], turn
            elif _denies_what_precedes(cue) and (second := cue.parent or cue):
                first = second.parent if second.relation in ("conj", "parataxis", "advcl") else None
                if first and first.index < position:
                    if not _corrects(first, second):
                        yield _extent(first)[0], min(cue.start, _extent(second)[0])
                elif index and (position < 3 or cue.form not in _COORDINATORS):
                    yield forest.sentences[index - 1]["start"], forest.sentences[index - 1]["end"]
