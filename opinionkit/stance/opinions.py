"""What a post's opinions say about its side, before any weights."""

from collections.abc import Iterator

from opinionkit.opinions.writer import writers_targets
from opinionkit.records.model import SIGNS, Opinion, Record, Target, span
from opinionkit.stance.clues import Clue, Spans
from opinionkit.stance.paper.associations import Table
from opinionkit.stance.topics import Debate

# A pair that was seen once counts for a tenth of one that is always on the same side.
SMOOTHING = 9


def target_clue(
    text: str, debate: Debate, opinion: Opinion, target: Target, kind: str, side: int | None, strength: float = 1
) -> Iterator[Clue]:
    """The clue for a side, if there is one. A conceded opinion counts against it (Somasundaran and Wiebe, 3.4)."""
    is_conceded = opinion.get("conceded", False)
    if side is not None and (side := debate.side_favoured(side, not is_conceded)) is not None:
        places = span(text, opinion["start"], opinion["end"]), span(text, target["start"], target["end"])
        yield Clue(kind, side, strength, *places, is_conceded)


def opinion_clues(record: Record, debate: Debate, quoted: Spans, table: Table | None) -> list[Clue]:
    """The writer's opinions about a topic, its parts, and the aspects that go with it."""
    clues: list[Clue] = []
    for opinion, target in writers_targets(record, quoted):
        # The light that a sentence puts someone in is too often wrong to be evidence.
        if not SIGNS[target["polarity"]] or opinion.get("rule") == "portrayal":
            continue
        for kind, meant in (
            ("opinion", target),
            ("reference", target.get("refers_to")),
            ("aspect", target.get("owner")),
        ):
            if meant and (topic := debate.topic_named(meant["text"])) is not None:
                side = debate.side_favoured(topic, target["polarity"] == "positive")
                clues += target_clue(record["text"], debate, opinion, target, kind, side)
                break
        else:
            first, second = table.support(target, SMOOTHING) if table else (0, 0)
            side = None if first == second else int(second > first)
            clues += target_clue(record["text"], debate, opinion, target, "association", side, abs(first - second))
    # A writer's opinions repeat one another, so n of them count as the root of n.
    return [clue.scaled(len(clues) ** -0.5) for clue in clues]
