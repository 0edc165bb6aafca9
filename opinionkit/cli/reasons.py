"""The command line of op-reasons."""

from typing import Any

import click

import opinionkit
from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, write_batch


@options.tool("op-reasons")
@options.reads_files
@click.option("--points", metavar="FILE", type=click.Path(), help="Match posts to your own list of reasons.")
@options.model("An encoder from op-train reasons.")
@options.threads
def main(inputs: Inputs, **settings: Any) -> None:
    """Find the reasons that each side gives, and say which of them each post gives."""
    import pickle
    from tempfile import TemporaryFile

    from opinionkit.records.made_with import signed
    from opinionkit.records.model import updated

    stage = opinionkit.Reasons(**settings)
    corpus, batches = stage.corpus(), 0
    # Parsed records take fifty times the memory of their text, so they wait on disk, in a file that has no name.
    with TemporaryFile() as waiting:
        for records in inputs.batches(stage.prepare):
            pickle.dump((records, [corpus.add(record) for record in records]), waiting)
            batches += 1
        waiting.seek(0)
        for _ in range(batches):
            records, posts = pickle.load(waiting)
            found = zip(records, corpus.reasons(posts), strict=True)
            write_batch(signed(updated(each, reasons=reasons), stage.tool, stage.signature) for each, reasons in found)
