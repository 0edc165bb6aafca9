"""The recipe for the map from the shipped pointer's vectors to those of release 1.0.0, which users' SVMs expect."""

from collections.abc import Sequence

from sklearn.linear_model import Ridge

from opinionkit.files import FilePath, fingerprint
from opinionkit.records.model import Record
from opinionkit.sources.pointer import Pointer
from opinionkit.sources.stored import save_arrays
from opinionkit.training.corpora.files import records_fingerprint
from opinionkit.training.recipes.participant import expression_vectors


def train_pointer_map(records: Sequence[Record], old: FilePath, output: FilePath) -> None:
    """Fit the old pointer's vector for each opinion to the shipped one's, by least squares."""
    pointer = Pointer()
    fitted = Ridge().fit(expression_vectors(pointer, records), expression_vectors(Pointer(old), records))
    identity = {"data": records_fingerprint(records), "pointer": pointer.network.fingerprint, "old": fingerprint(old)}
    save_arrays("pointer-map", output, {"weight": fitted.coef_, "bias": fitted.intercept_} | identity)
