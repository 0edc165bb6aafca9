"""The shipped parser. One pass of its encoder finds words, sentences, tags, lemmas, trees, agents and entities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from opinionkit.files import FilePath
from opinionkit.neural.inputs import DISTANCE_BUCKETS, word_window
from opinionkit.neural.network import Floats, network
from opinionkit.records.markup import PlainText
from opinionkit.records.model import Sentence, Word
from opinionkit.records.stage import thread_map
from opinionkit.syntax.lemmas import apply_edit, known_key
from opinionkit.syntax.spanning import best_tree
from opinionkit.syntax.tokens import Token, paragraphs, tokens

JOINED, NEW_WORD, NEW_SENTENCE = range(3)
# The parser learned from passages of about this length, and attention costs more on longer ones.
_USUAL_ATOMS = 72
_MOST_ATOMS = 160
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr st prof gen sen rep gov lt col sgt capt rev mt ft vs inc co corp no jr sr".split()
)


def _surely_starts_sentence(found: Sequence[Token], index: int) -> bool:
    before, stop, first = (token.spelling for token in found[index - 2 : index + 1])
    is_abbreviation = stop == "." and (len(before) < 2 or before.lower() in _ABBREVIATIONS)
    return stop in (".", "!", "?") and first[0].isupper() and not found[index].attached and not is_abbreviation


def _window_end(found: Sequence[Token], start: int) -> tuple[int, bool]:
    """Where to end a window, and whether a sentence surely ends there."""
    if len(found) - start <= _USUAL_ATOMS:
        return len(found), True
    limit = min(len(found), start + _MOST_ATOMS)
    for end in (*range(start + _USUAL_ATOMS - 1, start + 20, -1), *range(start + _USUAL_ATOMS, limit)):
        if _surely_starts_sentence(found, end):
            return end, True
    return limit, limit == len(found)


class BundledParser:
    """Call it on texts to get the sentences of each. `model` is a parser from op-train, or None for ours."""

    def __init__(self, model: FilePath | None, threads: int | None) -> None:
        self._network, self._threads = network("parser", model), threads
        self._names: dict[str, list[str]] = self._network.details["names"]
        self._lemmas: dict[str, str] = self._network.details["lemmas"]

    def __call__(self, texts: Sequence[str]) -> list[list[Sentence]]:
        return thread_map(self._parse, texts, self._threads)

    def _parse(self, text: str) -> list[Sentence]:
        shown = PlainText(text)
        return [
            {"start": words[0]["start"], "end": words[-1]["end"], "words": words}
            for paragraph in paragraphs(shown.text)
            for words in self._sentences(text, shown, tokens(shown.text, *paragraph))
        ]

    def _sentences(self, text: str, shown: PlainText, found: list[Token]) -> Iterator[list[Word]]:
        start = 0
        while start < len(found):
            end, is_whole = _window_end(found, start)
            part = found[start:end]
            window = word_window(self._network.vocabulary, [a.spelling for a in part], [a.shape for a in part])
            outputs = self._network(window)
            count = len(window.positions)
            boundary = outputs["boundary"]
            boundary[[i for i in range(count) if not _may_join(part, i)], JOINED] = -np.inf
            kinds = [NEW_SENTENCE, *boundary[1:].argmax(1).tolist()]
            edges = [i for i, kind in enumerate(kinds) if kind == NEW_SENTENCE]
            # A last sentence that the window cut is read again, whole, at the start of the next window.
            if (is_whole and count == len(part)) or edges[-1] < count // 8:
                edges.append(count)
            for first, last in pairwise(edges):
                firsts = [i for i in range(first, last) if kinds[i] != JOINED]
                spans = [(part[i].start, part[after - 1].end) for i, after in pairwise([*firsts, last])]
                rows = np.array(firsts)
                yield self._words(text, shown, spans, {name: value[rows] for name, value in outputs.items()}, rows)
            start += edges[-1]

    def _words(
        self, text: str, shown: PlainText, spans: list[tuple[int, int]], outputs: dict[str, Floats], rows: np.ndarray
    ) -> list[Word]:
        buckets = DISTANCE_BUCKETS[rows[:, None], rows]

        def links(name: str) -> Floats:
            source, destination = outputs[f"{name}_from"], outputs[f"{name}_to"]
            by_distance = self._network.arrays[f"{name}_distance"][buckets]
            scores: Floats = source @ destination.T / source.shape[1] ** 0.5 + by_distance
            return scores

        heads = best_tree(links("head"))
        agents = links("agent").argmax(1).tolist()
        at_heads = np.array(heads) - 1
        outputs["deprel"] = self._network.pair_scores(
            "deprel", outputs["deprel_from"], outputs["deprel_to"][at_heads], buckets[np.arange(len(rows)), at_heads]
        )
        tags = (
            [self._names[name][i] for i in outputs[name].argmax(1).tolist()]
            for name in ("upos", "edit", "deprel", "entity")
        )
        words = []
        for index, ((first, last), upos, edit, deprel, entity) in enumerate(zip(spans, *tags, strict=True)):
            form = shown.text[first:last]
            start, end = shown.original_span(first, last)
            word: Word = {
                "text": text[start:end],
                "start": start,
                "end": end,
                "lemma": self._lemmas.get(known_key(form, upos)) or apply_edit(form, upos, edit),
                "upos": upos,
                "head": heads[index],
                "deprel": deprel if heads[index] else "root",
            }
            if entity:
                word["entity"] = entity
            if agents[index] != index:
                word["agent"] = agents[index] + 1
            words.append(word)
        return words


def _may_join(found: Sequence[Token], index: int) -> bool:
    """An emoji is a word of its own, whatever it touches."""
    return found[index].attached and ":)" not in (found[index].spelling, found[index - 1].spelling)
