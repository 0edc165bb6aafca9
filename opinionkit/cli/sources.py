"""The command line of op-sources."""

from typing import Any

import click

import opinionkit
from opinionkit.cli import options
from opinionkit.methods import SOURCE_METHODS


@options.filter_tool("op-sources")
@options.method(SOURCE_METHODS, "PSL with the neural pointer, the 2016 paper's models, or its baselines.")
@click.option("--rules", metavar="FILE", type=click.Path(), help="PSL rules to use in place of the model's own.")
@options.model("A model from op-train sources.")
@click.option("--classifier", metavar="PATH", type=click.Path(), help="A model from op-train participant.")
@click.option("--pointer", metavar="PATH", type=click.Path(), help="A pointer from op-train pointer.")
@click.option("--speakers", metavar="PATH", type=click.Path(), help="A model from op-train speakers.")
@options.threads
def main(**settings: Any) -> opinionkit.Sources:
    """Find who holds each opinion: the writer, or someone in the text."""
    return opinionkit.Sources(**settings)
