"""The command line of op-mine."""

import click

import opinionkit
from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, write_batch
from opinionkit.methods import MINING_WINDOW


@options.tool("op-mine")
@options.reads_files
@options.topics
@click.option(
    "--window",
    metavar="N",
    type=click.IntRange(0),
    default=MINING_WINDOW,
    help="Sentences to read after an anchor's own.",
)
@click.option("--merge", is_flag=True, help="The files are association tables; add them up.")
def main(inputs: Inputs, topics: list[list[str]] | None, window: int, merge: bool) -> None:
    """Learn from unlabelled, paired text which aspects go with which side."""
    from opinionkit.stance.paper.mining import Miner

    if merge:
        if topics:
            raise click.UsageError("--merge keeps each table's own topics, so it takes no --topic")
        table = opinionkit.Associations.read(*inputs.files)
    elif topics and len(topics) != 2:
        raise click.UsageError("mining needs exactly two topics")
    else:
        miner = Miner(topics, window)
        for record in inputs.each(miner.prepare):
            miner.add(record)
        table = miner.table
    write_batch(table.rows())
