"""Posts and their summary, for a terminal or a pager."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from opinionkit.records.model import Opinion, Sentence
from opinionkit.records.tree import tree
from opinionkit.records.validation import sound_evidence
from opinionkit.report.ansi import Pen, Styled, side_mark, styled
from opinionkit.report.marks import confidence, evidence_words, is_mistake, segments
from opinionkit.report.separators import separators_by_side
from opinionkit.report.summary import DebateSummary, Summary, lists_by
from opinionkit.report.view import View
from opinionkit.stance.paper.associations import Associations
from opinionkit.tally.names import WRITER, holder_name
from opinionkit.tally.posts import NO_SIDE, Post, readable
from opinionkit.tally.reasons import reasons_of
from opinionkit.tally.sides import interval_note
from opinionkit.tally.table import Row

_SIGNS = {"positive": "+", "negative": "-", "neutral": "="}
_MOST_EVIDENCE = 3
_EVIDENCE_LENGTH = 90
_MOST_ROWS = 6
_MOST_PRODUCTS = 20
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


def _verdict_parts(rows: Sequence[Row], column: str) -> Iterator[Styled]:
    for number, row in enumerate(rows[:_MOST_ROWS]):
        yield styled(f"{', ' if number else ''}{row.cells[column]}")
        if praised := row.cells["praise"]:
            yield styled(f" +{praised}", "positive")
        if attacked := row.cells["attack"]:
            yield styled(f" -{attacked}", "negative")
    if len(rows) > _MOST_ROWS:
        yield styled(f", and {len(rows) - _MOST_ROWS:,} more", "faint")


def _for(side: object) -> str:
    return str(side) if side in ("for", "against") else f"for {side}"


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
    """Each post as it comes, and then what each debate adds up to."""

    def __init__(self, summary: Summary, width: int, has_colour: bool, trees: bool) -> None:
        self._summary, self._pen, self._trees = summary, Pen(width, has_colour), trees

    def _heading(self, post: Post) -> Iterator[Styled]:
        yield styled(post.id, "strong")
        if post.side is not None:
            yield styled(" \u00b7 ", "faint")
            yield styled(post.side, side_mark(post.sides.index(post.side)) if post.side in post.sides else "neutral")
        if (probability := confidence(post)) is not None:
            yield styled(f" {probability:.0%}")
        if is_mistake(post):
            yield styled(f" (gold: {post.gold})", "negative")
        if post.debate:
            yield styled(f" \u00b7 {post.title}", "faint")

    def add(self, post: Post) -> str:
        self._summary.add(post)
        paragraph = self._pen.paragraph
        marked = ((each.text, each.marks) for each in segments(post))
        body = marked if self._pen.has_colour else [styled(readable(post.text))]
        lines = [paragraph(self._heading(post)), paragraph(body, 2)]
        for opinion in post.record.get("opinions", ()):
            if opinion.get("targets") or "source" in opinion:
                lines.append(paragraph(_opinion_parts(opinion), 4, 2))
        notes = [
            f"{each['weight']:.2f} {_for(each['side'])}, {each['kind']}: {_shortened(evidence_words(each))}"
            for each in (sound_evidence(post.record)[:_MOST_EVIDENCE] if post.side != NO_SIDE else ())
        ]
        notes += [f"reason: {_shortened(each['label'])}" for each in reasons_of(post) or ()]
        lines += [paragraph([styled(note, "faint")], 4, 2) for note in notes]
        for sentence in post.record.get("sentences", ()) if self._trees else ():
            lines += map(self._pen.clipped, _tree_lines(sentence, self._pen.width))
        return "".join(lines) + "\n"

    def _bars(self, rows: Sequence[Row], indent: int, marks_uncorrected: bool) -> Iterator[str]:
        length = min(20, self._pen.width // 3)
        for number, cells in enumerate(row.cells for row in rows):
            filled, mark = round(length * cells["share"]), side_mark(number) if cells["side"] else "faint"
            parts = [styled("\u2588" * filled, mark), styled("\u00b7" * (length - filled), "faint")]
            parts.append(styled(f" {cells['side'] or NO_SIDE} {cells['share']:.0%} ({cells['count']:,})"))
            star = " *" * (marks_uncorrected and not cells["corrected"])
            parts.append(styled(f" {cells['low']:.0%} to {cells['high']:.0%}{star}", "faint"))
            yield self._pen.paragraph(parts, indent)

    def _findings(self, found: DebateSummary) -> Iterator[str]:
        paragraph = self._pen.paragraph
        right = f", {found.labelled - found.mistakes} of {found.labelled} right" if found.labelled else ""
        yield paragraph(
            [styled(found.title, "strong"), styled(f": {found.posts:,} post{'s' * (found.posts != 1)}{right}")]
        )
        has_corrected = any(row.cells["corrected"] for row in found.sides)
        yield from self._bars(found.sides, 2, has_corrected)
        for group, rows in groupby(found.groups, lambda row: row.group):
            yield paragraph([styled(", ".join(name or "(blank)" for name in group), "strong")], 2)
            yield from self._bars(list(rows), 4, has_corrected)
        if found.sides:
            yield paragraph([styled(interval_note(found.sides, found.groups), "faint")], 2)
        for side, own in lists_by(found.reasons, "side"):
            yield paragraph([styled(f"Reasons {_for(side)}", "strong")], 2)
            for row in own[:_MOST_ROWS]:
                yield paragraph([styled(f"{row.cells['reason']} ({row.cells['count']:,})")], 4, 2)
            if len(own) > _MOST_ROWS:
                yield paragraph([styled(f"and {len(own) - _MOST_ROWS:,} more", "faint")], 4)
        products = lists_by(found.aspects, "product", largest_first=True)
        for product, own in products[:_MOST_PRODUCTS]:
            yield paragraph([styled(f"{product or 'aspects'}: ", "faint"), *_verdict_parts(own, "aspect")], 2, 2)
        if len(products) > _MOST_PRODUCTS:
            yield paragraph([styled(f"and {len(products) - _MOST_PRODUCTS:,} more products", "faint")], 2)
        holders = lists_by(found.holders, "holder", largest_first=True)
        for holder, own in holders[:_MOST_ROWS]:
            name = styled("held by ", "faint"), styled(f"{holder}: ", "holder")
            yield paragraph([*name, *_verdict_parts(own, "target")], 2, 2)
        if len(holders) > _MOST_ROWS:
            yield paragraph([styled(f"and {len(holders) - _MOST_ROWS:,} more holders", "faint")], 2)

    def finish(self, table: Associations) -> str:
        paragraph = self._pen.paragraph
        blocks = ["".join(self._findings(found)) for found in self._summary.findings().values()]
        for counts in table:
            block = paragraph([styled(counts.debate.title, "strong"), styled(f": {counts.documents:,} documents")])
            for number, (side, best) in enumerate(separators_by_side(counts, _MOST_SEPARATORS)):
                block += paragraph([styled(f"Points to {side}", side_mark(number))], 2)
                for each in best:
                    aspect = styled(f"{_SIGNS[each.polarity]}{each.target}", each.polarity)
                    block += paragraph(
                        [styled(f"{each.lean:.2f} "), aspect, styled(f" (count {each.sightings})", "faint")], 4
                    )
            blocks.append(block)
        if labels := self._summary.made_with.labels():
            blocks.append("".join(paragraph([styled(line, "faint")], 0, 2) for line in ["Made with", *labels]))
        return "\n".join(blocks)
