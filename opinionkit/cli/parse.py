"""The command line of op-parse."""

from typing import Any

import click

import opinionkit
from opinionkit.cli import options
from opinionkit.methods import PARSERS


@options.filter_tool("op-parse")
@click.option(
    "--parser",
    type=click.Choice(PARSERS),
    default=PARSERS[0],
    help="The shipped parser, or Stanza, which downloads its models if they are missing.",
)
@options.model("A parser from op-train, or the folder of Stanza's models.")
@click.option("--text-field", metavar="NAME", default="text", help='Read this field, and copy it to "text".')
@options.threads
def main(**settings: Any) -> opinionkit.Parse:
    """Split each record's text into sentences and words, and parse them."""
    return opinionkit.Parse(**settings)
