"""Posts and their summary, for a terminal or a pager."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from opinionkit.records.model import Opinion, Sentence
from opinionkit.records.tree import tree
from opinionkit.report.ansi import Pen, Styled, styled
from opinionkit.report.posts import NO_SIDE, WRITER, Post, evidence_words, holder_name, readable
from opinionkit.report.summary import Summary, separators_by_side
from opinionkit.report.view import View
from opinionkit.stance.paper.associations import Associations

_SIGNS = {"positive": "+", "negative": "-", "neutral": "="}
_MOST_EVIDENCE = 3
_EVIDENCE_LENGTH = 90
_MOST_ASPECTS = 6
_MOST_SEPARATORS = 12


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EVIDENCE_LENGTH else text[:_EVIDENCE_LENGTH].rsplit(" ", 1)[0] + "\u2026"


def _opinion_parts(opinion: Opinion) -> Iterator[Styled]:
    dim = ("conceded",) if opinion.get("conceded") else ()
    yield styled(readable(opinion["text"]), opinion.get("polarity", "neutral"), *dim)
    for number, target in enumerate(opinion.get("targets", ())):
        yield styled(", " if number else " \u2192 ", "faint")
        yield styled(_SIGNS[target["polarity"]], target["polarity"], *dim)
        yield styled(readable(target["text"]), *dim)
        for link, wording in ((target.get("refers_to"), ""), (target.get("owner"), "of ")):
            if link:
                yield styled(f" ({wording}{readable(link['text'])})", "faint")
    if (holder := holder_name(opinion)) not in (None, WRITER):
        yield from (styled(", held by ", "faint"), styled(holder or "", "holder"))
    if dim:
        yield styled(", conceded", "faint")


def _aspect_parts(aspects: Sequence[tuple[str, int, int]]) -> Iterator[Styled]:
    for number, (aspect, praised, attacked) in enumerate(aspects):
        yield styled(f"{', ' if number else ''}{aspect}")
        if praised:
            yield styled(f" +{praised}", "positive")
        if attacked:
            yield styled(f" -{attacked}", "negative")


def _tree_lines(sentence: Sentence, width: int) -> Iterator[str]:
    pending = [(node, "", "") for node in reversed(tree(sentence)) if not node.parent]
    while pending:
        node, branch, below = pending.pop()
        yield f"  {branch}{node.word['text']}  {node.upos} {node.deprel}"
        for child in reversed(node.children):
            is_last = child is node.children[-1]
            pending.append(
                (
                    child,
                    below + ("\u2514\u2500" if is_last else "\u251c\u2500"),
                    (below + ("  " if is_last else "\u2502 "))[:width],
                )
            )


class TerminalView(View):
    def __init__(self, width: int, has_colour: bool, trees: bool) -> None:
        self._pen, self._trees = Pen(width, has_colour), trees
        self._summaries: dict[str, Summary] = defaultdict(Summary)
        self._count = 0

    def _heading(self, post: Post) -> Iterator[Styled]:
        yield styled(str(post.record.get("id", f"#{self._count}")), "strong")
        if post.side is not None:
            names = post.debate.names if post.debate else ()
            yield styled(" \u00b7 ", "faint")
            yield styled(post.side, f"side{names.index(post.side)}" if post.side in names else "neutral")
        if post.confidence is not None:
            yield styled(f" {post.confidence:.0%}")
        if post.is_mistake:
            yield styled(f" (gold: {post.gold})", "negative")
        if post.debate:
            yield styled(f" \u00b7 {post.title}", "faint")

    def add(self, post: Post) -> str:
        self._count += 1
        self._summaries[post.title].add(post)
        paragraph = self._pen.paragraph
        marked = ((each.text, each.marks) for each in post.segments())
        body = marked if self._pen.has_colour else [styled(readable(post.text))]
        lines = [paragraph(self._heading(post)), paragraph(body, 2)]
        for opinion in post.record.get("opinions", ()):
            if opinion.get("targets") or "source" in opinion:
                lines.append(paragraph(_opinion_parts(opinion), 4, 2))
        for each in post.evidence[:_MOST_EVIDENCE] if post.side != NO_SIDE else ():
            words = _shortened(evidence_words(each))
            lines.append(
                paragraph([styled(f"{each['weight']:.2f} for {each['side']}, {each['kind']}: {words}", "faint")], 4, 2)
            )
        for sentence in post.record.get("sentences", ()) if self._trees else ():
            lines += map(self._pen.clipped, _tree_lines(sentence, self._pen.width))
        return "".join(lines) + "\n"

    def _summary(self, title: str, summary: Summary) -> Iterator[str]:
        paragraph = self._pen.paragraph
        right = f", {summary.labelled - summary.mistakes} of {summary.labelled} right" if summary.labelled else ""
        yield paragraph(
            [styled(title, "strong"), styled(f": {summary.posts:,} post{'s' * (summary.posts != 1)}{right}")]
        )
        for number, (side, count) in enumerate(summary.shares()):
            filled = round(min(20, self._pen.width // 3) * count / summary.posts)
            mark = "faint" if side == NO_SIDE else f"side{number % 2}"
            bar = styled("\u2588" * filled, mark), styled("\u00b7" * (min(20, self._pen.width // 3) - filled), "faint")
            yield paragraph([*bar, styled(f" {side} {count / summary.posts:.0%} ({count:,})")], 2)
        for side, aspects in summary.aspects_by_side(_MOST_ASPECTS):
            yield paragraph([styled(f"{'for ' * bool(summary.sides)}{side}: ", "faint"), *_aspect_parts(aspects)], 2, 2)
        for holder, _, aspects in summary.leading_holders(5):
            yield paragraph(
                [styled("held by ", "faint"), styled(f"{holder}: ", "holder"), *_aspect_parts(aspects)], 2, 2
            )

    def finish(self, table: Associations) -> str:
        paragraph = self._pen.paragraph
        blocks = ["".join(self._summary(title, summary)) for title, summary in self._summaries.items()]
        for counts in table:
            block = paragraph(
                [styled(" vs ".join(counts.debate.names), "strong"), styled(f": {counts.documents:,} documents")]
            )
            for number, (side, best) in enumerate(separators_by_side(counts, _MOST_SEPARATORS)):
                block += paragraph([styled(f"Points to {side}", f"side{number}")], 2)
                for each in best:
                    aspect = styled(f"{_SIGNS[each.polarity]}{each.target}", each.polarity)
                    block += paragraph(
                        [styled(f"{each.lean:.2f} "), aspect, styled(f" (count {each.sightings})", "faint")], 4
                    )
            blocks.append(block)
        return "\n".join(blocks)
