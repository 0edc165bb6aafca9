"""The command line of op-side."""

from typing import Any

import click

import opinionkit
from opinionkit.cli import options
from opinionkit.methods import JOINT_SECONDS, SIDE_METHODS


@options.filter_tool("op-side")
@options.topics
@options.method(SIDE_METHODS, "The reader with all the evidence, or the 2009 paper's OpTopic, OpPMI or OpPr.")
@click.option("--associations", metavar="FILE", type=click.Path(), help="A table from op-mine.")
@click.option("--force", is_flag=True, help="Always choose a side.")
@click.option("--min-confidence", metavar="P", type=click.FloatRange(0, 1), default=0.0, help="Give no side below P.")
@click.option("--joint", is_flag=True, help="Decide whole threads together, by their authors and replies.")
@click.option(
    "--time-limit",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=JOINT_SECONDS,
    help="The most that --joint spends on one debate.",
)
@options.model("A model from op-train side.")
@click.option(
    "--reader",
    "reader_model",
    metavar="large|PATH",
    type=click.Path(),
    help="Download a large model for close calls, or use a reader from op-train reader.",
)
@options.threads
def main(**settings: Any) -> opinionkit.Side:
    """Say which side of a debate each post takes, and why."""
    if settings["force"] and settings["min_confidence"]:
        raise click.UsageError("--force always chooses, so it cannot go with --min-confidence")
    if settings["method"] in ("pmi", "prob") and not settings["associations"]:
        raise click.UsageError(f"--method {settings['method']} needs --associations; op-mine writes that table")
    if settings["method"] != "combined":
        if settings["model"] or settings["reader_model"]:
            raise click.UsageError(f"--method {settings['method']} uses no --model and no --reader")
        if settings["topics"] and len(settings["topics"]) != 2:
            raise click.UsageError(f"--method {settings['method']} needs exactly two topics")
    return opinionkit.Side(**settings)
