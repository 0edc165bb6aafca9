"""The command line of op-concede."""

import opinionkit
from opinionkit.cli import options
from opinionkit.methods import CONCEDE_METHODS


@options.filter_tool("op-concede")
@options.method(CONCEDE_METHODS, "Follow the parse, or split at the connective as the 2009 paper does.")
def main(method: str) -> opinionkit.Concede:
    """Mark the opinions that the writer only concedes."""
    return opinionkit.Concede(method)
