"""Forum text as its readers see it, with a way back to the offsets of the text as it was saved."""

import html
import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass

BREAK = "\n\n"
EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff"

_BLOCK_TAGS = "br|p|div|li|ul|ol|hr|h[1-6]|tr|td|th|table|pre|blockquote"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|img|code|tt|sub|sup|small|big|strike|del|center"
_ATTRIBUTES = r"(?:\s+[\w-]{1,40}\s*=[^<>]{0,2000})?\s*/?"
_MARKUP = re.compile(
    rf"(?P<block></?(?:{_BLOCK_TAGS}){_ATTRIBUTES}>|\[/?(?:quote|list|code)(?:[= ][^\[\]]{{0,200}})?\]|\[\*\])"
    rf"|(?P<inline></?(?:{_INLINE_TAGS}){_ATTRIBUTES}>"
    r"|\[/?(?:b|i|u|s|url|img|color|size|font|spoiler)(?:=[^\[\]]{0,2000})?\]|[\ufeff\u200b\u00ad\u2060])"
    r"|(?P<entity>&(?:amp;)?(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});)"
    r"|(?P<accent>[^\W\d_][\u0300-\u036f]{1,8})"
    r"|(?P<line_end>\r\n)",
    re.IGNORECASE,
)
# Most text has no markup, and looking for these characters is far quicker than looking for that.
_SIGN_OF_MARKUP = re.compile("[<\\[&\r\ufeff\u200b\u00ad\u2060\u0300-\u036f]")
_LOOKALIKES = str.maketrans(
    dict.fromkeys(map(chr, [*range(9), 11, *range(14, 32), *range(127, 160), 0xA0, 0x2007, 0x202F]), " ")
    | dict.fromkeys("\r\f\u2028\u2029", "\n")
    | dict.fromkeys("\u2018\u2019\u201b\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
)
_QUOTE_TAG = re.compile(r"\[(/?)quote(?:[= ]([^\[\]]{0,200}))?\]|<(/?)blockquote[^<>]{0,200}>", re.IGNORECASE)
EMOJI_RUN = re.compile(rf"([{EMOJI}])(?:\1|[\ufe0f\u200d\U0001f3fb-\U0001f3ff])*")
# A face such as ">:(" or ">.<" opens no quotation.
QUOTED_LINE = re.compile(r"^[ \t]*(>(?![:._][^\s.])[> \t]*)[^\n]*", re.MULTILINE)


def _shown(match: re.Match[str]) -> str:
    match match.lastgroup:
        case "block":
            return BREAK
        case "entity":
            return html.unescape(html.unescape(match[0]))
        case "accent":
            return unicodedata.normalize("NFC", match[0])
        case "line_end":
            return "\n"
    return ""


class PlainText:
    """`text` with tags dropped, entities decoded, accents composed and quotes made straight."""

    def __init__(self, original: str) -> None:
        # Each edit is (plain start, plain end, original start, original end).
        self._edits: list[tuple[int, int, int, int]] = []
        parts, copied, length = [], 0, 0
        for match in _MARKUP.finditer(original) if _SIGN_OF_MARKUP.search(original) else ():
            shown = _shown(match)
            if shown != match[0]:
                length += match.start() - copied
                self._edits.append((length, length + len(shown), *match.span()))
                parts += [original[copied : match.start()], shown]
                copied, length = match.end(), length + len(shown)
        self._starts = [edit[0] for edit in self._edits]
        self.text = ("".join(parts) + original[copied:]).translate(_LOOKALIKES)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in the original text of a span of the plain one."""
        if not self._edits:
            return start, end
        return self._character(start)[0], self._character(end - 1)[1]

    def _character(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        if index >= 0:
            _, plain_end, start, end = self._edits[index]
            if offset < plain_end:
                return start, end
            offset += end - plain_end
        return offset, offset + 1


def plain(text: str) -> str:
    """A word or phrase as its readers see it."""
    return text if text.isascii() and text.isalnum() else PlainText(text).text


def name_emoji(text: str) -> str:
    """The text with each emoji spelt out, since the encoders know words far better."""
    if text.isascii():
        return text
    return EMOJI_RUN.sub(lambda run: f" ({unicodedata.name(run[1], 'symbol').lower()} emoji) ", text)


@dataclass(frozen=True)
class Quotation:
    """Words that the writer took from another post."""

    start: int
    end: int
    mark: tuple[int, int]
    author: tuple[int, int] | None = None


def quotations(text: str) -> list[Quotation]:
    """The `> lines` and `[quote]` blocks of a text, in order and not overlapping."""
    found = []
    depth, opening = 0, None
    for tag in _QUOTE_TAG.finditer(text):
        if not (tag[1] or tag[3]):
            opening = opening if depth else tag
            depth += 1
        elif depth:
            depth -= 1
            if not depth and opening:
                name = re.compile(r"\w[\w .-]*\w|\w").search(text, *opening.span(2)) if opening[2] else None
                found.append(Quotation(opening.start(), tag.end(), opening.span(), name.span() if name else None))
    if ">" in text or "&gt;" in text or "&amp;gt;" in text:
        shown = PlainText(text)
        for line in QUOTED_LINE.finditer(shown.text):
            found.append(
                Quotation(*shown.original_span(*line.span()), shown.original_span(line.start(1), line.start(1) + 1))
            )
    outermost: list[Quotation] = []
    for quotation in sorted(found, key=lambda quotation: quotation.start):
        if not outermost or quotation.start >= outermost[-1].end:
            outermost.append(quotation)
    return outermost
