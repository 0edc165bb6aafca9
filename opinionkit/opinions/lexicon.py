"""Opinion words and their prior polarity."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from opinionkit.errors import InputError
from opinionkit.files import FilePath, display_name, read_text
from opinionkit.records.markup import plain
from opinionkit.records.model import Word

_ANY = ""
_EXPECTED = "expected a word or phrase, then positive, negative, neutral or a number"
_EMOJI_MODIFIERS = "\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_CONTENT_TAGS = frozenset({"ADJ", "ADV", "VERB", "NOUN", "INTJ", "SYM", "X"})
_MPQA_TAGS = {"adj": "ADJ", "adverb": "ADV", "verb": "VERB", "noun": "NOUN", "anypos": _ANY}
_NOT_AN_OPINION = 2
_POLARITY_NAMES = (
    dict.fromkeys(["positive", "pos", "+", "weakpos", "strongpos"], 1)
    | dict.fromkeys(["negative", "neg", "-", "weakneg", "strongneg"], -1)
    | dict.fromkeys(["neutral", "neu", "both", "*"], 0)
    | {"none": _NOT_AN_OPINION}
)
_NUMBER = re.compile(r"[-+\u2212]?(?:\d{1,9}(?:[.,]\d{0,20})?|\.\d{1,20})")
_TOKEN = re.compile(r"\w+?(?=n't\b)|n't|'\w+|\w+|\S")
# VADER's weakest entries, such as "want" and "number", are seldom opinions.
_VADER_THRESHOLD = 1.0

type Entry = tuple[str, str, int]
"""A word or phrase, the part of speech that it must have, and its sign."""


def _sign(polarity: str) -> int | None:
    if _NUMBER.fullmatch(polarity):
        return 0 if not re.search("[1-9]", polarity) else -1 if polarity[0] in "-\u2212" else 1
    return _POLARITY_NAMES.get(polarity.lower())


def _mpqa_entry(line: str) -> Entry | None:
    fields = dict(field.partition("=")[::2] for field in line.lower().split())
    tag, sign = _MPQA_TAGS.get(fields.get("pos1", "anypos")), _sign(fields.get("priorpolarity", ""))
    return (fields["word1"], tag, sign) if fields.get("word1") and tag is not None and sign is not None else None


def _listed_entry(line: str) -> Entry | None:
    for separator in ("\t", ";", ",", None):
        cells = [cell.strip().strip('"').strip() for cell in line.rstrip(",;").split(separator)] or [""]
        tag = cells.pop().upper() if len(cells) > 2 and cells[-1].upper() in _CONTENT_TAGS else _ANY
        # In columns the polarity may come first, and further columns are the user's own.
        orders = [cells[:2], cells[1::-1]] if separator else [[" ".join(cells[:-1]), cells[-1]]]
        for text, polarity in orders if len(cells) > 1 else ():
            if text and (sign := _sign(polarity)) is not None:
                return text, tag, sign
    return None


def parse_entries(text: str, name: str) -> list[Entry]:
    """The entries of an MPQA `.tff` file, or of a list with a word or phrase and its polarity on each line."""
    entries: list[Entry] = []
    header, last_number = "", 1
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        if not line.strip(',;" \t') or line.startswith(("# ", "##")):
            continue
        if entry := _mpqa_entry(line) if "word1=" in line.lower() else _listed_entry(line):
            entries.append(entry)
        elif line.startswith("#"):
            continue
        elif entries:
            raise InputError(f"{name}:{number}: {_EXPECTED}")
        else:
            header, last_number = line, number
    # What stands above the entries can only be a title and a header.
    if not entries or (header and not re.search(r"(?i)polarity|sentiment|score|label|valence", header)):
        raise InputError(f"{name}:{last_number}: {_EXPECTED}")
    return entries


class Lexicon:
    """Polar words, phrases and symbols, each with its sign."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        """A later entry overrides an earlier one."""
        self._words: dict[str, dict[str, int]] = {}
        self._phrases: dict[str, dict[tuple[str, ...], int]] = {}
        for text, tag, sign in entries:
            text = text.lower() if text.isascii() else unicodedata.normalize("NFC", plain(text)).lower()
            if " " not in text:
                self._words.setdefault(text, {})[tag] = sign
            if (" " in text or "-" in text) and text[0].isalpha():
                first, *rest = _TOKEN.findall(text)
                self._phrases.setdefault(first, {})[tuple(rest)] = sign
        self._openers = self._words.keys() | self._phrases.keys()

    def _phrase_at(self, words: Sequence[Word], index: int, key: str) -> tuple[int, int] | None:
        """The length and sign of the longest phrase that starts at a word."""
        found = None
        second = [name for word in words[index + 1 : index + 2] for name in (word["text"].lower(), word["lemma"])]
        for rest, sign in self._phrases[key].items():
            if rest and rest[0] not in second:
                continue
            following = words[index + 1 : index + 1 + len(rest)]
            if len(following) == len(rest) and all(
                expected in (word["text"].lower(), word["lemma"])
                for expected, word in zip(rest, following, strict=True)
            ):
                found = max(found or (0, 0), (len(rest) + 1, sign))
        return found

    def _word_sign(self, key: str, upos: str) -> tuple[int, int] | None:
        signs = self._words.get(key, {})
        sign = signs.get(upos, signs.get(_ANY) if upos in _CONTENT_TAGS or not key[:1].isalnum() else None)
        return None if sign is None else (1, sign)

    def symbol_sign(self, symbol: str) -> int:
        """The sign of an emoji or emoticon, or 0 if it is not listed."""
        return self._words.get(symbol, {}).get(_ANY, 0)

    def matches(self, words: Sequence[Word]) -> Iterator[tuple[int, int, int]]:
        """The first word, the word after the last, and the sign of each entry in a sentence."""
        after, openers = 0, self._openers
        # Most words are in no entry, and this passes over them quickly.
        likely = [
            (index, word)
            for index, word in enumerate(words)
            if (form := word["text"].lower()) in openers
            or word["lemma"] in openers
            or not form.isascii()
            or "&" in form
        ]
        for index, word in likely:
            if index >= after and (found := self._entry_at(words, index, word)):
                after = index + found[0]
                if found[1] != _NOT_AN_OPINION:
                    yield index, after, found[1]

    def _entry_at(self, words: Sequence[Word], index: int, word: Word) -> tuple[int, int] | None:
        keys = plain(word["text"].lower()).rstrip(_EMOJI_MODIFIERS), word["lemma"]
        for key in keys:
            if key in self._phrases and (found := self._phrase_at(words, index, key)):
                return found
        # The parser takes slang that it has never seen for a name, but a name has a capital.
        upos = "X" if word["upos"] == "PROPN" and word["text"].islower() else word["upos"]
        return self._word_sign(keys[0], upos) or self._word_sign(keys[1], upos)


def read_lexicon(path: FilePath) -> Lexicon:
    """The lexicon in a user's file."""
    return Lexicon(parse_entries(read_text(path), display_name(path)))


@cache
def default_lexicon() -> Lexicon:
    """VADER's words and emoji, corrected and extended by our own list."""

    def table(name: str) -> list[list[str]]:
        return [line.split("\t") for line in files("vaderSentiment").joinpath(name).read_text("utf-8").splitlines()]

    valence = {row[0]: float(row[1]) for row in table("vader_lexicon.txt")}
    described = {row[0]: row[1] for row in table("emoji_utf8_lexicon.txt") if len(row[0]) == 1 and not row[0].isascii()}
    valence |= {emoji: sum(valence.get(word, 0) for word in words.split()) for emoji, words in described.items()}
    entries = [
        (text, _ANY, 1 if value > 0 else -1) for text, value in valence.items() if abs(value) >= _VADER_THRESHOLD
    ]
    own = Path(__file__).with_name("lexicon.txt")
    return Lexicon(entries + parse_entries(read_text(own), own.name))
