"""Splits a rule file into lines of tokens, and reports errors at a token."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from opinionkit.errors import InputError

_LINE_BREAK = re.compile(r"\r\n?|\n")
_TOKEN = re.compile(
    r"""
      (?P<end>\r\n?|\n|\Z)
    | (?P<space>[^\S\r\n]|[\ufeff\u200b]|/\*(?s:.*?)\*/)
    | (?P<comment>(?:\#|//)[^\r\n]*)
    | (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<name>[^\W\d]\w*)
    | (?P<constant>'(?:[^'\\\r\n]|\\[^\r\n])*'|"(?:[^"\\\r\n]|\\[^\r\n])*")
    | (?P<symbol>&&|\|\||->|>>|<-|<<|<=|>=|==|!=|~=|/(?!\*)|[-+*&|!~=^:.,()])
    | (?P<stray>.)
    """,
    re.VERBOSE,
)
_SYNONYMS = {"&&": "&", "||": "|", ">>": "->", "<<": "<-", "~": "!", "~=": "!="}
_STRAY_CAUSES = {
    **dict.fromkeys("'\"", "this quote is never closed"),
    **dict.fromkeys("<>", "strict inequalities are not supported; use <= or >="),
    "/": "this comment is never closed",
    "{": "filter clauses are not supported",
    "@": "coefficient functions are not supported",
}


@dataclass(frozen=True)
class Token:
    """A word, number, constant or symbol of a rule file, with its place there."""

    kind: str  # "number", "name", "constant", "end", or the symbol itself in its one standard spelling.
    text: str
    offset: int
    line: int
    column: int


class Line:
    """A cursor over the tokens of one line. The last token is always of kind "end"."""

    def __init__(self, file_name: str, tokens: list[Token], comment: str | None) -> None:
        self.file_name = file_name
        self.tokens = tokens
        self.comment = comment
        self._position = 0

    def peek(self, ahead: int = 0) -> Token:
        """The next token, or a later one, without moving on."""
        return self.tokens[min(self._position + ahead, len(self.tokens) - 1)]

    def accept(self, *kinds: str) -> Token | None:
        """Takes the next token if it is of one of these kinds."""
        token = self.peek()
        if token.kind not in kinds:
            return None
        self._position += 1
        return token

    def expect(self, description: str, *kinds: str) -> Token:
        """Takes the next token, or raises InputError with `description` if it is of none of these kinds."""
        token = self.accept(*kinds)
        if token is None:
            found = self.peek()
            shown = "the end of the line" if found.kind == "end" else repr(found.text)
            self.fail(found, f"expected {description}, found {shown}")
        return token

    def fail(self, token: Token, cause: str) -> NoReturn:
        """Raises InputError with the file, line and column of a token."""
        raise InputError(f"{self.file_name}:{token.line}:{token.column}: {cause}")


def split_lines(text: str, file_name: str) -> Iterator[Line]:
    """The tokens and the comment of each line. A character that starts no token raises InputError."""
    line_number = 1
    line_start = 1 if text.startswith("\ufeff") else 0
    line = Line(file_name, [], None)
    for match in _TOKEN.finditer(text):
        kind, found = str(match.lastgroup), match.group()
        if kind == "symbol":
            kind = _SYNONYMS.get(found, found)
        token = Token(kind, found, match.start(), line_number, match.start() - line_start + 1)
        if kind == "stray":
            line.fail(token, _STRAY_CAUSES.get(found, f"unexpected character {found!r}"))
        elif kind == "comment":
            line.comment = found
        elif kind != "space":
            line.tokens.append(token)
        if kind == "end":
            yield line
            line = Line(file_name, [], None)
        for line_break in _LINE_BREAK.finditer(found):
            line_number += 1
            line_start = match.start() + line_break.end()
