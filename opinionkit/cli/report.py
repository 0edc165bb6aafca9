"""The command line of op-report."""

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, start_csv, write

if TYPE_CHECKING:
    from opinionkit.report.view import View


def _view(kind: str, rows: str, trees: bool, colour: str, width: int | None, max_posts: int, **groups: Any) -> View:
    import shutil

    from opinionkit.report.page import PageView
    from opinionkit.report.spreadsheet import SpreadsheetView
    from opinionkit.report.summary import Summary
    from opinionkit.report.terminal import TerminalView

    if kind == "html":
        return PageView(Summary(**groups, listed=max_posts))
    if kind == "csv":
        if groups["by"]:
            raise click.UsageError("--format csv has a row for each post; op-tally sides --by writes shares by group")
        start_csv()
        return SpreadsheetView(rows, sys.stdout.isatty())
    suits_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    has_colour = suits_colour if colour == "auto" else colour == "always"
    return TerminalView(Summary(**groups), width or shutil.get_terminal_size((100, 24)).columns, has_colour, trees)


@options.tool("op-report")
@options.reads_files
@click.option(
    "--format", "kind", type=click.Choice(["terminal", "csv", "html"]), default="terminal", help="What to write."
)
@click.option("--rows", type=click.Choice(["post", "opinion"]), default="post", help="What one CSV row is.")
@click.option("--trees", is_flag=True, help="Draw each sentence's parse, in the terminal view.")
@click.option(
    "--color", "colour", type=click.Choice(["auto", "always", "never"]), default="auto", help="When to use colour."
)
@click.option("--width", metavar="N", type=click.IntRange(20), help="Wrap at N columns.  [default: the terminal's]")
@click.option(
    "--max-posts", metavar="N", type=click.IntRange(0), default=20_000, help="The most posts that the page lists."
)
@options.groups
@options.labels
@options.topics
def main(inputs: Inputs, topics: list[list[str]] | None, labels: str | None, **settings: Any) -> None:
    """Show records, or an association table, to a person."""
    from opinionkit.records.validation import check_sentences
    from opinionkit.stance.paper.associations import Associations
    from opinionkit.tally.labels import Labels
    from opinionkit.tally.posts import PostReader

    read = PostReader(topics, Labels(labels) if labels else None)
    view, table = _view(**settings), Associations()

    def shown(record: dict[str, Any]) -> str:
        if "text" not in record and table.takes(record):
            table.add_row(record)
            return ""
        post = read(record)
        check_sentences(record.get("sentences", []), post.text)
        return view.add(post)

    for batch in inputs.batches(shown):
        write("".join(batch).encode())
    read.finish()
    write(view.finish(table).encode())
