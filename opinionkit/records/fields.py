"""The fields that each stage needs and assigns, and the results that go stale when a stage runs again."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from opinionkit.records.model import USER_INPUTS, Record, retired, updated

_IN_OPINION = "opinions."


class StageFields(NamedTuple):
    """A stage's fields. It `uses` a field only if that is there, and the first that it `assigns` shows that it ran."""

    needs: tuple[str, ...]
    assigns: tuple[str, ...]
    uses: tuple[str, ...] = ()


STAGES = {
    "op-parse": StageFields(needs=("text",), assigns=("sentences",)),
    "op-pair": StageFields(needs=("sentences",), assigns=("opinions",)),
    "op-concede": StageFields(needs=("sentences", "opinions"), assigns=("opinions.conceded",)),
    "op-classify-participant": StageFields(
        needs=("sentences", "opinions"), assigns=("opinions.participant", "opinions.participant_score")
    ),
    "op-sources": StageFields(
        needs=("sentences", "opinions"),
        uses=("opinions.participant",),
        assigns=("opinions.source", "opinions.sources"),
    ),
    "op-side": StageFields(
        needs=("text",),
        uses=("opinions", "opinions.conceded", "opinions.source"),
        assigns=("side", "probabilities", "stances", "confidence", "evidence", "topics"),
    ),
    "op-reasons": StageFields(needs=("sentences", "side", "topics"), uses=("opinions",), assigns=("reasons",)),
}
"""By tool, each after those whose results it reads. `opinions.x` is the field `x` of each opinion."""

ASSIGNED_BY = {field: tool for tool, stage in STAGES.items() for field in stage.assigns}


def _has(record: Mapping[str, Any], field: str) -> bool:
    if not field.startswith(_IN_OPINION):
        return field in record
    opinions, name = record.get("opinions"), field.removeprefix(_IN_OPINION)
    return isinstance(opinions, list) and any(isinstance(each, dict) and name in each for each in opinions)


def signatures(record: Mapping[str, Any]) -> dict[str, str]:
    """A record's `made_with`, unless the field is the user's own."""
    found = record.get("made_with")
    is_ours = isinstance(found, dict) and all(tool in STAGES and isinstance(each, str) for tool, each in found.items())
    return found if found and is_ours else {}


def without_stale(record: Record, changing: Collection[str]) -> Record:
    """The record, with every result that rests on one of the `changing` fields moved to `replaced`.

    Nothing rests on a field that the record lacks, so a stage's first run retires nothing.
    """
    changed = {field for field in changing if _has(record, field)}
    stale: list[str] = []
    for stage in STAGES.values():
        if changed.intersection(stage.needs + stage.uses) and _has(record, stage.assigns[0]):
            results = [field for field in stage.assigns if field not in USER_INPUTS]
            stale += results
            changed.update(results)
    earlier = signatures(record)
    if (kept := {tool: each for tool, each in earlier.items() if STAGES[tool].assigns[0] not in changed}) != earlier:
        record = updated(record, made_with=kept) if kept else retired(record, ["made_with"])
    in_opinions = [field.removeprefix(_IN_OPINION) for field in stale if field.startswith(_IN_OPINION)]
    # Opinions that are leaving go whole.
    if in_opinions and "opinions" not in changed:
        record = record | {"opinions": [retired(each, in_opinions) for each in record["opinions"]]}
    return retired(record, [field for field in stale if not field.startswith(_IN_OPINION)])
