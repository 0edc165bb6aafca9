"""Decorators for the tools, and the options that several of them share."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from opinionkit import __version__
from opinionkit.cli.runtime import Tool, ToolGroup, reading, run_filter
from opinionkit.errors import RecordError
from opinionkit.methods import DATE_ORDERS

if TYPE_CHECKING:
    from opinionkit.records.stage import Stage

type Callback = Callable[..., Any]
_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True}
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True)
"""The type of an option that names a file to write. It may not be one of the command's inputs."""


def _show_version(context: click.Context, _option: click.Parameter, is_given: bool) -> None:
    if is_given:
        from opinionkit.provenance import SHIPPED, model_name

        name = context.command.name or ""
        models = [model_name(file.partition(".")[0]) for file in SHIPPED.get(name, ())]
        click.echo("\n".join([f"{name} (opinionkit) {__version__}", *models]))
        context.exit()


_version = click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and any models.",
)


def tool(name: str) -> Callable[[Callback], Tool]:
    """Makes a tool of a function."""
    return lambda callback: click.command(name, cls=Tool, context_settings=_SETTINGS)(_version(callback))


def tool_group(name: str) -> Callable[[Callback], ToolGroup]:
    """Makes a tool with subcommands of a function."""
    return lambda callback: click.group(name, cls=ToolGroup, context_settings=_SETTINGS)(_version(callback))


def reads_files(callback: Callback) -> Callback:
    """Adds the FILE arguments and the options for bad records, and passes an Inputs first."""

    @click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(allow_dash=True, readable=False))
    @click.option("--strict", is_flag=True, help="Stop at the first bad record.")
    @click.option("--rejects", metavar="FILE", type=OUTPUT, help="Add the bad lines to FILE.")
    @wraps(callback)
    def with_inputs(files: Sequence[str], strict: bool, rejects: str | None, **options: Any) -> None:
        with reading(files, strict, rejects) as inputs:
            callback(inputs, **options)

    return with_inputs


def filter_tool(name: str) -> Callable[[Callable[..., Stage]], Tool]:
    """Makes a tool of a function from options to a stage."""

    def decorate(build: Callable[..., Stage]) -> Tool:
        return tool(name)(reads_files(wraps(build)(lambda inputs, **options: run_filter(build(**options), inputs))))

    return decorate


def method[F: Callback](choices: Sequence[str], description: str) -> Callable[[F], F]:
    """The option --method, whose default is the first choice."""
    return click.option(
        "--method", type=click.Choice(choices, case_sensitive=False), default=choices[0], help=description
    )


def model[F: Callback](description: str) -> Callable[[F], F]:
    """The option --model."""
    return click.option("--model", metavar="PATH", type=click.Path(), help=description)


def topics(callback: Callback) -> Callback:
    """Adds --topic and --claim, and passes what they give as `topics`."""

    @click.option(
        "--topic",
        "topics",
        metavar="NAME[,ALIAS...]",
        multiple=True,
        help='A topic of the debate; give up to twenty. They win over a record\'s "topics".',
    )
    @click.option("--claim", metavar="TEXT", multiple=True, help="A topic that is not split at commas.")
    @wraps(callback)
    def with_topics(*arguments: Any, topics: Sequence[str], claim: Sequence[str], **options: Any) -> Any:
        given = [[name.strip() for name in names.split(",") if name.strip()] for names in topics]
        given += [[each] for each in claim]
        if topics and claim:
            raise click.UsageError("give --topic or --claim, not both")
        if given:
            from opinionkit.stance.topics import debate_between

            try:
                debate_between(given)
            except RecordError as error:
                raise click.UsageError(str(error)) from None
        return callback(*arguments, topics=given or None, **options)

    return with_topics


threads = click.option(
    "--threads", metavar="N", type=click.IntRange(1), help="Use N threads.  [default: the usable cores]"
)
seed = click.option(
    "--seed", metavar="N", type=click.IntRange(0, 2**32 - 1), default=0, help="Seed of the random choices."
)
labels = click.option(
    "--labels", metavar="FILE", type=click.Path(), help="A spreadsheet of right answers, with the columns id and side."
)


def groups(callback: Callback) -> Callback:
    """Adds the options that divide a table."""
    by = click.option(
        "--by", metavar="FIELD[:PERIOD]", multiple=True, help="Group by a field, or by its day, week, month or year."
    )
    order = click.option("--date-order", type=click.Choice(DATE_ORDERS), help="How to read 01/02/2024.")
    return by(order(callback))
