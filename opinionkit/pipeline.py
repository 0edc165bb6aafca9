"""The default pipeline in one call."""

from collections.abc import Iterable
from functools import reduce

from opinionkit.errors import InputError
from opinionkit.opinions.concede import Concede
from opinionkit.opinions.pair import Pair
from opinionkit.records.model import Record
from opinionkit.records.stage import Stage
from opinionkit.sources.stage import Sources
from opinionkit.stance.side import Side
from opinionkit.stance.topics import TopicNames
from opinionkit.syntax.parse import Parse


def analyze(
    texts: Iterable[str],
    topics: TopicNames | None = None,
    *,
    sources: bool = False,
    force: bool = False,
    threads: int | None = None,
) -> list[Record]:
    """A record for each text, as from `op-parse | op-pair | op-concede | op-side`.

    Without `topics` no side is chosen. With `sources`, op-sources runs too.
    """
    if isinstance(texts, str):
        raise InputError("analyze takes a list of texts; put the one text in a list")
    stages: list[Stage] = [Parse(threads=threads), Pair(threads=threads), Concede()]
    stages += [Sources(threads=threads)] if sources else []
    stages += [Side(topics=topics, force=force, threads=threads)] if topics else []
    records: Iterable[Record] = ({"text": text} for text in texts)
    return list(reduce(lambda earlier, stage: stage(earlier), stages, records))
