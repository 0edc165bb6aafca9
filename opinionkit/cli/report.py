from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, write

if TYPE_CHECKING:
    from opinionkit.report.view import View


def _view(kind: str, rows: str, trees: bool, colour: str, width: int | None, max_posts: int) -> View:
    import shutil

    from opinionkit.report.page import PageView
    from opinionkit.report.spreadsheet import SpreadsheetView
    from opinionkit.report.terminal import TerminalView

    if kind == "html":
        return PageView(max_posts)
    if kind == "csv":
        if sys.stdout.seekable() and not sys.stdout.isatty() and not os.fstat(1).st_size:
            # Without this mark at the start of a file, Excel misreads accents.
            write("\ufeff".encode())
        return SpreadsheetView(rows, sys.stdout.isatty())
    suits_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    has_colour = suits_colour if colour == "auto" else colour == "always"
    return TerminalView(width or shutil.get_terminal_size((100, 24)).columns, has_colour, trees)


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
@options.topics
def main(inputs: Inputs, topics: list[list[str]] | None, **settings: Any) -> None:
    """Show records, or an association table, to a person."""
    from opinionkit.report.posts import post_of
    from opinionkit.stance.paper.associations import Associations

    view, table = _view(**settings), Associations()

    def shown(record: dict[str, Any]) -> str:
        if "text" not in record and table.takes(record):
            table.add_row(record)
            return ""
        return view.add(post_of(record, topics))

    for batch in inputs.batches(shown):
        write("".join(batch).encode())
    write(view.finish(table).encode())
