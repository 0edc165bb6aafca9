"""The command line of op-pair."""

from typing import Any

import click

import opinionkit
from opinionkit.cli import options
from opinionkit.methods import PAIR_METHODS


@options.filter_tool("op-pair")
@options.method(PAIR_METHODS, "A learned tagger, or the 2009 paper's lexicon and rules.")
@click.option(
    "--lexicon", metavar="FILE", type=click.Path(), help="The rules' words: an MPQA .tff file or a word list."
)
@options.model("A tagger from op-train.")
@options.threads
def main(**settings: Any) -> opinionkit.Pair:
    """Find the opinions in parsed records, and what each is about."""
    return opinionkit.Pair(**settings)
