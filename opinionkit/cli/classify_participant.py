"""The command line of op-classify-participant."""

from typing import Any

import opinionkit
from opinionkit.cli import options
from opinionkit.methods import PARTICIPANT_METHODS


@options.filter_tool("op-classify-participant")
@options.method(PARTICIPANT_METHODS, "The encoder's vectors, or the 2016 paper's, with or without transduction.")
@options.model("A model from op-train participant.")
@options.threads
def main(**settings: Any) -> opinionkit.ClassifyParticipant:
    """Say whether each opinion's holder takes part in what it describes."""
    return opinionkit.ClassifyParticipant(**settings)
