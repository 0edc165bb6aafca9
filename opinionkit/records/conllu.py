"""CoNLL-U to records that need no `op-parse`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from opinionkit.errors import RecordError
from opinionkit.records.jsonl import Line
from opinionkit.records.model import Record, Sentence, Word
from opinionkit.records.rows import undecoded
from opinionkit.records.validation import check_tree

_COMMENT = re.compile(r"#\s*(newdoc|newpar|sent_id|text(?=\s*=))(?:\s+id)?\s*(?:=\s*(.*))?$")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?", re.ASCII)


class SentenceError(RecordError):
    """A sentence that cannot be read. `line` has its place and all its lines."""

    def __init__(self, cause: RecordError, line: Line) -> None:
        super().__init__(f"{line}: {cause}")
        self.cause, self.line = cause, line


@dataclass
class _Block:
    line: int
    source: list[str] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    has_words: bool = False
    """False while it has only empty nodes and a range."""
    flaw: tuple[int, str] | None = None


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    block = None
    for number, raw in enumerate(lines, 1):
        line = raw.lstrip("\ufeff").strip()
        # A comment or a first word also ends a sentence, for files that were joined without a blank line.
        if block and block.rows and (not line or (line.startswith(("#", "1\t", "1-", "0.")) and block.has_words)):
            yield block
            block = None
        if line:
            block = block or _Block(number)
            block.source.append(f"{line}\n")
            block.flaw = block.flaw or undecoded(line, number)
            if comment := _COMMENT.match(line):
                block.comments[comment[1]] = comment[2] or ""
            elif not line.startswith("#"):
                block.rows.append(line.split("\t"))
                block.has_words |= block.rows[-1][0].isdigit()
    if block and block.rows:
        yield block


def _tokens(rows: list[list[str]]) -> list[tuple[list[str], list[list[str]]]]:
    """Each token as written, with the rows of the words that it stands for."""
    tokens: list[tuple[list[str], list[list[str]]]] = []
    count = covered = 0
    for row in rows:
        if len(row) != 10:
            raise RecordError(f"a word has {len(row)} columns, not the 10 tab-separated ones of CoNLL-U")
        if not (number := _ID.fullmatch(row[0])) or not row[1].strip():
            raise RecordError(f"{row[0][:20]!r} is not a word's number followed by its form")
        if number[2] == "-":
            covered = int(number[3])
            tokens.append((row, []))
        elif not number[2]:
            count += 1
            if int(number[1]) != count or not re.fullmatch(r"[0-9]{1,9}", row[6]):
                raise RecordError(f"word {count} needs the number {count} and a head; is the file parsed?")
            if count > covered:
                tokens.append((row, []))
            tokens[-1][1].append(row)
    return tokens


def _sentence(block: _Block, offset: int, fills_lemmas: bool) -> tuple[str, Sentence, bool]:
    """The sentence's text, its words, and whether a space follows it."""
    if block.flaw:
        raise RecordError(block.flaw[1])
    tokens = _tokens(block.rows)
    text = block.comments.get("text", "")
    if "".join(text.split()) != "".join("".join(token[1] for token, _ in tokens).split()):
        text = "".join(token[1] + ("" if "SpaceAfter=No" in token[9] else " ") for token, _ in tokens).strip()
    letters = [i for i, character in enumerate(text) if not character.isspace()]
    words, used = [], 0
    for token, rows in tokens:
        form = "".join(token[1].split())
        sizes = [len("".join(row[1].split())) for row in rows]
        for index, row in enumerate(rows):
            # Words that do not spell their token ("du" for "de le") each get all of it.
            first, size = (used + sum(sizes[:index]), sizes[index]) if sum(sizes) == len(form) else (used, len(form))
            start, end = letters[first], letters[first + size - 1] + 1
            words.append(
                Word(
                    text=text[start:end],
                    start=offset + start,
                    end=offset + end,
                    lemma=row[1] if row[2] == "_" and fills_lemmas else row[2],
                    upos=row[3],
                    head=int(row[6]),
                    deprel=row[7],
                )
            )
        used += len(form)
    check_tree([word["head"] for word in words])
    return text, Sentence(start=offset, end=offset + len(text), words=words), "SpaceAfter=No" not in tokens[-1][0][9]


def _raise(error: RecordError) -> None:
    raise error


def read_conllu(
    lines: Iterable[str], name: str, reject: Callable[[SentenceError], None] = _raise, fills_lemmas: bool = True
) -> Iterator[Record]:
    """A record for each `# newdoc`, or for each sentence that is in no document.

    With `fills_lemmas`, a word whose lemma is "_" gets its form as its lemma.
    """
    record = Record()
    parts: list[str] = []
    in_document = is_spaced = False
    for block in _blocks(lines):
        in_document = in_document or "newdoc" in block.comments
        if "newdoc" in block.comments or not in_document:
            if parts:
                yield record | {"text": "".join(parts)}
            given = block.comments.get("newdoc" if in_document else "sent_id")
            record, parts = Record(id=given or f"{name}:{block.line}", text="", sentences=[]), []
        gap = "" if not parts else "\n\n" if "newpar" in block.comments else " " if is_spaced else ""
        try:
            offset = record["sentences"][-1]["end"] + len(gap) if parts else 0
            text, sentence, is_spaced = _sentence(block, offset, fills_lemmas)
        except RecordError as error:
            content = "".join(block.source).encode(errors="surrogateescape")
            reject(SentenceError(error, Line(name, block.flaw[0] if block.flaw else block.line, content)))
        else:
            parts.append(gap + text)
            record["sentences"].append(sentence)
    if parts:
        yield record | {"text": "".join(parts)}
