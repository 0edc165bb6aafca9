import codecs

import click

from opinionkit.cli import options
from opinionkit.cli.runtime import Inputs, write_batch
from opinionkit.errors import InputError
from opinionkit.methods import IMPORT_FORMATS, TEXT_UNITS


def _encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"there is no text encoding called {name}") from None
    return codecs.lookup(name).name


@options.tool("op-import")
@options.reads_files
@click.option(
    "--from",
    "kind",
    type=click.Choice(IMPORT_FORMATS, case_sensitive=False),
    help="The format.  [default: by the file's ending]",
)
@click.option("--encoding", metavar="NAME", default="utf-8", callback=_encoding, help="The files' encoding.")
@click.option("--text-column", metavar="NAME", default="text", help="The column that holds the text.")
@click.option("--id-column", metavar="NAME", help="The column that holds the id.  [default: id, if there is one]")
@click.option("--topic-column", metavar="NAME", multiple=True, help='Twice for a topic each, or once for "A vs B".')
@click.option("--gold-column", metavar="NAME", help="The column that holds the right side.")
@click.option("--per", type=click.Choice(TEXT_UNITS), default=TEXT_UNITS[0], help="What one post is, in plain text.")
@click.option("--as-gold", is_flag=True, help="Put CoNLL-U's sentences under gold, for op-eval parse.")
def main(
    inputs: Inputs,
    kind: str | None,
    encoding: str,
    text_column: str,
    id_column: str | None,
    topic_column: tuple[str, ...],
    gold_column: str | None,
    per: str,
    as_gold: bool,
) -> None:
    """Make records from CSV, TSV, JSON, plain text, CoNLL-U or the MPQA corpus."""
    from opinionkit.records.columns import Columns
    from opinionkit.records.importing import Importer, format_of

    kinds = [kind or format_of(path) or "" for path in inputs.files]
    if not all(kinds):
        raise click.UsageError(f"name the format with --from: {', '.join(IMPORT_FORMATS)}")
    if len(topic_column) > 2:
        raise click.UsageError("a debate has two topics, so give --topic-column at most twice")
    importer = Importer(inputs.fail, Columns(text_column, id_column, topic_column, gold_column), encoding, per)
    for path, its_kind in zip(inputs.files, kinds, strict=True):
        try:
            for record in importer.read(path, its_kind):
                if as_gold and "sentences" in record:
                    record["gold"] = {"sentences": record.pop("sentences")}
                write_batch([record])
        except InputError as error:
            inputs.fail(error)
