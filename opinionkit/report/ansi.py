"""Styled text, wrapped to a terminal's width."""

import re
from collections.abc import Iterable, Iterator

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
}
_WORDS = re.compile(r"\n|[^\S\n]+|\S+")

Styled = tuple[str, tuple[str, ...]]


def styled(text: str, *marks: str) -> Styled:
    return text, marks


def _cells(text: str) -> int:
    return len(text) if text.isascii() else sum(max(0, wcwidth(character)) for character in text)


class Pen:
    def __init__(self, width: int, has_colour: bool) -> None:
        self.width, self._has_colour = max(width, 20), has_colour

    def _painted(self, text: str, marks: tuple[str, ...]) -> str:
        if not (marks and self._has_colour):
            return text
        is_dim = "conceded" in marks or "quoted" in marks
        codes = ";".join(_CODES[mark].removeprefix("1;") if is_dim else _CODES[mark] for mark in marks)
        return f"\x1b[{codes}m{text}\x1b[0m"

    def _pieces(self, parts: Iterable[Styled], room: int) -> Iterator[Styled]:
        for text, marks in parts:
            for word in _WORDS.findall(text):
                if word.isspace():
                    yield "\n" if word == "\n" else " ", marks
                else:
                    step = room if word.isascii() else room // 2
                    yield from ((printable(word[i : i + step]), marks) for i in range(0, len(word), step))

    def clipped(self, text: str) -> str:
        """One line, cut at the width."""
        text = printable(text[: self.width])
        while _cells(text) > self.width:
            text = text[:-1]
        return text + "\n"

    def paragraph(self, parts: Iterable[Styled], indent: int = 0, hang: int = 0) -> str:
        """Lines after the first are indented by `hang` more."""
        room = self.width - indent - hang
        lines: list[list[Styled]] = [[]]
        used = 0
        for text, marks in self._pieces(parts, room):
            line = lines[-1]
            if text == "\n":
                lines.append([])
                used = 0
            elif text != " " or (line and line[-1][0] != " "):
                if text != " " and used + _cells(text) > room:
                    # Punctuation stays with the word before it.
                    cut = next((i + 1 for i in range(len(line) - 1, -1, -1) if line[i][0] == " "), len(line))
                    used = sum(_cells(piece) for piece, _ in line[cut:])
                    cut, used = (cut, used) if used + _cells(text) <= room else (len(line), 0)
                    lines[-1:] = [line[:cut], line[cut:]]
                lines[-1].append((text, marks))
                used += _cells(text)
        trimmed = [line[:-1] if line[-1][0] == " " else line for line in lines if line]
        return "".join(
            " " * (indent + hang * bool(number)) + "".join(self._painted(*piece) for piece in line) + "\n"
            for number, line in enumerate(trimmed)
        )
