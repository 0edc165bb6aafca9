"""The command line of op-tally."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, start_csv, write, write_batch
from opinionkit.methods import SAMPLE_SIZE

if TYPE_CHECKING:
    from opinionkit.tally.table import Table

_top = click.option("--top", metavar="N", type=click.IntRange(1), help="Keep the N commonest rows of each list.")


def _format(*choices: str) -> Callable[[options.Callback], options.Callback]:
    return click.option("--format", "kind", type=click.Choice(choices), default=choices[0], help="What to write.")


def _write_table(table: Table, inputs: Inputs, kind: str, top: int | None = None, **settings: Any) -> None:
    from opinionkit.records.cells import csv_lines
    from opinionkit.tally.layout import laid_out
    from opinionkit.tally.posts import NO_SIDE
    from opinionkit.tally.tables import Tally

    tally = Tally(table, **settings)
    for _ in inputs.batches(tally.add, tally.unread):
        pass
    rows, grouped = tally.rows(top), tally.grouped
    if kind == "table":
        write(laid_out(grouped, rows).encode())
    elif kind == "jsonl":
        write_batch(map(grouped.flat, rows))
    elif rows:
        named = (row | {"side": row["side"] or NO_SIDE} if "low" in row else row for row in map(grouped.flat, rows))
        start_csv()
        write(csv_lines([grouped.flat(rows[0]), *(row.values() for row in named)], sys.stdout.isatty()).encode())


@options.tool_group("op-tally")
def main() -> None:
    """Count records into a table."""


def _add_table(name: str, description: str, own_option: Callable[[options.Callback], options.Callback]) -> None:
    @main.command(name, help=description)
    @options.reads_files
    @_format("table", "csv", "jsonl")
    @options.groups
    @own_option
    @options.topics
    def table(inputs: Inputs, **settings: Any) -> None:
        from opinionkit.tally.tables import TABLES

        _write_table(TABLES[name](), inputs, **settings)


_add_table("sides", "Each side's share with a 95% interval, corrected by any labels.", options.labels)
_add_table("reasons", "Each side's reasons, by the posts that give them.", _top)
_add_table("aspects", "Praise and attack of each aspect of each product, with quotes.", _top)
_add_table("holders", "Who praises and attacks what, with quotes.", _top)


@main.command()
@options.reads_files
@_format("csv", "jsonl")
@click.option("--size", metavar="N", type=click.IntRange(1), default=SAMPLE_SIZE, help="Posts from each debate.")
@options.seed
@options.topics
def sample(inputs: Inputs, size: int, seed: int, **settings: Any) -> None:
    """A random sample to label in a spreadsheet, for sides --labels."""
    from opinionkit.tally.sample import SampleTable

    _write_table(SampleTable(size, seed), inputs, **settings)
