"""Praise and attack of one thing, counted by posts, with the sentence that shows each best."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from opinionkit.opinions.lexicon import default_lexicon
from opinionkit.records.model import SIGNS, Opinion, Target
from opinionkit.tally.posts import Post, one_line
from opinionkit.tally.table import Place

VERDICT_COLUMNS = ("count", "praise", "attack", "praise_quote", "attack_quote")
_COLUMNS = {"positive": "praise", "negative": "attack"}
_HEDGE = re.compile(r"[?]|n['\u2019]t\b| (?:not|no|never|if|would|could|may|might|but|though|than|guess)\b")
_BEST_CHARACTERS = 60
_SHORTEST_QUOTE = 18
_LONGEST_QUOTE = 300


def _length_faults(start: int, end: int) -> float:
    return abs(end - start - _BEST_CHARACTERS) / 2


def _faults(post: Post, opinion: Opinion, target: Target, start: int, end: int) -> float:
    """How badly a sentence would serve as a quote. Best is a short statement with the target beside a plain opinion."""
    apart = max(0, opinion["start"] - target["end"], target["start"] - opinion["end"])
    links = [link for link in (target.get("owner"), target.get("refers_to"), opinion.get("source")) if link]
    faults = _length_faults(start, end) + 2 * apart + 40 * ("refers_to" in target)
    faults += 30 * any(not start <= link.get("start", start) < end for link in links)
    faults += 40 * (end - start < _SHORTEST_QUOTE) + 25 * (post.text[end - 1] not in '.!"\u201d')
    faults += 50 * (_prior_sign(opinion["text"]) != SIGNS[target["polarity"]])
    return faults + 40 * len(_HEDGE.findall(post.text, start, min(end, start + _LONGEST_QUOTE)))


@lru_cache(maxsize=1 << 14)
def _prior_sign(expression: str) -> int:
    total = sum(map(default_lexicon().symbol_sign, expression.lower().split()))
    return (total > 0) - (total < 0)


def _excerpt(text: str, start: int, end: int, opinion: Opinion) -> str:
    """The sentence, or of a very long one the words around the opinion."""
    if end - start <= _LONGEST_QUOTE:
        return text[start:end]
    first = max(start, opinion["start"] - _LONGEST_QUOTE // 2)
    last = min(end, first + _LONGEST_QUOTE)
    words = text[first:last].split(" ")[first > start : -1 if last < end else None]
    return "\u2026" * (first > start) + " ".join(words) + "\u2026" * (last < end)


@dataclass(slots=True)
class Verdicts:
    """The posts that praise or attack something. One that does both is in `count` once."""

    counts: dict[str, int] = field(default_factory=lambda: {"count": 0, "praise": 0, "attack": 0})
    places: dict[str, list[Place]] = field(default_factory=dict)
    _last_post: dict[str, int] = field(default_factory=dict)
    _quotes: dict[str, tuple[float, str]] = field(default_factory=dict)

    def add(self, post: Post, opinion: Opinion, target: Target, is_listed: bool) -> None:
        """Count a positive or negative opinion. Those of one post must come together."""
        column, sentence = _COLUMNS[target["polarity"]], post.sentence_at(opinion["start"])
        start, end = sentence["start"], sentence["end"]
        for each in ("count", column):
            self.counts[each] += self._last_post.get(each) != post.number
            self._last_post[each] = post.number
        if is_listed:
            self.places.setdefault(column, []).append((post.number, start, end))
        # Most sentences lose by their length alone.
        if column not in self._quotes or _length_faults(start, end) <= self._quotes[column][0]:
            self._offer(column, (_faults(post, opinion, target, start, end), _excerpt(post.text, start, end, opinion)))

    def _offer(self, column: str, quote: tuple[float, str]) -> None:
        self._quotes[column] = min(quote, self._quotes.get(column, quote))

    @classmethod
    def total(cls, parts: Iterable[Verdicts]) -> Verdicts:
        """The sum of verdicts that come from different posts."""
        total = cls()
        for part in parts:
            for column, count in part.counts.items():
                total.counts[column] += count
            for column, places in part.places.items():
                total.places.setdefault(column, []).extend(places)
            for column, quote in part._quotes.items():
                total._offer(column, quote)
        return total

    def cells(self) -> dict[str, Any]:
        """The values of VERDICT_COLUMNS."""
        quotes = {
            f"{each}_quote": one_line(self._quotes[each][1]) if each in self._quotes else None
            for each in _COLUMNS.values()
        }
        return self.counts | quotes
