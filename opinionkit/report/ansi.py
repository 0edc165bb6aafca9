"""Styled text, wrapped to a terminal's width."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from wcwidth import wcwidth

from opinionkit.printable import printable

_CODES = {
    "positive": "1;32",
    "negative": "1;31",
    "neutral": "1",
    "target": "4",
    "holder": "35",
    "conceded": "2",
    "quoted": "2;3",
    "faint": "2",
    "strong": "1",
    "side0": "1;36",
    "side1": "1;33",
    "side2": "1;34",
    "side3": "1;35",
}
_SIDE_COLOURS = 4
_SPACES = re.compile(r"[^\S\n]+")
_LINE = re.compile(r"\S(?:.*\S)?")

type Styled = tuple[str, tuple[str, ...]]


def styled(text: str, *marks: str) -> Styled:
    """Text with the names of its styles."""
    return text, marks


def side_mark(index: int) -> str:
    """The style of a debate's side."""
    return f"side{index % _SIDE_COLOURS}"


def _fitting(text: str, start: int, end: int, room: int) -> int:
    """Where the longest stretch from `start` that fits in `room` cells ends."""
    stretch = text[start : min(end, start + room)]
    if stretch.isascii():
        return start + len(stretch)
    return start + bisect_right(list(accumulate(max(0, wcwidth(character)) for character in stretch)), room)


def _lines(text: str, room: int) -> Iterator[tuple[int, int]]:
    """The span of each line. Only a word that is longer than a line is cut."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        while (cut := _fitting(text, start, end, room)) < end:
            space = text.rfind(" ", start, cut + 1)
            yield start, space if space > start else cut
            start = space + 1 if space > start else cut
        yield start, end


def _tidied(text: str) -> str:
    """Printable, with single spaces, and with its line breaks kept."""
    if text.isprintable() and "  " not in text:
        return text
    return "\n".join(map(printable, _SPACES.sub(" ", text).split("\n")))


def _painted(text: str, marks: tuple[str, ...]) -> str:
    if not (marks and text):
        return text
    is_dim = "conceded" in marks or "quoted" in marks
    codes = ";".join(_CODES[mark].removeprefix("1;") if is_dim else _CODES[mark] for mark in marks)
    return f"\x1b[{codes}m{text}\x1b[0m"


def _painted_lines(parts: Iterable[Styled], room: int) -> Iterator[str]:
    runs: list[Styled] = []
    for text, marks in parts:
        if tidy := _tidied(text).removeprefix(" " if runs and runs[-1][0][-1] == " " else ""):
            runs.append((tidy, marks))
    whole, edges = "".join(text for text, _ in runs), [0, *accumulate(len(text) for text, _ in runs)]
    for start, end in _lines(whole, room):
        yield "".join(
            _painted(whole[max(start, edges[run]) : min(end, edges[run + 1])], runs[run][1])
            for run in range(bisect_right(edges, start) - 1, bisect_right(edges, end - 1))
        )


class Pen:
    """Writes styled text, in colour or plain, within a width."""

    def __init__(self, width: int, has_colour: bool) -> None:
        self.width, self.has_colour = max(width, 20), has_colour

    def clipped(self, text: str) -> str:
        """One line, cut at the width."""
        text = printable(text[: self.width])
        return text[: _fitting(text, 0, len(text), self.width)] + "\n"

    def paragraph(self, parts: Iterable[Styled], indent: int = 0, hang: int = 0) -> str:
        """Lines after the first are indented by `hang` more."""
        room = self.width - indent - hang
        if self.has_colour:
            lines = list(_painted_lines(parts, room))
        else:
            whole = _tidied("".join([text for text, _ in parts]))
            lines = [whole[start:end] for start, end in _lines(whole, room)]
        return " " * indent + f"\n{' ' * (indent + hang)}".join(lines) + "\n" if lines else ""
