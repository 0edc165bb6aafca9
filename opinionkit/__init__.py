"""Find the opinions in English text, what they are about, who holds them, and which side a post takes."""

from importlib import import_module

__version__ = "2.0.0"

# Not typing.TYPE_CHECKING: every tool imports this file, even to print its help.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from opinionkit.errors import InputError, ModelError, OpinionkitError, RecordError
    from opinionkit.opinions.concede import Concede
    from opinionkit.opinions.pair import Pair
    from opinionkit.pipeline import analyze
    from opinionkit.reasons.stage import Reasons
    from opinionkit.records.jsonl import read_records, write_records
    from opinionkit.records.model import Record
    from opinionkit.sources.participant import ClassifyParticipant
    from opinionkit.sources.stage import Sources
    from opinionkit.stance.paper.associations import Associations
    from opinionkit.stance.paper.mining import mine
    from opinionkit.stance.side import Side
    from opinionkit.syntax.parse import Parse
    from opinionkit.tally.tables import draw_sample, tabulate

__all__ = [
    "Associations",
    "ClassifyParticipant",
    "Concede",
    "InputError",
    "ModelError",
    "OpinionkitError",
    "Pair",
    "Parse",
    "Reasons",
    "Record",
    "RecordError",
    "Side",
    "Sources",
    "analyze",
    "draw_sample",
    "mine",
    "read_records",
    "tabulate",
    "write_records",
]
_HOMES = {
    "errors": ("InputError", "ModelError", "OpinionkitError", "RecordError"),
    "opinions.concede": ("Concede",),
    "opinions.pair": ("Pair",),
    "pipeline": ("analyze",),
    "reasons.stage": ("Reasons",),
    "records.jsonl": ("read_records", "write_records"),
    "records.model": ("Record",),
    "sources.participant": ("ClassifyParticipant",),
    "sources.stage": ("Sources",),
    "stance.paper.associations": ("Associations",),
    "stance.paper.mining": ("mine",),
    "stance.side": ("Side",),
    "syntax.parse": ("Parse",),
    "tally.tables": ("draw_sample", "tabulate"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"opinionkit.{module}"), name)
        raise AttributeError(f"module 'opinionkit' has no attribute {name!r}")
