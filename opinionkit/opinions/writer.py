"""Telling the writer's own opinions from those that a text reports or quotes."""

from collections.abc import Iterable, Iterator

from opinionkit.records.model import Opinion, Record, Regions, Target
from opinionkit.syntax.pronouns import is_first_person


def is_someone_elses(opinion: Opinion) -> bool:
    """Whether op-sources found a holder who is not the writer."""
    source = opinion.get("source")
    if not source or source["kind"] == "writer":
        return False
    return bool(source.get("quoted")) or not is_first_person(source["text"])


def writers_targets(record: Record, quoted: Iterable[tuple[int, int]]) -> Iterator[tuple[Opinion, Target]]:
    """The targets of the writer's own opinions, outside the `quoted` spans."""
    regions = Regions(quoted)
    for opinion in record.get("opinions", ()):
        if not is_someone_elses(opinion) and not regions.hold(opinion["start"]):
            yield from ((opinion, target) for target in opinion.get("targets", ()))
