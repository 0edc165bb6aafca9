"""The stage behind op-pair."""

from collections.abc import Iterable, Sequence
from functools import partial

from opinionkit.files import FilePath
from opinionkit.methods import PAIR_METHODS
from opinionkit.opinions.lexicon import default_lexicon, read_lexicon
from opinionkit.opinions.links import Links
from opinionkit.opinions.mentions import Mentions
from opinionkit.opinions.rules import rule_opinions
from opinionkit.provenance import signature
from opinionkit.records.markup import plain
from opinionkit.records.model import Opinion, Record, overlap, updated
from opinionkit.records.stage import Stage, check_choice, thread_map
from opinionkit.records.tree import Forest


class Pair(Stage):
    """Adds `opinions`, each with its `targets`."""

    tool = "op-pair"

    def __init__(
        self,
        method: str = PAIR_METHODS[0],
        *,
        lexicon: FilePath | None = None,
        model: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        self._lexicon = read_lexicon(lexicon) if lexicon else default_lexicon()
        self._has_own_lexicon = lexicon is not None
        self._tagger = None
        if check_choice("method", method, PAIR_METHODS) == "learned":
            from opinionkit.opinions.tagger import Tagger

            self._tagger = Tagger(model)
        self._threads = threads if self._tagger else 1
        self.signature = signature(method, {"tagger": model} if self._tagger else {})

    def process(self, records: Sequence[Record]) -> list[Record]:
        return thread_map(self._pair, records, self._threads)

    def _pair(self, record: Record) -> Record:
        text, forest = record["text"], Forest(record)
        mentions = Mentions(text, forest)
        opinions: list[Opinion] = []
        for index, sentence in enumerate(forest.sentences):
            ruled = rule_opinions(text, sentence, self._lexicon, partial(forest.tree, index))
            opinions += self._merged(self._tagger(text, sentence, mentions), ruled) if self._tagger else ruled
        if self._tagger:
            linked = Links(text, mentions)
            for opinion in opinions:
                opinion["targets"] = [linked(target) for target in opinion["targets"]]
        return updated(record, opinions=opinions)

    def _merged(self, tagged: Iterable[Opinion], ruled: Iterable[Opinion]) -> list[Opinion]:
        """The tagger's opinions, less those that the rules decide: symbols, and words of the user's own lexicon."""
        added = [
            each
            for each in ruled
            if each["targets"] and (self._has_own_lexicon or not plain(each["text"])[0].isalnum())
        ]
        kept = [opinion for opinion in tagged if not any(overlap(opinion, other) for other in added)]
        return sorted(kept + added, key=lambda opinion: opinion["start"])
