"""A holder as it is written in a record."""

from bisect import bisect_right
from collections.abc import Sequence

from opinionkit.records.markup import Quotation
from opinionkit.records.model import Opinion, Source, phrase_at
from opinionkit.sources.atoms import Holder

_NOUN_PHRASE = frozenset({"det", "amod", "compound", "flat", "nummod", "nmod", "goeswith", "fixed"})


def written_source(text: str, holder: Holder, opinion: Opinion, quoted: Sequence[Quotation]) -> Source:
    index = bisect_right(quoted, opinion["start"], key=lambda quotation: quotation.start) - 1
    quotation = quoted[index] if index >= 0 and opinion["start"] < quoted[index].end else None
    if holder:
        phrase = holder.phrase(text, _NOUN_PHRASE)
        start, end, head = phrase["start"], phrase["end"], (holder.start, holder.end)
    elif quotation:
        # The writer of a quotation is someone else: the one it names, or else whoever its mark stands for.
        start, end = head = quotation.author or quotation.mark
    else:
        return {"kind": "writer"}
    source = phrase_at(text, start, end) | {"head": {"start": head[0], "end": head[1]}}
    if quotation:
        source["quoted"] = True
    return source
