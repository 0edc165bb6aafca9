"""The recipe for the quick pointer, which learns from gold sources, or from the pointer where there are none."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opinionkit.files import FilePath
from opinionkit.records.model import Record, all_sources, is_within
from opinionkit.records.stage import thread_map
from opinionkit.records.tree import Forest
from opinionkit.records.validation import checked
from opinionkit.sources.candidates import target_heads
from opinionkit.sources.pointer import Pointer
from opinionkit.sources.quick import quick_features
from opinionkit.sources.quotations import speech_regions
from opinionkit.sources.stored import save_arrays
from opinionkit.training.corpora.files import records_fingerprint
from opinionkit.training.corpora.splits import is_for_tuning
from opinionkit.training.recipes.participant import with_gold_sources
from opinionkit.training.recipes.ranking import Choice, fit_ranker

_PENALTY = 2.0


def _has_gold(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("gold"), dict) and "opinions" in record["gold"]


def with_opinions(record: Mapping[str, Any]) -> Record:
    """A parsed record with its gold opinions, or else with those from op-pair."""
    return with_gold_sources(record) if _has_gold(record) else checked(record, needs=("sentences", "opinions"))


def pointer_choices(record: Record, pointer: Pointer) -> Iterator[Choice]:
    """An example for each opinion whose holder is among the candidates."""
    text, forest, quoted = record["text"], Forest(record), speech_regions(record["text"])
    pointings = [] if _has_gold(record) else pointer(text, forest, record["opinions"])
    for i, opinion in enumerate(record["opinions"]):
        if head := forest.head(opinion):
            candidates, features = quick_features(opinion, head, forest, quoted)
            if pointings:
                # Whoever is judged is no candidate, so the others share all that the pointer leaves them.
                judged = sum(pointings[i].holders.get(node, 0) for node in target_heads(opinion, forest))
                shares = [pointings[i].holders.get(node, 0) / max(1 - judged, 1e-3) for node in candidates]
            else:
                shares = [is_within(node.word if node else None, all_sources(opinion)) for node in candidates]
            if sum(shares) > 0.5:
                yield Choice(features, shares)


def train_quick_pointer(records: Sequence[Record], output: FilePath) -> None:
    """Writes `quick-pointer.npz`. The records for tuning are left out, since they set the rules' weights."""
    pointer, training = Pointer(), [record for record in records if not is_for_tuning(record)]
    choices = thread_map(lambda record: list(pointer_choices(record, pointer)), training, None)
    ranker = fit_ranker([choice for each in choices for choice in each], _PENALTY)
    save_arrays("quick-pointer", output, {**ranker.arrays(), "data": records_fingerprint(records)})
