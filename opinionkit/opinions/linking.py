"""What the parse and the word order say about whether an expression goes with a target."""

from collections.abc import Iterator, Sequence

from opinionkit.records.model import Offsets, overlap
from opinionkit.records.tree import Forest, Node

_LONGEST_PATH = 5
_SEPARATORS = frozenset({",", ";", "-", "--", "(", ")", "and", "but", "or", "with", "than"})


def _between(first: Node, second: Node, others: Sequence[Node | None]) -> int:
    low, high = sorted((first.start, second.start))
    return min(2, sum(low < other.start < high for other in others if other))


def link_features(forest: Forest, expressions: Sequence[Offsets], targets: Sequence[Offsets]) -> Iterator[list[str]]:
    """The features of each expression with each target in turn."""
    heads, target_heads = ([forest.head(place) for place in places] for places in (expressions, targets))
    routes = [[head.route_to(other) if head and other else None for other in target_heads] for head in heads]
    lengths = [[len(route.up) + len(route.down) if route else 99 for route in row] for row in routes]
    for i, head in enumerate(heads):
        for j, target in enumerate(target_heads):
            if not (head and target and (route := routes[i][j])) or overlap(expressions[i], targets[j]):
                yield ["apart"]
                continue
            path = f"{route.up}{route.down}" if lengths[i][j] <= _LONGEST_PATH else "far"
            # A conjunct usually shares what its first conjunct has.
            core = [[relation for relation in part if relation != "conj"][:4] for part in (route.up, route.down)]
            low, high = sorted((head.index, target.index))
            gap = sorted({node.form for node in head.sentence[low + 1 : high]} & _SEPARATORS)
            is_after = target.index > head.index
            crossed = _between(head, target, heads), _between(head, target, target_heads)
            nearest = min(2, lengths[i][j] - min(lengths[i])), min(2, lengths[i][j] - min(row[j] for row in lengths))
            yield [
                f"path={path}",
                f"path,tag={path},{head.upos}",
                f"core={core}",
                f"core,nearest={core},{nearest}",
                f"nearest={nearest}",
                f"crossed={crossed},{is_after}",
                f"crossed,relation={crossed},{head.relation},{is_after}",
                f"crossed,nearest={crossed},{nearest}",
                f"distance={(high - low).bit_length()},{is_after}",
                f"relations={head.relation},{target.relation},{is_after}",
                *(f"gap={word},{is_after},{nearest[0] > 0}" for word in gap),
            ]
