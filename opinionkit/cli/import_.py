"""The command line of op-import."""

import codecs
from collections import Counter
from collections.abc import Callable
from typing import Any

import click

from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, say, write_batch
from opinionkit.errors import InputError, RecordError
from opinionkit.methods import IMPORT_FORMATS, TEXT_UNITS, WORKBOOK_FORMATS

_TABLES = ("csv", "tsv", *WORKBOOK_FORMATS)
_FORMATS_OF_OPTION = {
    "--sheet": WORKBOOK_FORMATS,
    "--header-line": _TABLES,
    "--records": ("json", "jsonl"),
}


def _encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "a".encode(name).decode(name, "surrogateescape")
    except LookupError, UnicodeError:
        raise click.BadParameter(f"there is no text encoding called {name}") from None
    return codecs.lookup(name).name


def _column(context: click.Context, _option: click.Parameter, given: Any) -> Any:
    from opinionkit.records.tables import numbered_column

    def name(column: str) -> str:
        return numbered_column(int(column)) if context.params["no_header"] and column.isdecimal() else column

    return tuple(map(name, given)) if isinstance(given, tuple) else given and name(given)


def _column_option[F: options.Callback](flag: str, description: str, **settings: Any) -> Callable[[F], F]:
    return click.option(flag, metavar="NAME", callback=_column, help=description, **settings)


@options.tool("op-import")
@options.reads_files
@click.option(
    "--from",
    "kind",
    type=click.Choice(IMPORT_FORMATS, case_sensitive=False),
    help="The format.  [default: by the file's ending]",
)
@click.option("--encoding", metavar="NAME", default="utf-8", callback=_encoding, help="The files' encoding.")
@_column_option("--text-column", "The column that holds the text; in JSON, also a path like data.body.", default="text")
@_column_option("--id-column", "The column that holds the id.  [default: id, if there is one]")
@_column_option("--topic-column", 'One for each topic, or once for "A vs B".', multiple=True)
@_column_option("--claim-column", "Like --topic-column, but a cell is one topic and is never split.", multiple=True)
@options.topics
@_column_option("--gold-column", "The column that holds the right side.")
@click.option("--no-header", is_flag=True, is_eager=True, help="The table has no header; give columns by number.")
@click.option("--header-line", metavar="N", type=click.IntRange(1), help="Skip what stands above line N of a table.")
@click.option("--sheet", metavar="NAME", help="A sheet's name or number.  [default: the first with the text column]")
@click.option("--records", metavar="PATH", help="Where the records are in JSON, such as data.children.")
@click.option("--per", type=click.Choice(TEXT_UNITS), default=TEXT_UNITS[0], help="What one post is, in plain text.")
@click.option("--as-gold", is_flag=True, help="Put CoNLL-U's sentences under gold, for op-eval parse.")
def main(inputs: Inputs, kind: str | None, **given: Any) -> None:
    """Make records from spreadsheets, CSV, TSV, JSON, plain text, CoNLL-U or the MPQA corpus."""
    from opinionkit.records.columns import Columns
    from opinionkit.records.importing import Importer, format_of
    from opinionkit.records.jsonl import Line

    kinds = {kind or format_of(path) for path in inputs.files}
    if None in kinds:
        raise click.UsageError(f"name the format with --from: {', '.join(IMPORT_FORMATS)}")
    for flag, formats in _FORMATS_OF_OPTION.items():
        if given[flag[2:].replace("-", "_")] and kinds.isdisjoint(formats):
            raise click.UsageError(f"{flag} is only for {', '.join(formats)}; --from names the format")
    if columns := len(given["topic_column"] + given["claim_column"]):
        from opinionkit.stance.topics import MOST_TOPICS

        if given["topics"]:
            raise click.UsageError("give the topics or their columns, not both")
        if columns > MOST_TOPICS:
            raise click.UsageError(f"a debate has at most {MOST_TOPICS} topics, so give no more columns than that")
    counts: Counter[str] = Counter()

    def reject(error: RecordError, line: Line) -> None:
        counts["rejected"] += 1
        inputs.fail(error, line)

    names = {field: given[f"{field}_column"] for field in ("text", "id", "topic", "claim", "gold")}
    importer = Importer(
        reject,
        Columns(**names, fixed_topics=given["topics"]),
        encoding=given["encoding"],
        unit=given["per"],
        has_header=not given["no_header"],
        header_line=given["header_line"],
        sheet=given["sheet"],
        records_path=given["records"],
        as_gold=given["as_gold"],
    )
    for path in inputs.files:
        try:
            for record in importer.read(path, kind):
                write_batch([record])
                counts["written"] += 1
        except InputError as error:
            inputs.fail(error)
    if counts["rejected"]:
        say(f"rejected {counts['rejected']:,} of {counts.total():,} rows")
